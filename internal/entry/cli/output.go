package cli

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/jedib0t/go-pretty/v6/table"

	"toolgate/internal/base/printable"
	"toolgate/internal/entry/adminapi/wire"
)

// A command prints its outcome twice over: with sayf for people, and with printJSON for programs. The
// --json flag lets only one of the two through. All of it goes through printable.Line, because much of
// it is other people's text.

// sayf prints one line for people. With --json it prints nothing.
func (c *cli) sayf(format string, args ...any) {
	if !c.asJSON {
		fmt.Fprintln(c.out, printable.Line(fmt.Sprintf(format, args...)))
	}
}

// sayField prints one field of something for people, unless it is empty.
func (c *cli) sayField(label, value string) {
	if value != "" {
		c.sayf("%-10s %s", label, value)
	}
}

// sayNames prints a line with a label and names, unless there are none.
func (c *cli) sayNames(label string, names []string) {
	if len(names) > 0 {
		c.sayf("%s: %s", label, strings.Join(names, ", "))
	}
}

// warnf prints one line on standard error, with or without --json.
func (c *cli) warnf(format string, args ...any) {
	fmt.Fprintln(c.errOut, printable.Line(fmt.Sprintf(format, args...)))
}

// printLines prints text that is meant to have several lines.
func (c *cli) printLines(text string) {
	for line := range strings.Lines(text) {
		fmt.Fprintln(c.out, printable.Line(strings.TrimRight(line, "\r\n")))
	}
}

// printJSON prints a value for programs. Without --json it prints nothing.
func printJSON[T any](c *cli, value T) error {
	if !c.asJSON {
		return nil
	}
	data, err := json.Marshal(value,
		json.Deterministic(true),
		jsontext.WithIndent("  "),
		jsontext.AllowInvalidUTF8(true),
	)
	if err != nil {
		return err
	}
	c.printLines(string(data))
	return nil
}

// printList prints a table for people, or with --json the items as the admin API would list them.
func printList[T any](c *cli, items []T, titles []string, cellsOf func(T) []string) error {
	if c.asJSON {
		return printJSON(c, wire.List[T]{Items: items})
	}

	t := table.NewWriter()
	t.Style().Options = table.OptionsNoBordersAndSeparators
	t.Style().Box.PaddingLeft = ""
	t.Style().Box.PaddingRight = "  "
	t.SuppressTrailingSpaces()

	t.AppendHeader(tableRow(titles))
	for _, item := range items {
		t.AppendRow(tableRow(cellsOf(item)))
	}
	_, err := fmt.Fprintln(c.out, t.Render())
	return err
}

func tableRow(cells []string) table.Row {
	var row table.Row
	for _, cell := range cells {
		row = append(row, printable.Line(cell))
	}
	return row
}

func yesNo(b bool) string {
	if b {
		return "yes"
	}
	return "no"
}

// formatTime gives a time in UTC, to the second. The zero time is left blank.
func formatTime(t time.Time) string {
	if t.IsZero() {
		return ""
	}
	return t.UTC().Format(time.RFC3339)
}

func formatMS(ms int64) string {
	return strconv.FormatInt(ms, 10)
}

func blankIfZero(n int) string {
	if n == 0 {
		return ""
	}
	return strconv.Itoa(n)
}
