// Package request turns a plan into an HTTP request. It does no I/O.
//
// No argument can change the host, leave the operation's path, or replace what the gateway sets.
package request

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"

	"toolgate/internal/base/jsontree"
	"toolgate/internal/base/toolerr"
	"toolgate/internal/call/plan"
	"toolgate/internal/contract"
)

// Build puts a plan's arguments and injected values on the wire. It adds no credential.
func Build(ctx context.Context, p *plan.Plan) (*http.Request, *toolerr.Error) {
	b, failure := fill(p)
	if failure != nil {
		return nil, failure
	}

	method := p.Contract().Operation.Method
	req, err := http.NewRequestWithContext(ctx, method, b.url(), strings.NewReader(b.body.String()))
	if err != nil {
		// The error is left out, as it would quote the arguments.
		return nil, toolerr.GatewayFailure("the contract makes no valid URL")
	}
	req.Header = b.header
	return req, nil
}

// ToolCall is what a plan asks of an MCP server.
type ToolCall struct {
	// URL and Header hold the values that are injected there.
	URL    string
	Header http.Header
	// Arguments is what would otherwise have been the body.
	Arguments *jsontree.Value
}

// BuildToolCall is Build for an MCP server's operation.
func BuildToolCall(p *plan.Plan) (*ToolCall, *toolerr.Error) {
	b, failure := fill(p)
	if failure != nil {
		return nil, failure
	}
	return &ToolCall{URL: b.url(), Header: b.header, Arguments: b.fieldsAsObject()}, nil
}

// fill returns a builder that has every part of a plan's request.
func fill(p *plan.Plan) (*builder, *toolerr.Error) {
	b := newBuilder(p.Contract())

	for name, value := range p.Arguments().Members() {
		if err := b.addArgument(name, value); err != nil {
			reason := "an argument cannot be sent: " + err.Error()
			return nil, toolerr.Invalid(reason, "%.200s: %v.", jsontree.Pointer{name}, err)
		}
	}
	for _, inject := range p.Injected() {
		param := contract.Param{In: inject.In, Name: inject.Name}
		err := b.add(param, inject.Value)
		if errors.Is(err, errTooLarge) {
			return nil, cannotBuild("request", err)
		}
		if err != nil {
			return nil, plan.CannotInject(inject.Name, err.Error())
		}
	}

	if err := b.writePath(); err != nil {
		return nil, cannotBuild("path", err)
	}
	if err := b.writeBody(); err != nil {
		return nil, cannotBuild("body", err)
	}
	return b, nil
}

func cannotBuild(part string, err error) *toolerr.Error {
	return toolerr.Invalid("the "+part+" cannot be built: "+err.Error(), "%v.", err)
}

// builder collects the parts of a request. Its errors never quote a value, as they are recorded.
type builder struct {
	contract *contract.Compiled

	allowance allowance
	path      section
	query     section
	header    http.Header
	body      section

	// pathValues holds the percent-encoded value for each {name} of the path.
	pathValues map[string]pathValue
	// fields holds the members of a body that is an object or a form.
	fields []field
	// bareBody is a body that is not made of fields, such as an array or a text.
	bareBody *jsontree.Value
	// wholeBodyGiven is whether an argument gave the whole body, even as an object with no members.
	wholeBodyGiven bool
}

func newBuilder(c *contract.Compiled) *builder {
	b := &builder{contract: c, pathValues: map[string]pathValue{}, header: http.Header{}}
	b.path.allowance = &b.allowance
	b.query.allowance = &b.allowance
	b.body.allowance = &b.allowance
	return b
}

// addArgument adds one of the model's arguments, after checking each wire name that it chooses.
func (b *builder) addArgument(name string, value *jsontree.Value) error {
	param, declared := b.contract.Param(name)
	if !declared {
		if err := b.checkUnlistedArgument(param.In, name); err != nil {
			return err
		}
	}

	if param.In == contract.InWholeBody {
		return b.addWholeBody(value)
	}

	if value.Is(jsontree.Object) && param.KeysBecomeNames() {
		if err := b.checkKeys(param, value); err != nil {
			return err
		}
	}
	return b.add(param, value)
}

// add puts a value in its place. Nothing is sent for contract.InNone.
func (b *builder) add(param contract.Param, value *jsontree.Value) error {
	switch param.In {
	case contract.InPath:
		return b.addToPath(param, value)
	case contract.InQuery:
		return encodedPairs(&b.query, percentEncode).value(param, value)
	case contract.InHeader:
		return b.addToHeader(param, value)
	case contract.InBody:
		b.fields = append(b.fields, field{param: param, value: value})
		return nil
	default:
		return nil
	}
}

func (b *builder) addToPath(param contract.Param, value *jsontree.Value) error {
	encoded, err := encodePathValue(param, value)
	if err != nil {
		return err
	}
	b.pathValues[param.Name] = encoded
	return nil
}

func (b *builder) addToHeader(param contract.Param, value *jsontree.Value) error {
	if value.IsNull() {
		return nil
	}

	text, err := headerValue(param, value)
	if err != nil {
		return err
	}
	b.header.Set(param.Name, text)
	return b.allowance.take(len(param.Name) + len(text))
}

// writePath writes the operation's path with each {name} filled.
func (b *builder) writePath() error {
	template := b.contract.Path
	for i, name := range template.Names {
		value, filled := b.pathValues[name]
		if !filled {
			return fmt.Errorf("nothing fills {%s}", name)
		}
		if err := b.path.add(template.Literals[i]); err != nil {
			return err
		}
		if err := value.writeTo(&b.path); err != nil {
			return err
		}
	}
	if err := b.path.add(template.Literals[len(template.Names)]); err != nil {
		return err
	}

	// A value that is harmless alone can make a dot segment with the text beside it.
	if contract.HasDotSegment(b.path.String()) {
		return errDotSegment
	}
	return nil
}

// url returns the whole URL. Its query is the fixed one, then the added pairs.
func (b *builder) url() string {
	query := b.contract.Path.Query
	if b.query.String() != "" {
		query = strings.TrimPrefix(query+"&"+b.query.String(), "&")
	}

	if query == "" {
		return b.contract.Base + b.path.String()
	}
	return b.contract.Base + b.path.String() + "?" + query
}
