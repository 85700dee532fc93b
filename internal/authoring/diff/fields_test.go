package diff

import (
	"reflect"
	"testing"

	"toolgate/internal/authoring/diff/finding"
	"toolgate/internal/contracttest"
)

func TestAFieldWithNoRuleCountsAsBoth(t *testing.T) {
	t.Parallel()
	var r report
	object := finding.Pair{
		Old:  contracttest.Tree(t, "{known: 1, later: 1, same: 1}"),
		Next: contracttest.Tree(t, "{known: 2, later: 2, same: 1}"),
	}
	r.compareFields(object, rules{"known": r.always(neither)})

	row := func(kind ChangeKind, field string) Change {
		return Change{
			Kind:      kind,
			Operation: "op",
			Message:   field + " rises from 1 to 2",
			Place:     "/" + field,
			Old:       []byte("1"),
			New:       []byte("2"),
		}
	}
	want := []Change{row(Changes, "known"), row(Breaks, "later"), row(Widens, "later")}
	if got := r.changes("op"); !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
}
