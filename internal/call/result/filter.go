package result

import (
	"slices"

	"github.com/go-json-experiment/json/jsontext"

	"toolgate/internal/base/jsontree"
)

// filter copies what some fields allow of a body. It reads on after a fault, so that a reply which is
// too large cannot hide that it has the wrong shape as well.
type filter struct {
	scanner *scanner
	// trees is a stack, with the trees of the value that is being read on top. A value can have
	// several, as both its own token and a wildcard lead to it.
	trees []*fieldTree
	out   output

	// maxText is result.max_text, or 0.
	maxText int
	// window is nil unless only some of the records are to be kept.
	window *window
	// reachedWindow is whether the list of records has been entered.
	reachedWindow bool

	// unfit is a field of the first place whose value had the wrong shape, or nil.
	unfit jsontree.Pointer
	// foundValue is whether a field led to anything but null. A list, or an empty object, counts for those
	// that lead into all of its children.
	foundValue bool
}

func newFilter(body jsontext.Value, maxBytes int) *filter {
	return &filter{
		scanner: newScanner(body),
		out:     output{kept: make([]byte, 0, min(len(body), maxBytes)), maxBytes: maxBytes},
	}
}

func (f *filter) run(tree *fieldTree) {
	f.trees = []*fieldTree{tree}
	f.copyValue(f.trees)
}

// copyValue reads the next value, and keeps what its trees allow.
func (f *filter) copyValue(trees []*fieldTree) {
	kind := f.scanner.peek()
	fits := slices.ContainsFunc(trees, func(tree *fieldTree) bool {
		return tree.fits(kind)
	})
	if !fits && f.unfit == nil {
		f.unfit = trees[0].first
	}

	if !isContainer(kind) {
		scalar := f.scanner.read()
		if fits {
			f.keepScalar(scalar)
		}
		return
	}

	if slices.Contains(trees, listedWhole) {
		f.foundValue = true
		if !f.looksInside() {
			f.out.writeValue(f.scanner.read())
			return
		}
	}
	f.copyContainer(kind, trees)
}

// looksInside reports whether something may have to be cut from a value that is listed whole.
func (f *filter) looksInside() bool {
	if f.out.overflowed {
		return false
	}
	seeksWindow := f.window != nil && !f.reachedWindow
	return seeksWindow || f.maxText > 0
}

func (f *filter) keepScalar(scalar jsontext.Value) {
	if scalar.Kind() != jsontext.KindNull {
		f.foundValue = true
	}

	mayBeCut := f.maxText > 0 && scalar.Kind() == jsontext.KindString
	if mayBeCut && !f.out.overflowed {
		scalar = cutString(scalar, f.maxText)
	}
	f.out.writeValue(scalar)
}

func (f *filter) copyContainer(kind jsontext.Kind, trees []*fieldTree) {
	start := f.scanner.enter()
	isArray := kind == jsontext.KindBeginArray
	if isArray || f.scanner.peek() == jsontext.KindEndObject {
		f.noteAnswer(kind, trees)
	}

	switch {
	case !isArray:
		f.out.write('{')
		f.copyChildren(kind, trees)
		f.out.write('}')
	case f.window != nil && f.window.listStart == start:
		f.out.write('[')
		f.copyWindow(trees)
		f.out.write(']')
	default:
		f.out.write('[')
		f.copyChildren(kind, trees)
		f.out.write(']')
	}
}

// noteAnswer counts a container as a value that was found, if a field leads into all of its children.
func (f *filter) noteAnswer(kind jsontext.Kind, trees []*fieldTree) {
	for _, tree := range trees {
		if tree.forEveryChild(kind) != nil {
			f.foundValue = true
		}
	}
}

func (f *filter) copyChildren(parent jsontext.Kind, trees []*fieldTree) {
	for index := 0; f.scanner.hasChild(); index++ {
		f.copyChild(parent, trees, index)
	}
}

// copyWindow keeps the records of the window, and ends it early at one that does not fit. A record keeps
// its own index, so a field such as /items/0/id allows the same in every slice.
func (f *filter) copyWindow(trees []*fieldTree) {
	w := f.window
	f.reachedWindow = true

	maxBytes := f.out.maxBytes
	f.out.maxBytes = len(f.out.kept) + w.room
	for index := 0; f.scanner.hasChild(); index++ {
		if index < w.first || index >= w.end {
			f.scanner.read()
			continue
		}

		sizeBefore := len(f.out.kept)
		f.copyChild(jsontext.KindBeginArray, trees, index)
		if f.out.overflowed {
			f.out.goBackTo(sizeBefore)
			w.end = index
		}
	}
	f.out.maxBytes = maxBytes
}

// copyChild reads the next child of a parent of some kind, whose trees are given.
func (f *filter) copyChild(parent jsontext.Kind, trees []*fieldTree, index int) {
	top := len(f.trees)
	token := f.scanner.nextToken(parent, index)
	f.pushTreesBelow(trees, parent, token)
	if len(f.trees) == top {
		f.scanner.read()
		return
	}

	f.out.separate()
	if parent == jsontext.KindBeginObject {
		f.out.writeKey(token)
	}
	f.copyValue(f.trees[top:])
	f.trees = f.trees[:top]
}

// pushTreesBelow adds the trees for the child that token names, in a parent of some kind.
func (f *filter) pushTreesBelow(trees []*fieldTree, parent jsontext.Kind, token []byte) {
	for _, tree := range trees {
		if below, ok := tree.named[string(token)]; ok {
			f.trees = append(f.trees, below)
		}
		if below := tree.forEveryChild(parent); below != nil {
			f.trees = append(f.trees, below)
		}
	}
}
