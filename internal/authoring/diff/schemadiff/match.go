package schemadiff

import (
	"cmp"
	"slices"
	"strings"

	"toolgate/internal/base/jsontree"
	"toolgate/internal/base/schema"
)

// noPartner marks an old form that no new one stands for.
const noPartner = -1

// matchForms returns, for each old form of a list, the index of the new form that stands for it. Any pairing
// gives a sound verdict, but that of the forms which are most alike gives the sharpest.
func (c *comparison) matchForms(old, next []*jsontree.Value) []int {
	partners := slices.Repeat([]int{noPartner}, len(old))
	isTaken := make([]bool, len(next))

	for _, likeness := range []func(*document, *jsontree.Value) string{wholeText, tags, keywordNames, kindNames} {
		waiting := map[string][]int{}
		for j, form := range next {
			if !isTaken[j] {
				key := likeness(c.next, form)
				waiting[key] = append(waiting[key], j)
			}
		}
		for i, form := range old {
			if partners[i] != noPartner {
				continue
			}
			key := likeness(c.old, form)
			if len(waiting[key]) > 0 {
				partners[i] = waiting[key][0]
				isTaken[partners[i]] = true
				waiting[key] = waiting[key][1:]
			}
		}
	}

	for i := range min(len(old), len(next)) {
		if partners[i] == noPartner && !isTaken[i] {
			partners[i] = i
		}
	}
	return partners
}

func wholeText(_ *document, form *jsontree.Value) string {
	return form.String()
}

// tags returns what usually names a form: its reference, its one value, and its members that have one value.
func tags(d *document, form *jsontree.Value) string {
	parts := []string{form.Get("$ref").Str(), onlyValue(form)}
	for name, property := range form.Get("properties").Members() {
		if value := onlyValue(property); value != "" {
			parts = append(parts, name, value)
		}
	}
	return cmp.Or(strings.Join(parts, ""), keywordNames(d, form))
}

// onlyValue returns the fingerprint of the value that a schema lists, if it lists just one.
func onlyValue(node *jsontree.Value) string {
	listed := listedValues(node)
	if len(listed) != 1 {
		return ""
	}
	return schema.Fingerprint(listed[0])
}

func keywordNames(d *document, form *jsontree.Value) string {
	return strings.Join(append(checksOf(form), kindNames(d, form)), " ")
}

func kindNames(d *document, form *jsontree.Value) string {
	return d.kinds(form).String()
}
