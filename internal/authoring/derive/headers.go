package derive

import (
	"slices"
	"strings"
)

// addressHeaders say where to find what a call has made or begun.
var addressHeaders = setOf(`location operationlocation`)

// neededHeaders returns the names of the reply's headers without which a model could not go on.
func neededHeaders(op *Operation) []string {
	var names []string
	for _, header := range op.Headers {
		called := newName(header.Name)
		isNeededETag := called.joined == "etag" && op.NeedsETag
		isNeeded := called.is(addressHeaders) || isNeededETag
		isListed := slices.ContainsFunc(names, func(name string) bool {
			return strings.EqualFold(name, header.Name)
		})
		if isNeeded && !isListed {
			names = append(names, header.Name)
		}
	}
	return names
}

// addLocation lists the Location of something new whose reply has no id. Beside fields, the gateway passes it
// on only if it is listed.
func (c *Contract) addLocation(op *Operation) {
	namesNothing := !slices.ContainsFunc(c.Result.Fields, func(field string) bool {
		return newName(field).has(identifyingWords)
	})
	if op.Creates && c.Result.Fields != nil && namesNothing && !c.Result.ListsHeader("Location") {
		c.Result.Headers = append(c.Result.Headers, "Location")
	}
}

var identifyingWords = setOf(`id uuid guid sid uid sha key number name`)
