package result

import (
	"slices"

	"github.com/go-json-experiment/json/jsontext"

	"toolgate/internal/base/jsontree"
	"toolgate/internal/base/toolerr"
	"toolgate/internal/contract"
)

// everyElement is the token of a field that stands for each element of an array.
const everyElement = "*"

// keepFields returns a valid JSON body with all but result.fields dropped. A field that is absent
// stays absent, and a null on the way to one stays null. Any other value of the wrong shape is a
// violation.
func keepFields(c *contract.Compiled, args *jsontree.Value, body jsontext.Value) (jsontext.Value, *toolerr.Error) {
	if c.Operation.Result.Fields == nil {
		return body, nil
	}
	if !isContainer(body.Kind()) {
		return nil, toolerr.Violation("the reply is not an object or array")
	}
	return appendKept(nil, body, fieldSet{fields: selectedFields(c, args)})
}

// selectedFields returns result.fields, less the selectable ones that this call did not ask for.
func selectedFields(c *contract.Compiled, args *jsontree.Value) []jsontree.Pointer {
	if len(c.Selectable) == 0 {
		return c.Fields
	}

	asked := args.Get(c.Operation.Result.Select).Strings()
	return slices.DeleteFunc(slices.Clone(c.Fields), func(field jsontree.Pointer) bool {
		if len(field) == 0 {
			return false
		}
		name := field[len(field)-1]
		return slices.Contains(c.Selectable, name) && !slices.Contains(asked, name)
	})
}

// appendKept adds to dst what a set of fields allows of the value that they lead through.
func appendKept(dst []byte, value jsontext.Value, set fieldSet) ([]byte, *toolerr.Error) {
	kind := value.Kind()
	if kind == jsontext.KindNull || set.endsHere() {
		dst, _ = jsontext.AppendFormat(dst, value) // This compacts it, and it is known to be valid.
		return dst, nil
	}
	if err := set.checkShape(kind); err != nil {
		return nil, err
	}

	isObject := kind == jsontext.KindBeginObject
	dst = append(dst, byte(kind)) // The kind of an object or array is its opening bracket.
	start := len(dst)

	var below fieldSet
	for token, child := range children(value) {
		below = set.below(token, below.fields)
		if len(below.fields) == 0 {
			continue
		}

		if len(dst) > start {
			dst = append(dst, ',')
		}
		if isObject {
			dst = jsontree.AppendString(dst, token)
			dst = append(dst, ':')
		}

		var err *toolerr.Error
		dst, err = appendKept(dst, child, below)
		if err != nil {
			return nil, err
		}
	}

	if isObject {
		return append(dst, '}'), nil
	}
	return append(dst, ']'), nil
}

// fieldSet holds the fields that lead to or through one value of a reply.
type fieldSet struct {
	fields []jsontree.Pointer
	// depth is how many tokens of each field it takes to reach that value.
	depth int
}

// endsHere reports whether a field points to the value itself, which then passes whole.
func (s fieldSet) endsHere() bool {
	return slices.ContainsFunc(s.fields, func(field jsontree.Pointer) bool {
		return len(field) == s.depth
	})
}

// checkShape refuses a value of a kind that one of the fields cannot lead into.
func (s fieldSet) checkShape(kind jsontext.Kind) *toolerr.Error {
	for _, field := range s.fields {
		if !leadsInto(field[s.depth], kind) {
			return toolerr.Violation("the reply does not have the shape of the field %s", field)
		}
	}
	return nil
}

// below returns the set for the child that token names. It overwrites buffer, so that the children
// of a long array need no allocation each.
func (s fieldSet) below(token string, buffer []jsontree.Pointer) fieldSet {
	fields := buffer[:0]
	for _, field := range s.fields {
		next := field[s.depth]
		if next == token || next == everyElement {
			fields = append(fields, field)
		}
	}
	return fieldSet{fields: fields, depth: s.depth + 1}
}

// leadsInto reports whether a field's token can name a child of a value of this kind.
func leadsInto(token string, kind jsontext.Kind) bool {
	if token == everyElement {
		return kind == jsontext.KindBeginArray
	}
	if kind == jsontext.KindBeginArray {
		_, isIndex := jsontree.Index(token)
		return isIndex
	}
	return kind == jsontext.KindBeginObject
}
