package jsontree

import (
	"slices"
	"strconv"

	"github.com/go-json-experiment/json/jsontext"
)

// Pointer is a JSON Pointer (RFC 6901), split into its unescaped tokens. The root has none.
type Pointer []string

// ParsePointer reports false for a text that is not a JSON Pointer.
func ParsePointer(s string) (Pointer, bool) {
	p := jsontext.Pointer(s)
	if !p.IsValid() {
		return nil, false
	}
	return slices.Collect(p.Tokens()), true
}

// Child returns p followed by tokens, sharing no memory with p.
func (p Pointer) Child(tokens ...string) Pointer { return slices.Concat(p, tokens) }

func (p Pointer) String() string {
	var s jsontext.Pointer
	for _, token := range p {
		s = s.AppendToken(token)
	}
	return string(s)
}

// Index reads a token as an array index.
func Index(token string) (int, bool) {
	i, err := strconv.Atoi(token)
	return i, err == nil && i >= 0 && strconv.Itoa(i) == token
}

// At returns the value that p points to, or nil.
func (v *Value) At(p Pointer) *Value {
	for _, token := range p {
		if i, ok := Index(token); ok && i < len(v.Elements()) {
			v = v.Items[i]
		} else {
			v = v.Get(token)
		}
	}
	return v
}

// LineOf returns the source line of what p points to, or of its nearest ancestor that is there.
func (v *Value) LineOf(p Pointer) int {
	for n := len(p); n >= 0; n-- {
		if found := v.At(p[:n]); found != nil {
			return int(found.Line)
		}
	}
	return 0
}
