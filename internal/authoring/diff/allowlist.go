package diff

import (
	"slices"

	"toolgate/internal/authoring/diff/finding"
	"toolgate/internal/base/jsontree"
	"toolgate/internal/contract"
)

// allowlist is result.fields, arranged to answer whether it keeps all of some field.
type allowlist struct {
	fields []resultField
	root   *fieldNode
}

// resultField is one of result.fields.
type resultField struct {
	place jsontree.Pointer
	// choices holds the names that a call must give in the argument of result.select in order to get it.
	choices []string
}

// fieldNode holds the fields that end at one place, and the ways on from there by token.
type fieldNode struct {
	ending []resultField
	below  map[string]*fieldNode
}

func newAllowlist(s side) *allowlist {
	isSelectable := map[string]bool{}
	for _, name := range s.Selectable {
		isSelectable[name] = true
	}

	// A field such as /owner/{scalar} takes those below /owner with it when it is not asked for.
	takesOthers := map[string]bool{}
	for _, place := range s.Fields {
		if chosen := contract.SelectedPlace(place); len(chosen) < len(place) {
			takesOthers[chosen.String()] = true
		}
	}

	list := &allowlist{root: &fieldNode{}}
	for _, place := range s.Fields {
		field := resultField{place: place}
		for i, token := range place {
			isOwnName := i+1 == len(contract.SelectedPlace(place))
			decidesField := isOwnName || takesOthers[place[:i+1].String()]
			if isSelectable[token] && decidesField {
				field.choices = append(field.choices, token)
			}
		}
		list.fields = append(list.fields, field)
		list.root.add(field)
	}
	return list
}

func (n *fieldNode) add(field resultField) {
	for _, token := range field.place {
		if n.below == nil {
			n.below = map[string]*fieldNode{}
		}
		if n.below[token] == nil {
			n.below[token] = &fieldNode{}
		}
		n = n.below[token]
	}
	n.ending = append(n.ending, field)
}

// covers reports whether some call gets all of a field, as it does of /a/b from both /a and /{*}/b.
func (a *allowlist) covers(place jsontree.Pointer) bool {
	return len(a.root.covering(place)) > 0
}

// shows reports whether every call that gets a field of the other version gets all of it from this one too.
func (a *allowlist) shows(other resultField) bool {
	return slices.ContainsFunc(a.root.covering(other.place), func(own resultField) bool {
		return len(finding.Without(own.choices, other.choices)) == 0
	})
}

// covering returns the fields that keep all of a place, which is given from this node onwards.
func (n *fieldNode) covering(place jsontree.Pointer) []resultField {
	if n == nil {
		return nil
	}
	found := slices.Clone(n.ending)
	if len(place) > 0 {
		for _, token := range tokensCovering(place[0]) {
			found = append(found, n.below[token].covering(place[1:])...)
		}
	}
	return found
}

// tokensCovering returns a token, and the wildcard that stands for it among others.
func tokensCovering(token string) []string {
	_, isIndex := jsontree.Index(token)
	switch {
	case contract.IsFieldToken(token):
		return []string{token}
	case isIndex:
		return []string{token, contract.EveryElement}
	default:
		return []string{token, contract.EveryMember}
	}
}
