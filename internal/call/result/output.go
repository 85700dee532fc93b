package result

import (
	"bytes"

	"github.com/go-json-experiment/json/jsontext"
)

// output is compact JSON that is being written. It stops growing once it has overflowed maxBytes.
type output struct {
	kept       []byte
	maxBytes   int
	overflowed bool
}

// hasRoom reports whether more may be kept, given the least that it will take.
func (o *output) hasRoom(size int) bool {
	if len(o.kept)+size > o.maxBytes {
		o.overflowed = true
	}
	return !o.overflowed
}

// goBackTo drops what was written since the output had some size, at which it had not overflowed.
func (o *output) goBackTo(size int) {
	o.kept = o.kept[:size]
	o.overflowed = false
}

func (o *output) write(punctuation byte) {
	if o.hasRoom(1) {
		o.kept = append(o.kept, punctuation)
	}
}

// separate writes the comma before a child, unless that is its parent's first.
func (o *output) separate() {
	isFirst := bytes.HasSuffix(o.kept, []byte("[")) || bytes.HasSuffix(o.kept, []byte("{"))
	if !isFirst {
		o.write(',')
	}
}

func (o *output) writeKey(key []byte) {
	if o.hasRoom(len(key)) {
		o.kept, _ = jsontext.AppendQuote(o.kept, key) // It is known to be UTF-8.
		o.write(':')
	}
}

// writeValue keeps a value in its compact form. One that cannot fit, however much it shrinks, is not
// copied at all.
func (o *output) writeValue(value jsontext.Value) {
	least := 0
	if len(value) > o.maxBytes {
		least = countVisible(value) / maxEscapeBytes
	}
	if o.hasRoom(least) {
		o.kept, _ = jsontext.AppendFormat(o.kept, value, keysMayRepeat) // It is known to be valid.
		o.overflowed = len(o.kept) > o.maxBytes
	}
}

// countVisible counts the bytes that are not JSON's white space.
func countVisible(value jsontext.Value) int {
	visible := len(value)
	for _, space := range []byte(" \t\r\n") {
		visible -= bytes.Count(value, []byte{space})
	}
	return visible
}
