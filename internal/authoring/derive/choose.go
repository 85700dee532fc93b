package derive

import "slices"

// allowance says how many of an object's members are kept.
type allowance struct {
	// needed bounds the simple members of rankTime or better. Others are added only up to filled.
	needed int
	filled int
	nested int
}

// detail says how much of a record is kept.
type detail struct {
	isListed bool
	// levels holds the allowance for the record, then for an object that is part of it, and so on.
	levels []allowance
	// identifiers is how many ids, and how many names, are kept of another record that it refers to.
	identifiers int
	// maxFields is where no further nested object is begun.
	maxFields int
}

var (
	oneRecord = detail{
		levels: []allowance{
			{needed: 60, filled: 60, nested: 20},
			{needed: 12, filled: 12, nested: 4},
			{needed: 6, filled: 4, nested: 1},
			{needed: 3, filled: 2},
		},
		identifiers: 2,
		maxFields:   90,
	}
	// What lies deep in the reply to a write is mostly what the model has just sent.
	writtenRecord = detail{
		levels: []allowance{
			{needed: 60, filled: 60, nested: 10},
			{needed: 6, filled: 4, nested: 1},
			{needed: 2, filled: 2},
		},
		identifiers: 2,
		maxFields:   70,
	}
	listedRecord = detail{
		isListed: true,
		levels: []allowance{
			{needed: 16, filled: 12, nested: 6},
			{needed: 4, filled: 3, nested: 1},
			{needed: 2, filled: 2},
		},
		identifiers: 1,
		maxFields:   36,
	}
)

var headlines = setOf(`title subject headline`)

// chooseSimple returns those of an object's simple members that fit an allowance. They are sorted by need.
func (d detail) chooseSimple(ranked []rankedField, allowed allowance) []rankedField {
	// Where a list must drop something, a title stands for the text below it.
	hasHeadline := slices.ContainsFunc(ranked, func(f rankedField) bool {
		return f.is(headlines)
	})
	dropsProse := d.isListed && hasHeadline && len(ranked) > allowed.filled

	var chosen []rankedField
	for _, f := range ranked {
		limit := allowed.filled
		if f.rank <= rankTime {
			limit = allowed.needed
		}
		isDropped := dropsProse && f.isProse() && f.rank != rankName
		if len(chosen) < limit && !isDropped {
			chosen = append(chosen, f)
		}
	}
	return chosen
}

var (
	referenceStates   = setOf(`state status`)
	referenceContents = setOf(`body text message content value`)
)

// chooseIdentifiers returns the members that say which record is meant. Beside one record there are also
// its state and its amounts, without which the lines of an order would say little.
func (d detail) chooseIdentifiers(ranked []rankedField) []rankedField {
	var chosen []rankedField
	taken := map[rank]int{}
	for _, f := range ranked {
		identifies := f.rank <= rankName && taken[f.rank] < d.identifiers
		standsForName := f.joined == "email" && taken[rankName] == 0
		// A record with no name, such as a comment, is known by what it says.
		isContent := taken[rankName] == 0 && f.is(referenceContents)
		isDetail := isContent || f.is(referenceStates) || f.is(amountNames)
		describes := isDetail && !d.isListed
		if identifies || standsForName || describes {
			chosen = append(chosen, f)
			taken[f.rank]++
		}
	}
	return chosen
}
