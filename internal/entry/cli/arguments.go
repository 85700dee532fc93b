package cli

import (
	"context"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"toolgate/internal/contract"
	"toolgate/internal/entry/adminapi/wire"
)

// This file reads the kinds of argument that several commands take.

// optionalArg returns the argument at a position, or "" if there are not so many.
func optionalArg(args []string, position int) string {
	if position >= len(args) {
		return ""
	}
	return args[position]
}

func parseRef(text string) (wire.Ref, error) {
	service, version, _ := strings.Cut(text, "@")
	if !contract.ValidService(service) || !contract.ValidVersion(version) {
		return wire.Ref{}, usagef("%q is not SERVICE@VERSION, such as tasks@1; `toolgate versions` lists them", text)
	}
	return wire.Ref{Service: service, Version: version}, nil
}

// versionCommand returns a command whose one argument is SERVICE@VERSION.
func (c *cli) versionCommand(name, short string, do func(context.Context, wire.Ref) error) *cobra.Command {
	return &cobra.Command{
		Use:   name + " SERVICE@VERSION",
		Short: short,
		Args:  exactArgs(1),
		RunE: c.run(func(ctx context.Context, args []string) error {
			ref, err := parseRef(args[0])
			if err != nil {
				return err
			}
			return do(ctx, ref)
		}),
	}
}

// direction says whether a duration on the command line counts forwards or backwards from now.
type direction time.Duration

const (
	fromNow direction = 1
	ago     direction = -1
)

// parseTime reads the value of a flag that takes a time or a duration. An empty one gives the zero time.
func parseTime(flag, text string, dir direction) (time.Time, error) {
	if text == "" {
		return time.Time{}, nil
	}
	duration, err := time.ParseDuration(text)
	if err == nil {
		return time.Now().Add(duration * time.Duration(dir)).UTC(), nil
	}
	t, err := time.Parse(time.RFC3339, text)
	if err != nil {
		return time.Time{}, usagef(
			"%s takes an RFC 3339 time such as 2030-01-31T12:00:00Z, or a duration such as 24h", flag)
	}
	return t, nil
}
