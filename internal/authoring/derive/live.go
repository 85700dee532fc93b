package derive

import (
	"errors"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"

	"toolgate/internal/base/jsontree"
	"toolgate/internal/contract"
)

// LiveReply is what an upstream really answered.
type LiveReply struct {
	Status int
	Header http.Header
	// Text is the body as UTF-8. It is nil if there is none, or if it is no text.
	Text []byte
	// Secrets holds the credential of the request. No field that echoes it is listed.
	Secrets []string
}

// FromReply derives the rules for an operation from one reply. Of its present rules only error is kept,
// which a success cannot show. The error says why a reply is of no use, and quotes no value from it.
func FromReply(c *contract.Compiled, reply LiveReply) (*Contract, error) {
	shape, err := Sample(reply.Text, reply.Secrets...)
	isSuccess := reply.Status >= http.StatusOK && reply.Status < http.StatusMultipleChoices
	switch {
	case !isSuccess:
		return nil, failureError(fmt.Sprintf("the service answered %d", reply.Status), shape)
	case errors.Is(err, ErrNotJSON):
		return withoutJSON(c, reply), nil
	case err != nil:
		return nil, err
	}

	op := &Operation{
		Path:           c.Operation.Path,
		IsWrite:        c.Effect() == contract.Write,
		Arguments:      argumentsOf(c),
		Reply:          shape,
		Headers:        headersOf(reply.Header),
		KeepsArguments: true,
	}
	if c.Operation.Result.Error != nil {
		op.ErrorPlace = *c.Operation.Result.Error
	}

	derived := Result(op)
	derived.Sample = shape
	if err := derived.checkSample(shape); err != nil {
		return nil, err
	}
	for _, change := range derived.Changes {
		derived.remark("It is best to " + change.String() + ".")
	}
	if derived.Result.Error == nil && derived.Result.Fields != nil {
		derived.remark("With fields, the model reads an error's words only at result.error. " +
			"Run this again with arguments that the service refuses, to learn where they are.")
	}
	return derived, nil
}

// FromShape derives the rules for an operation whose arguments must stay as they are.
func FromShape(c *contract.Compiled, reply *Shape) *Contract {
	return Result(&Operation{
		Description:    c.Operation.Purpose,
		IsWrite:        c.Effect() == contract.Write,
		Arguments:      argumentsOf(c),
		Reply:          reply,
		KeepsArguments: true,
	})
}

// failureError says that a failure gives no fields, and where it has its message. shape may be nil.
func failureError(what string, shape *Shape) error {
	message := what + ", and only a success shows which fields there are"
	if place := ErrorPlace(shape); place != "" {
		message += "; this failure has its words at error: " + place
	}
	return errors.New(message)
}

// checkSample refuses rules that were derived from a reply which shows no records, or tells of a failure.
func (c *Contract) checkSample(reply *Shape) error {
	if rule := c.Result.FailsIf; rule != nil {
		place, _ := jsontree.ParsePointer(*rule.At) // failureRule has made it of one member's name.
		sign := reply.member(place[0])
		isFalse := sign.Example == "false"
		isOtherCode := sign.is(Number) && sign.Example != "0"
		if isFalse || isOtherCode || sign.Element != nil {
			return failureError("the reply tells of a failure at "+*rule.At, reply)
		}
	}

	if c.hasNoRecord {
		return errors.New("the list in this reply is empty, so it shows no fields: try arguments that give records")
	}
	return nil
}

// withoutJSON returns the rules for a reply that has no fields.
func withoutJSON(c *contract.Compiled, reply LiveReply) *Contract {
	derived := &Contract{}
	derived.addHeaders(&Operation{Headers: headersOf(reply.Header)})
	derived.remark("The reply is not JSON, so it has no fields.")
	if len(reply.Text) > c.MaxBytes() {
		derived.remark("To read a text of this size, add page: {style: slice, argument: offset}, " +
			"with an integer argument offset that is in: none.")
	}
	return derived
}

func argumentsOf(c *contract.Compiled) []Argument {
	keywords := []string{"type", "format", "default", "minimum", "exclusiveMinimum", "maximum", "enum", "anyOf"}

	var arguments []Argument
	for _, name := range c.Arguments {
		// These are read one by one, as each may lie behind a $ref.
		schema := jsontree.NewObject()
		for _, keyword := range keywords {
			if value := c.Keyword(name, keyword); value != nil {
				schema.Add(keyword, value)
			}
		}

		param, _ := c.Param(name)
		arguments = append(arguments, Argument{
			Name:         name,
			Param:        param,
			Schema:       schema,
			Description:  c.Keyword(name, "description").Str(),
			IsRequired:   c.Requires(name),
			IsDeprecated: c.Keyword(name, "deprecated").IsTrue(),
		})
	}
	return arguments
}

func headersOf(header http.Header) []Header {
	var headers []Header
	for _, name := range slices.Sorted(maps.Keys(header)) {
		headers = append(headers, Header{Name: name, Value: strings.Join(header[name], ", ")})
	}
	return headers
}
