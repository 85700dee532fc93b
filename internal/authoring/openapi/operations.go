package openapi

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"toolgate/internal/base/jsontree"
)

// operation is one method on one path of the file.
type operation struct {
	method, path string
	item, body   *node // the path item and the operation itself
	// id is its name in the document, and basePath what its server adds to the document's base URL.
	id, basePath string
	// unusable says why it cannot be a tool, if that is known already.
	unusable error
}

func (op *operation) sourceID() string { return scalarText(op.body.Get("operationId")) }

func (op *operation) String() string {
	if op.sourceID() == "" {
		return op.method + " " + op.path
	}
	return op.method + " " + op.path + " (" + op.sourceID() + ")"
}

// template drops a fragment, which some files add only to describe one path twice.
func (op *operation) template() string {
	path, _, _ := strings.Cut(op.path, "#")
	return "/" + strings.TrimPrefix(path, "/")
}

var (
	servedMethods = []string{"get", "head", "post", "put", "patch", "delete"}
	otherMethods  = []string{"options", "trace", "query"}
)

// operations lists all that the file describes, in its order.
func (s *spec) operations() (all []*operation) {
	for _, section := range []string{"paths", "webhooks"} {
		items, err := s.follow(s.root.Get(section))
		if err != nil {
			all = append(all, &operation{method: "*", path: section, unusable: err})
		}
		for path, item := range items.Members() {
			if strings.HasPrefix(path, "x-") {
				continue
			}
			for _, op := range s.operationsOf(path, item) {
				if all = append(all, op); section == "webhooks" {
					op.unusable = errors.New("a webhook is a request that the service sends, not one that it answers")
				}
			}
		}
	}
	return all
}

func (s *spec) operationsOf(path string, written *node) (ops []*operation) {
	item, err := s.follow(written)
	if err != nil {
		return []*operation{{method: "*", path: path, unusable: err}}
	}
	if item != written && item.Is(jsontree.Object) { // what stands beside a path's $ref counts too
		item = item.Copy()
		for key, value := range written.Members() {
			item.Set(key, value)
		}
	}
	add := func(method string, body *node) {
		op := &operation{method: strings.ToUpper(method), path: path, item: item}
		if op.body, op.unusable = s.follow(body); !slices.Contains(servedMethods, method) {
			op.unusable = fmt.Errorf("the gateway does not send %s", op.method)
		}
		ops = append(ops, op)
	}
	for key, body := range item.Members() {
		if slices.Contains(servedMethods, key) || slices.Contains(otherMethods, key) {
			add(key, body)
		}
	}
	for method, body := range item.Get("additionalOperations").Members() {
		add(method, body)
	}
	return ops
}

// choose applies --tag and --only, each of which must match something.
func choose(all []*operation, o Options) ([]*operation, error) {
	if len(o.Tags)+len(o.Only) == 0 {
		return all, nil
	}
	chosen := map[*operation]bool{}
	mark := func(matches func(*operation) bool) (found bool) {
		for _, op := range all {
			if matches(op) {
				chosen[op], found = true, true
			}
		}
		return found
	}
	for _, tag := range o.Tags {
		if !mark(func(op *operation) bool { return slices.Contains(op.body.Get("tags").Strings(), tag) }) {
			return nil, fmt.Errorf("no operation has the tag %q%s", tag, tagHint(all))
		}
	}
	for _, id := range o.Only {
		if !mark(func(op *operation) bool { return id == op.sourceID() || id == op.id || id == o.Service+"_"+op.id }) {
			return nil, fmt.Errorf("no operation has the id %q: give an operationId, or an id from a full import", id)
		}
	}
	return slices.DeleteFunc(slices.Clone(all), func(op *operation) bool { return !chosen[op] }), nil
}

// mostUsed returns the keys of a tally, the highest count first.
func mostUsed(counts map[string]int) []string {
	return slices.SortedFunc(maps.Keys(counts), func(a, b string) int { return cmp.Or(counts[b]-counts[a], cmp.Compare(a, b)) })
}

func tagHint(all []*operation) string {
	counts := map[string]int{}
	for _, op := range all {
		for _, tag := range op.body.Get("tags").Strings() {
			counts[tag]++
		}
	}
	if len(counts) == 0 {
		return "; this file has no tags."
	}
	var tags []string
	for _, tag := range mostUsed(counts)[:min(len(counts), 12)] {
		tags = append(tags, fmt.Sprintf("%.60q (%d)", tag, counts[tag]))
	}
	return "; the largest tags are " + strings.Join(tags, ", ") + "."
}
