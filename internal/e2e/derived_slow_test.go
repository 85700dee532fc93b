//go:build slow

package e2e

import (
	"errors"
	"fmt"
	"net/http"
	"path/filepath"
	"regexp"
	"slices"
	"testing"

	"github.com/go-json-experiment/json"

	"toolgate/internal/authoring/openapi"
	"toolgate/internal/base/jsontree"
	"toolgate/internal/call/result"
	"toolgate/internal/contract"
	"toolgate/internal/rig"
)

// coverage is one row of the table in docs/derived-contracts.md.
type coverage struct {
	withSchema int
	withFields int
	lists      int
	paged      int
	examples   int
	passed     int
}

func (c coverage) String() string {
	return fmt.Sprintf("fields %d of %d, paged %d of %d lists, examples %d of %d",
		c.withFields, c.withSchema, c.paged, c.lists, c.passed, c.examples)
}

func (c *coverage) add(other coverage) {
	c.withSchema += other.withSchema
	c.withFields += other.withFields
	c.lists += other.lists
	c.paged += other.paged
	c.examples += other.examples
	c.passed += other.passed
}

// faultyExamples says, by operation, why an example cannot be a reply that the API gives.
var faultyExamples = map[string]string{
	"admin_conversations_get_teams": "it has teams, where its own schema requires team_ids and allows nothing else",
	"list_authorized_connect_app":   "its next page has no PageToken, unlike that of every other example in the file",
}

// The largest files take much memory, so the test is not parallel.
func TestContractsDerivedFromRealFiles(t *testing.T) {
	const minPercentWithFields = 90

	var total coverage
	for _, path := range rig.Corpus(t) {
		options := openapi.Options{Service: "s", BaseURL: "https://api.example.com", Contracts: true}
		imported, err := openapi.Import(path, options)
		if errors.Is(err, openapi.ErrNothingToCall) {
			continue
		}
		check(t, err)

		var doc contract.Document
		check(t, json.Unmarshal(imported.Document.Append(nil), &doc))
		spec := readRawSpec(t, path)

		var row coverage
		for i := range doc.Operations {
			row.add(judgeContract(t, spec, doc.Contract(i)))
		}
		t.Logf("%s: %s", filepath.Base(path), row)
		total.add(row)
	}

	t.Logf("all: %s", total)
	if total.withFields*100 < total.withSchema*minPercentWithFields {
		t.Errorf("fewer than %d%% of the operations got fields", minPercentWithFields)
	}
}

func judgeContract(t *testing.T, spec rawSpec, c *contract.Contract) coverage {
	op := &c.Operation
	var row coverage
	if op.Result.Records != nil {
		row.lists = 1
	}
	if op.Result.Page != nil {
		row.paged = 1
	}

	for _, reply := range spec.replies(op.Method, op.Path) {
		if reply.schema != nil {
			row.withSchema = 1
			row.withFields = min(len(op.Result.Fields), 1)
			if secret := allowedSecret(spec, reply.schema, op.Result.Fields); secret != "" {
				t.Errorf("%s allows %s", op.ID, secret)
			}
		}

		for _, example := range reply.examples {
			row.examples++
			failure := checkExample(t, c, example)
			switch {
			case failure == "":
				row.passed++
			case faultyExamples[op.ID] == "":
				t.Errorf("%s: %s: %.150s", op.ID, failure, example)
			}
		}
	}
	return row
}

// checkExample returns the reason for which a contract refuses an example as its reply, or "".
func checkExample(t *testing.T, c *contract.Contract, example *jsontree.Value) string {
	compiled, err := contract.Compile(c)
	check(t, err)

	// An example in a string is the text of the reply.
	body := example.Append(nil)
	if example.Is(jsontree.String) {
		body = []byte(example.Text)
	}

	reply := &result.Reply{Status: http.StatusOK, Header: http.Header{}, Body: body}
	_, failure := result.Check(compiled, compiled.Defaults, reply)
	if failure == nil {
		return ""
	}
	return failure.Reason
}

// secretName is the judge's own idea of a secret's name. The token of a page is none.
var (
	secretName = regexp.MustCompile(`(?i)(password|passwd|passphrase|secret|token|credentials?|` +
		`(api|private|access|signing)_?key|cvc|^pin|^ssn)$`)
	pageToken = regexp.MustCompile(`(?i)(next|page)_?token`)
)

// allowedSecret returns a secret that some fields let through of a schema, or "". No fields let all through.
func allowedSecret(spec rawSpec, schema *jsontree.Value, fields []string) string {
	if fields == nil {
		fields = []string{""}
	}

	for _, field := range fields {
		tokens, _ := jsontree.ParsePointer(field)
		isOnlyScalar := slices.Contains(tokens, "{scalar}")
		if isOnlyScalar {
			tokens = tokens[:len(tokens)-1]
		}

		schemas := spec.variants(schema)
		for _, token := range tokens {
			schemas = spec.below(schemas, token)
			if slices.ContainsFunc(schemas, isMarkedSecret) {
				return field
			}
		}
		if len(tokens) > 0 && isSecretName(tokens[len(tokens)-1]) {
			return field
		}
		if inner := secretWithin(spec, schemas, map[*jsontree.Value]bool{}); inner != "" && !isOnlyScalar {
			return inner + " within " + field
		}
	}
	return ""
}

func isSecretName(name string) bool {
	return secretName.MatchString(name) && !pageToken.MatchString(name)
}

func isMarkedSecret(schema *jsontree.Value) bool {
	return schema.Get("format").Str() == "password" || schema.Get("writeOnly").IsTrue()
}

// secretWithin returns a secret at any depth of a value that passes whole, or "".
func secretWithin(spec rawSpec, schemas []*jsontree.Value, seen map[*jsontree.Value]bool) string {
	for _, schema := range schemas {
		if seen[schema] {
			continue
		}
		seen[schema] = true

		if index := slices.IndexFunc(schema.Get("properties").Names(), isSecretName); index >= 0 {
			return schema.Get("properties").Keys[index]
		}
		if isMarkedSecret(schema) {
			return "a marked value"
		}
		own := []*jsontree.Value{schema}
		if inner := secretWithin(spec, slices.Concat(spec.below(own, "*"), spec.below(own, "{*}")), seen); inner != "" {
			return inner
		}
	}
	return ""
}
