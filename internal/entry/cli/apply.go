package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"toolgate/internal/authoring/docfile"
	"toolgate/internal/base/printable"
	"toolgate/internal/base/refusal"
	"toolgate/internal/contract"
	"toolgate/internal/entry/adminapi/wire"
)

// `apply` has two halves. The first, in applyplan.go, checks every file and changes nothing. The second, in this
// file, runs only if the first found no fault.

// applyOptions is the flags of `apply`.
type applyOptions struct {
	publish       bool
	allowBreaking bool
	dryRun        bool
	prune         bool
	failOn        failOnFlag
	variables     docfile.Variables
}

// applyRun is what one `apply` plans, and how far it got. It is what --json prints.
type applyRun struct {
	wire.List[*appliedFile]
	// Prune is absent without --prune, and if a file could not be planned.
	Prune []*prunedVersion `json:"prune,omitzero"`
}

// appliedFile is one file's plan, and how far the file got.
type appliedFile struct {
	File string `json:"file"`
	// Draft is nil until the file is stored.
	*wire.Draft
	Activation *wire.Activation `json:"activation,omitzero"`
	// comparison is nil if the file could not be planned.
	*comparison
	// Errors says why the file was refused, or stopped short.
	Errors []string `json:"errors,omitempty"`

	// doc is nil if the file does not pass lint.
	doc *contract.Document
	// supersededBy is the run's last file of the same service, if that has another version. Only it is activated.
	supersededBy *appliedFile
}

// fail notes an error of the file's, and returns it with the file's name.
func (f *appliedFile) fail(err error) error {
	f.Errors = append(f.Errors, err.Error())
	return fmt.Errorf("%s: %w", printable.Line(f.File), err)
}

func (c *cli) applyCommand() *cobra.Command {
	var options applyOptions
	cmd := &cobra.Command{
		Use:   "apply PATH...",
		Short: "Store service files as drafts, or publish and activate them",
		Long: "Store service files as drafts, or publish and activate them.\n\n" +
			"A folder stands for the .yaml, .yml and .json files in and below it. Every file is checked, against\n" +
			"the gateway too, and the plan is printed before anything changes.",
		Args: cobra.RangeArgs(1, maxFiles),
		RunE: c.run(func(ctx context.Context, paths []string) error {
			return c.apply(ctx, paths, options)
		}),
	}
	flags := cmd.Flags()
	flags.BoolVar(&options.publish, "publish", false, "also publish this content and activate it")
	flags.BoolVar(&options.allowBreaking, "allow-breaking", false, allowBreakingHelp)
	flags.BoolVar(&options.dryRun, "dry-run", false, "print the plan and change nothing")
	flags.BoolVar(&options.prune, "prune", false, "also unpublish the services that no file names")
	addFailOnFlag(cmd, &options.failOn)
	options.variables = addVariablesFlag(cmd)
	return cmd
}

func (c *cli) apply(ctx context.Context, paths []string, options applyOptions) error {
	files, err := findFiles(paths)
	if err != nil {
		return err
	}

	run := &applyRun{}
	refused := c.planRun(ctx, run, files, options)
	c.sayPlan(run, options)
	if warning := run.sizeWarning(); warning != "" {
		c.warnf("warning: %s", warning)
	}

	switch {
	case refused != nil:
		err = errors.Join(refused, errors.New("nothing was changed"))
	case options.dryRun:
		c.sayf("This was a dry run, so nothing was changed.")
	default:
		err = c.carryOut(ctx, run, options)
	}
	return errors.Join(printJSON(c, run), err)
}

// carryOut takes each file through its steps, and prunes if all of them succeed. A version that would break
// live tools stays inactive and does not hold up the others. Any other error is one that the plan did not
// foresee, and ends the run.
func (c *cli) carryOut(ctx context.Context, run *applyRun, options applyOptions) error {
	var failures []error
	for i, file := range run.Items {
		err := c.applyFile(ctx, file, options)
		if err == nil {
			continue
		}
		failures = append(failures, file.fail(err))
		if refusal.CodeOf(err) == refusal.BreakingChange {
			continue
		}
		if rest := run.Items[i+1:]; len(rest) > 0 {
			next := printable.Line(rest[0].File)
			failures = append(failures, fmt.Errorf("the files from %s on were not applied", next))
		}
		break
	}

	if len(failures) == 0 {
		return c.prune(ctx, run.Prune)
	}
	if len(run.Prune) > 0 {
		failures = append(failures, errors.New("nothing was pruned"))
	}
	return errors.Join(failures...)
}

// applyFile takes one file through its steps, and notes in it how far it got.
func (c *cli) applyFile(ctx context.Context, file *appliedFile, options applyOptions) error {
	draft, err := c.api.SaveDraft(ctx, file.doc)
	if err != nil {
		return err
	}
	file.Draft = draft
	ref := draft.Ref
	c.sayf("Stored %s (%s), digest %s.", ref, draft.Status, draft.Digest)

	if !options.publish {
		if draft.Status == wire.StatusDraft {
			c.sayNextStep(file, options.variables)
		}
		return nil
	}

	// The plan has looked at this too, but someone may have stopped the version since.
	if draft.Status == wire.StatusUnpublished {
		return staysUnpublished(ref, draft.Digest)
	}
	published, err := c.api.Publish(ctx, ref, &draft.Digest)
	if err != nil {
		return err
	}
	draft.Version = published.Version
	draft.Warnings = append(draft.Warnings, published.Warnings...)
	c.sayf("Published %s.", ref)
	c.warnOfPublished(published)
	if !file.takes(wire.StepActivate, options) {
		return nil
	}

	file.Activation, err = c.api.Activate(ctx, ref, wire.ActivateRequest{AllowBreaking: options.allowBreaking})
	if err != nil {
		return err
	}
	c.sayActivation(file.Activation)
	return nil
}

// staysUnpublished refuses a version that someone stopped on purpose, which a routine deployment must not
// start again.
func staysUnpublished(ref wire.Ref, digest string) error {
	return fmt.Errorf("%s was unpublished, and apply never undoes that; "+
		"if it is meant to run again: toolgate publish %s --digest %s", ref, ref, digest)
}

// sayNextStep says how a draft goes live.
func (c *cli) sayNextStep(file *appliedFile, variables docfile.Variables) {
	ref := file.Plan.Ref
	arguments := fileArguments(file.File, variables)
	if !slices.ContainsFunc(file.Plan.Obstacles, needsSecondPerson) {
		c.sayf("Next: toolgate check %s, then toolgate apply %s --publish", ref, arguments)
		return
	}
	c.sayf("Next, another admin reviews it with: toolgate diff %s", ref)
	c.sayf("They publish the digest that their diff prints, or run: toolgate apply %s --publish", arguments)
}

func needsSecondPerson(obstacle wire.Obstacle) bool {
	return obstacle.Code == refusal.SecondPersonRequired
}
