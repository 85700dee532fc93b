package docfile

import (
	"cmp"
	"slices"
	"strings"

	"toolgate/internal/base/jsontree"
	"toolgate/internal/base/lazy"
	"toolgate/internal/contract"
)

const variableNamePattern = `[A-Za-z_][A-Za-z0-9_]*`

var (
	variableName = lazy.Regexp(`^` + variableNamePattern + `$`)
	// placeholder matches ${NAME}.
	placeholder = lazy.Regexp(`\$\{` + variableNamePattern + `\}`)
)

// ValidVariableName reports whether a file can refer to name as ${name}.
func ValidVariableName(name string) bool {
	return variableName().MatchString(name)
}

// Variables holds the text that stands for each ${NAME}, by name.
type Variables map[string]string

// Unset is a ${NAME} that was left as it is, because no variable has that name.
type Unset struct {
	Name string
	// Place is the string that holds it.
	Place jsontree.Pointer
}

// maxUnset bounds the placeholders that Replace reports, as each takes memory for its place.
const maxUnset = 1000

// Replace puts the variables into the string values of a parsed file, and returns the first placeholder of
// each string that it had to leave. It never changes a key or a line number, and never reads what it has put
// in, so a value can neither add structure nor expand again. Its error is a *jsontree.SyntaxError.
func (v Variables) Replace(tree *jsontree.Value) ([]Unset, error) {
	r := replacer{variables: v}
	err := r.visit(tree)
	return r.unset, err
}

// replacer is one walk through a tree.
type replacer struct {
	variables Variables
	// place is where the walk stands.
	place jsontree.Pointer
	// addedBytes is the size of all the values that have been put in so far.
	addedBytes int
	unset      []Unset
}

func (r *replacer) visit(value *jsontree.Value) error {
	if value.Is(jsontree.String) {
		return r.replaceIn(value)
	}
	for i, item := range value.Items {
		r.place = append(r.place, value.Token(i))
		if err := r.visit(item); err != nil {
			return err
		}
		r.place = r.place[:len(r.place)-1]
	}
	return nil
}

func (r *replacer) replaceIn(value *jsontree.Value) error {
	if !strings.Contains(value.Text, "${") {
		return nil
	}

	firstUnset := ""
	value.Text = placeholder().ReplaceAllStringFunc(value.Text, func(match string) string {
		name := match[len("${") : len(match)-len("}")]
		text, isSet := r.variables[name]
		if !isSet {
			firstUnset = cmp.Or(firstUnset, name)
			return match
		}

		// A long value in many places could stand for gigabytes, so none is put in past the limit.
		r.addedBytes += len(text)
		if r.isOverLimit() {
			return match
		}
		return text
	})

	if r.isOverLimit() {
		return syntaxErrorf(int(value.Line), "the variables' values take the document past the limit of %d MiB",
			contract.MaxDocumentBytes/mebibyte)
	}
	if firstUnset != "" && len(r.unset) < maxUnset {
		r.unset = append(r.unset, Unset{Name: firstUnset, Place: slices.Clone(r.place)})
	}
	return nil
}

func (r *replacer) isOverLimit() bool {
	return r.addedBytes > contract.MaxDocumentBytes
}
