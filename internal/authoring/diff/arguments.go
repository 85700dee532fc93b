package diff

import (
	"slices"
	"strings"

	"toolgate/internal/base/jsontree"
	"toolgate/internal/contract"
)

// argumentComparison walks two input schemas side by side. It names a place in them by a path such
// as filter.tags[], and the root by "".
type argumentComparison struct {
	list *changeList
	// seen holds the pairs that were compared already, because references can form cycles.
	seen map[schemaPair]bool
}

type schemaPair struct {
	old  *jsontree.Value
	next *jsontree.Value
}

// compareArguments lists the changes between two input schemas, which are given as JSON.
func (l *changeList) compareArguments(oldText, nextText []byte) {
	old := parseSchema(oldText)
	next := parseSchema(nextText)

	comparison := argumentComparison{list: l, seen: map[schemaPair]bool{}}
	comparison.compare("", old, next)

	tookUnlisted := contract.TakesUnlisted(old.root)
	takesUnlisted := contract.TakesUnlisted(next.root)
	switch {
	case tookUnlisted && !takesUnlisted:
		l.add(Breaks, "unlisted arguments are now refused")
	case !tookUnlisted && takesUnlisted:
		l.add(Widens, "unlisted arguments are now passed on")
	}
}

func (c *argumentComparison) compare(path string, old, next subschema) {
	pair := schemaPair{old: old.node, next: next.node}
	if c.seen[pair] {
		return
	}
	c.seen[pair] = true

	if path != "" {
		c.compareTypesAndValues(path, old, next)
	}
	c.compareProperties(path, old, next)
	c.compareItems(path, old, next)
}

func (c *argumentComparison) compareProperties(path string, old, next subschema) {
	oldProperties := old.keyword("properties")
	nextProperties := next.keyword("properties")

	for name, oldProperty := range oldProperties.Members() {
		nextProperty := nextProperties.Get(name)
		if nextProperty == nil {
			c.list.add(Breaks, "the argument %s is gone", memberPath(path, name))
			continue
		}
		c.compare(memberPath(path, name), old.child(oldProperty), next.child(nextProperty))
	}
	for _, name := range without(nextProperties.Names(), oldProperties.Names()) {
		c.list.add(Widens, "the argument %s is new", memberPath(path, name))
	}

	oldRequired := old.keyword("required").Strings()
	nextRequired := next.keyword("required").Strings()
	for _, name := range without(nextRequired, oldRequired) {
		c.list.add(Breaks, "the argument %s is newly required", memberPath(path, name))
	}
}

func memberPath(path, name string) string {
	return strings.TrimPrefix(path+"."+name, ".")
}

// compareItems compares what two arrays hold. An array with no schema for its items takes anything,
// so gaining one can break a caller.
func (c *argumentComparison) compareItems(path string, old, next subschema) {
	nextItems := next.keyword("items")
	if nextItems == nil {
		return
	}

	oldItems := old.keyword("items")
	if oldItems != nil || slices.Contains(old.types(), "array") {
		c.compare(path+"[]", old.child(oldItems), next.child(nextItems))
	}
}

// compareTypesAndValues compares what one argument takes. If a whole type is lost, single values
// are not worth listing.
func (c *argumentComparison) compareTypesAndValues(path string, old, next subschema) {
	lostTypes := without(old.types(), next.types())
	if len(lostTypes) > 0 {
		c.list.add(Breaks, "the argument %s no longer takes the type %s", path, strings.Join(lostTypes, ", "))
		return
	}

	oldValues := old.values()
	nextValues := next.values()
	if oldValues == nil && nextValues != nil {
		c.list.add(Breaks, "the argument %s now takes only %.200s", path, jsontree.NewArray(nextValues...))
		return
	}
	if oldValues != nil && nextValues == nil {
		c.list.add(Widens, "the argument %s is no longer held to an enum", path)
		return
	}

	lost := valuesWithout(oldValues, nextValues)
	if len(lost) > 0 {
		c.list.add(Breaks, "the argument %s no longer takes %.200s", path, jsontree.NewArray(lost...))
	}
	gained := valuesWithout(nextValues, oldValues)
	if len(gained) > 0 {
		c.list.add(Widens, "the argument %s now also takes %.200s", path, jsontree.NewArray(gained...))
	}
}

// valuesWithout returns the values that equal none of the others.
func valuesWithout(values, others []*jsontree.Value) []*jsontree.Value {
	var rest []*jsontree.Value
	for _, value := range values {
		isEqual := func(other *jsontree.Value) bool {
			return jsontree.Equal(value, other)
		}
		if !slices.ContainsFunc(others, isEqual) {
			rest = append(rest, value)
		}
	}
	return rest
}
