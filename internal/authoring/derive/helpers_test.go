package derive_test

import (
	"net/http"
	"strings"
	"testing"

	"toolgate/internal/authoring/derive"
	"toolgate/internal/base/jsontree"
	"toolgate/internal/contract"
	"toolgate/internal/contracttest"
)

// fromExample derives the contract of a GET of /things, as an import would from an example of its reply.
// arguments is the members of a YAML flow mapping of schemas, and a header is "Name" or "Name: value".
func fromExample(t *testing.T, arguments, reply string, headers ...string) *derive.Contract {
	t.Helper()
	shape, err := derive.Sample(contracttest.Tree(t, reply).Append(nil))
	if err != nil {
		t.Fatal(err)
	}

	op := &derive.Operation{Path: "/things", Reply: shape}
	for name, schema := range contracttest.Tree(t, "{"+arguments+"}").Members() {
		if schema.Is(jsontree.String) {
			schema = jsontree.NewObject().Add("type", schema)
		}
		op.Arguments = append(op.Arguments, derive.Argument{
			Name:        name,
			Param:       contract.Param{In: contract.InQuery, Name: name},
			Schema:      schema,
			Description: schema.Get("description").Str(),
		})
	}
	for _, header := range headers {
		name, value, _ := strings.Cut(header, ": ")
		op.Headers = append(op.Headers, derive.Header{Name: name, Value: value})
	}
	return derive.Result(op)
}

// fromReply derives the contract of an operation, given as for contracttest.Compile, from a live 200.
func fromReply(t testing.TB, operation, body string) (*derive.Contract, error) {
	t.Helper()
	reply := derive.LiveReply{Status: http.StatusOK, Text: []byte(body), Secrets: []string{"the-credential"}}
	return derive.FromReply(contracttest.Compile(t, operation), reply)
}

func checkEqual(t *testing.T, got, want string) {
	t.Helper()
	if got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func checkContains(t *testing.T, got, part string) {
	t.Helper()
	if !strings.Contains(got, part) {
		t.Errorf("want %q in %q", part, got)
	}
}
