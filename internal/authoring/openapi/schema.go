package openapi

import (
	"cmp"
	"slices"
	"strings"

	"toolgate/internal/base/jsontree"
)

// maxNesting keeps a schema within the depth that a document may have. Each of its levels takes up to
// two levels of JSON.
const maxNesting = 20

// schemaWriter turns a spec's schemas into JSON Schema 2020-12 that every client takes: with no
// references, no cycles and none of OpenAPI's own keywords. One writer makes one input schema at one
// level of detail, and fails with errTooLarge as soon as that is too large.
type schemaWriter struct {
	spec   *spec
	detail detail
	// bytes is roughly the size of what was written so far, as compact JSON.
	bytes int
	// ancestors holds the flat schemas around the one that is being written. A cycle meets one again.
	ancestors []*node
	// inBody is whether the argument that is being written goes in the body.
	inBody bool
}

// write returns the schema that stands for one of the spec's. A description that is given replaces
// the schema's own. The level counts the objects between the argument and this schema.
func (w *schemaWriter) write(source *node, description string, level int) (*node, error) {
	flat, err := w.spec.flattenWithSubtypes(source)
	if err != nil {
		return nil, err
	}

	types := typesOf(flat)
	if isNullable(flat) && types != nil && !slices.Contains(types, "null") {
		types = append(types, "null")
	}

	out := jsontree.NewObject()
	writeTypes(out, types)
	writeText(out, flat, w.shortDescription(flat, description))
	writeEnum(out, flat, types, w.detail.maxEnum)
	writeDefault(out, flat, types)
	writeBounds(out, flat)

	w.bytes += len(out.String())
	if w.bytes > w.detail.maxBytes {
		return nil, errTooLarge
	}

	if err := w.writeChildren(out, flat, level); err != nil {
		return nil, err
	}

	// Some clients refuse an array without items.
	if slices.Contains(types, "array") && out.Get("items") == nil {
		out.Add("items", jsontree.NewObject())
	}
	return out, nil
}

func (w *schemaWriter) shortDescription(flat *node, given string) string {
	limit := w.detail.nestedText
	if len(w.ancestors) == 0 {
		limit = w.detail.topText
	}
	return summarise(cmp.Or(given, flat.Get("description").Str()), limit)
}

// writeChildren adds the schemas below this one, as far as the level of detail goes. Only the members
// of an object count as a level, so an array at the last level still says what its items are.
func (w *schemaWriter) writeChildren(out, flat *node, level int) error {
	isCycle := slices.Contains(w.ancestors, flat)
	if isCycle || len(w.ancestors) >= maxNesting {
		return nil
	}

	w.ancestors = append(w.ancestors, flat)
	defer func() {
		w.ancestors = w.ancestors[:len(w.ancestors)-1]
	}()

	if err := w.writeItems(out, flat, level); err != nil {
		return err
	}
	if w.detail.depth != noAlternatives {
		if err := w.writeAlternatives(out, flat, level); err != nil {
			return err
		}
	}
	if level >= w.detail.depth {
		return nil
	}
	return w.writeMembers(out, flat, level+1)
}

// writeItems leaves a tuple open. Its prefixItems are not copied, and without them its items would
// apply to the first elements too.
func (w *schemaWriter) writeItems(out, flat *node, level int) error {
	items := flat.Get("items")
	if !items.Is(jsontree.Object) || flat.Get("prefixItems") != nil {
		return nil
	}

	written, err := w.write(items, "", level)
	if err != nil {
		return err
	}
	out.Add("items", written)
	return nil
}

// writeAlternatives adds anyOf, unless one of its branches takes anything and so makes it pointless.
func (w *schemaWriter) writeAlternatives(out, flat *node, level int) error {
	var branches []*node
	for _, branch := range flat.Get("anyOf").Elements() {
		written, err := w.write(branch, "", level)
		if err != nil {
			return err
		}

		w.spec.dropReadOnlyRequirements(written, flat)
		if len(written.Keys) == 0 {
			return nil
		}
		branches = append(branches, written)
	}
	if len(branches) == 0 {
		return nil
	}

	if isNullable(flat) {
		branches = append(branches, schemaOfType("null"))
	}
	out.Add("anyOf", jsontree.NewArray(jsontree.Distinct(branches)...))
	return nil
}

// writeMembers adds what an object's schema says about its members. Those that only the server sets
// are left out.
func (w *schemaWriter) writeMembers(out, flat *node, level int) error {
	required := w.spec.requiredOfClient(flat)
	properties, err := w.writeProperties(flat, level)
	if err != nil {
		return err
	}

	if len(required.Items) > 0 && flat.Get("required").Is(jsontree.Array) {
		out.Add("required", required)
		w.bytes += len(`"required":,`) + len(required.String())
	}
	if len(properties.Keys) > 0 {
		out.Add("properties", properties)
		w.bytes += len(`"properties":{},`)
	}
	return w.writeAdditionalProperties(out, flat, level)
}

func (w *schemaWriter) writeProperties(flat *node, level int) (*node, error) {
	properties := jsontree.NewObject()
	required := flat.Get("required").Strings()
	for name, property := range flat.Get("properties").Members() {
		if w.spec.isReadOnly(property) {
			continue
		}

		written, err := w.write(property, "", level)
		if err != nil {
			return nil, err
		}
		if w.inBody && !slices.Contains(required, name) {
			w.describeDefault(written, w.detail.nestedText)
		}
		w.addProperty(properties, name, written)
	}
	return properties, nil
}

// maxDefaultInText is the length of the longest default that a description quotes.
const maxDefaultInText = 80

// describeDefault moves the default of an optional part of a body into its description, unless the limit
// on that text is zero. The gateway would not send such a default, as it would overwrite what an update
// leaves out. The upstream applies its own, which the model may still want to know.
func (w *schemaWriter) describeDefault(written *node, textLimit int) {
	value := written.Get("default")
	if value == nil {
		return
	}
	written.Delete("default")

	const introduction = " The service's default is "
	if textLimit > 0 && len(value.String()) <= maxDefaultInText {
		setDescription(written, asSentence(written.Get("description").Str())+introduction+value.String()+".")
		w.bytes += len(introduction)
	}
}

func setDescription(written *node, text string) {
	written.Set("description", jsontree.NewString(strings.TrimSpace(text)))
}

// addProperty adds a written schema to a list of properties, and counts the bytes of its name.
func (w *schemaWriter) addProperty(properties *node, name string, written *node) {
	properties.Add(name, written)
	w.bytes += len(`"":,`) + len(name)
}

func (w *schemaWriter) writeAdditionalProperties(out, flat *node, level int) error {
	// patternProperties is not copied, so the names that it allows must pass as additional ones.
	if flat.Get("patternProperties") != nil {
		return nil
	}

	extra := flat.Get("additionalProperties")
	switch {
	case extra.Is(jsontree.Object):
		written, err := w.write(extra, "", level)
		if err != nil {
			return err
		}
		out.Add("additionalProperties", written)
	case extra.IsFalse():
		out.Add("additionalProperties", extra)
		w.bytes += len(`"additionalProperties":false,`)
	}
	return nil
}
