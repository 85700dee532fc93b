package result

import (
	"slices"

	"github.com/go-json-experiment/json/jsontext"

	"toolgate/internal/base/jsontree"
	"toolgate/internal/base/toolerr"
	"toolgate/internal/contract"
)

// allowed returns result.fields, less the selectable ones that this call did not ask for.
func allowed(c *contract.Compiled, args *jsontree.Value) []jsontree.Pointer {
	if len(c.Selectable) == 0 {
		return c.Fields
	}
	asked := args.Get(c.Operation.Result.Select).Strings()
	return slices.DeleteFunc(slices.Clone(c.Fields), func(f jsontree.Pointer) bool {
		return len(f) > 0 && slices.Contains(c.Selectable, f[len(f)-1]) && !slices.Contains(asked, f[len(f)-1])
	})
}

// keep returns valid JSON with all but the fields dropped. A field that is absent stays absent, and
// a null on the way to one stays null; any other value of the wrong shape is a violation.
func keep(body jsontext.Value, fields []jsontree.Pointer) (jsontext.Value, *toolerr.Error) {
	if kind := body.Kind(); kind != '{' && kind != '[' {
		return nil, toolerr.Violation("the reply is not an object or array")
	}
	return appendKept(nil, body, fields, 0)
}

// appendKept copies what the fields allow of value, to which the first depth tokens of each lead.
func appendKept(dst []byte, value jsontext.Value, fields []jsontree.Pointer, depth int) ([]byte, *toolerr.Error) {
	kind := value.Kind()
	if kind == 'n' || slices.ContainsFunc(fields, func(f jsontree.Pointer) bool { return len(f) == depth }) {
		dst, _ = jsontext.AppendFormat(dst, value) // compacts; the value is known to be valid
		return dst, nil
	}
	for _, f := range fields {
		if !fits(kind, f[depth]) {
			return nil, toolerr.Violation("the reply does not have the shape of the field %s", f)
		}
	}
	dst = append(dst, byte(kind))
	start := len(dst)
	var below []jsontree.Pointer
	for key, child := range children(value) {
		below = below[:0]
		for _, f := range fields {
			if f[depth] == key || f[depth] == "*" {
				below = append(below, f)
			}
		}
		if len(below) == 0 {
			continue
		}
		if len(dst) > start {
			dst = append(dst, ',')
		}
		if kind == '{' {
			dst = append(jsontree.AppendString(dst, key), ':')
		}
		var err *toolerr.Error
		if dst, err = appendKept(dst, child, below, depth+1); err != nil {
			return nil, err
		}
	}
	if kind == '{' {
		return append(dst, '}'), nil
	}
	return append(dst, ']'), nil
}

// fits reports whether a pointer's token can lead into a value of this kind.
func fits(kind jsontext.Kind, token string) bool {
	if kind != '[' {
		return kind == '{' && token != "*"
	}
	if token == "*" {
		return true
	}
	_, isIndex := jsontree.Index(token)
	return isIndex
}
