package e2e

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/google/jsonschema-go/jsonschema"
)

// structured calls the only tool, and returns its structured content. It ends the test unless that
// fits the listed output schema, as judged by the validator of the official SDK.
func (s *session) structured(arguments string) string {
	s.t.Helper()
	list, err := s.ListTools(s.t.Context(), nil)
	check(s.t, err)
	tool := list.Tools[0]

	listed, err := json.Marshal(tool.OutputSchema)
	check(s.t, err)
	var published jsonschema.Schema
	check(s.t, json.Unmarshal(listed, &published))
	resolved, err := published.Resolve(nil)
	check(s.t, err)

	content := s.call("ok", tool.Name, arguments).StructuredContent
	check(s.t, resolved.Validate(content))

	text, err := json.Marshal(content)
	check(s.t, err)
	for name := range content.(map[string]any) {
		if strings.HasPrefix(name, "toolgate_") && published.Properties[name] == nil {
			s.t.Fatalf("%s is not in %s", name, listed)
		}
	}
	return string(text)
}

// A client that shows the model only the structured content still learns of the next page, and accepts
// the result, however strict the author's schema is.
func TestStructuredContentHasTheNextPage(t *testing.T) {
	t.Parallel()
	const closed = "properties: {items: {type: array}}, required: [items], additionalProperties: false"
	const draft07 = `$schema: "http://json-schema.org/draft-07/schema#", `
	list := func(rw http.ResponseWriter, r *http.Request) {
		if r.FormValue("page") != "" {
			rw.WriteHeader(http.StatusNoContent)
			return
		}
		fmt.Fprint(rw, `{"items":[{"items":[]}],"toolgate_next_page":null}`)
	}

	for _, schema := range []string{
		closed,
		"allOf: [{properties: {items: {}}}], unevaluatedProperties: false",
		`$ref: "#/$defs/page", $defs: {page: {` + closed + "}}",
		"oneOf: [{" + closed + "}, {minProperties: 2}]",
		`properties: {items: {items: {$ref: "#"}}}, additionalProperties: false`,
		"maxProperties: 1, propertyNames: {enum: [items]}",
		`patternProperties: {"^[a-z_]+$": {type: array}}`,
		draft07 + `$ref: "#/definitions/p", definitions: {p: {` + closed + "}}",
		`$ref: "#page", $defs: {page: {$anchor: page, ` + closed + "}}",
	} {
		w := embedded(t)
		w.up.HandleFunc("/list", list)
		s := w.connect(agent)
		w.publish(service("s", "1", "list GET /list "+
			"input_schema: {type: object, properties: {page: {type: integer}}}, "+
			"result: {records: /items, page: {style: page, argument: page}, schema: {type: object, "+schema+"}}"))

		equal(w, s.structured(`{}`), `{"items":[{"items":[]}],"toolgate_next_page":{"page":2}}`)
		equal(w, s.structured(`{"page":2}`), `{"items":[],"toolgate_next_page":null}`)
	}
}

// The address of what a write made reaches the model, both as text and as structured content.
func TestLocationReachesTheModel(t *testing.T) {
	t.Parallel()
	w := embedded(t)
	w.up.answer("/notes", http.StatusCreated, "", "Location", "/notes/7")
	s := w.connect(agent)

	w.publish(service("s", "1", "add POST /notes"))
	added := s.call("ok", "s_add", `{}`)
	equal(w, blockText(added.CallToolResult, len(added.Content)-1), `headers: {"Location":"/notes/7"}`)
	equal(w, w.admin(200, "POST /versions/s/1/try", `{"write":true}`).at("/headers/Location").Str(), "/notes/7")

	const closed = "result: {schema: {type: object, additionalProperties: false}}"
	strict := w.draft(service("s", "2", "add POST /notes "+closed))
	w.admin(200, "POST "+strict+"/publish", "")
	w.admin(200, "POST "+strict+"/activate", `{"allow_breaking":true}`)
	equal(w, s.structured(`{}`), `{"toolgate_headers":{"Location":"/notes/7"}}`)

	w.publish(service("t", "1", "add POST /notes result: {fields: [/id]}"))
	lacks(w, s.call("ok", "t_add", `{}`).whole, "/notes/7")
}
