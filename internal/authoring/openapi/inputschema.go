package openapi

import (
	"errors"

	"toolgate/internal/base/jsontree"
	"toolgate/internal/contract"
)

// targetSchemaBytes is the size that an input schema should stay within. A model reads the schema of
// every tool in each conversation, and one schema of a large API can expand to megabytes.
const targetSchemaBytes = 16 << 10

// noAlternatives is a depth below zero, at which anyOf is left out along with the members of objects.
const noAlternatives = -1

// detail says how much of a schema is kept. What is left out makes the schema take more values,
// never fewer.
type detail struct {
	// depth is how many levels of members are kept below an argument. Deeper objects take any members.
	depth int
	// topText bounds an argument's description, in characters.
	topText int
	// nestedText bounds the descriptions below an argument. At zero they are left out.
	nestedText int
	// maxEnum is the length of the longest enum that is kept.
	maxEnum int
	// maxBytes is the size at which this level of detail is given up.
	maxBytes int
}

// detailLevels are tried in order until a schema fits. Nested descriptions go first, and then depth.
// The last level may pass the target, because an argument is never dropped to save space.
var detailLevels = []detail{
	{depth: 8, topText: 240, nestedText: 120, maxEnum: 500, maxBytes: targetSchemaBytes / 2},
	{depth: 8, topText: 200, maxEnum: 500, maxBytes: targetSchemaBytes},
	{depth: 4, topText: 200, maxEnum: 100, maxBytes: targetSchemaBytes},
	{depth: 3, topText: 200, maxEnum: 100, maxBytes: targetSchemaBytes},
	{depth: 2, topText: 200, maxEnum: 100, maxBytes: targetSchemaBytes},
	{depth: 1, topText: 200, maxEnum: 100, maxBytes: targetSchemaBytes},
	{depth: 0, topText: 200, maxEnum: 100, maxBytes: targetSchemaBytes},
	{depth: noAlternatives, topText: 100, maxEnum: 30, maxBytes: targetSchemaBytes},
	{depth: noAlternatives, topText: 0, maxEnum: 30, maxBytes: contract.MaxOperationBytes},
}

// errTooLarge says that a schema does not fit at some level of detail. A person sees it only when
// that was the last level.
var errTooLarge = errors.New("its arguments alone are over the limit of 128 KiB")

// writeInputSchema returns the input schema for the arguments, in as much detail as fits a target,
// which is at most targetSchemaBytes.
func (s *spec) writeInputSchema(args []*argument, target int) (*node, error) {
	for _, level := range detailLevels {
		if level.maxBytes <= targetSchemaBytes {
			level.maxBytes = min(level.maxBytes, target)
		}
		writer := &schemaWriter{spec: s, detail: level}
		root, err := writer.writeRoot(args)
		if !errors.Is(err, errTooLarge) {
			return root, err
		}
	}
	return nil, errTooLarge
}

// writeRoot returns an object schema that takes the arguments and nothing else.
func (w *schemaWriter) writeRoot(args []*argument) (*node, error) {
	properties := jsontree.NewObject()
	var required []string
	for _, arg := range args {
		written, err := w.writeArgument(arg)
		if err != nil {
			return nil, err
		}
		w.addProperty(properties, arg.name, written)

		if arg.required {
			required = append(required, arg.name)
		}
	}

	root := schemaOfType("object")
	if len(required) > 0 {
		root.Add("required", jsontree.NewStrings(required...))
	}
	root.Add("additionalProperties", jsontree.NewBool(false))
	root.Add("properties", properties)

	dependencies, err := w.writeBodyDependencies(args)
	if err != nil {
		return nil, err
	}
	if dependencies != nil {
		root.Add("dependentRequired", dependencies)
	}
	return root, nil
}

// writeArgument returns the schema of one argument.
func (w *schemaWriter) writeArgument(arg *argument) (*node, error) {
	w.inBody = arg.goesInBody()
	written, err := w.write(arg.schema, arg.description, 0)
	if err != nil {
		return nil, err
	}

	if arg.hint != "" {
		setDescription(written, arg.hint+written.Get("description").Str())
		w.bytes += len(arg.hint)
	}
	if w.inBody && !arg.isNeeded() {
		w.describeDefault(written, w.detail.topText)
	}
	return written, nil
}

// writeBodyDependencies returns the dependentRequired of an optional body that has required fields, or nil.
// Every field of the body asks for all of those, itself included. That is also how the gateway tells that
// the body cannot be empty, and so sends none when no field is given.
func (w *schemaWriter) writeBodyDependencies(args []*argument) (*node, error) {
	needed := jsontree.NewArray()
	for _, arg := range args {
		if arg.requiredInBody {
			needed.Items = append(needed.Items, jsontree.NewString(arg.name))
		}
	}
	if len(needed.Items) == 0 {
		return nil, nil
	}

	// Less detail would not make these lists shorter, so they count only against the last limit.
	listBytes := len(needed.String())
	dependencies := jsontree.NewObject()
	for _, arg := range args {
		if arg.goesInBody() {
			dependencies.Add(arg.name, needed)
		}
	}
	if w.bytes+listBytes*len(dependencies.Keys) > contract.MaxOperationBytes {
		return nil, errTooLarge
	}
	return dependencies, nil
}
