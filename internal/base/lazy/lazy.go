// Package lazy puts off work that would otherwise slow every start, although most runs never need it.
package lazy

import (
	"regexp"
	"sync"
)

// Regexp returns a function that gives a regular expression, which it compiles on its first call. A malformed
// expression panics only then, so some test must use each one.
func Regexp(expression string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(expression)
	})
}
