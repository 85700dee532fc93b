package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"toolgate/internal/authoring/docfile"
	"toolgate/internal/base/printable"
	"toolgate/internal/base/refusal"
	"toolgate/internal/entry/adminapi/wire"
	"toolgate/internal/entry/adminclient"
)

// This file is the half of `apply` that changes nothing.

// planRun fills in what a run would do. It returns every reason why the run must not begin, or nil.
func (c *cli) planRun(ctx context.Context, run *applyRun, paths []string, options applyOptions) error {
	var faults []error
	for _, path := range paths {
		file := c.readFile(path, options.variables)
		run.Items = append(run.Items, file)
		if file.doc == nil {
			faults = append(faults, fmt.Errorf("%s does not pass lint", printable.Line(path)))
		}
	}

	for _, file := range run.Items {
		if file.doc == nil {
			continue
		}
		compared, err := c.compareWithLive(ctx, file.doc)
		if err != nil {
			faults = append(faults, file.fail(err))
			if !concernsOneFile(err) {
				return errors.Join(faults...)
			}
			continue
		}
		file.comparison = compared
	}
	if options.publish {
		markSuperseded(run.planned())
	}
	for _, file := range run.planned() {
		faults = append(faults, checkSteps(file, options)...)
	}
	faults = append(faults, checkVersionsAgree(run.planned())...)
	faults = append(faults, checkNamesAgree(run.planned())...)

	// The service of a file that cannot be planned would seem to have no file.
	if options.prune && len(run.planned()) == len(run.Items) {
		var err error
		run.Prune, err = c.planPrune(ctx, run.Items)
		faults = append(faults, err)
	}

	for _, found := range run.impacts() {
		faults = append(faults, options.failOn.check(found))
	}
	return errors.Join(faults...)
}

// markSuperseded leaves each service's last file as the one to activate. To activate an earlier one first would
// be a change that no plan shows, and the run could stop there.
func markSuperseded(files []*appliedFile) {
	lastOf := map[string]*appliedFile{}
	for _, file := range files {
		lastOf[file.Plan.Service] = file
	}
	for _, file := range files {
		if last := lastOf[file.Plan.Service]; last.Plan.Ref != file.Plan.Ref {
			file.supersededBy = last
		}
	}
}

// planned returns the files that have a plan.
func (r *applyRun) planned() []*appliedFile {
	return slices.DeleteFunc(slices.Clone(r.Items), func(file *appliedFile) bool {
		return file.comparison == nil
	})
}

// impacts returns what --fail-on looks at: one impact for each plan, and one for each version to be pruned.
func (r *applyRun) impacts() []impact {
	var impacts []impact
	for _, file := range r.planned() {
		if file.supersededBy != nil {
			continue
		}
		found := file.impact()
		found.changes = found.changes || len(file.Plan.Tools) > 0
		impacts = append(impacts, found)
	}
	for _, version := range r.Prune {
		impacts = append(impacts, impact{subject: "pruning " + version.String(), breaks: true, changes: true})
	}
	return impacts
}

// maxWarningsShown keeps the warnings of a large import from hiding what apply did.
const maxWarningsShown = 10

// readFile lints a file, and prints what it finds.
func (c *cli) readFile(path string, variables docfile.Variables) *appliedFile {
	linted := lintFile(path, variables)
	c.warnOf(linted.errors)
	c.warnOf(linted.warnings[:min(len(linted.warnings), maxWarningsShown)])
	notShown := len(linted.warnings) - maxWarningsShown
	if notShown > 0 {
		c.warnf("%d more warnings: toolgate lint %s", notShown, fileArguments(path, variables))
	}

	file := &appliedFile{File: path, doc: linted.doc}
	for _, finding := range linted.errors {
		file.Errors = append(file.Errors, finding.String())
	}
	return file
}

// concernsOneFile tells an error of one file's from one that the next would meet too, such as a wrong token.
func concernsOneFile(err error) bool {
	switch refusal.CodeOf(err) {
	case "", refusal.Unauthorized, refusal.Forbidden, refusal.NotFound:
		return false
	default:
		return true
	}
}

// takes reports whether a run takes a file through a step.
func (f *appliedFile) takes(step wire.Step, options applyOptions) bool {
	switch step {
	case wire.StepStore:
		return true
	case wire.StepActivate:
		return options.publish && f.supersededBy == nil
	default:
		return options.publish
	}
}

// checkSteps returns the refusals that a file would meet in the steps that this run takes.
func checkSteps(file *appliedFile, options applyOptions) []error {
	var faults []error
	for _, obstacle := range file.Plan.Obstacles {
		if !file.takes(obstacle.Step, options) {
			continue
		}
		err := adminclient.Explain(obstacle.Error)
		isStored := file.Plan.Status != ""
		if needsSecondPerson(obstacle) && !isStored {
			err = fmt.Errorf("%w\nthis content is not stored yet, so first run: toolgate apply %s",
				err, fileArguments(file.File, options.variables))
		}
		faults = append(faults, file.fail(err))
	}

	if options.publish && file.Plan.Status == wire.StatusUnpublished {
		faults = append(faults, file.fail(staysUnpublished(file.Plan.Ref, file.Plan.Digest)))
	}
	return faults
}

// checkVersionsAgree refuses two contents for one version. The gateway plans each file alone, and cannot tell.
func checkVersionsAgree(files []*appliedFile) []error {
	var faults []error
	firstWith := map[wire.Ref]*appliedFile{}
	for _, file := range files {
		first, isRepeated := firstWith[file.Plan.Ref]
		if !isRepeated {
			firstWith[file.Plan.Ref] = file
		} else if first.Plan.Digest != file.Plan.Digest {
			err := fmt.Errorf("%s is also in %s, with different content; give each content a version of its own",
				file.Plan.Ref, printable.Line(first.File))
			faults = append(faults, file.fail(err))
		}
	}
	return faults
}

// checkNamesAgree refuses a tool's name that two services give, as only the first could be activated.
func checkNamesAgree(files []*appliedFile) []error {
	var faults []error
	firstWith := map[string]*appliedFile{}
	for _, file := range files {
		for _, operation := range file.doc.Operations {
			if operation.Tool == "" {
				continue
			}
			first, isRepeated := firstWith[operation.Tool]
			if !isRepeated {
				firstWith[operation.Tool] = file
			} else if first.doc.Name != file.doc.Name {
				err := fmt.Errorf("the service %s in %s also has the tool %s, and a name belongs to one service",
					first.doc.Name, printable.Line(first.File), operation.Tool)
				faults = append(faults, file.fail(err))
			}
		}
	}
	return faults
}
