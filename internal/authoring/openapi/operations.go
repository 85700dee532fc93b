package openapi

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"toolgate/internal/base/jsontree"
)

// operation is one method on one path of the spec.
type operation struct {
	// method is in upper case. It is unknownMethod if a broken reference hides the operations.
	method string
	// path is the key under which the spec lists the operation.
	path string
	// route is the same path without any router's syntax.
	route route
	// source is the operation as the spec has it.
	source *node
	// pathItem is the object around source, which holds what the methods of a path share.
	pathItem *node

	// id is the operation's name in the service document. nameOperations sets it.
	id string
	// listedID is its id before the service is known, whose name leaves less room. choose sets it.
	listedID string
	// basePath goes between the document's base URL and path. chooseBaseURL sets it.
	basePath string
	// skipReason says why the operation cannot be imported, if that is known already.
	skipReason error
}

const unknownMethod = "*"

// The keys of a path item that are operations: those that the gateway can send, and the others.
var (
	supportedMethods   = []string{"get", "head", "post", "put", "patch", "delete"}
	unsupportedMethods = []string{"options", "trace", "query"}
)

var errWebhook = errors.New("a webhook is a request that the service sends, not one that it answers")

// sourceID returns the operationId that the spec gives, or "".
func (op *operation) sourceID() string {
	return scalarText(op.source.Get("operationId"))
}

// String names the operation so that a person can find it in the spec.
func (op *operation) String() string {
	if op.sourceID() == "" {
		return op.method + " " + op.path
	}
	return op.method + " " + op.path + " (" + op.sourceID() + ")"
}

// skip records why the operation cannot be imported, unless there is a reason already.
func (op *operation) skip(reason error) {
	if op.skipReason == nil {
		op.skipReason = reason
	}
}

// operations lists all that the spec describes, in its order. Those that cannot be imported are
// listed too, so that the result can say why. It is an error if there are none.
func (s *spec) operations() ([]*operation, error) {
	all := slices.Concat(
		s.operationsInSection("paths"),
		s.operationsInSection("webhooks"),
		s.operationsInSection("x-webhooks"),
	)
	if len(all) == 0 {
		return nil, errors.New(s.name + " describes no operations")
	}
	return all, nil
}

func (s *spec) operationsInSection(section string) []*operation {
	pathItems, err := s.follow(s.root.Get(section))
	if err != nil {
		return []*operation{{method: unknownMethod, path: section, skipReason: err}}
	}

	var ops []*operation
	for path, pathItem := range pathItems.Members() {
		isExtension := strings.HasPrefix(path, "x-")
		if !isExtension {
			ops = append(ops, s.operationsOnPath(path, pathItem)...)
		}
	}

	if section != "paths" {
		for _, op := range ops {
			op.skipReason = errWebhook
		}
	}
	return ops
}

func (s *spec) operationsOnPath(path string, itemOrRef *node) []*operation {
	pathItem, err := s.followPathItem(itemOrRef)
	if err != nil {
		return []*operation{{method: unknownMethod, path: path, skipReason: err}}
	}

	var ops []*operation
	for key, value := range pathItem.Members() {
		if slices.Contains(supportedMethods, key) || slices.Contains(unsupportedMethods, key) {
			ops = append(ops, s.newOperation(key, path, pathItem, value))
		}
	}
	for method, value := range pathItem.Get("additionalOperations").Members() {
		ops = append(ops, s.newOperation(method, path, pathItem, value))
	}
	return ops
}

// followPathItem is follow for a path item, where the members beside a $ref count too.
func (s *spec) followPathItem(itemOrRef *node) (*node, error) {
	target, err := s.follow(itemOrRef)
	if err != nil {
		return nil, err
	}
	if target == itemOrRef || !target.Is(jsontree.Object) {
		return target, nil
	}

	merged := target.Copy()
	for key, value := range itemOrRef.Members() {
		merged.Set(key, value)
	}
	return merged, nil
}

func (s *spec) newOperation(method, path string, pathItem, sourceOrRef *node) *operation {
	source, err := s.follow(sourceOrRef)
	op := &operation{
		method:     strings.ToUpper(method),
		path:       path,
		source:     source,
		pathItem:   pathItem,
		skipReason: err,
	}
	op.route = parseRoute(path, s.pathParameterNames(op))

	if !slices.Contains(supportedMethods, method) {
		op.skipReason = fmt.Errorf("the gateway does not send %s", op.method)
	}
	return op
}
