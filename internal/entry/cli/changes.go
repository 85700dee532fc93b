package cli

import (
	"bytes"
	"fmt"
	"slices"

	"github.com/go-json-experiment/json/jsontext"

	"toolgate/internal/authoring/diff"
	"toolgate/internal/base/jsontree"
	"toolgate/internal/base/printable"
)

// This file lays out changes for people, for `diff` and for the plan of `apply`.

// maxInlineValue is the length of the longest value that is shown on its change's own line.
const maxInlineValue = 40

// layout says how much of the changes is shown.
type layout struct {
	// spellOutOperations shows each field of an operation that is new or gone.
	spellOutOperations bool
}

func (c *cli) sayChanges(indent string, changes []diff.Change, shown layout) {
	for _, line := range changeLines(changes, shown) {
		c.sayf("%s%s", indent, line)
	}
}

// changeLines returns a table with a row for each change. A row ends with the change's place and its old and
// new value. Long values follow in full on lines of their own instead.
func changeLines(changes []diff.Change, shown layout) []string {
	operationWidth := len("OPERATION")
	for _, change := range changes {
		operationWidth = max(operationWidth, len(change.Operation))
	}
	// The last column is not padded, as one value in it may take many kilobytes.
	row := func(kind diff.ChangeKind, operation, text string) string {
		visible := printable.Visible(text)
		return fmt.Sprintf("%-*s  %-*s  %s", len(diff.Changes), kind, operationWidth, operation, visible)
	}

	lines := []string{row("KIND", "OPERATION", "CHANGE")}
	for i, change := range changes {
		lines = append(lines, row(change.Kind, change.Operation, describeChange(change)))

		// A change that both breaks and widens has two rows, and its long values follow only the second.
		isRepeated := i+1 < len(changes) && sameValues(change, changes[i+1])
		if !isRepeated {
			for _, line := range valueLines(change, shown) {
				lines = append(lines, row("", "", "  "+line))
			}
		}
	}
	return lines
}

// valueLines returns the values that do not fit a change's own row.
func valueLines(change diff.Change, shown layout) []string {
	switch {
	case hasLongValues(change):
		return []string{"old: " + formatValue(change.Old), "new: " + formatValue(change.New)}
	case change.Place == "" && shown.spellOutOperations:
		return slices.Concat(fieldLines("old", change.Old), fieldLines("new", change.New))
	default:
		return nil
	}
}

// fieldLines returns a line for each field of an operation, which may be nil.
func fieldLines(side string, operation jsontext.Value) []string {
	fields, _ := jsontree.Parse(operation) // The diff has encoded it, and none gives nil.
	var lines []string
	for name, value := range fields.Members() {
		lines = append(lines, fmt.Sprintf("%s %s: %s", side, name, value))
	}
	return lines
}

func describeChange(change diff.Change) string {
	switch {
	case change.Place == "":
		// It concerns a whole operation.
		return change.Message
	case hasLongValues(change), change.Old == nil && change.New == nil:
		return fmt.Sprintf("%s  [%s]", change.Message, change.Place)
	default:
		return fmt.Sprintf("%s  [%s: %s -> %s]",
			change.Message, change.Place, formatValue(change.Old), formatValue(change.New))
	}
}

func hasLongValues(change diff.Change) bool {
	return change.Place != "" && max(len(change.Old), len(change.New)) > maxInlineValue
}

func sameValues(a, b diff.Change) bool {
	samePlace := a.Operation == b.Operation && a.Place == b.Place
	return samePlace && bytes.Equal(a.Old, b.Old) && bytes.Equal(a.New, b.New)
}

func formatValue(value jsontext.Value) string {
	if value == nil {
		return "(none)"
	}
	return string(value)
}
