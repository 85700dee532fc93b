package diff_test

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"

	"toolgate/internal/authoring/diff"
	"toolgate/internal/base/jsontree"
	"toolgate/internal/base/schema"
	"toolgate/internal/contract"
	"toolgate/internal/contracttest"
)

// fieldValues holds two values, as a YAML list, for each field of the service file that is not made of other fields.
// An element of a list has the place 0, and a member of a map the place a.
var fieldValues = map[string]string{
	"/service":  "[s, t]",
	"/title":    "[One, Two]",
	"/owner":    "[one, two]",
	"/base_url": "['https://api.example.com', 'https://api.example.com/v2']",
	"/protocol": "[mcp, other]",
	"/roles":    "[[a], [b]]",
	"/audit":    "[[a], ['*']]",

	"/auth/type":      "[bearer, basic]",
	"/auth/name":      "[one, two]",
	"/auth/token_url": "['https://api.example.com/one', 'https://api.example.com/two']",
	"/auth/client_id": "[one, two]",
	"/auth/secret":    "[one, two]",
	"/auth/scopes":    "[[a], [b]]",
	"/auth/prefix":    "[one, two]",
	"/auth/audience":  "[one, two]",
	"/auth/resource":  "[one, two]",
	"/auth/flow":      "[on_behalf_of, other]",
	"/auth/claims":    "[[a], [b]]",
	"/auth/role_arn":  "[one, two]",
	"/auth/service":   "[one, two]",
	"/auth/region":    "[one, two]",

	"/tls/ca":     "[one, two]",
	"/tls/client": "[one, two]",

	"/inject/0/from":   "[user, tenant]",
	"/inject/0/value":  "[1, 2]",
	"/inject/0/in":     "[query, header]",
	"/inject/0/name":   "[one, two]",
	"/inject/0/format": "['a{}', 'b{}']",

	"/operations/0/id":           "[one, two]",
	"/operations/0/tool":         "[one, two]",
	"/operations/0/purpose":      "[one, two]",
	"/operations/0/method":       "[GET, HEAD]",
	"/operations/0/path":         "[/x, /y]",
	"/operations/0/effect":       "[read_only, write]",
	"/operations/0/destructive":  "[true, false]",
	"/operations/0/roles":        "[[a], [b]]",
	"/operations/0/timeout_ms":   "[10000, 1]",
	"/operations/0/audit":        "[[a], ['*']]",
	"/operations/0/body_type":    "[application/json, text/plain]",
	"/operations/0/input_schema": "[{properties: {a: {}}}, {properties: {a: {maximum: 1}}}]",

	"/operations/0/remote":                       "[one, two]",
	"/operations/0/remote_digests/description":   "[one, two]",
	"/operations/0/remote_digests/input_schema":  "[one, two]",
	"/operations/0/remote_digests/output_schema": "[one, two]",
	"/operations/0/remote_digests/annotations":   "[one, two]",

	"/operations/0/inject/0/from":   "[user, tenant]",
	"/operations/0/inject/0/value":  "[1, 2]",
	"/operations/0/inject/0/in":     "[query, header]",
	"/operations/0/inject/0/name":   "[one, two]",
	"/operations/0/inject/0/format": "['a{}', 'b{}']",

	"/operations/0/params/a/in":           "[query, header]",
	"/operations/0/params/a/name":         "[a, b]",
	"/operations/0/params/a/style":        "[form, json]",
	"/operations/0/params/a/explode":      "[true, false]",
	"/operations/0/params/a/slash":        "[true, false]",
	"/operations/0/params/a/encode_slash": "[true, false]",

	"/operations/0/rules/0/argument":     "[a, b]",
	"/operations/0/rules/0/schema":       "[{maximum: 1}, {maximum: 2}]",
	"/operations/0/rules/0/among":        "[user, tenant]",
	"/operations/0/rules/0/optional":     "[true, false]",
	"/operations/0/rules/0/except_roles": "[[a], [b]]",
	"/operations/0/rules/0/message":      "[one, two]",

	"/operations/0/approval/roles":                 "[[a], [b]]",
	"/operations/0/approval/self":                  "[true, false]",
	"/operations/0/approval/expires_s":             "[900, 1]",
	"/operations/0/approval/unless/0/argument":     "[a, b]",
	"/operations/0/approval/unless/0/schema":       "[{maximum: 1}, {maximum: 2}]",
	"/operations/0/approval/unless/0/among":        "[user, tenant]",
	"/operations/0/approval/unless/0/optional":     "[true, false]",
	"/operations/0/approval/unless/0/except_roles": "[[a], [b]]",

	"/operations/0/result/fields":      "[[/a], [/a, /a/b]]",
	"/operations/0/result/select":      "[a, b]",
	"/operations/0/result/records":     "['', /a]",
	"/operations/0/result/max_records": "[1, 2]",
	"/operations/0/result/max_bytes":   "[131072, 1]",
	"/operations/0/result/max_text":    "[1, 2]",
	"/operations/0/result/schema":      "[{type: object}, {type: object, title: t}]",
	"/operations/0/result/lookup":      "[true, false]",
	"/operations/0/result/error":       "['', /a]",
	"/operations/0/result/headers":     "[[ETag], [etag]]",

	"/operations/0/result/fresh/at":        "[/a, /b]",
	"/operations/0/result/fresh/max_age_s": "[1, 2]",

	"/operations/0/result/fails_if/at":     "[/a, /b]",
	"/operations/0/result/fails_if/equals": "[null, false]",
	"/operations/0/result/fails_if/header": "[One, Two]",

	"/operations/0/result/page/style":          "[offset, page]",
	"/operations/0/result/page/argument":       "[a, b]",
	"/operations/0/result/page/limit_argument": "[a, b]",
	"/operations/0/result/page/next":           "[/a, /b]",
	"/operations/0/result/page/next_header":    "[One, Two]",
	"/operations/0/result/page/total":          "[/a, /b]",
	"/operations/0/result/page/pages":          "[/a, /b]",
	"/operations/0/result/page/more":           "[/a, /b]",
	"/operations/0/result/page/last":           "['', /b]",

	"/operations/0/examples/0/name":          "[one, two]",
	"/operations/0/examples/0/arguments":     "[{a: 1}, {a: 1.0}]",
	"/operations/0/examples/0/expect":        "[ok, internal]",
	"/operations/0/examples/0/expect_result": "[null, 1]",
	"/operations/0/examples/0/as/user":       "[one, two]",
	"/operations/0/examples/0/as/tenant":     "[one, two]",
	"/operations/0/examples/0/as/roles":      "[[a], [b]]",
	"/operations/0/examples/0/as/claims":     "[{a: 1, b: 1}, {b: 1, a: 1}]",
}

// fileField is a field that service.schema.json describes.
type fileField struct {
	place      string
	isRequired bool
	// isLeaf is whether it is not made of other fields.
	isLeaf bool
}

// fileFields returns the fields within a part of service.schema.json, at any depth.
func fileFields(root, node *jsontree.Value, place string) []fileField {
	var fields []fileField
	required := schema.Keyword(root, node, "required").Strings()
	for name, property := range schema.Keyword(root, node, "properties").Members() {
		within := fileFields(root, property, place+"/"+name)
		field := fileField{
			place:      place + "/" + name,
			isRequired: slices.Contains(required, name),
			isLeaf:     within == nil,
		}
		fields = append(append(fields, field), within...)
	}

	if items := schema.Keyword(root, node, "items"); items != nil {
		fields = append(fields, fileFields(root, items, place+"/0")...)
	}
	if members := schema.Keyword(root, node, "additionalProperties"); members != nil {
		fields = append(fields, fileFields(root, members, place+"/a")...)
	}
	// This is auth as one credential. TestEveryFieldOfAListIsReported has it as a list.
	if single := schema.Keyword(root, node, "else"); single != nil && place == "/auth" {
		fields = append(fields, fileFields(root, single, place)...)
	}
	for _, keyword := range []string{"allOf", "anyOf", "oneOf"} {
		for _, form := range schema.Keyword(root, node, keyword).Elements() {
			fields = append(fields, fileFields(root, form, place)...)
		}
	}
	return fields
}

// Each field is set, altered and removed in a document that has all the others. Lint would refuse that document, as
// some fields exclude each other, but the diff must not depend on it.
func TestEveryFieldIsReported(t *testing.T) {
	t.Parallel()
	fileSchema, err := jsontree.Parse(contract.FileSchema)
	if err != nil {
		t.Fatal(err)
	}
	full := contracttest.Tree(t, "{version: '1', inject: [{}], "+
		"operations: [{inject: [{}], examples: [{}], rules: [{}], approval: {unless: [{}]}}]}")
	for place, values := range fieldValues {
		setAt(full, place, contracttest.Tree(t, values).Items[0])
	}

	unused := maps.Clone(fieldValues)
	for _, field := range fileFields(fileSchema, fileSchema, "") {
		delete(unused, field.place)
		if field.place == "/version" {
			continue // It is the label of each side.
		}

		t.Run(field.place, func(t *testing.T) {
			if !field.isRequired {
				without := clone(full)
				setAt(without, field.place, nil)
				expectReport(t, full, without, field.place)
				expectReport(t, without, full, field.place)
			}
			if !field.isLeaf {
				return
			}
			if fieldValues[field.place] == "" {
				t.Fatal("give this field a rule in the diff, and two values in fieldValues")
			}
			altered := clone(full)
			setAt(altered, field.place, contracttest.Tree(t, fieldValues[field.place]).Items[1])
			expectReport(t, full, altered, field.place)
			expectReport(t, altered, full, field.place)
		})
	}
	if len(unused) > 0 {
		t.Errorf("the service file has no %v", sortedKeys(unused))
	}
}

func TestEveryFieldOfAListIsReported(t *testing.T) {
	t.Parallel()
	for place, values := range fieldValues {
		field, isOfAuth := strings.CutPrefix(place, "/auth/")
		if !isOfAuth {
			continue
		}
		with := func(choice int) *jsontree.Value {
			source := contracttest.Source(t, "auth: [{type: query}, {type: header}]")
			setAt(source, "/auth/1/"+field, contracttest.Tree(t, values).Items[choice])
			return source
		}
		expectReport(t, with(0), with(1), "/auth/1/"+field)
	}
}

// expectReport fails unless the diff reports a change at a place of the document or within it, with its true values.
func expectReport(t *testing.T, oldSource, nextSource *jsontree.Value, place string) {
	t.Helper()
	old := decode(t, oldSource)
	next := decode(t, nextSource)
	changes := diff.Documents(old, next)

	if place == operationPlace+"/id" {
		// An operation with another id is another operation.
		isGone := len(changes) == 2 && changes[0].Place == "" && changes[0].Old != nil
		if !isGone || changes[1].Place != "" || changes[1].New == nil {
			t.Errorf("got %q, want one operation gone and one new", describe(changes))
		}
		return
	}

	if problem := checkPlaces(old, next, changes); problem != "" {
		t.Error(problem)
	}
	isThere := func(change diff.Change) bool {
		at := change.Place + "/"
		if change.Operation != "" {
			at = operationPlace + at
		}
		return strings.HasPrefix(at, place+"/")
	}
	if !slices.ContainsFunc(changes, isThere) {
		t.Errorf("nothing is reported at %s: %+v", place, changes)
	}
}

// decode reads a document without linting it.
func decode(t testing.TB, source *jsontree.Value) *contract.Document {
	t.Helper()
	var doc contract.Document
	if err := json.Unmarshal(source.Append(nil), &doc, json.RejectUnknownMembers(true)); err != nil {
		t.Fatal(err)
	}
	return &doc
}
