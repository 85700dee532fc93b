package openapi

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"toolgate/internal/base/glob"
)

// maxTagsInHint is how many tags tagHint names.
const maxTagsInHint = 12

// seeList ends the error for a pattern that matches nothing.
const seeList = "--list shows them all"

// choose names every operation, and returns those that the options ask for, in the spec's order. A tag
// or a pattern that matches nothing is an error, as it is probably mistyped.
func (s *spec) choose(all []*operation, options Options) ([]*operation, error) {
	// Every operation is named before any is chosen, so that the choice changes no name.
	nameOperations(all, "")
	for _, op := range all {
		op.listedID = op.id
	}
	nameOperations(all, options.Service)

	if len(options.Tags)+len(options.Only)+len(options.Paths) == 0 {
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
	for _, pattern := range options.Only {
		named := withID(all, pattern, options.Service)
		if len(named) == 0 {
			return nil, fmt.Errorf("no operation has the id %q; %s", pattern, seeList)
		}
		matches = append(matches, named...)
	}
	for _, pattern := range options.Paths {
		placed := s.withPath(all, pattern)
		if len(placed) == 0 {
			return nil, fmt.Errorf("no operation has the path %q; %s", pattern, seeList)
		}
		matches = append(matches, placed...)
	}

	return inOrderOf(all, matches), nil
}

func (op *operation) tags() []string {
	return op.source.Get("tags").Strings()
}

// ids returns each id by which a person may know an operation.
func (op *operation) ids() []string {
	return []string{op.id, op.listedID, cmp.Or(op.sourceID(), op.id)}
}

func withTag(all []*operation, tag string) []*operation {
	return filter(all, func(op *operation) bool {
		return slices.Contains(op.tags(), tag)
	})
}

// withID returns the operations that have exactly this id or tool's name, or else those with an id that
// matches it as a pattern. Tools' names all start alike, so a pattern is not tried on them.
func withID(all []*operation, pattern, service string) []*operation {
	exact := filter(all, func(op *operation) bool {
		return slices.Contains(op.ids(), pattern) || pattern == op.toolName(service)
	})
	if len(exact) > 0 {
		return exact
	}
	return filter(all, func(op *operation) bool {
		return matchesAny(pattern, op.ids()...)
	})
}

// withPath matches a path as the spec or the service document writes it, with or without its base path.
func (s *spec) withPath(all []*operation, pattern string) []*operation {
	return filter(all, func(op *operation) bool {
		basePath := s.serverOf(op).basePath
		template := cmp.Or(op.route.template, op.path)
		return matchesAny(pattern, op.path, template, basePath+op.path, basePath+template)
	})
}

func filter(all []*operation, keep func(*operation) bool) []*operation {
	var kept []*operation
	for _, op := range all {
		if keep(op) {
			kept = append(kept, op)
		}
	}
	return kept
}

// inOrderOf returns each of the matches once, in the order that they have in all.
func inOrderOf(all, matches []*operation) []*operation {
	matched := map[*operation]bool{}
	for _, op := range matches {
		matched[op] = true
	}

	return filter(all, func(op *operation) bool {
		return matched[op]
	})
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

// matchesAny reports whether a pattern matches one of the texts.
func matchesAny(pattern string, texts ...string) bool {
	return slices.ContainsFunc(texts, func(text string) bool {
		return glob.Match(pattern, text)
	})
}
