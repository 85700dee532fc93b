package contract_test

import (
	"reflect"
	"slices"
	"strings"
	"testing"

	"toolgate/internal/contract"
	"toolgate/internal/contracttest"
)

// jsonNames returns the names under which a struct's fields are encoded.
func jsonNames(structType reflect.Type) []string {
	var names []string
	for _, field := range reflect.VisibleFields(structType) {
		if !field.Anonymous {
			name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
			names = append(names, name)
		}
	}
	return names
}

func TestEditorSchemaHasExactlyTheCodesFields(t *testing.T) {
	t.Parallel()
	// A definition that is not listed here must have no properties.
	fields := map[string][]string{
		"document":       jsonNames(reflect.TypeFor[contract.Document]()),
		"auth":           jsonNames(reflect.TypeFor[contract.Auth]()),
		"tls":            jsonNames(reflect.TypeFor[contract.TLS]()),
		"inject":         jsonNames(reflect.TypeFor[contract.Inject]()),
		"operation":      jsonNames(reflect.TypeFor[contract.Operation]()),
		"remote_digests": jsonNames(reflect.TypeFor[contract.RemoteDigests]()),
		"param":          jsonNames(reflect.TypeFor[contract.Param]()),
		"rule":           jsonNames(reflect.TypeFor[contract.Rule]()),
		"condition":      jsonNames(reflect.TypeFor[contract.Condition]()),
		"approval":       jsonNames(reflect.TypeFor[contract.Approval]()),
		"result":         jsonNames(reflect.TypeFor[contract.Result]()),
		"fresh":          jsonNames(reflect.TypeFor[contract.Fresh]()),
		"fails_if":       jsonNames(reflect.TypeFor[contract.FailsIf]()),
		"page":           jsonNames(reflect.TypeFor[contract.Page]()),
		"example":        jsonNames(reflect.TypeFor[contract.Example]()),
		"persona":        jsonNames(reflect.TypeFor[contract.Persona]()),
	}

	root := contracttest.Tree(t, string(contract.FileSchema))
	definitions := root.Get("$defs").Copy().Add("document", root)
	for name, definition := range definitions.Members() {
		inCode := slices.Sorted(slices.Values(fields[name]))
		inSchema := slices.Sorted(slices.Values(definition.Get("properties").Names()))
		if !slices.Equal(inCode, inSchema) {
			t.Errorf("%s: the code has %q, and the schema %q", name, inCode, inSchema)
		}
	}
}
