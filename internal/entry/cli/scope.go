package cli

import (
	"strings"

	"github.com/spf13/cobra"

	"toolgate/internal/entry/adminapi/wire"
)

// This file reads and shows the scope of an admin's key.

func addScopeFlags(cmd *cobra.Command, scope *wire.Scope) {
	flags := cmd.Flags()
	flags.StringArrayVar(&scope.Services, "scope-service", nil,
		"limit the admin to this service or pattern, such as 'shop_*'; repeat for more")
	flags.StringArrayVar(&scope.Hosts, "scope-host", nil,
		"a host or pattern that the limited admin's files may name; repeat for more")
	flags.StringArrayVar(&scope.Secrets, "scope-secret", nil,
		"a secret or pattern that the limited admin's files may name; repeat for more")
	flags.BoolVar(&scope.ReadOnly, "read-only", false, "let the limited admin read and plan, but change nothing")
}

// checkScope returns the scope that the flags give, or nil if none of them was given.
func checkScope(scope wire.Scope, isAdmin bool) (*wire.Scope, error) {
	patterns := len(scope.Services) + len(scope.Hosts) + len(scope.Secrets)
	switch {
	case patterns == 0 && !scope.ReadOnly:
		return nil, nil
	case !isAdmin:
		return nil, usagef("--scope-service, --scope-host, --scope-secret and --read-only limit an admin, " +
			"so they need --admin")
	case len(scope.Services) == 0:
		return nil, usagef("a scope with no service allows nothing; add --scope-service NAME, " +
			"or --scope-service '*' for every service")
	default:
		return &scope, nil
	}
}

// formatScope is blank for a key that has no scope.
func formatScope(scope *wire.Scope) string {
	if scope == nil {
		return ""
	}
	parts := []string{
		"services=" + formatPatterns(scope.Services),
		"hosts=" + formatPatterns(scope.Hosts),
		"secrets=" + formatPatterns(scope.Secrets),
	}
	if scope.ReadOnly {
		parts = append(parts, "read-only")
	}
	return strings.Join(parts, " ")
}

func formatPatterns(patterns []string) string {
	if len(patterns) == 0 {
		return "(none)"
	}
	return strings.Join(patterns, ",")
}
