package catalog

import (
	"reflect"
	"strings"
	"testing"
)

// An older release refuses an item with a member that it does not know. So a change to one of these lists
// is a change of format: docs/architecture.md has the rules.
func TestMembersOfStoredItems(t *testing.T) {
	t.Parallel()
	tests := []struct {
		item    reflect.Type
		members string
	}{
		// This list must never change, or an older unpublish function could not stop a version.
		{
			item: reflect.TypeFor[Version](),
			members: "service version status digest operation_count hosts(host http) " +
				"created_at created_by published_at published_by",
		},
		{item: reflect.TypeFor[Host](), members: "host private http"},
		{item: reflect.TypeFor[mapping](), members: "service version operation digest hosts(host http) state"},
		{item: reflect.TypeFor[Event](), members: "id time actor action target detail"},
		{item: reflect.TypeFor[outline](), members: "operations"},
		{
			item: reflect.TypeFor[storedKey](),
			members: "id user tenant roles claims write admin tools per_minute expires_at " +
				"created_at created_by hash",
		},
	}
	for _, test := range tests {
		if got := membersOf(test.item); got != test.members {
			t.Errorf("%s has the members\n%s, want\n%s", test.item, got, test.members)
		}
	}
}

// membersOf lists the JSON names in a struct, with those of a list's elements in brackets.
func membersOf(item reflect.Type) string {
	var members []string
	for field := range item.Fields() {
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		isListOfStructs := field.Type.Kind() == reflect.Slice && field.Type.Elem().Kind() == reflect.Struct
		switch {
		case field.Anonymous:
			members = append(members, membersOf(field.Type))
		case isListOfStructs:
			members = append(members, name+"("+membersOf(field.Type.Elem())+")")
		default:
			members = append(members, name)
		}
	}
	return strings.Join(members, " ")
}
