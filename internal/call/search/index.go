package search

import (
	"maps"
	"math"
	"slices"
	"strings"

	"toolgate/internal/base/jsontree"
	"toolgate/internal/base/schema"
	"toolgate/internal/state/catalog"
)

// The fields of a tool. A word counts differently in each.
const (
	nameField = iota
	purposeField
	argumentsField
	fieldCount
)

// maxFieldWords bounds what one tool can take of the index. Its later words cannot be found.
const maxFieldWords = 500

// posting says how often one tool has a term, in each field.
type posting struct {
	tool   int32
	counts [fieldCount]uint8
}

// index holds the terms of every live tool. It never changes, so requests can share it.
type index struct {
	tools []*catalog.Listed
	// lengths holds the number of words in each field of each tool.
	lengths  [][fieldCount]uint16
	postings map[string][]posting
	// vocabulary holds every term, with a space before and after it.
	vocabulary string
}

// newIndex indexes tools. It reads only those that the previous index lacks.
func newIndex(tools []*catalog.Listed, previous *index) *index {
	built := &index{
		tools:    tools,
		lengths:  make([][fieldCount]uint16, len(tools)),
		postings: make(map[string][]posting, len(previous.postings)),
	}

	isKept := built.keepFrom(previous)
	terms := map[string]string{}
	for i := range tools {
		if !isKept[i] {
			built.add(i, terms)
		}
	}

	built.vocabulary = " " + strings.Join(slices.Sorted(maps.Keys(built.postings)), " ") + " "
	return built
}

// keepFrom takes over what another index has of the same tools, and says which those are.
func (x *index) keepFrom(previous *index) []bool {
	places := make(map[*catalog.Listed]int32, len(x.tools))
	for i, tool := range x.tools {
		places[tool] = int32(i)
	}

	const gone = -1
	isKept := make([]bool, len(x.tools))
	movesTo := slices.Repeat([]int32{gone}, len(previous.tools))
	for i, tool := range previous.tools {
		if place, ok := places[tool]; ok {
			movesTo[i] = place
			isKept[place] = true
			x.lengths[place] = previous.lengths[i]
		}
	}

	for term, postings := range previous.postings {
		kept := make([]posting, 0, len(postings))
		for _, p := range postings {
			p.tool = movesTo[p.tool]
			if p.tool != gone {
				kept = append(kept, p)
			}
		}
		if len(kept) > 0 {
			x.postings[term] = kept
		}
	}
	return isKept
}

// add indexes one tool. terms remembers the term of each word, since stemming takes most of the time.
func (x *index) add(tool int, terms map[string]string) {
	for field, text := range fieldsOf(x.tools[tool]) {
		for _, word := range wordsOf(text) {
			// In a name, such a word can be all that tells light_on from light_off.
			if isStopWord(word) && field != nameField {
				continue
			}
			if x.lengths[tool][field] == maxFieldWords {
				break
			}
			x.lengths[tool][field]++

			term, isKnown := terms[word]
			if !isKnown {
				word = strings.Clone(word) // As a part of the text, it would keep all of that in memory.
				term = termOf(word)
				terms[word] = term
			}
			x.count(term, int32(tool), field)
		}
	}
}

func (x *index) count(term string, tool int32, field int) {
	postings := x.postings[term]
	if len(postings) == 0 || postings[len(postings)-1].tool != tool {
		postings = append(postings, posting{tool: tool})
		x.postings[term] = postings
	}
	count := &postings[len(postings)-1].counts[field]
	if *count < math.MaxUint8 {
		*count++
	}
}

// fieldsOf takes a tool's texts from its definition, so nothing is found that the model could not read there.
func fieldsOf(tool *catalog.Listed) [fieldCount]string {
	definition, _ := jsontree.Parse(tool.Definition) // One that cannot be read is found by its name.

	var arguments []string
	schema.Walk(definition.Get("inputSchema"), func(_ jsontree.Pointer, node *jsontree.Value) {
		arguments = append(arguments, node.Get("properties").Names()...)
		arguments = append(arguments, node.Get("description").Str())
		arguments = append(arguments, node.Get("enum").Strings()...)
	})

	return [fieldCount]string{
		nameField:      tool.Name,
		purposeField:   definition.Get("description").Str(),
		argumentsField: strings.Join(arguments, " "),
	}
}
