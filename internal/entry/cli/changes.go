package cli

import (
	"bytes"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf16"

	"github.com/go-json-experiment/json/jsontext"

	"toolgate/internal/authoring/diff"
)

// This file lays out changes for people, for `diff` and for the plan of `apply`.

// maxInlineValue is the length of the longest value that is shown on its change's own line.
const maxInlineValue = 40

func (c *cli) sayChanges(indent string, changes []diff.Change) {
	for _, line := range changeLines(changes) {
		c.sayf("%s%s", indent, line)
	}
}

// changeLines returns a table with a row for each change. A row ends with the change's place and its old and
// new value. Long values follow in full on lines of their own instead.
func changeLines(changes []diff.Change) []string {
	operationWidth := len("OPERATION")
	for _, change := range changes {
		operationWidth = max(operationWidth, len(change.Operation))
	}
	// The last column is not padded, as one value in it may take many kilobytes.
	row := func(kind diff.ChangeKind, operation, text string) string {
		return fmt.Sprintf("%-*s  %-*s  %s", len(diff.Changes), kind, operationWidth, operation, text)
	}

	lines := []string{row("KIND", "OPERATION", "CHANGE")}
	for i, change := range changes {
		lines = append(lines, row(change.Kind, change.Operation, describeChange(change)))

		// A change that both breaks and widens has two rows, and its long values follow only the second.
		isRepeated := i+1 < len(changes) && sameValues(change, changes[i+1])
		if hasLongValues(change) && !isRepeated {
			lines = append(lines, row("", "", "  old: "+formatValue(change.Old)))
			lines = append(lines, row("", "", "  new: "+formatValue(change.New)))
		}
	}
	return lines
}

func describeChange(change diff.Change) string {
	switch {
	case change.Place == "":
		// It concerns a whole operation, which only --json gives in full.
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

// formatValue gives a value as JSON. It escapes the characters that have no width, because a model would
// read text that is written in them, and the reviewer would not.
func formatValue(value jsontext.Value) string {
	if value == nil {
		return "(none)"
	}
	var text strings.Builder
	for _, r := range string(value) {
		if !unicode.Is(unicode.Cf, r) {
			text.WriteRune(r)
			continue
		}
		for _, unit := range utf16.AppendRune(nil, r) {
			fmt.Fprintf(&text, `\u%04x`, unit)
		}
	}
	return text.String()
}
