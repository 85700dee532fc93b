package result

import (
	"slices"

	"github.com/go-json-experiment/json/jsontext"

	"toolgate/internal/base/jsontree"
	"toolgate/internal/base/toolerr"
	"toolgate/internal/contract"
)

// keepFields returns a valid JSON body with all but result.fields dropped, and its strings cut to max_text.
// A field that is absent stays absent, and a null on the way to one stays null. Any other value that no
// field fits is a violation. With a window, the records outside it are dropped too.
func keepFields(
	c *contract.Compiled,
	args *jsontree.Value,
	body jsontext.Value,
	records *window,
) (jsontext.Value, *toolerr.Error) {
	rules := &c.Operation.Result
	if rules.Fields == nil && rules.MaxText == 0 && records == nil {
		return body, nil
	}

	tree := treeForCall(c, args)
	isNoRecords := rules.Records != nil && body.Kind() == jsontext.KindNull
	mayBeScalar := rules.Fields == nil || tree.keepsScalar || isNoRecords
	if !isContainer(body.Kind()) && !mayBeScalar {
		return nil, toolerr.Violation("the reply is not an object or array")
	}

	f := newFilter(body, c.MaxBytes())
	f.maxText = rules.MaxText
	f.window = records
	f.run(tree)
	switch {
	case f.unfit != nil:
		return nil, toolerr.Violation("the reply does not have the shape of the field %s", f.unfit)
	case f.out.overflowed:
		return nil, overMaxBytes(c)
	default:
		return f.out.kept, nil
	}
}

// hasListedField reports whether a body has a value for any field of a tree.
func hasListedField(tree *fieldTree, body jsontext.Value) bool {
	const keepNothing = 0
	f := newFilter(body, keepNothing)
	f.run(tree)
	return f.foundValue
}

// treeForCall returns result.fields, less the selectable ones that this call did not ask for.
func treeForCall(c *contract.Compiled, args *jsontree.Value) *fieldTree {
	if c.Operation.Result.Fields == nil {
		return listedWhole
	}

	isUnwanted := unwantedNames(c, args)
	var selected []jsontree.Pointer
	var unwanted []jsontree.Pointer
	var unwantedPlaces []jsontree.Pointer
	for _, field := range c.Fields {
		place := contract.SelectedPlace(field)
		if len(place) == 0 || !isUnwanted[place[len(place)-1]] {
			selected = append(selected, field)
			continue
		}

		unwanted = append(unwanted, field)
		if len(place) < len(field) {
			unwantedPlaces = append(unwantedPlaces, place)
		}
	}

	// /owner/{scalar} and /owner/id are two forms of one value, so the latter goes with the former.
	for _, place := range unwantedPlaces {
		selected = slices.DeleteFunc(selected, func(field jsontree.Pointer) bool {
			return len(field) > len(place) && field.HasPrefix(place)
		})
	}

	tree := newFieldTree(selected)
	for _, field := range unwanted {
		tree.admit(field)
	}
	return tree
}

// unwantedNames returns the names that a call could have asked for with result.select, and did not.
func unwantedNames(c *contract.Compiled, args *jsontree.Value) map[string]bool {
	isUnwanted := map[string]bool{}
	for _, name := range c.Selectable {
		isUnwanted[name] = true
	}
	for _, name := range args.Get(c.Operation.Result.Select).Strings() {
		delete(isUnwanted, name)
	}
	return isUnwanted
}
