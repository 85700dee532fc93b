package openapi

import (
	"errors"
	"slices"

	"github.com/go-json-experiment/json"

	"toolgate/internal/base/jsontree"
	"toolgate/internal/contract"
)

const schemaBytes = 16 << 10

// details is tried in order until a schema fits: nested descriptions go first, then depth. A depth
// of -1 drops alternatives too, and the last may pass the size, as arguments are never dropped for it.
var details = []detail{
	{8, 240, 120, 500, schemaBytes / 2}, {8, 200, 0, 500, schemaBytes}, {4, 200, 0, 100, schemaBytes}, {3, 200, 0, 100, schemaBytes},
	{2, 200, 0, 100, schemaBytes}, {1, 200, 0, 100, schemaBytes}, {0, 200, 0, 100, schemaBytes}, {-1, 100, 0, 30, schemaBytes},
	{-1, 0, 0, 30, contract.MaxOperationBytes},
}

// writeInput adds body_type, input_schema and params to an operation.
func (s *spec) writeInput(op *node, in *input) (err error) {
	var root *node
	for _, d := range details {
		if root, err = (&writer{spec: s, detail: d}).root(in.args); !errors.Is(err, errTooLarge) {
			break
		}
	}
	if err != nil {
		return err
	}
	if in.bodyType != "" {
		op.Add("body_type", str(in.bodyType))
	}
	op.Add("input_schema", root)
	params := jsontree.NewObject()
	for _, arg := range in.args {
		if p := arg.explicit(op.Get("method").Str(), in.args); p != (contract.Param{}) {
			data, _ := json.Marshal(p) // strings and booleans always encode
			entry, _ := jsontree.Parse(data)
			params.Add(arg.name, entry)
		}
	}
	if len(params.Keys) > 0 {
		op.Add("params", params)
	}
	return nil
}

func (w *writer) root(args []*argument) (*node, error) {
	properties, required := jsontree.NewObject(), jsontree.NewArray()
	for _, arg := range args {
		written, err := w.write(arg.schema, arg.description, 0)
		if err != nil {
			return nil, err
		}
		properties.Add(arg.name, written)
		if w.bytes += len(arg.name) + 4; arg.required {
			required.Items = append(required.Items, str(arg.name))
		}
	}
	root := jsontree.NewObject().Add("type", str("object"))
	if len(required.Items) > 0 {
		root.Add("required", required)
	}
	return root.Add("additionalProperties", jsontree.NewBool(false)).Add("properties", properties), nil
}

// explicit returns what params must say of an argument: all that the gateway would not assume.
func (arg *argument) explicit(method string, all []*argument) contract.Param {
	p, assumed := arg.Param, contract.InBody
	if slices.ContainsFunc(all, func(other *argument) bool { return other.In == contract.InPath && other.Name == p.Name }) {
		assumed = contract.InPath
	} else if method == "GET" || method == "HEAD" || method == "DELETE" {
		assumed = contract.InQuery
	}
	if p.Name == arg.name || p.In == contract.InWholeBody {
		p.Name = ""
	}
	if p.In == assumed && p.Name == "" {
		p.In = ""
	}
	return p
}

// mend removes the default or the optional argument at which a fault lies, and reports whether it did.
func (in *input) mend(op *node, at jsontree.Pointer, problem string) bool {
	root := op.Get("input_schema")
	var name string
	switch {
	case len(at) == 4 && at[1] == "properties" && at[3] == "default" && op.At(at) != nil:
		op.At(at[:3]).Delete("default")
		return true
	case len(at) == 3 && at[1] == "properties":
		name = at[2]
	case len(at) >= 2 && at[0] == "params":
		name = at[1]
	}
	if root.Get("properties").Get(name) == nil || slices.Contains(root.Get("required").Strings(), name) {
		return false
	}
	root.Get("properties").Delete(name)
	if params := op.Get("params"); params != nil {
		params.Delete(name)
	}
	in.leaveOut("the argument %s: %s", name, problem)
	return true
}
