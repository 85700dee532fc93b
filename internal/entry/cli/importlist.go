package cli

import (
	"strings"

	"toolgate/internal/authoring/openapi"
	"toolgate/internal/base/printable"
)

// listOperations is `import --list`.
func (c *cli) listOperations(spec string, options openapi.Options) error {
	listed, err := openapi.List(spec, options)
	if err != nil {
		return err
	}

	titles := []string{"id", "method", "path", "tags", "summary"}
	return printList(c, listed, titles, func(op openapi.Listed) []string {
		summary := summaryCell(op.Summary, op.Skipped)
		return []string{op.ID, op.Method, cutCell(op.Path), cutCell(strings.Join(op.Tags, ",")), summary}
	})
}

// summaryCell adds why an operation would be skipped, unless that is "".
func summaryCell(summary, skipped string) string {
	if skipped == "" {
		return summary
	}
	return strings.TrimSpace(summary + " (cannot be imported: " + skipped + ")")
}

// cutCell cuts a spec's text for a table, in which every row is as wide as the widest.
func cutCell(text string) string {
	const maxCharacters = 200
	return printable.Clip(maxCharacters, text)
}
