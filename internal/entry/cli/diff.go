package cli

import (
	"context"
	"os"

	"github.com/spf13/cobra"

	"toolgate/internal/authoring/diff"
	"toolgate/internal/contract"
)

func (c *cli) diffCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "diff OLD NEW",
		Short: "Show what a version breaks or widens; each side is a file or SERVICE@VERSION",
		Args:  exactArgs(2),
		RunE: c.run(func(ctx context.Context, args []string) error {
			return c.diff(ctx, args[0], args[1])
		}),
	}
}

func (c *cli) diff(ctx context.Context, oldSide, newSide string) error {
	oldDoc, err := c.readSide(ctx, oldSide)
	if err != nil {
		return err
	}
	newDoc, err := c.readSide(ctx, newSide)
	if err != nil {
		return err
	}

	changes := diff.Documents(oldDoc, newDoc)
	if len(changes) == 0 && !c.asJSON {
		c.sayf("No changes.")
		return nil
	}
	return printList(c, changes, []string{"kind", "operation", "change"}, func(change diff.Change) []string {
		return []string{string(change.Kind), change.Operation, change.Message}
	})
}

// readSide reads a file or a stored version. A file wins if its name could also be a version's.
func (c *cli) readSide(ctx context.Context, side string) (*contract.Document, error) {
	ref, err := parseRef(side)
	if err == nil && !fileExists(side) {
		detail, err := c.api.Version(ctx, ref)
		if err != nil {
			return nil, err
		}
		return detail.Document, nil
	}

	file := lintFile(side)
	if file.doc == nil {
		c.warnOf(file.errors)
		return nil, errReported
	}
	return file.doc, nil
}

func fileExists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
