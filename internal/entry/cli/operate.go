package cli

import (
	"cmp"
	"context"
	"errors"
	"os"

	"github.com/spf13/cobra"

	"toolgate/internal/app"
	"toolgate/internal/base/identity"
	"toolgate/internal/base/jsontree"
	"toolgate/internal/state/catalog"
	"toolgate/internal/state/store/dynamo"
)

// The commands that set a gateway up and show its state.

func (c *cli) eventsCommand() *cobra.Command {
	var limit int
	cmd := c.remote("events", "Show who changed what, newest first", 0, 0, func(api *client, _ []string) error {
		events, err := collect[catalog.Event](api, "/events", nil, limit)
		if err != nil {
			return err
		}
		return tabulate(c, events, "time,actor,action,target,detail", func(e *catalog.Event) []string {
			return []string{clock(e.Time), e.Actor, e.Action, e.Target, e.Detail}
		})
	})
	cmd.Flags().IntVar(&limit, "limit", 50, "the most events to show; 0 is all")
	return cmd
}

func (c *cli) manifestCommand() *cobra.Command {
	return c.remote("manifest", "Print what is live and who approved it, as JSON", 0, 0, func(api *client, _ []string) error {
		manifest, err := get[jsontree.Value](api, "/manifest")
		c.asJSON = true
		return report(c, manifest, err, func(*jsontree.Value) {})
	})
}

func (c *cli) adminTokenCommand() *cobra.Command {
	return c.command("admin-token", "Make a root admin token, with the hash to deploy", 0, 0, func(context.Context, []string) error {
		token := identity.NewAdminToken()
		c.sayf("# Keep the token secret. A deployment gets only the hash.")
		c.sayf("%s=%s", app.EnvAdminToken, token)
		c.sayf("%s=%s", app.EnvAdminTokenHash, identity.Hash(token))
		return emit(c, map[string]string{"token": token, "sha256": identity.Hash(token)})
	})
}

func (c *cli) tablesCommand() *cobra.Command {
	return group("tables", "Set up a local DynamoDB", c.command("create", "Make the two tables there", 0, 0, func(ctx context.Context, _ []string) error {
		s, err := readSettings(app.EnvCatalogTable, app.EnvCallsTable)
		if err != nil {
			return err
		}
		if cmp.Or(os.Getenv("AWS_ENDPOINT_URL_DYNAMODB"), os.Getenv("AWS_ENDPOINT_URL")) == "" {
			return errors.New("set AWS_ENDPOINT_URL_DYNAMODB to the local server; on AWS, template.yaml makes the tables")
		}
		cfg, err := app.AWSConfig(ctx)
		if err != nil {
			return err
		}
		catalogTable, calls := s.Tables(cfg)
		created := map[string]bool{}
		for _, table := range []*dynamo.Table{catalogTable, calls} {
			if created[table.Name], err = table.Create(ctx, table == calls); err != nil {
				return err
			}
			c.sayf("The table %s is ready (new: %s).", table.Name, yesNo(created[table.Name]))
		}
		return emit(c, map[string]map[string]bool{"created": created})
	}))
}
