package cli

import (
	"context"
	"errors"
	"os"

	"github.com/spf13/cobra"

	"toolgate/internal/authoring/diff"
	"toolgate/internal/authoring/docfile"
	"toolgate/internal/contract"
	"toolgate/internal/entry/adminapi/wire"
)

// diffOptions is the flags of `diff`.
type diffOptions struct {
	variables docfile.Variables
	failOn    failOnFlag
}

func (c *cli) diffCommand() *cobra.Command {
	var options diffOptions
	cmd := &cobra.Command{
		Use:   "diff [OLD] NEW",
		Short: "Show what a version breaks or widens; each side is a file or SERVICE@VERSION",
		Long: "Show every change between two versions, and whether it breaks or widens.\n\n" +
			"Each side is a file or SERVICE@VERSION. Without OLD, NEW is compared with what is live.",
		Args: cobra.RangeArgs(1, 2),
		RunE: c.run(func(ctx context.Context, sides []string) error {
			if len(sides) == 1 {
				return c.diffWithLive(ctx, sides[0], options)
			}
			return c.diff(ctx, sides[0], sides[1], options)
		}),
	}
	options.variables = addVariablesFlag(cmd)
	addFailOnFlag(cmd, &options.failOn)
	return cmd
}

func (c *cli) diff(ctx context.Context, oldSide, newSide string, options diffOptions) error {
	oldDoc, err := c.readSide(ctx, oldSide, options.variables)
	if err != nil {
		return err
	}
	newDoc, err := c.readSide(ctx, newSide, options.variables)
	if err != nil {
		return err
	}

	changes := diff.Documents(oldDoc, newDoc)
	return errors.Join(c.printChanges(newDoc, changes), options.failOn.check(impactOf(newSide, changes)))
}

// diffWithLive pays no heed to the plan's obstacles, as content can be compared even if it cannot be stored.
func (c *cli) diffWithLive(ctx context.Context, side string, options diffOptions) error {
	doc, err := c.readSide(ctx, side, options.variables)
	if err != nil {
		return err
	}
	compared, err := c.compareWithLive(ctx, doc)
	if err != nil {
		return err
	}
	return errors.Join(c.printChanges(doc, compared.Changes), options.failOn.check(compared.impact()))
}

// diffOutput is what `diff --json` prints.
type diffOutput struct {
	wire.List[diff.Change]
	// Digest is that of the new side.
	Digest string `json:"digest"`
}

// printChanges also gives the digest of the content that it shows. Only that one is safe to publish, as a
// draft's author could replace it afterwards.
func (c *cli) printChanges(next *contract.Document, changes []diff.Change) error {
	digest, err := next.Digest()
	if err != nil {
		return err
	}
	if c.asJSON {
		return printJSON(c, diffOutput{List: wire.List[diff.Change]{Items: changes}, Digest: digest})
	}

	if len(changes) == 0 {
		c.sayf("No changes.")
	} else {
		c.sayChanges("", changes, layout{spellOutOperations: true})
	}
	c.warnf("This is %s@%s with the digest %s", next.Name, next.Version, digest)
	return nil
}

// readSide reads a file or a stored version. A file wins if its name could also be a version's.
func (c *cli) readSide(ctx context.Context, side string, variables docfile.Variables) (*contract.Document, error) {
	ref, err := parseRef(side)
	if err == nil && !fileExists(side) {
		detail, err := c.api.Version(ctx, ref)
		if err != nil {
			return nil, err
		}
		return detail.Document, nil
	}

	if isFolder(side) {
		return nil, usagef("%s is a folder; to compare a folder with what is live: toolgate apply %s --dry-run",
			side, fileArguments(side, variables))
	}
	file := lintFile(side, variables)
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
