package cli

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"toolgate/internal/authoring/docfile"
	"toolgate/internal/base/jsontree"
	"toolgate/internal/entry/adminapi/wire"
)

// printSuggestion prints a result block to paste into an operation, and nothing else on standard output.
func (c *cli) printSuggestion(tried *wire.TryResult) error {
	suggestion := tried.Suggestion
	if suggestion == nil {
		return fmt.Errorf("there is no reply to learn from: %s: %s", tried.Code, cmp.Or(tried.Reason, tried.Text))
	}
	if suggestion.Result == nil {
		return errors.New(strings.Join(suggestion.Remarks, "\n"))
	}

	block := jsontree.NewObject().Add("result", suggestion.Result)
	if c.asJSON {
		for _, line := range slices.Concat(suggestion.Remarks, suggestion.LeftOut) {
			c.warnf("note: %s", line)
		}
		return printJSON(c, block)
	}

	data, err := docfile.YAML(block, docfile.Comments{
		suggestion.Result:               suggestion.Remarks,
		suggestion.Result.Get("fields"): suggestion.LeftOut,
	})
	if err != nil {
		return err
	}
	c.printLines(string(data))
	return nil
}
