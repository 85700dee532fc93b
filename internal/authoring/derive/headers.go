package derive

import (
	"slices"
)

// addressHeaders say where to find what a call has made or begun.
var addressHeaders = setOf(`location operationlocation`)

// addHeaders lists those of the reply's headers without which a model could not go on.
func (c *Contract) addHeaders(op *Operation) {
	for _, header := range op.Headers {
		called := newName(header.Name)
		isNeededETag := called.joined == "etag" && op.NeedsETag
		if called.is(addressHeaders) || isNeededETag {
			c.listHeader(header.Name)
		}
	}
}

func (c *Contract) listHeader(name string) {
	if !c.Result.ListsHeader(name) {
		c.Result.Headers = append(c.Result.Headers, name)
	}
}

// addLocation lists the Location of something new whose reply has no id. Beside fields, the gateway passes it
// on only if it is listed.
func (c *Contract) addLocation(op *Operation) {
	namesNothing := !slices.ContainsFunc(c.Result.Fields, func(field string) bool {
		return newName(field).has(identifyingWords)
	})
	if op.Creates && c.Result.Fields != nil && namesNothing {
		c.listHeader("Location")
	}
}

var identifyingWords = setOf(`id uuid guid sid uid sha key number name`)
