package jsontree

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"sync"

	"github.com/go-json-experiment/json/jsontext"
)

// MaxDepth is the deepest nesting of arrays and objects that Parse accepts.
const MaxDepth = 64

// SyntaxError says why and where a text is not acceptable JSON.
type SyntaxError struct {
	Line   int
	Reason string
}

func (e *SyntaxError) Error() string { return fmt.Sprintf("line %d: %s", e.Line, e.Reason) }

// Parse reads exactly one JSON value. It refuses what two readers could understand differently:
// a repeated key and invalid UTF-8. Its error is a *SyntaxError.
func Parse(data []byte) (*Value, error) { return ParseDepth(data, MaxDepth) }

var decoders = sync.Pool{New: func() any { return new(jsontext.Decoder) }}

// ParseDepth is Parse with another limit on nesting.
func ParseDepth(data []byte, maxDepth int) (*Value, error) {
	p := parser{data: data, dec: decoders.Get().(*jsontext.Decoder), maxDepth: maxDepth, line: 1}
	defer decoders.Put(p.dec)
	p.dec.Reset(bytes.NewBuffer(data))
	v, err := p.value()
	if err == nil {
		if _, err = p.dec.ReadToken(); errors.Is(err, io.EOF) {
			return v, nil
		}
		err = errors.New("more text after the JSON value")
	}
	return nil, p.syntaxError(err)
}

type parser struct {
	data     []byte
	dec      *jsontext.Decoder
	maxDepth int
	line     int32 // of the byte at counted
	counted  int64
}

func (p *parser) lineAt(offset int64) int32 {
	if offset > p.counted && offset <= int64(len(p.data)) {
		p.line += int32(bytes.Count(p.data[p.counted:offset], []byte("\n")))
		p.counted = offset
	}
	return p.line
}

func (p *parser) syntaxError(err error) error {
	offset, reason := p.dec.InputOffset(), err.Error()
	if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		offset, reason = syntax.ByteOffset, syntax.Err.Error()
		if errors.Is(err, jsontext.ErrDuplicateName) {
			reason = fmt.Sprintf("the key %.80q is there twice", syntax.JSONPointer.LastToken())
		}
	}
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		reason = "the JSON ends too early"
	}
	return &SyntaxError{Line: int(p.lineAt(offset)), Reason: reason}
}

func (p *parser) value() (*Value, error) {
	token, err := p.dec.ReadToken()
	if err != nil {
		return nil, err
	}
	v := &Value{Line: p.lineAt(p.dec.InputOffset())}
	switch token.Kind() {
	case '{':
		v.Kind = Object
		return v, p.children(v, '}')
	case '[':
		v.Kind = Array
		return v, p.children(v, ']')
	case '"':
		v.Kind = String
	case '0':
		v.Kind = Number
	case 't', 'f':
		v.Kind = Bool
	}
	v.Text = token.String()
	return v, nil
}

func (p *parser) children(v *Value, end jsontext.Kind) error {
	if p.dec.StackDepth() > p.maxDepth {
		return fmt.Errorf("JSON is nested deeper than the limit of %d", p.maxDepth)
	}
	for p.dec.PeekKind() != end {
		var keyLine int32
		if v.Kind == Object {
			key, err := p.dec.ReadToken()
			if err != nil {
				return err
			}
			v.Keys, keyLine = append(v.Keys, key.String()), p.lineAt(p.dec.InputOffset())
		}
		item, err := p.value()
		if err != nil {
			return err
		}
		if keyLine > 0 {
			item.Line = keyLine
		}
		v.Items = append(v.Items, item)
	}
	_, err := p.dec.ReadToken()
	return err
}

// Append adds v to dst as compact JSON. An absent value is written as null.
func (v *Value) Append(dst []byte) []byte {
	switch {
	case v.IsNull():
		return append(dst, "null"...)
	case v.Kind == String:
		return AppendString(dst, v.Text)
	case v.IsScalar():
		return append(dst, v.Text...)
	}
	brackets := "[]"
	if v.Kind == Object {
		brackets = "{}"
	}
	dst = append(dst, brackets[0])
	for i, item := range v.Items {
		if i > 0 {
			dst = append(dst, ',')
		}
		if v.Kind == Object {
			dst = append(AppendString(dst, v.Keys[i]), ':')
		}
		dst = item.Append(dst)
	}
	return append(dst, brackets[1])
}

// AppendString adds s to dst as a JSON string. Invalid UTF-8 becomes U+FFFD.
func AppendString(dst []byte, s string) []byte {
	dst, _ = jsontext.AppendQuote(dst, s) // its only error reports that replacement
	return dst
}

// String returns v as compact JSON.
func (v *Value) String() string { return string(v.Append(nil)) }

// MarshalJSON implements json.Marshaler.
func (v *Value) MarshalJSON() ([]byte, error) { return v.Append(nil), nil }

// UnmarshalJSON implements json.Unmarshaler.
func (v *Value) UnmarshalJSON(data []byte) error {
	parsed, err := Parse(data)
	if err == nil {
		*v = *parsed
	}
	return err
}

// QuotedSize returns the size of JSON text once it is itself inside a JSON string, which is how
// Lambda carries a body.
func QuotedSize(data []byte) int {
	count := func(s string) int { return bytes.Count(data, []byte(s)) }
	return len(data) + count(`"`) + count(`\`) + count("\n") + 3*(count("\u2028")+count("\u2029"))
}
