package derive

import (
	"cmp"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"toolgate/internal/base/jsontree"
	"toolgate/internal/contract"
)

var (
	// messageNames hold an error's words, the most telling first.
	messageNames = strings.Fields(`message detail errormessage errorsummary errordescription msg errmsg errormsg error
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
			hasWords := isText || f.shape.isListOfScalars()
			if f.joined == wanted && hasWords {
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
	// errorCodes are 0 unless the call has failed.
	errorCodes     = setOf(`errcode errno errorcode`)
	failedStatuses = setOf(`error fail failed failure`)
	graphQLNames   = setOf(`data errors extensions`)
)

// addFailure derives how a reply tells of a failure within a 2xx, and where any failure has its message.
func (c *Contract) addFailure(op *Operation) {
	reply := op.Reply.flat()
	c.Result.FailsIf = failureRule(reply, op.Failure.flat())

	hasMessage := ErrorPlace(reply) != ""
	hasCode := reply.member("code") != nil && reply.member("data") != nil
	if c.Result.FailsIf == nil && hasCode && hasMessage {
		c.remark("No fails_if: /code may tell of a failure within a 2xx, but nothing shows by which values.")
	}

	place := op.ErrorPlace
	if c.Result.FailsIf != nil {
		place = cmp.Or(ErrorPlace(reply), place)
	}
	// Under neither rule, the model reads the start of an error's body anyway.
	needsPlace := c.Result.Fields != nil || c.Result.FailsIf != nil
	if place != "" && needsPlace {
		c.Result.Error = &place
	}
}

// failureRule returns the sign of a failure within a 2xx, or nil. failure is the flat shape of the
// operation's errors.
//
// A sign counts only in an envelope. In a record, such as that of a job, it says how something else went.
func failureRule(reply, failure *Shape) *contract.FailsIf {
	members := reply.allFields()
	isEnvelope := len(members) > 1 && !slices.ContainsFunc(members, func(f field) bool {
		return f.isSimple() && isAnswer(f) && !f.is(wrapperNames)
	})

	for _, f := range members {
		at := new(jsontree.Pointer{f.key}.String())
		isFlag := f.is(successFlags) && f.shape.is(Boolean)
		// A flag that can only be true, or that errors have too, is about the call whatever stands beside it.
		isAboutCall := isEnvelope || f.shape.IsChoice || failure.member(f.key) != nil
		failedAs := f.failedStatus()

		switch {
		case isFlag && isAboutCall:
			return &contract.FailsIf{At: at, Equals: jsontext.Value("false")}
		case isEnvelope && f.is(errorCodes) && f.shape.is(Number):
			return &contract.FailsIf{At: at}
		case isEnvelope && failedAs != "":
			return &contract.FailsIf{At: at, Equals: jsontree.NewString(failedAs).Append(nil)}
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

var succeededStatuses = setOf(`ok success`)

// failedStatus returns the value that means a failure, for a status that has only that and a success, or "".
func (f field) failedStatus() string {
	choices := f.shape.Choices
	if f.joined != "status" || len(choices) != 2 {
		return ""
	}
	for i, choice := range choices {
		if newName(choice).is(failedStatuses) && newName(choices[1-i]).is(succeededStatuses) {
			return choice
		}
	}
	return ""
}
