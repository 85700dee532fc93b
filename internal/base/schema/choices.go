package schema

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"toolgate/internal/base/jsontree"
)

// choices is the values that an enum or a const allows.
type choices struct {
	// byFingerprint holds each value under its fingerprint.
	byFingerprint map[string]*jsontree.Value
	kinds         map[jsontree.Kind]bool
	message       string
}

// maxMessageRunes bounds a message that quotes the schema.
const maxMessageRunes = 1000

func newChoices(values ...*jsontree.Value) *choices {
	allowed := &choices{byFingerprint: map[string]*jsontree.Value{}, kinds: map[jsontree.Kind]bool{}}
	var shown []string
	for _, value := range values {
		allowed.byFingerprint[Fingerprint(value)] = value
		allowed.kinds[value.Kind] = true
		shown = append(shown, show(value))
	}

	start := "value must be one of"
	if len(shown) == 1 {
		start = "value must be"
	}
	allowed.message = fmt.Sprintf("%s %.*s", start, maxMessageRunes, strings.Join(shown, ", "))
	return allowed
}

// show writes a value for a message. A string gets single quotes, which need no escape within JSON.
func show(value *jsontree.Value) string {
	text := value.String()
	if !value.Is(jsontree.String) {
		return text
	}
	return "'" + text[1:len(text)-1] + "'"
}

// String says what a value must be.
func (c *choices) String() string {
	return c.message
}

// isAmong reports whether the value is one of the choices, or there are none to keep to.
func (c *check) isAmong(allowed *choices) bool {
	if allowed == nil {
		return true
	}
	if !allowed.kinds[c.value.Kind] {
		return c.reading == lenient
	}

	match := allowed.byFingerprint[string(c.fingerprintOf(c.value))]
	if match.Is(jsontree.Number) && isSpeltAsInteger(match.Text) {
		c.noteInteger()
	}
	return match != nil
}

// fingerprintOf pays for a value's fingerprint. That is valid until the next call.
func (v *validation) fingerprintOf(value *jsontree.Value) []byte {
	v.fingerprint = appendFingerprint(v.fingerprint[:0], value)
	v.spendBytes(len(v.fingerprint))
	if value.Items != nil {
		// Going through a tree is slower than going through a text.
		v.spend(len(v.fingerprint) / 2)
	}
	return v.fingerprint
}

// Fingerprint returns a text that two values share only if an enum takes them for the same.
func Fingerprint(value *jsontree.Value) string {
	return string(appendFingerprint(nil, value))
}

// appendFingerprint adds a text that two values share only if they are equal, however their numbers are
// spelt and their members ordered.
func appendFingerprint(dst []byte, value *jsontree.Value) []byte {
	dst = append(dst, byte(value.Kind))
	switch value.Kind {
	case jsontree.Number:
		number := parseDecimal(value.Text)
		dst = appendInt(dst, number.sign)
		dst = appendInt(dst, number.exponent)
		return appendText(dst, number.digits)

	case jsontree.Array:
		dst = appendInt(dst, len(value.Items))
		for _, item := range value.Items {
			dst = appendFingerprint(dst, item)
		}
		return dst

	case jsontree.Object:
		dst = appendInt(dst, len(value.Items))
		for _, i := range indexesByKey(value) {
			dst = appendText(dst, value.Keys[i])
			dst = appendFingerprint(dst, value.Items[i])
		}
		return dst

	default:
		return appendText(dst, value.Text)
	}
}

func appendInt(dst []byte, n int) []byte {
	return append(strconv.AppendInt(dst, int64(n), decimalBase), ':')
}

func appendText(dst []byte, text string) []byte {
	return append(appendInt(dst, len(text)), text...)
}

// indexesByKey returns the indexes of an object's members, in the order of their keys.
func indexesByKey(object *jsontree.Value) []int {
	indexes := make([]int, len(object.Keys))
	for i := range indexes {
		indexes[i] = i
	}
	slices.SortFunc(indexes, func(a, b int) int {
		return cmp.Compare(object.Keys[a], object.Keys[b])
	})
	return indexes
}
