package schemadiff

import (
	"slices"

	"toolgate/internal/base/jsontree"
)

// A oneOf refuses a value that fits two of its forms. So to widen one form can refuse a value, unless that form
// shares no value with any other.

// maxFormsToPair bounds the forms that are held against each other pair by pair.
const maxFormsToPair = 200

// outline is what tells one form of a oneOf from another.
type outline struct {
	shape  Shape
	kinds  kinds
	values valueSet
	// required holds members that an object must have.
	required []string
}

// findOverlaps reports, for each form, whether it may share a value with another. Only values of the given kinds
// reach the forms.
func (d *document) findOverlaps(forms []*jsontree.Value, reaching kinds) []bool {
	outlines := make([]outline, len(forms))
	for i, form := range forms {
		shape := Shape{doc: d, node: form}
		outlines[i] = outline{
			shape:    shape,
			kinds:    d.kinds(form) & reaching,
			values:   d.values(form),
			required: shape.Required(),
		}
	}

	if len(forms) > maxFormsToPair {
		return slices.Repeat([]bool{!haveDistinctValues(outlines)}, len(forms))
	}

	overlaps := make([]bool, len(forms))
	for i := range outlines {
		for j := range i {
			isNews := !overlaps[i] || !overlaps[j]
			if isNews && outlines[i].mayOverlap(outlines[j]) {
				overlaps[i] = true
				overlaps[j] = true
			}
		}
	}
	return overlaps
}

// haveDistinctValues reports whether each form lists its values, and no value is listed twice.
func haveDistinctValues(outlines []outline) bool {
	isTaken := map[string]bool{}
	for _, form := range outlines {
		if form.values == nil {
			return false
		}
		for fingerprint := range form.values {
			if isTaken[fingerprint] {
				return false
			}
			isTaken[fingerprint] = true
		}
	}
	return true
}

func (o outline) mayOverlap(other outline) bool {
	shared := o.kinds & other.kinds
	switch {
	case shared == 0:
		return false
	case o.values != nil && other.values != nil:
		return o.values.overlaps(other.values)
	case shared == objects:
		return !o.requiresWhatIsRefusedBy(other) && !other.requiresWhatIsRefusedBy(o)
	default:
		return true
	}
}

// requiresWhatIsRefusedBy reports whether an object of this form has a member that the other form refuses,
// such as the tag that names the form.
func (o outline) requiresWhatIsRefusedBy(other outline) bool {
	allowed, isClosed := other.shape.Names()
	for _, name := range o.required {
		if isClosed && !slices.Contains(allowed, name) {
			return true
		}
		if areDisjoint(o.shape.Member(name), other.shape.Member(name)) {
			return true
		}
	}
	return false
}

// areDisjoint reports whether two shapes of one document are known to share no value.
func areDisjoint(a, b Shape) bool {
	if a.doc.kinds(a.node)&b.doc.kinds(b.node) == 0 {
		return true
	}
	ofA := a.doc.values(a.node)
	ofB := b.doc.values(b.node)
	return ofA != nil && ofB != nil && !ofA.overlaps(ofB)
}
