package derive_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"toolgate/internal/authoring/derive"
	"toolgate/internal/base/jsontree"
	"toolgate/internal/contracttest"
)

func TestFromALiveReply(t *testing.T) {
	t.Parallel()
	const takesPage = `input_schema: {type: object, properties: {page: {type: integer}}}`
	tests := []struct {
		name      string
		operation string
		body      string
		// want is a part of the rules and remarks, or of the error.
		want string
	}{
		{name: "the error's place stays", operation: `result: {error: /why}`, body: `{"id":1}`, want: `"error":"/why"`},
		{name: "an echo of the credential", body: `{"id":1,"seen":"Bearer the-credential"}`, want: `"fields":["/id"]`},
		{name: "the credential as a name", body: `{"id":1,"by":{"the-credential":2}}`, want: `"fields":["/id"]`},
		{
			name:      "a call about a key",
			operation: `path: /api-keys/current`,
			body:      `{"id":1,"key":"k"}`,
			want:      `"fields":["/id"]`,
		},
		{
			name:      "a write that returns a page",
			operation: `method: POST`,
			body:      `{"data":[{"id":1}],"next_page_url":"/x?page=2"}`,
			want:      "no argument is known to take the next position",
		},
		{
			name: "a link whose position is not declared",
			body: `{"data":[{"id":1}],"links":{"next":"/x?page%5Bafter%5D=a"}}`,
			want: `the next link has "page[after]"`,
		},
		{name: "a page", operation: takesPage, body: `[{"id":1}]`, want: `"page":{"style":"page","argument":"page"}`},
		{
			name:      "a page that would start wrongly",
			operation: takesPage,
			body:      `{"content":[{"id":1}],"totalElements":9}`,
			want:      `No page rule yet: first give the argument page the keywords {"default":0}`,
		},
		{name: "an empty list", body: `{"items":[],"total":0}`, want: "shows no fields"},
		{name: "a failure in a 200", body: `{"ok":false,"error":"no"}`, want: "its words at error: /error"},
		{name: "a sign whose name is escaped", body: `{"is/success":false,"error":"no"}`, want: "at /is~1success"},
		{name: "a large text", body: strings.Repeat("x", 200_000), want: "style: slice"},
		{name: "too many places", body: variedReply(), want: "more than 20000 different places"},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			derived, err := fromReply(t, test.operation, test.body)
			got := fmt.Sprint(err)
			if err == nil {
				got = fmt.Sprint(derived.Rules(), derived.Remarks)
			}
			checkContains(t, got, test.want)
		})
	}
}

// variedReply returns one in which no two places are alike.
func variedReply() string {
	wide := func(member *jsontree.Value) *jsontree.Value {
		object := jsontree.NewObject()
		for i := range 200 {
			object.Add(fmt.Sprint("m", i), member)
		}
		return object
	}
	return wide(wide(jsontree.NewNull())).String()
}

func TestAFailureGivesNoRulesAndQuotesNothing(t *testing.T) {
	t.Parallel()
	reply := derive.LiveReply{Status: http.StatusBadRequest, Text: []byte(`{"errors":[{"detail":"private words"}]}`)}
	_, err := derive.FromReply(contracttest.Compile(t, ""), reply)
	checkEqual(t, fmt.Sprint(err), "the service answered 400, and only a success shows which fields there are; "+
		"this failure has its words at error: /errors/0/detail")
}
