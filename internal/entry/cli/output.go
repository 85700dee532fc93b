package cli

import (
	"fmt"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/jedib0t/go-pretty/v6/table"

	"toolgate/internal/entry/adminapi"
)

// inert escapes what a terminal would act on: control characters, and marks that reorder text.
// In JSON the result means the same.
func inert(text string) string {
	var b strings.Builder
	for _, r := range text {
		if unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) {
			fmt.Fprintf(&b, `\u%04x`, r)
		} else {
			b.WriteRune(r)
		}
	}
	return b.String()
}

// sayf prints one line for people, unless the output is JSON.
func (c *cli) sayf(format string, args ...any) {
	if !c.asJSON {
		fmt.Fprintln(c.out, inert(fmt.Sprintf(format, args...)))
	}
}

// warnf prints one line on standard error.
func (c *cli) warnf(format string, args ...any) {
	fmt.Fprintln(c.errOut, inert(fmt.Sprintf(format, args...)))
}

// printLines prints text whose line ends are its own.
func (c *cli) printLines(text string) {
	for line := range strings.Lines(text) {
		fmt.Fprintln(c.out, inert(strings.TrimRight(line, "\r\n")))
	}
}

// emit prints a value for programs, if the output is JSON.
func emit[T any](c *cli, value T) error {
	if !c.asJSON {
		return nil
	}
	data, err := json.Marshal(value, json.Deterministic(true), jsontext.WithIndent("  "), jsontext.AllowInvalidUTF8(true))
	c.printLines(string(data))
	return err
}

// report prints the outcome of a request that succeeded, in one form or the other.
func report[T any](c *cli, value *T, err error, say func(*T)) error {
	if err != nil {
		return err
	}
	say(value)
	return emit(c, value)
}

// tabulate prints a list, with a header of comma-separated titles.
func tabulate[T any](c *cli, items []*T, header string, row func(*T) []string) error {
	if c.asJSON {
		return emit(c, adminapi.List[T]{Items: items})
	}
	cells := func(texts []string) (r table.Row) {
		for _, text := range texts {
			r = append(r, inert(text))
		}
		return r
	}
	t := table.NewWriter()
	t.Style().Options = table.OptionsNoBordersAndSeparators
	t.Style().Box.PaddingLeft, t.Style().Box.PaddingRight = "", "  "
	t.SuppressTrailingSpaces()
	t.AppendHeader(cells(strings.Split(header, ",")))
	for _, item := range items {
		t.AppendRow(cells(row(item)))
	}
	_, err := fmt.Fprintln(c.out, t.Render())
	return err
}

func yesNo(b bool) string {
	if b {
		return "yes"
	}
	return "no"
}

func clock(t time.Time) string {
	if t.IsZero() {
		return ""
	}
	return t.UTC().Format(time.RFC3339)
}

func blankIfZero(n int) string {
	if n == 0 {
		return ""
	}
	return strconv.Itoa(n)
}

// shellQuote makes text one word of a command that someone will paste.
func shellQuote(text string) string {
	if text != "" && strings.Trim(strings.ToLower(text), "abcdefghijklmnopqrstuvwxyz0123456789_-./:@") == "" {
		return text
	}
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}
