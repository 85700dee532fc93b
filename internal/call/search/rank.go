package search

import (
	"math"
	"slices"
	"strings"

	"toolgate/internal/state/catalog"
)

// Tools are ranked by BM25F: a word counts for more the rarer it is, and the shorter the field that has it.

const (
	// saturation is how quickly further uses of a word stop counting. It is BM25's k1.
	saturation = 1.5
	// lengthEffect is how far a long field dilutes its words. It is BM25's b.
	lengthEffect = 0.75
)

var fieldWeights = [fieldCount]float32{nameField: 1.5, purposeField: 1, argumentsField: 0.5}

// ranking is the work of one search. Only the visible tools count towards any of its figures, so no result
// tells of another.
type ranking struct {
	*index
	isVisible []bool
	visible   int
	// worths holds what one word counts for in each field of each tool. A tool that is not visible has zeros.
	worths [][fieldCount]float32

	scores []float32
	// best holds each tool's score for the present concept.
	best []float32
}

// search returns the best of the visible tools, best first. It leaves out those that match no word.
func (x *index) search(query string, isVisible []bool, limit int) []*catalog.Listed {
	r := x.newRanking(isVisible)
	for _, c := range x.conceptsOf(query) {
		r.addConcept(c)
	}

	name := strings.ToLower(strings.TrimSpace(query))
	for i, tool := range x.tools {
		if isVisible[i] && tool.Name == name {
			r.scores[i] = math.MaxFloat32
		}
	}
	return r.top(limit)
}

func (x *index) newRanking(isVisible []bool) *ranking {
	r := &ranking{
		index:     x,
		isVisible: isVisible,
		worths:    make([][fieldCount]float32, len(x.tools)),
		scores:    make([]float32, len(x.tools)),
		best:      make([]float32, len(x.tools)),
	}

	var totals [fieldCount]int
	for i := range x.tools {
		if isVisible[i] {
			r.visible++
			for field := range fieldCount {
				totals[field] += int(x.lengths[i][field])
			}
		}
	}

	for field := range fieldCount {
		dilutionByWord := lengthEffect * float32(r.visible) / float32(max(totals[field], 1))
		for i := range x.tools {
			if isVisible[i] {
				dilution := 1 - lengthEffect + dilutionByWord*float32(x.lengths[i][field])
				r.worths[i][field] = fieldWeights[field] / dilution
			}
		}
	}
	return r
}

// addConcept counts only the best of a concept's terms in each tool, as they stand for one word.
func (r *ranking) addConcept(c concept) {
	// However rare a related term is, it says no more than the word itself would.
	ownRarity := r.rarity(r.postings[c.term])
	for term, weight := range c.weights {
		postings := r.postings[term]
		weight *= min(r.rarity(postings), ownRarity)
		for i := range postings {
			p := &postings[i]
			if score := weight * p.strength(&r.worths[p.tool]); score > r.best[p.tool] {
				r.best[p.tool] = score
			}
		}
	}

	for i, score := range r.best {
		// A stop word only orders the tools that other words have found.
		if !c.isStopWord || r.scores[i] > 0 {
			r.scores[i] += score
		}
	}
	clear(r.best)
}

// rarity is a term's inverse document frequency.
func (r *ranking) rarity(postings []posting) float32 {
	having := len(postings)
	if r.visible < len(r.tools) {
		for _, p := range postings {
			if !r.isVisible[p.tool] {
				having--
			}
		}
	}
	return float32(math.Log(1 + (float64(r.visible-having)+0.5)/(float64(having)+0.5)))
}

// strength says, from 0 to 1, how much a tool is about a term.
func (p *posting) strength(worth *[fieldCount]float32) float32 {
	frequency := worth[nameField]*float32(p.counts[nameField]) +
		worth[purposeField]*float32(p.counts[purposeField]) +
		worth[argumentsField]*float32(p.counts[argumentsField])
	return frequency / (saturation + frequency)
}

// top keeps tools with the same score in the order of their names.
func (r *ranking) top(limit int) []*catalog.Listed {
	var places []int
	for i, score := range r.scores {
		at := len(places)
		for at > 0 && r.scores[places[at-1]] < score {
			at--
		}
		if score > 0 && at < limit {
			places = slices.Insert(places, at, i)
			places = places[:min(len(places), limit)]
		}
	}

	var found []*catalog.Listed
	for _, i := range places {
		found = append(found, r.tools[i])
	}
	return found
}
