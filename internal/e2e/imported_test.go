package e2e

import (
	"bytes"
	"fmt"
	"io"
	"log/slog"
	"math/rand/v2"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/pb33f/libopenapi"
	validator "github.com/pb33f/libopenapi-validator"
	"github.com/pb33f/libopenapi-validator/config"
	"github.com/pb33f/libopenapi/datamodel"
	"pgregory.net/rapid"

	"toolgate/internal/authoring/openapi"
	"toolgate/internal/base/jsontree"
	"toolgate/internal/rig"
)

const sampledPerFile = 25

// alwaysSampled holds operations with nested forms and odd names, and what each request must hold.
var alwaysSampled = map[string]struct{ arguments, wire string }{
	"post_checkout_sessions": {
		`{"mode":"payment","success_url":"u","expand":["a"],"line_items":[{"quantity":2,"price_data":{"currency":"eur","product_data":{"name":"a&b"}}}]}`,
		"expand[0]=a&line_items[0][quantity]=2&line_items[0][price_data][currency]=eur&line_items[0][price_data][product_data][name]=a%26b",
	},
	"list_message": {
		`{"AccountSid":"AC00000000000000000000000000000000","DateSent_lt":"2031-04-09T08:30:00Z","DateSent_gt":"2031-04-08T08:30:00Z"}`,
		"DateSent%3C=2031-04-09T08%3A30%3A00Z&DateSent%3E=2031-04-08",
	},
}

// The importer's requests are judged by a validator that reads the original file, and is not ours.
func TestImportedToolsSendWhatTheSpecDescribes(t *testing.T) {
	for _, path := range rig.Corpus(t) {
		t.Run(filepath.Base(path), func(t *testing.T) {
			w, r := embedded(t, `TOOLGATE_SECRETS={"s_token":"t","s_api_key":"k","s_login":"u:p","s_cookie":"c=v"}`), rand.New(rand.NewPCG(1, 2))
			res, err := openapi.Import(path, openapi.Options{Service: "s", BaseURL: w.up.url, Writes: true})
			if check(t, err); res.Imported == 0 {
				equal(t, len(res.Skipped) > 0, true)
				return
			}
			operations := sample(res.Document, r)
			w.publish(res.Document.String())
			s, judge := w.connect(agent), newJudge(t, path)
			for _, op := range operations {
				fixed, arguments := alwaysSampled[op.Get("id").Str()], invent(op.Get("input_schema"), r, 0).String()
				if !strings.Contains(filepath.Base(path), "stripe") && !strings.Contains(filepath.Base(path), "twilio") || fixed.arguments == "" {
					fixed.arguments, fixed.wire = arguments, ""
				}
				s.call("ok", op.Get("tool").Str(), fixed.arguments)
				got := w.only()
				equal(t, got.Method, op.Get("method").Str())
				contains(t, got.RequestURI+got.body, fixed.wire)
				if faults := judge(got); faults != nil {
					t.Errorf("%s %s\n%s %s %s\n%.600s", op.Get("id"), fixed.arguments, got.Method, got.RequestURI, got.body, fmt.Sprint(faults))
				}
			}
			t.Logf("sampled %d", len(operations))
		})
	}
}

// sample cuts a document down to a random part of its operations. No token endpoint may be called.
func sample(doc *jsontree.Value, r *rand.Rand) (chosen []*jsontree.Value) {
	if doc.Get("auth").Get("token_url") != nil {
		doc.Set("auth", jsontree.NewObject().Add("type", jsontree.NewString("bearer")).Add("secret", jsontree.NewString("s_token")))
	}
	all := doc.Get("operations").Items
	for n, i := range r.Perm(len(all)) {
		if _, always := alwaysSampled[all[i].Get("id").Str()]; always || n < sampledPerFile {
			chosen = append(chosen, all[i])
		}
	}
	doc.Set("operations", jsontree.NewArray(chosen...))
	return chosen
}

// newJudge returns what the validator finds wrong with a request. It does not read Swagger 2.0.
func newJudge(t *testing.T, path string) func(received) []string {
	data, err := os.ReadFile(path)
	check(t, err)
	if bytes.Contains(data, []byte("openapi: 3.1")) { // it cannot compile a 3.1 schema with 3.0's nullable
		data = bytes.ReplaceAll(data, []byte("nullable: true"), []byte("x-nullable: true"))
	}
	doc, err := libopenapi.NewDocumentWithConfiguration(data, &datamodel.DocumentConfiguration{SkipCircularReferenceCheck: true, ExcludeExtensionRefs: true, Logger: slog.New(slog.DiscardHandler)})
	if check(t, err); strings.HasPrefix(doc.GetVersion(), "2") {
		return func(received) []string { return nil }
	}
	model, err := doc.BuildV3Model()
	check(t, err)
	v := validator.NewValidatorFromV3Model(&model.Model, config.WithURLEncodedBodyValidation(), config.WithoutSecurityValidation(), config.WithSchemaCache(nil))
	return func(got received) (faults []string) {
		req := &http.Request{Method: got.Method, Header: got.Header, Body: io.NopCloser(strings.NewReader(got.body)), ContentLength: got.ContentLength}
		req.URL, _ = url.Parse(got.RequestURI)
		_, found := v.ValidateHttpRequestSync(req)
		for _, fault := range found {
			// It looks for a form's reserved characters after decoding, so it also finds those that were escaped.
			if !strings.HasPrefix(fault.Message, "Form value") || !strings.HasSuffix(fault.Message, "contains reserved characters") {
				faults = append(faults, fault.Error())
			}
		}
		return faults
	}
}

var formatSamples = map[string]string{"date-time": "2031-04-09T08:30:00Z", "date": "2031-04-09", "uri": "https://a.example/b", "email": "a@b.example", "uuid": "123e4567-e89b-42d3-a456-426614174000"}

// invent makes a value from a tool's schema alone, as a model would.
func invent(schema *jsontree.Value, r *rand.Rand, depth int) *jsontree.Value {
	notNull := func(all []*jsontree.Value) []*jsontree.Value {
		return slices.DeleteFunc(slices.Clone(all), func(v *jsontree.Value) bool { return v.IsNull() || v.Get("type").Str() == "null" })
	}
	if branches := notNull(schema.Get("anyOf").Elements()); len(branches) > 0 {
		merged := schema.Copy()
		merged.Delete("anyOf")
		for keyword, value := range branches[0].Members() {
			merged.Set(keyword, value)
		}
		return invent(merged, r, depth)
	}
	if values := notNull(schema.Get("enum").Elements()); len(values) > 0 {
		return pick(r, values...)
	}
	bound := func(keyword string, fallback int64) int64 {
		if n, ok := schema.Get(keyword).Int(); ok {
			return n
		}
		return fallback
	}
	switch append(schema.Get("type").Strings(), "string")[0] {
	case "object":
		object := jsontree.NewObject()
		for name, property := range schema.Get("properties").Members() {
			required := slices.Contains(schema.Get("required").Strings(), name)
			if !required && (depth > 2 || r.IntN(3) > 0) {
				continue
			}
			// An empty object may be one that was cut, whose required members the schema does not name.
			if value := invent(property, r, depth+1); required || !strings.Contains(value.String(), "{}") {
				object.Add(name, value)
			}
		}
		return object
	case "array":
		array := jsontree.NewArray()
		for range min(max(bound("minItems", 1), 1), bound("maxItems", 9)) {
			array.Items = append(array.Items, invent(schema.Get("items"), r, depth+1))
		}
		return array
	case "integer", "number":
		return jsontree.NewInt(min(max(bound("minimum", 1), bound("exclusiveMinimum", 0)+1), bound("maximum", 1<<40)))
	case "boolean":
		return jsontree.NewBool(r.IntN(2) == 0)
	case "null":
		return jsontree.NewNull()
	}
	if pattern := schema.Get("pattern").Str(); pattern != "" {
		return jsontree.NewString(matching(pattern))
	}
	if text := formatSamples[schema.Get("format").Str()]; text != "" {
		return jsontree.NewString(text)
	}
	return jsontree.NewString(strings.Repeat("w", int(min(max(bound("minLength", 0), 4), bound("maxLength", 99)))))
}

// matching returns a string that a pattern matches.
func matching(pattern string) string {
	for seed := 0; ; seed++ {
		if text := rapid.StringMatching(pattern).Example(seed); regexp.MustCompile(`^[ -.0-\[\]-~]+$`).MatchString(text) || seed == 100 {
			return text
		}
	}
}
