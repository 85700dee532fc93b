package result

import (
	"github.com/go-json-experiment/json/jsontext"

	"toolgate/internal/base/jsontree"
	"toolgate/internal/contract"
)

// fieldTree holds the fields that lead to or through one place. With it, a member of a reply costs one
// look-up, however many fields there are.
type fieldTree struct {
	// named holds the trees for keys and indexes.
	named        map[string]*fieldTree
	everyElement *fieldTree
	everyMember  *fieldTree
	// keepsScalar is whether a field ends here in {scalar}.
	keepsScalar bool

	// fitsObject and fitsArray are whether any field can go on from here into that kind of value.
	fitsObject bool
	fitsArray  bool
	// first is the field to name if none fits. It is nil only in a tree of no fields.
	first jsontree.Pointer
}

// listedWhole is the tree of a place that a field points to, whose value passes whole. It never changes.
var listedWhole = &fieldTree{}

func newFieldTree(fields []jsontree.Pointer) *fieldTree {
	var root *fieldTree
	for _, field := range fields {
		root = root.with(field, 0)
	}
	if root == nil {
		return &fieldTree{}
	}
	return root
}

// with adds a field from its token at depth onwards, and returns the tree. t may be nil.
func (t *fieldTree) with(field jsontree.Pointer, depth int) *fieldTree {
	if depth == len(field) || t == listedWhole {
		return listedWhole
	}
	if t == nil {
		t = &fieldTree{first: field}
	}

	token := field[depth]
	t.noteFit(token)
	switch token {
	case contract.OnlyScalar:
		t.keepsScalar = true
	case contract.EveryElement:
		t.everyElement = t.everyElement.with(field, depth+1)
	case contract.EveryMember:
		t.everyMember = t.everyMember.with(field, depth+1)
	default:
		if t.named == nil {
			t.named = map[string]*fieldTree{}
		}
		t.named[token] = t.named[token].with(field, depth+1)
	}
	return t
}

// admit lets a reply have the shape of a field, but keeps nothing of it. t may be nil.
func (t *fieldTree) admit(field jsontree.Pointer) {
	if t == nil || t == listedWhole || len(field) == 0 {
		return
	}

	t.noteFit(field[0])
	switch field[0] {
	case contract.EveryElement:
		t.everyElement.admit(field[1:])
	case contract.EveryMember:
		t.everyMember.admit(field[1:])
	default:
		t.named[field[0]].admit(field[1:])
	}
}

// noteFit notes the kinds of value at this place that suit a field whose next token is this one.
func (t *fieldTree) noteFit(token string) {
	if token != contract.EveryElement {
		t.fitsObject = true
	}
	if token == contract.EveryElement || token == contract.OnlyScalar || leadsInto(token, jsontext.KindBeginArray) {
		t.fitsArray = true
	}
}

// fits reports whether any field suits a value of this kind.
func (t *fieldTree) fits(kind jsontext.Kind) bool {
	switch {
	case t == listedWhole || kind == jsontext.KindNull:
		return true
	case kind == jsontext.KindBeginObject:
		return t.fitsObject
	case kind == jsontext.KindBeginArray:
		return t.fitsArray
	default:
		return t.keepsScalar
	}
}

// forEveryChild returns the tree that all children of a container have, or nil.
func (t *fieldTree) forEveryChild(container jsontext.Kind) *fieldTree {
	switch {
	case t == listedWhole:
		return listedWhole
	case container == jsontext.KindBeginArray:
		return t.everyElement
	default:
		return t.everyMember
	}
}
