// Package identity says who is calling and what they may use.
package identity

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"toolgate/internal/base/jsontree"
	"toolgate/internal/contract"
)

// ErrUnauthenticated is a credential that is missing, wrong, expired or revoked.
var ErrUnauthenticated = errors.New("no valid credential")

// Caller is someone whose credential has been verified.
type Caller struct {
	contract.Persona
	// Write allows tools that change something.
	Write bool `json:"write"`
	// Admin allows the admin API.
	Admin bool `json:"admin"`
	// Tools holds name patterns; nil allows every name.
	Tools []string `json:"tools,omitzero"`
	// PerMinute is the caller's own quota; 0 means the gateway's.
	PerMinute int `json:"per_minute,omitzero"`
	// KeyID is "" for a caller who has no key.
	KeyID string `json:"-"`
}

// Value returns what an injection's `from` names, or nil if the caller lacks it.
func (c *Caller) Value(from string) *jsontree.Value {
	var v *jsontree.Value
	switch from {
	case "user":
		v = jsontree.NewString(c.User)
	case "tenant":
		v = jsontree.NewString(c.Tenant)
	case "roles":
		v = jsontree.NewStrings(c.Roles...)
	default:
		v = c.Claims.Get(strings.TrimPrefix(from, "claims."))
	}
	if v.IsNull() || v.Text == "" && len(v.Items) == 0 {
		return nil
	}
	return v
}

// Rule is what a contract asks of its callers.
type Rule struct {
	Write bool
	Roles []string // one of them, unless there are none
	Needs []string // the `from` of each injection
}

// RuleOf extracts a contract's rule.
func RuleOf(c *contract.Contract) Rule {
	rule := Rule{Write: c.Effect() == contract.Write, Roles: c.Operation.Roles}
	for _, inject := range c.Injects() {
		if inject.From != "" {
			rule.Needs = append(rule.Needs, inject.From)
		}
	}
	return rule
}

// Denial says why the caller may not use a tool, or "" if they may. Listing and calling both ask
// here, so they cannot disagree.
func (c *Caller) Denial(tool string, rule Rule) string {
	matches := func(pattern string) bool { ok, _ := path.Match(pattern, tool); return ok }
	holds := func(role string) bool { return slices.Contains(c.Roles, role) }
	switch {
	case c.Tools != nil && !slices.ContainsFunc(c.Tools, matches):
		return "the key's tools do not include it"
	case rule.Write && !c.Write:
		return "the caller may not write"
	case len(rule.Roles) > 0 && !slices.ContainsFunc(rule.Roles, holds):
		return "the caller has none of its roles"
	}
	for _, from := range rule.Needs {
		if c.Value(from) == nil {
			return "the caller has no " + from + " to inject"
		}
	}
	return ""
}

const maxNameBytes = 256

// CheckPersona refuses an identity that would not reach an upstream as it is.
func CheckPersona(p contract.Persona) error {
	if err := checkName("user", p.User); err != nil {
		return err
	}
	if err := checkName("tenant", p.Tenant); err != nil && p.Tenant != "" {
		return err
	}
	for _, role := range p.Roles {
		if err := checkRole(role); err != nil {
			return err
		}
	}
	if p.Claims != nil && !p.Claims.Is(jsontree.Object) {
		return errors.New("claims must be an object")
	}
	return nil
}

func checkRole(role string) error {
	if strings.Contains(role, ",") {
		return errors.New("a role must not hold a comma, which separates roles in a header")
	}
	return checkName("a role", role)
}

func checkName(what, name string) error {
	if name == "" || len(name) > maxNameBytes || !utf8.ValidString(name) ||
		name != strings.TrimSpace(name) || strings.ContainsFunc(name, unicode.IsControl) {
		return fmt.Errorf("%s must be 1 to %d bytes, with no control character and no space at either end", what, maxNameBytes)
	}
	return nil
}
