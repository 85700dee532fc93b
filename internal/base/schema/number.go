package schema

import (
	"fmt"
	"strconv"
	"strings"

	"toolgate/internal/base/jsontree"
)

// maxNumber bounds a number's length and exponent. The validator computes exactly, so 1e999999999
// would cost it minutes.
const maxNumber = 400

// Computable reports whether a JSON number is small enough for the validator.
func Computable(number string) bool {
	if len(number) > maxNumber {
		return false
	}

	e := strings.IndexAny(number, "eE")
	if e < 0 {
		return true
	}
	// An exponent too long for an int comes back as the nearest int, which is out of bounds too.
	exponent, _ := strconv.Atoi(number[e+1:])
	return -maxNumber <= exponent && exponent <= maxNumber
}

// findOversizeNumber returns a fault for the first number within v that is not Computable.
func findOversizeNumber(v *jsontree.Value) (Fault, bool) {
	if v.Is(jsontree.Number) && !Computable(v.Text) {
		message := fmt.Sprintf("a number's length and exponent are limited to %d", maxNumber)
		return Fault{Rule: "number", Message: message}, true
	}

	for i, item := range v.Items {
		fault, found := findOversizeNumber(item)
		if found {
			// The place is built on the way back, so that a sound value costs no allocation.
			fault.At = jsontree.Pointer{v.Token(i)}.Child(fault.At...)
			return fault, true
		}
	}
	return Fault{}, false
}
