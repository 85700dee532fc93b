package cli

import (
	"cmp"
	"context"
	"errors"
	"os"

	"github.com/spf13/cobra"

	"toolgate/internal/app"
	"toolgate/internal/base/identity"
	"toolgate/internal/state/store/dynamo"
)

// This file holds the commands that prepare a gateway before it first runs.

func (c *cli) adminTokenCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "admin-token",
		Short: "Make a root admin token, with the hash to deploy",
		Args:  exactArgs(0),
		RunE:  c.run(c.makeAdminToken),
	}
}

// adminToken is what `admin-token` prints.
type adminToken struct {
	SHA256 string `json:"sha256"`
	Token  string `json:"token"`
}

func (c *cli) makeAdminToken(context.Context, []string) error {
	token := identity.NewAdminToken()
	hash := identity.Hash(token)

	c.sayf("# Keep the token secret. A deployment gets only the hash.")
	c.sayf("%s=%s", app.EnvAdminToken, token)
	c.sayf("%s=%s", app.EnvAdminTokenHash, hash)
	return printJSON(c, adminToken{SHA256: hash, Token: token})
}

func (c *cli) tablesCommand() *cobra.Command {
	create := &cobra.Command{
		Use:   "create",
		Short: "Make the two tables there",
		Args:  exactArgs(0),
		RunE:  c.run(c.createTables),
	}
	return group("tables", "Set up a local DynamoDB", create)
}

// createdTables is what `tables create` prints.
type createdTables struct {
	// Created says of each table whether it is new.
	Created map[string]bool `json:"created"`
}

func (c *cli) createTables(ctx context.Context, _ []string) error {
	settings, err := readSettings(app.EnvCatalogTable, app.EnvCallsTable)
	if err != nil {
		return err
	}
	localEndpoint := cmp.Or(os.Getenv("AWS_ENDPOINT_URL_DYNAMODB"), os.Getenv("AWS_ENDPOINT_URL"))
	if localEndpoint == "" {
		return errors.New("set AWS_ENDPOINT_URL_DYNAMODB to the local server; on AWS, template.yaml makes the tables")
	}
	cfg, err := app.AWSConfig(ctx)
	if err != nil {
		return err
	}

	catalogTable, callsTable := settings.Tables(cfg)
	tables := createdTables{Created: map[string]bool{}}
	for _, table := range []*dynamo.Table{catalogTable, callsTable} {
		itemsExpire := table == callsTable
		isNew, err := table.Create(ctx, itemsExpire)
		if err != nil {
			return err
		}
		tables.Created[table.Name] = isNew
		c.sayf("The table %s is ready (new: %s).", table.Name, yesNo(isNew))
	}
	return printJSON(c, tables)
}
