package openapi

import (
	"cmp"
	"errors"
	"slices"
	"strconv"
	"strings"

	"toolgate/internal/authoring/lint"
	"toolgate/internal/base/jsontree"
	"toolgate/internal/base/schema"
)

// detail is how much of a schema is kept.
type detail struct {
	// depth is the levels kept below an argument; what lies deeper is open.
	depth int
	// topText and nestedText bound descriptions, in characters; enum bounds an enum's values.
	topText, nestedText, enum int
	maxBytes                  int
}

var errTooLarge = errors.New("its arguments alone are over the limit of 128 KiB")

// writer makes JSON Schema 2020-12 that every client takes, and stops once it is over its size.
type writer struct {
	*spec
	detail
	bytes int
	// open holds the schemas that are being written, which a cycle would enter again.
	open []*node
}

func (w *writer) write(source *node, description string, level int) (*node, error) {
	flat, err := w.flatten(source)
	if err != nil {
		return nil, err
	}
	out, types := jsontree.NewObject(), typesOf(flat)
	nullable := flat.Get("nullable").IsTrue() || flat.Get("x-nullable").IsTrue()
	if nullable && types != nil && !slices.Contains(types, "null") {
		types = append(types, "null")
	}
	if len(types) == 1 {
		out.Add("type", str(types[0]))
	} else if types != nil {
		out.Add("type", jsontree.NewStrings(types...))
	}
	w.describe(out, flat, description, level)
	w.copyValues(out, flat, types, nullable)
	copyBounds(out, flat)
	if w.bytes += len(out.String()); w.bytes > w.maxBytes {
		return nil, errTooLarge
	}
	if !slices.Contains(w.open, flat) && len(w.open) < maxNesting {
		w.open = append(w.open, flat)
		err = w.writeChildren(out, flat, level, nullable)
		w.open = w.open[:len(w.open)-1]
	}
	if slices.Contains(types, "array") && out.Get("items") == nil {
		out.Add("items", jsontree.NewObject())
	}
	return out, err
}

// maxNesting keeps a schema, at two levels of JSON for each of its own, within the document's depth.
const maxNesting = 20

func (w *writer) describe(out, flat *node, description string, level int) {
	limit := w.nestedText
	if level == 0 && len(w.open) == 0 {
		limit = w.topText
	}
	text := brief(cmp.Or(description, flat.Get("description").Str()), limit)
	pattern := flat.Get("pattern").Str()
	portable := pattern != "" && lint.PortablePattern(pattern)
	if pattern != "" && !portable {
		text = strings.TrimSpace(text + " Must match the pattern " + pattern)
	}
	if text != "" {
		out.Add("description", str(text))
	}
	if format := flat.Get("format"); format.Str() != "" {
		out.Add("format", format)
	}
	if portable {
		out.Add("pattern", str(pattern))
	}
}

// copyValues copies enum, const and default, each value in the type that the schema names.
func (w *writer) copyValues(out, flat *node, types []string, nullable bool) {
	values := slices.Clone(flat.Get("enum").Elements())
	if only := flat.Get("const"); only != nil {
		values = []*node{only}
	}
	for i, value := range values {
		values[i] = retype(value, types)
	}
	if len(values) > 0 && len(values) <= w.enum {
		if nullable {
			values = append(values, jsontree.NewNull())
		}
		out.Add("enum", jsontree.NewArray(jsontree.Distinct(values)...))
	}
	if fallback := flat.Get("default"); !fallback.IsNull() {
		out.Add("default", retype(fallback, types))
	}
}

// retype mends a scalar that a file quoted, or failed to quote, against its own type.
func retype(v *node, types []string) *node {
	takes := func(v *node) bool {
		return slices.Contains(types, v.Kind.String()) || v.Is(jsontree.Number) && slices.Contains(types, "integer")
	}
	if !v.IsScalar() || takes(v) {
		return v
	}
	if slices.Contains(types, "string") {
		return str(v.Text)
	}
	if parsed, err := jsontree.Parse([]byte(v.Text)); err == nil && parsed.IsScalar() && takes(parsed) {
		return parsed
	}
	return v
}

func copyBounds(out, flat *node) {
	number := func(keyword string) *node {
		if v := retype(flat.Get(keyword), []string{"number"}); v.Is(jsontree.Number) && schema.Computable(v.Text) {
			return v
		}
		return nil
	}
	for _, pair := range [][2]string{{"minimum", "exclusiveMinimum"}, {"maximum", "exclusiveMaximum"}} {
		inclusive, exclusive := number(pair[0]), number(pair[1])
		if flat.Get(pair[1]).IsTrue() { // the form before 3.1
			inclusive, exclusive = nil, inclusive
		}
		for i, bound := range []*node{inclusive, exclusive} {
			if bound != nil {
				out.Add(pair[i], bound)
			}
		}
	}
	if step, _ := strconv.ParseFloat(scalarText(number("multipleOf")), 64); step > 0 {
		out.Add("multipleOf", number("multipleOf"))
	}
	for _, keyword := range []string{"minLength", "maxLength", "minItems", "maxItems", "minProperties", "maxProperties"} {
		if n, ok := number(keyword).Int(); ok && (n > 0 || n == 0 && strings.HasPrefix(keyword, "max")) {
			out.Add(keyword, jsontree.NewInt(n))
		}
	}
	if flat.Get("uniqueItems").IsTrue() {
		out.Add("uniqueItems", jsontree.NewBool(true))
	}
}

// writeChildren adds the schemas below this one. Only an object's members count as a level, so an
// array that is cut still says what its items are.
func (w *writer) writeChildren(out, flat *node, level int, nullable bool) error {
	if items := flat.Get("items"); items.Is(jsontree.Object) && flat.Get("prefixItems") == nil {
		written, err := w.write(items, "", level)
		if err != nil {
			return err
		}
		out.Add("items", written)
	}
	if w.depth >= 0 {
		if err := w.writeBranches(out, flat, level, nullable); err != nil {
			return err
		}
	}
	if level >= w.depth {
		return nil
	}
	return w.writeMembers(out, flat, level+1)
}

func (w *writer) writeBranches(out, flat *node, level int, nullable bool) error {
	var branches []*node
	for _, branch := range flat.Get("anyOf").Elements() {
		written, err := w.write(branch, "", level)
		if err != nil {
			return err
		}
		if w.excuseReadOnly(written, flat); len(written.Keys) == 0 { // it takes anything, so the others say nothing
			return nil
		}
		branches = append(branches, written)
	}
	if branches != nil && nullable {
		branches = append(branches, jsontree.NewObject().Add("type", str("null")))
	}
	if branches != nil {
		out.Add("anyOf", jsontree.NewArray(jsontree.Distinct(branches)...))
	}
	return nil
}

// isReadOnly reports whether only the server sets an object's member.
func (s *spec) isReadOnly(object *node, name string) bool {
	member, _ := s.flatten(object.Get("properties").Get(name)) // a broken reference is reported when it is written
	return member.Get("readOnly").IsTrue()
}

// excuseReadOnly keeps a written alternative from requiring what its object leaves out.
func (s *spec) excuseReadOnly(branch, object *node) {
	if required := branch.Get("required"); required != nil {
		if required.Items = slices.DeleteFunc(required.Items, func(name *node) bool { return s.isReadOnly(object, name.Text) }); len(required.Items) == 0 {
			branch.Delete("required")
		}
	}
	for _, inner := range branch.Get("anyOf").Elements() {
		s.excuseReadOnly(inner, object)
	}
}

func (w *writer) writeMembers(out, flat *node, level int) error {
	properties, required := jsontree.NewObject(), jsontree.Distinct(jsontree.NewStrings(flat.Get("required").Strings()...).Items)
	required = slices.DeleteFunc(required, func(name *node) bool { return w.isReadOnly(flat, name.Text) })
	for name, property := range flat.Get("properties").Members() {
		if child, _ := w.flatten(property); child.Get("readOnly").IsTrue() {
			continue
		}
		written, err := w.write(property, "", level)
		if err != nil {
			return err
		}
		properties.Add(name, written)
		w.bytes += len(name) + 4
	}
	if len(required) > 0 && flat.Get("required").Is(jsontree.Array) {
		out.Add("required", jsontree.NewArray(required...))
		w.bytes += len(out.Get("required").String()) + 12
	}
	if len(properties.Keys) > 0 {
		out.Add("properties", properties)
		w.bytes += 16
	}
	switch extra := flat.Get("additionalProperties"); {
	case flat.Get("patternProperties") != nil: // it is not copied, so its names must pass
	case extra.Is(jsontree.Object):
		written, err := w.write(extra, "", level)
		if err != nil {
			return err
		}
		out.Add("additionalProperties", written)
	case extra.Is(jsontree.Bool) && !extra.IsTrue():
		out.Add("additionalProperties", extra)
		w.bytes += 29
	}
	return nil
}
