package derive

import (
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"toolgate/internal/base/jsontree"
	"toolgate/internal/contract"
)

var (
	// messageNames hold an error's words, the most telling first.
	messageNames = strings.Fields(`detail message errormessage errordescription msg errmsg errormsg error
		errors errormessages messages description hydradescription title reason`)
	// errorParts hold the object that has those words.
	errorParts = setOf(`error errors detail details violations fielderrors odataerror fault`)
)

const maxErrorDepth = 3

// ErrorPlace returns where an error of some shape has its message, or "" if that is not known.
func ErrorPlace(failure *Shape) string {
	return messagePlace(nil, failure.flat()).String()
}

func messagePlace(at jsontree.Pointer, shape *Shape) jsontree.Pointer {
	if len(at) > maxErrorDepth {
		return nil
	}
	if shape.is(Array) {
		return messagePlace(at.Child("0"), shape.Element.flat())
	}

	members := slices.DeleteFunc(shape.allFields(), func(f field) bool {
		return f.shape.holdsSecret()
	})
	for _, wanted := range messageNames {
		for _, f := range members {
			isText := f.shape.may(Text) && !f.shape.isUnknown()
			if f.joined == wanted && (isText || f.shape.isListOfScalars()) {
				return at.Child(f.key)
			}
		}
	}

	for _, f := range members {
		if !f.is(errorParts) {
			continue
		}
		if found := messagePlace(at.Child(f.key), f.shape); found != nil {
			return found
		}
	}
	return nil
}

var (
	successFlags = setOf(`ok success succeeded issuccess`)
	errorNames   = setOf(`error errors errormessage errorcode errmsg message msg`)
	graphQLNames = setOf(`data errors extensions`)
)

// failureRule returns how a reply tells of a failure within a 2xx, or nil. failure is the flat shape of the
// operation's errors.
//
// A flag counts only in an envelope. In a record, such as that of a job, it says how something else went.
func failureRule(reply, failure *Shape) *contract.FailsIf {
	members := reply.allFields()
	hasError := slices.ContainsFunc(members, func(f field) bool {
		return f.is(errorNames)
	})
	isRecord := slices.ContainsFunc(members, func(f field) bool {
		return f.isSimple() && !f.isOfEnvelope() && !f.is(errorNames) && !f.is(successFlags) && !f.is(wrapperNames)
	})

	for _, f := range members {
		if !f.is(successFlags) || !f.shape.is(Boolean) {
			continue
		}
		isSharedWithErrors := failure.member(f.key) != nil
		isEnvelope := !isRecord && (hasError || len(members) > 1)
		if f.shape.IsChoice || isSharedWithErrors || isEnvelope {
			return &contract.FailsIf{At: new(jsontree.Pointer{f.key}.String()), Equals: jsontext.Value("false")}
		}
	}

	isGraphQL := reply.member("data") != nil && !slices.ContainsFunc(members, func(f field) bool {
		return !f.is(graphQLNames)
	})
	if isGraphQL && reply.member("errors") != nil {
		return &contract.FailsIf{At: new("/errors")}
	}
	return nil
}

// addressHeaders say where to find what a call has made or begun.
var addressHeaders = setOf(`location operationlocation`)

// neededHeaders returns the names of the reply's headers without which a model could not go on.
func neededHeaders(op *Operation) []string {
	var names []string
	for _, header := range op.Headers {
		called := newName(header.Name)
		isNeeded := called.is(addressHeaders) || (called.joined == "etag" && op.NeedsETag)
		isListed := slices.ContainsFunc(names, func(name string) bool {
			return strings.EqualFold(name, header.Name)
		})
		if isNeeded && !isListed {
			names = append(names, header.Name)
		}
	}
	return names
}
