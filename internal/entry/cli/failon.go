package cli

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"toolgate/internal/authoring/diff"
)

// The values of --fail-on.
const (
	failOnBreaks = "breaks"
	failOnWidens = "widens"
	failOnAny    = "any"
)

var failOnValues = []string{failOnBreaks, failOnWidens, failOnAny}

// failOnFlag is --fail-on: the kinds of change that make a command fail.
type failOnFlag []string

func addFailOnFlag(cmd *cobra.Command, flag *failOnFlag) {
	cmd.Flags().Var(flag, "fail-on", "exit with 1 if there is such a change; repeat for more")
}

// Set takes one kind.
func (f *failOnFlag) Set(value string) error {
	if !slices.Contains(failOnValues, value) {
		return errors.New("it takes breaks, widens or any; repeat the flag for more than one")
	}
	if !slices.Contains(*f, value) {
		*f = append(*f, value)
	}
	return nil
}

// String gives the kinds so far.
func (f *failOnFlag) String() string {
	return strings.Join(*f, ",")
}

// Type names the flag's value in the help.
func (f *failOnFlag) Type() string {
	return strings.Join(failOnValues, "|")
}

// impact is what --fail-on looks at in a set of changes.
type impact struct {
	// subject names what makes the changes, such as a version.
	subject string
	breaks  bool
	widens  bool
	// changes is whether anything changes at all. It is set whenever one of the others is.
	changes bool
}

func impactOf(subject string, changes []diff.Change) impact {
	found := impact{subject: subject, changes: len(changes) > 0}
	for _, change := range changes {
		found.breaks = found.breaks || change.Kind == diff.Breaks
		found.widens = found.widens || change.Kind == diff.Widens
	}
	return found
}

// check returns an error with a line for each of the flag's kinds that an impact has, or nil if it has none.
func (f *failOnFlag) check(found impact) error {
	var reasons []error
	for _, value := range *f {
		switch {
		case value == failOnBreaks && found.breaks:
			reasons = append(reasons, fmt.Errorf("--fail-on breaks: %s can break callers", found.subject))
		case value == failOnWidens && found.widens:
			reasons = append(reasons, fmt.Errorf("--fail-on widens: %s lets callers see or do more", found.subject))
		case value == failOnAny && found.changes:
			reasons = append(reasons, fmt.Errorf("--fail-on any: %s changes something", found.subject))
		}
	}
	return errors.Join(reasons...)
}
