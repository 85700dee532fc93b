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

var fieldWeights = [fieldCount]float64{nameField: 1.5, purposeField: 1, argumentsField: 0.5}

// ranking is the work of one search. Only the visible tools count towards any of its figures, so no result
// tells of another.
type ranking struct {
	*index
	isVisible []bool
	visible   float64
	// averageLengths is that of each field.
	averageLengths [fieldCount]float64

	scores []float64
	// best holds each tool's score for the present concept.
	best []float64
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
			r.scores[i] = math.Inf(1)
		}
	}
	return r.top(limit)
}

func (x *index) newRanking(isVisible []bool) *ranking {
	r := &ranking{
		index:     x,
		isVisible: isVisible,
		scores:    make([]float64, len(x.tools)),
		best:      make([]float64, len(x.tools)),
	}

	var totals [fieldCount]float64
	for i, lengths := range x.lengths {
		if !isVisible[i] {
			continue
		}
		r.visible++
		for field, length := range lengths {
			totals[field] += float64(length)
		}
	}
	for field, total := range totals {
		r.averageLengths[field] = max(total, 1) / max(r.visible, 1)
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
		for _, p := range postings {
			if r.isVisible[p.tool] {
				r.best[p.tool] = max(r.best[p.tool], weight*r.strength(p))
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
func (r *ranking) rarity(postings []posting) float64 {
	having := 0.0
	for _, p := range postings {
		if r.isVisible[p.tool] {
			having++
		}
	}
	return math.Log(1 + (r.visible-having+0.5)/(having+0.5))
}

// strength says, from 0 to 1, how much a tool is about a term.
func (r *ranking) strength(p posting) float64 {
	frequency := 0.0
	for field, count := range p.counts {
		if count > 0 {
			relativeLength := float64(r.lengths[p.tool][field]) / r.averageLengths[field]
			frequency += fieldWeights[field] * float64(count) / (1 - lengthEffect + lengthEffect*relativeLength)
		}
	}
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
