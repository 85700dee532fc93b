package request

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"unicode"

	"toolgate/internal/base/jsontree"
	"toolgate/internal/base/toolerr"
	"toolgate/internal/call/plan"
	"toolgate/internal/contract"
)

// Build makes the request for arguments that Validate returned. It adds no credential.
func Build(ctx context.Context, p *plan.Plan) (*http.Request, *toolerr.Error) {
	c := p.Contract()
	args := p.Arguments()
	b := builder{contract: c, path: map[string]string{}, header: http.Header{}}
	for name, value := range args.Members() {
		if err := b.argument(name, value); err != nil {
			return nil, toolerr.Invalid("an argument cannot be sent: "+err.Error(), "%.200s: %v.", jsontree.Pointer{name}, err)
		}
	}
	for _, inject := range p.Injected() {
		if err := b.place(contract.Param{In: inject.In, Name: inject.Name}, inject.Value); err != nil {
			fault := toolerr.GatewayFailure(fmt.Sprintf("cannot inject %s: %v", inject.Name, err))
			fault.Retryable = false
			return nil, fault
		}
	}
	target, err := b.url()
	if err != nil {
		return nil, toolerr.Invalid("the path cannot be built: "+err.Error(), "%v.", err)
	}
	body, err := b.encodeBody()
	if err != nil {
		return nil, toolerr.Invalid("the body cannot be built: "+err.Error(), "%v.", err)
	}
	req, err := http.NewRequestWithContext(ctx, c.Operation.Method, target, bytes.NewReader(body))
	if err != nil {
		return nil, toolerr.GatewayFailure("the contract makes no valid URL") // err would quote the arguments
	}
	req.Header = b.header
	return req, nil
}

// builder collects the parts of a request. Its errors never quote a value, as they are recorded.
type builder struct {
	contract *contract.Compiled
	path     map[string]string // by {name}, percent-encoded
	query    []pair
	header   http.Header
	fields   []field
	whole    *jsontree.Value // a body that is not made of fields
	hasBody  bool
}

// field is one member of the body.
type field struct {
	param contract.Param
	value *jsontree.Value
}

var errShadows = errors.New("the name is another spelling of a declared argument")

func (b *builder) argument(name string, value *jsontree.Value) error {
	p, declared := b.contract.Param(name)
	if !declared {
		if err := b.checkLateName(p.In, name); err != nil {
			return err
		}
		if p.In == contract.InPath || p.In == contract.InBody && (b.contract.WholeBody != "" || b.contract.BodyType() == contract.BodyText) {
			return errors.New("the request has no place for this argument")
		}
	}
	if p.In == contract.InWholeBody {
		return b.wholeBody(value)
	}
	if value.Is(jsontree.Object) && b.spreads(p) {
		for _, key := range value.Keys {
			if err := b.checkLateName(p.In, key); err != nil && (key != p.Name || !errors.Is(err, errShadows)) {
				return err
			}
		}
	}
	return b.place(p, value)
}

// spreads reports whether an object's keys would become wire names of their own.
func (b *builder) spreads(p contract.Param) bool {
	return (p.In == contract.InQuery || p.In == contract.InBody) && p.Style != "" && p.Style != contract.StyleDeep && p.Explodes()
}

// checkLateName applies to names that the model chose, which no review has seen.
func (b *builder) checkLateName(in contract.Place, name string) error {
	switch use := b.contract.MayUseName(in, name); {
	case !use.Allowed():
		return fmt.Errorf("a name in it lands on %s, which a call cannot set", use.Reason())
	case strings.ContainsFunc(name, unicode.IsControl):
		return errors.New("a name in it holds a control character")
	case strings.Trim(name, " []") == "" && (in == contract.InQuery || !isJSON(b.contract.BodyType())):
		return errors.New("a name in it is empty") // its members would go as [a], which some servers read as a
	case b.contract.Shadows(name) && (in != contract.InBody || b.contract.WholeBody == ""):
		return errShadows
	}
	return nil
}

func (b *builder) wholeBody(value *jsontree.Value) error {
	switch bodyType := b.contract.BodyType(); {
	case value.Is(jsontree.Object) && bodyType != contract.BodyText:
		for key, item := range value.Members() {
			if err := b.checkLateName(contract.InBody, key); err != nil {
				return err
			}
			b.fields = append(b.fields, field{contract.Param{In: contract.InBody, Name: key}, item})
		}
	case value.IsNull() && !isJSON(bodyType):
		return nil
	case b.contract.HasBodyFields || bodyType == contract.BodyForm || bodyType == contract.BodyMultipart:
		return errors.New("must be an object")
	case bodyType == contract.BodyText && !value.IsScalar():
		return errors.New("must be text")
	default:
		b.whole = value
	}
	b.hasBody = true
	return nil
}

func (b *builder) place(p contract.Param, value *jsontree.Value) (err error) {
	switch {
	case p.In == contract.InBody:
		b.fields = append(b.fields, field{p, value})
	case p.In == contract.InPath:
		b.path[p.Name], err = pathValue(p, value)
	case value.IsNull():
	case p.In == contract.InQuery:
		b.query, err = appendPairs(b.query, p, value)
	case p.In == contract.InHeader:
		var text string
		if text, err = headerValue(p, value); err == nil {
			b.header.Set(p.Name, text)
		}
	}
	return err
}

func (b *builder) url() (string, error) {
	template := b.contract.Path
	var path strings.Builder
	for i, literal := range template.Literals {
		path.WriteString(literal)
		if i < len(template.Names) {
			value, filled := b.path[template.Names[i]]
			if !filled {
				return "", fmt.Errorf("nothing fills {%s}", template.Names[i])
			}
			path.WriteString(value)
		}
	}
	if contract.HasDotSegment(path.String()) { // harmless values can add up to one
		return "", errDotSegment
	}
	query := template.Query
	if len(b.query) > 0 {
		query = strings.TrimPrefix(query+"&"+encodePairs(b.query, escape), "&")
	}
	if query != "" {
		query = "?" + query
	}
	return b.contract.Base + path.String() + query, nil
}
