package derive

import (
	"slices"

	"toolgate/internal/base/jsontree"
	"toolgate/internal/contract"
)

// textCount counts a record's own texts that max_text may have to cut.
type textCount struct {
	// prose counts those that are likely to be long, and free those that merely can be.
	prose int
	free  int
}

func (t *textCount) add(f rankedField) {
	isBounded := !f.shape.may(Text) || f.shape.IsChoice || f.rank == rankID || f.rank == rankState || f.isTime()
	switch {
	case f.isProse():
		t.prose++
	case !isBounded:
		t.free++
	}
}

const (
	// bytesPerCharacter is what prose takes in most scripts other than Latin.
	bytesPerCharacter = 3
	// bytesPerField is a generous guess for a name with a short value.
	bytesPerField = 50
	// usualPageSize gives a model enough to choose from, in a few thousand tokens.
	usualPageSize = 20
	// unpagedRecords is how long a list is taken to be if no argument bounds it.
	unpagedRecords = 25
	// longestFreeText is what a text that is no prose is taken to reach.
	longestFreeText = 255
)

// The values of max_text to choose from, the largest first.
var (
	recordTextLimits = []int{20_000, 10_000, 5000, 2000, 1000}
	listTextLimits   = []int{1000, 500, 300}
)

// recordBytes estimates the most that one record comes to, with every text at its limit.
func (l *allowlist) recordBytes(maxText int) int {
	proseBytes := max(l.texts.prose, 1) * maxText * bytesPerCharacter
	freeBytes := l.texts.free * min(maxText, longestFreeText)
	return len(l.fields)*bytesPerField + proseBytes + freeBytes
}

// fittingText returns the largest of some limits at which a number of records fit a result, or else the least.
func (l *allowlist) fittingText(limits []int, records int) int {
	for _, limit := range limits {
		if records*l.recordBytes(limit) <= contract.DefaultMaxBytes {
			return limit
		}
	}
	return slices.Min(limits)
}

// fittingPage returns a page size that the argument takes, and at which the records fit a result.
// It reports false if the gateway could not send one.
func (l *allowlist) fittingPage(size *argument) (int, bool) {
	if size == nil || size.Param.In == contract.InBody || size.keyword("enum") != nil {
		return 0, false
	}

	fitting := contract.DefaultMaxBytes / l.recordBytes(slices.Min(listTextLimits))
	records := usualPageSize
	for records > max(fitting, 1) {
		records /= 2
	}
	if byDefault, ok := size.number("default"); ok && byDefault > 0 {
		records = min(records, byDefault)
	}
	if maximum, ok := size.number("maximum"); ok {
		records = min(records, maximum)
	}
	if minimum, ok := size.number("minimum"); ok {
		records = max(records, minimum)
	}
	return records, records > 0
}

// sizeChange returns the change that makes a page hold a number of records unless the call says otherwise.
func sizeChange(size *argument, records int) []Change {
	if byDefault, ok := size.number("default"); ok && byDefault == records {
		return nil
	}
	keywords := jsontree.NewObject().Add("default", size.numberFor(records))
	return []Change{{Argument: size.Name, Keywords: keywords}}
}
