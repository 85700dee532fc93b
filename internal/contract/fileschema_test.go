package contract_test

import (
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"toolgate/internal/contract"
	"toolgate/internal/contracttest"
)

func TestEditorSchemaHasExactlyTheCodesFields(t *testing.T) {
	root := contracttest.Tree(t, string(contract.FileSchema))
	types := map[string]reflect.Type{
		"": reflect.TypeFor[contract.Document](), "auth": reflect.TypeFor[contract.Auth](), "inject": reflect.TypeFor[contract.Inject](),
		"operation": reflect.TypeFor[contract.Operation](), "param": reflect.TypeFor[contract.Param](), "result": reflect.TypeFor[contract.Result](),
		"fresh": reflect.TypeFor[contract.Fresh](), "page": reflect.TypeFor[contract.Page](), "example": reflect.TypeFor[contract.Example](),
		"persona": reflect.TypeFor[contract.Persona](),
	}
	for name, definition := range root.Get("$defs").Copy().Add("", root).Members() {
		var fields []string
		if types[name] != nil {
			for _, field := range reflect.VisibleFields(types[name]) {
				if !field.Anonymous {
					fields = append(fields, strings.Split(field.Tag.Get("json"), ",")[0])
				}
			}
		}
		if diff := cmp.Diff(slices.Sorted(slices.Values(fields)), slices.Sorted(slices.Values(definition.Get("properties").Names()))); diff != "" {
			t.Errorf("%q (-code +schema)\n%s", name, diff)
		}
	}
}
