package cli

import (
	"cmp"
	"fmt"
	"net/http"
	"strconv"

	"github.com/spf13/cobra"

	"toolgate/internal/base/jsontree"
	"toolgate/internal/base/toolerr"
	"toolgate/internal/contract"
	"toolgate/internal/entry/adminapi"
	"toolgate/internal/state/catalog"
)

const maxPages = 100

// verdict is the outcome of one example.
type verdict struct {
	Operation string `json:"operation"`
	Example   string `json:"example"`
	// Result is pass, fail or skipped.
	Result  string       `json:"result"`
	Code    toolerr.Code `json:"code,omitzero"`
	Pages   int          `json:"pages,omitzero"`
	TraceID string       `json:"trace_id,omitzero"`
	Detail  string       `json:"detail,omitzero"`
}

func (c *cli) checkCommand() *cobra.Command {
	var write bool
	cmd := c.onVersion("check", "Run a version's examples through the gateway, even a draft's", func(api *client, ref catalog.Ref) error {
		verdicts, err := checkVersion(api, ref, write)
		if err != nil {
			return err
		}
		if len(verdicts) == 0 {
			c.warnf("%s has no examples, so nothing was checked: add examples to its operations", ref)
		}
		err = tabulate(c, verdicts, "result,operation,example,code,pages,trace id,detail", func(v *verdict) []string {
			return []string{v.Result, v.Operation, v.Example, string(v.Code), blankIfZero(v.Pages), v.TraceID, v.Detail}
		})
		for _, v := range verdicts {
			if v.Result == "fail" {
				return cmp.Or(err, errReported)
			}
		}
		return err
	})
	cmd.Flags().BoolVar(&write, "write", false, "also run the examples of writes, which really happen")
	return cmd
}

func checkVersion(api *client, ref catalog.Ref, write bool) (verdicts []*verdict, err error) {
	version, err := get[adminapi.VersionDetail](api, versionPath(ref))
	if err != nil {
		return nil, err
	}
	for i, op := range version.Document.Operations {
		for n, example := range op.Examples {
			v := &verdict{Operation: op.ID, Example: cmp.Or(example.Name, strconv.Itoa(n+1)), Result: "pass"}
			verdicts = append(verdicts, v)
			if version.Document.Contract(i).Effect() == contract.Write && !write {
				v.Result, v.Detail = "skipped", "a write: run it with --write"
				continue
			}
			if err := v.run(api, ref, &example, write); err != nil {
				return nil, err
			}
			if v.Detail != "" {
				v.Result = "fail"
			}
		}
	}
	return verdicts, nil
}

// run tries an example and walks its pages to the end. It sets Detail if the example fails.
func (v *verdict) run(api *client, ref catalog.Ref, example *contract.Example, write bool) error {
	in := adminapi.TryRequest{Operation: v.Operation, Arguments: cmp.Or(example.Arguments, jsontree.NewObject()).Copy(), As: example.As, Write: write}
	seen := map[string]bool{}
	for expect := cmp.Or(example.Expect, toolerr.OK); ; {
		res, err := send[adminapi.TryResult](api, http.MethodPost, versionPath(ref)+"/try", in)
		if err != nil {
			return err
		}
		v.Code, v.TraceID = res.Code, res.TraceID
		v.Pages++
		switch {
		case res.Code != expect:
			v.Detail = fmt.Sprintf("expected %s; %s", expect, cmp.Or(res.Reason, "it succeeded"))
		case v.Pages == 1 && example.ExpectResult != nil && !sameResult(example.ExpectResult, res.Text):
			v.Detail = fmt.Sprintf("expected %.200s, got %.200s", example.ExpectResult, res.Text)
		case res.NextPage.IsNull():
		case v.Pages == maxPages:
			v.Detail = fmt.Sprintf("no end within %d pages; give the example a narrower filter or a larger limit", maxPages)
		default:
			if advance(in.Arguments, res.NextPage, seen) {
				continue
			}
			v.Detail = fmt.Sprintf("the pages loop: %.200s comes twice", res.NextPage)
		}
		return nil
	}
}

// advance moves the arguments to the next page, unless its position has been seen.
func advance(arguments, next *jsontree.Value, seen map[string]bool) bool {
	for name, position := range next.Members() {
		if seen[arguments.Get(name).String()] = true; seen[position.String()] {
			return false
		}
		arguments.Set(name, position)
	}
	return true
}

// sameResult compares as JSON, or as text where a string is expected.
func sameResult(expected []byte, text string) bool {
	want, _ := jsontree.Parse(expected) // checked when the version was stored
	got, _ := jsontree.Parse([]byte(text))
	return jsontree.Equal(want, got) || want.Is(jsontree.String) && want.Text == text
}
