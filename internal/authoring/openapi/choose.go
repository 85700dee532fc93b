package openapi

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// maxTagsInHint is how many tags tagHint names.
const maxTagsInHint = 12

// choose returns the operations that the options ask for, in the spec's order. A tag or an id that
// matches nothing is an error, as it is probably mistyped.
func choose(all []*operation, options Options) ([]*operation, error) {
	if len(options.Tags) == 0 && len(options.Only) == 0 {
		return all, nil
	}

	var matches []*operation
	for _, tag := range options.Tags {
		tagged := withTag(all, tag)
		if len(tagged) == 0 {
			return nil, fmt.Errorf("no operation has the tag %q%s", tag, tagHint(all))
		}
		matches = append(matches, tagged...)
	}
	for _, id := range options.Only {
		named := withID(all, id, options.Service)
		if len(named) == 0 {
			return nil, fmt.Errorf("no operation has the id %q: give an operationId, or an id from a full import", id)
		}
		matches = append(matches, named...)
	}

	return inOrderOf(all, matches), nil
}

func (op *operation) tags() []string {
	return op.source.Get("tags").Strings()
}

func withTag(all []*operation, tag string) []*operation {
	var matches []*operation
	for _, op := range all {
		if slices.Contains(op.tags(), tag) {
			matches = append(matches, op)
		}
	}
	return matches
}

// withID matches any name by which a person may know an operation: its operationId, its id in the
// service document, or the name of its tool.
func withID(all []*operation, id, service string) []*operation {
	var matches []*operation
	for _, op := range all {
		if id == op.sourceID() || id == op.id || id == op.toolName(service) {
			matches = append(matches, op)
		}
	}
	return matches
}

// inOrderOf returns each of the matches once, in the order that they have in all.
func inOrderOf(all, matches []*operation) []*operation {
	matched := map[*operation]bool{}
	for _, op := range matches {
		matched[op] = true
	}

	var ordered []*operation
	for _, op := range all {
		if matched[op] {
			ordered = append(ordered, op)
		}
	}
	return ordered
}

// tagHint returns the end of a sentence, which names the tags that have the most operations.
func tagHint(all []*operation) string {
	counts := map[string]int{}
	for _, op := range all {
		for _, tag := range op.tags() {
			counts[tag]++
		}
	}
	if len(counts) == 0 {
		return "; this file has no tags."
	}

	tags := byFrequency(counts)
	var largest []string
	for _, tag := range tags[:min(len(tags), maxTagsInHint)] {
		largest = append(largest, fmt.Sprintf("%.60q (%d)", tag, counts[tag]))
	}
	return "; the largest tags are " + strings.Join(largest, ", ") + "."
}

// byFrequency returns the keys of a tally, the highest count first. Ties go in alphabetical order,
// so that the same spec always gives the same result.
func byFrequency(counts map[string]int) []string {
	return slices.SortedFunc(maps.Keys(counts), func(a, b string) int {
		return cmp.Or(cmp.Compare(counts[b], counts[a]), cmp.Compare(a, b))
	})
}

// mostFrequent returns the key with the highest count. The tally must not be empty.
func mostFrequent(counts map[string]int) string {
	return byFrequency(counts)[0]
}
