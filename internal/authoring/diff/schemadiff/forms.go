package schemadiff

import (
	"slices"

	"toolgate/internal/authoring/diff/finding"
	"toolgate/internal/base/jsontree"
)

// compareForms compares an allOf, an anyOf or a oneOf.
func (c *comparison) compareForms(v visit, keyword finding.Pair) {
	list := v.at(keyword)
	if !keyword.HasBoth() {
		c.reportEdit(list, c.ofPresence(v, keyword))
		return
	}

	old := keyword.Old.Elements()
	next := keyword.Next.Elements()
	oldOverlaps := make([]bool, len(old))
	nextOverlaps := make([]bool, len(next))
	if keyword.Name() == "oneOf" {
		reaching := kindsOfTypes(v.Old.Get("type")) | kindsOfTypes(v.Next.Get("type"))
		oldOverlaps = c.old.findOverlaps(old, reaching)
		nextOverlaps = c.next.findOverlaps(next, reaching)
	}

	partners := c.matchForms(old, next)
	isKept := make([]bool, len(next))
	for i, j := range partners {
		if j == noPartner {
			c.reportForm(list, finding.Pair{Old: old[i]}, oldOverlaps[i])
			continue
		}
		isKept[j] = true

		form := v.inner(finding.Pair{Place: keyword.Element(i).Place, Old: old[i], Next: next[j]})
		if oldOverlaps[i] || nextOverlaps[j] {
			form = form.under("oneOf", v.polarity.mixed())
		}
		if i == j {
			c.compare(form)
		} else {
			c.compareMoved(list, form, "")
		}
	}
	for j := range next {
		if !isKept[j] {
			c.reportForm(list, finding.Pair{Next: next[j]}, nextOverlaps[j])
		}
	}

	kept := slices.DeleteFunc(partners, func(j int) bool {
		return j == noPartner
	})
	if !slices.IsSorted(kept) {
		// A default is looked for only in the first schema of an allOf.
		movesDefault := keyword.Name() == "allOf" && c.mayFill(keyword)
		c.report(list, finding.Both.If(movesDefault), ": %s is reordered", keyword.Name())
	}
	if isNullable(old) != isNullable(next) && c.mayFill(keyword) {
		c.report(list, finding.Both, ": defaults are filled in only within a form whose one alternative is null")
	}
}

// reportForm reports a form that only one version of a list has.
func (c *comparison) reportForm(list visit, form finding.Pair, overlaps bool) {
	unknown := finding.Both.If(overlaps || list.isOpaque)
	switch {
	case list.Name() == "allOf" && form.Old == nil:
		c.report(list, c.ofPresence(list, form), " must now also fit %s", finding.Show(form.Next))
	case list.Name() == "allOf":
		c.report(list, c.ofPresence(list, form), " need no longer fit %s", finding.Show(form.Old))
	case form.Old == nil:
		c.report(list, widens|unknown, " now also takes %s", describeForm(form.Next))
	default:
		c.report(list, narrows|unknown, " no longer takes %s", describeForm(form.Old))
	}
}

func describeForm(form *jsontree.Value) string {
	if checksOnly(form, "type") {
		return "the type " + kindsOfTypes(form.Get("type")).String()
	}
	return "the form " + finding.Show(form)
}

// isNullable reports whether a list is of two forms, one of which is the type null.
func isNullable(forms []*jsontree.Value) bool {
	return len(forms) == 2 && slices.ContainsFunc(forms, func(form *jsontree.Value) bool {
		return kindsOfTypes(form.Get("type")) == nulls
	})
}
