package lint

import (
	"strings"

	"toolgate/internal/authoring/diff/schemadiff"
	"toolgate/internal/base/jsontree"
	"toolgate/internal/contract"
)

// A call cannot choose another spelling of a name that a condition reads. This file refuses one that is declared.

// checkRiders looks at the wire names of the arguments.
func (r *Report) checkRiders(c *contract.Compiled, opAt jsontree.Pointer) {
	for _, argument := range c.Arguments {
		param, _ := c.Param(argument)
		if param.In != contract.InQuery && param.In != contract.InBody {
			continue
		}
		for _, guarded := range c.GuardedLike(param.Name, jsontree.Pointer{argument}) {
			if !areOtherMembers(param.Name, guarded.Name) {
				r.fault(placeOfArgument(c, argument, opAt),
					"a server could take the argument %q for %q, which a condition reads: leave it out",
					argument, guarded.From)
			}
		}
	}
}

// areOtherMembers reports whether two names that start alike go on as filter[min] and filter.max do.
func areOtherMembers(a, b string) bool {
	memberOfA := foldedMember(a)
	memberOfB := foldedMember(b)
	return memberOfA != "" && memberOfB != "" && memberOfA != memberOfB
}

// foldedMember returns min for filter[min] and for filter.min, and "" for a name that has no such part.
func foldedMember(name string) string {
	start := strings.IndexAny(name, "[.")
	if start < 0 {
		return ""
	}
	return contract.FoldName(name[start+1:])
}

// checkListedRiders looks at the members that an object lists beside the one at a place.
func (r *Report) checkListedRiders(object schemadiff.Shape, place, at jsontree.Pointer) {
	read := contract.NameTreeOf(place[len(place)-1])
	for _, name := range object.Listed() {
		if read.IsRider(name) {
			r.fault(at, "a server could take the member %q for %q, so no call could give it: leave it out", name, place)
		}
	}
}
