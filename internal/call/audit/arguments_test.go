package audit_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"toolgate/internal/call/audit"
	"toolgate/internal/contracttest"
	"toolgate/internal/state/store"
)

func TestAnAuditOfEveryArgument(t *testing.T) {
	t.Parallel()
	var many strings.Builder
	for i := range 10_000 {
		fmt.Fprintf(&many, `"k%d":1,`, i)
	}

	tests := []struct {
		name      string
		isOpen    bool
		arguments string
		// kept is how many arguments the record holds. They include id whenever that is given.
		kept  int
		isCut bool
	}{
		{name: "none", arguments: `{}`},
		{name: "a declared one", arguments: `{"id":7}`, kept: 1},
		{name: "one that the schema refuses", arguments: `{"other":1,"id":7}`, kept: 1, isCut: true},
		{name: "one that an open schema takes", isOpen: true, arguments: `{"other":1,"id":7}`, kept: 2},
		{name: "a crowd", isOpen: true, arguments: `{` + many.String() + `"id":7}`, kept: 65, isCut: true},
		{
			name:      "a huge name",
			isOpen:    true,
			arguments: `{"` + strings.Repeat("n", 500_000) + `":1,"id":7}`,
			kept:      1,
			isCut:     true,
		},
		{name: "the name of the list of cuts", isOpen: true, arguments: `{"…":["id"],"id":7}`, kept: 1, isCut: true},
	}
	for _, test := range tests {
		const format = `method: POST, audit: ["*"], ` +
			`input_schema: {type: object, properties: {id: {}}, additionalProperties: %t}`
		compiled := contracttest.Compile(t, fmt.Sprintf(format, test.isOpen))
		record := audit.Record{Subject: audit.SubjectUnder(compiled, parse(t, test.arguments))}

		values, cut := record.Audited()
		hasID := test.kept == 0 || values.Get("id").String() == "7"
		if len(values.Keys) != test.kept || !hasID {
			t.Errorf("%s: the subject is %.300s", test.name, values)
		}
		if slices.Equal(cut, []string{"*"}) != test.isCut {
			t.Errorf("%s: the cuts are %v", test.name, cut)
		}
	}
}

func TestOnlyARecordWithAnEmailOrClientGetsTheSecondFormat(t *testing.T) {
	t.Parallel()
	for record, want := range map[*audit.Record]int{
		{User: "ada"}:              store.FirstFormat,
		{Email: "ada@example.com"}: store.SecondFormat,
		{Client: "desktop"}:        store.SecondFormat,
	} {
		it, err := store.NewItem(store.Key{}, record)
		if err != nil || it.Format != want {
			t.Errorf("%+v got format %d, %v", record, it.Format, err)
		}
	}
}
