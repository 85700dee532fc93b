// Package request turns a plan into an HTTP request. It does no I/O.
//
// No argument can change the host, leave the operation's path, or replace what the gateway sets.
package request

import (
	"bytes"
	"context"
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
	c := p.Contract()
	b := builder{
		contract:   c,
		pathValues: map[string]string{},
		header:     http.Header{},
	}

	for name, value := range p.Arguments().Members() {
		if err := b.addArgument(name, value); err != nil {
			reason := "an argument cannot be sent: " + err.Error()
			return nil, toolerr.Invalid(reason, "%.200s: %v.", jsontree.Pointer{name}, err)
		}
	}
	for _, inject := range p.Injected() {
		param := contract.Param{In: inject.In, Name: inject.Name}
		if err := b.add(param, inject.Value); err != nil {
			return nil, plan.CannotInject(inject.Name, err.Error())
		}
	}

	path, err := b.encodePath()
	if err != nil {
		return nil, toolerr.Invalid("the path cannot be built: "+err.Error(), "%v.", err)
	}
	body, err := b.encodeBody()
	if err != nil {
		return nil, toolerr.Invalid("the body cannot be built: "+err.Error(), "%v.", err)
	}

	req, err := http.NewRequestWithContext(ctx, c.Operation.Method, b.url(path), bytes.NewReader(body))
	if err != nil {
		// The error is left out, as it would quote the arguments.
		return nil, toolerr.GatewayFailure("the contract makes no valid URL")
	}
	req.Header = b.header
	return req, nil
}

// builder collects the parts of a request. Its errors never quote a value, as they are recorded.
type builder struct {
	contract *contract.Compiled

	// pathValues holds the percent-encoded text for each {name} of the path.
	pathValues map[string]string
	query      []pair
	header     http.Header

	// fields holds the members of a body that is an object or a form.
	fields []field
	// bareBody is a body that is not made of fields, such as an array or a text.
	bareBody *jsontree.Value
	// wholeBodyGiven is whether an argument gave the whole body, even as an object with no members.
	wholeBodyGiven bool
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

	if value.Is(jsontree.Object) && keysBecomeNames(param) {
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
		return b.addToQuery(param, value)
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
	text, err := pathValue(param, value)
	if err != nil {
		return err
	}
	b.pathValues[param.Name] = text
	return nil
}

func (b *builder) addToQuery(param contract.Param, value *jsontree.Value) error {
	query, err := appendPairs(b.query, param, value)
	if err != nil {
		return err
	}
	b.query = query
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
	return nil
}

// encodePath returns the operation's path with each {name} filled.
func (b *builder) encodePath() (string, error) {
	template := b.contract.Path

	var path strings.Builder
	for i, name := range template.Names {
		value, filled := b.pathValues[name]
		if !filled {
			return "", fmt.Errorf("nothing fills {%s}", name)
		}
		path.WriteString(template.Literals[i])
		path.WriteString(value)
	}
	path.WriteString(template.Literals[len(template.Names)])

	// A value that is harmless alone can make a dot segment with the text beside it.
	if contract.HasDotSegment(path.String()) {
		return "", errDotSegment
	}
	return path.String(), nil
}

// url returns the whole URL for an encoded path. Its query is the fixed one, then the added pairs.
func (b *builder) url(path string) string {
	query := b.contract.Path.Query
	if len(b.query) > 0 {
		added := encodePairs(b.query, percentEncode)
		query = strings.TrimPrefix(query+"&"+added, "&")
	}

	if query == "" {
		return b.contract.Base + path
	}
	return b.contract.Base + path + "?" + query
}
