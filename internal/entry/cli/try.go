package cli

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"toolgate/internal/base/refusal"
	"toolgate/internal/base/toolerr"
	"toolgate/internal/contract"
	"toolgate/internal/entry/adminapi/wire"
)

// tryOptions is the flags of `try`.
type tryOptions struct {
	// as has all but its claims.
	as      contract.Persona
	claims  []string
	write   bool
	suggest bool
}

func (c *cli) tryCommand() *cobra.Command {
	var options tryOptions
	cmd := &cobra.Command{
		Use:   "try SERVICE@VERSION OPERATION [ARGUMENTS]",
		Short: "Run one call, even to a draft, and print what the model would see",
		Args:  cobra.RangeArgs(2, 3),
		RunE: c.run(func(ctx context.Context, args []string) error {
			ref, err := parseRef(args[0])
			if err != nil {
				return err
			}
			trial, err := options.trial(args[1], optionalArg(args, 2))
			if err != nil {
				return err
			}
			return c.try(ctx, ref, trial)
		}),
	}

	flags := cmd.Flags()
	flags.StringVar(&options.as.User, "user", "", "the caller to stand in for (default: yourself)")
	addPersonaFlags(cmd, &options.as, &options.claims)
	flags.BoolVar(&options.write, "write", false, "run it even if it is a write, which really happens")
	flags.BoolVar(&options.suggest, "suggest", false, "print result rules that are derived from the reply, instead")
	return cmd
}

// trial returns the request that the command line stands for.
func (o tryOptions) trial(operation, argumentsText string) (wire.TryRequest, error) {
	arguments, err := parseArguments(argumentsText)
	if err != nil {
		return wire.TryRequest{}, err
	}
	o.as.Claims, err = parseClaims(o.claims)
	if err != nil {
		return wire.TryRequest{}, err
	}
	return wire.TryRequest{
		Operation: operation,
		Arguments: arguments,
		As:        o.as,
		Write:     o.write,
		Suggest:   o.suggest,
	}, nil
}

func (c *cli) try(ctx context.Context, ref wire.Ref, trial wire.TryRequest) error {
	tried, err := c.api.Try(ctx, ref, trial)
	if refusal.CodeOf(err) == refusal.WriteNotConfirmed {
		// The API's own message names a member of its request.
		return fmt.Errorf("%s is a write, which really happens; add --write to run it", trial.Operation)
	}
	if err != nil {
		return err
	}
	if trial.Suggest {
		return c.printSuggestion(tried)
	}

	c.sayTried(tried)
	if err := printJSON(c, tried); err != nil {
		return err
	}
	if tried.Code != toolerr.OK {
		c.warnf("reason: %s", tried.Reason)
		return errReported
	}
	return nil
}

// sayTried prints what a model would read of a trial, in the same order. With --json it prints nothing.
func (c *cli) sayTried(tried *wire.TryResult) {
	if c.asJSON {
		return
	}

	c.sayItem(wire.TryItem{Text: tried.Text, MediaType: tried.MediaType, Data: tried.Data})
	c.sayf("trace_id: %s", tried.TraceID)
	for _, item := range tried.Others {
		c.sayItem(item)
	}
	if tried.NextPage != nil {
		c.sayf("next_page: %s", tried.NextPage)
	}
	if tried.Headers != nil {
		c.sayf("headers: %s", tried.Headers)
	}
}

func (c *cli) sayItem(item wire.TryItem) {
	if item.MediaType == "" {
		c.printLines(item.Text)
	} else {
		c.sayf("(%d bytes of %s; --json prints them)", len(item.Data), item.MediaType)
	}
}
