package diff

import (
	"slices"
	"strings"

	"toolgate/internal/authoring/diff/finding"
	"toolgate/internal/authoring/diff/schemadiff"
	"toolgate/internal/contract"
)

// Not every place in a request can carry every value: a header takes no line break, and a path no empty text. So
// to move an argument can fail a call that its schema accepts. This file follows the package call/request in what
// it refuses, and the property test holds the two together.

// compareRefusals reports each argument that now goes where some of its values cannot.
func (d *operationDiff) compareRefusals() {
	for _, argument := range d.next.Arguments {
		old, _ := d.old.Param(argument)
		next, _ := d.next.Param(argument)
		at := d.placeOfMove(argument)

		value := d.next.Defaults.Get(argument)
		hasNewDefault := value != nil && !finding.Identical(value, d.old.Defaults.Get(argument))
		if hasNewDefault && d.next.refuses(next)&traitsOfValue(value) != 0 {
			place := firstEdited(d.written.Child("input_schema", "properties", argument, "default"), at)
			d.add(place, breaks, "the default of the argument %s may not be fit to send in the %s", argument, next.In)
		}
		if !d.old.takes(argument) {
			continue
		}

		newlyRefused := d.next.refuses(next) &^ d.old.refuses(old)
		if old.In == contract.InPath && !next.Slash && !next.EncodeSlash {
			newlyRefused &^= hasSlash | hasEmptySegment // compareSlashes reports these.
		}
		if newlyRefused != 0 && newlyRefused&d.old.traitsOf(argument) != 0 {
			d.add(at, breaks, "the argument %s now goes in the %s in a way that refuses some of its values",
				argument, next.In)
		}
	}

	d.compareDefaultsSent()
}

// compareDefaultsSent covers a default that is sent only in one version although the schema is the same, as its
// argument moves into or out of the body.
func (d *operationDiff) compareDefaultsSent() {
	at := d.written.Child("input_schema")
	if !at.Differs() && !finding.Identical(d.old.Defaults, d.next.Defaults) {
		d.findings = append(d.findings, schemadiff.Arguments(at, d.old.Compiled, d.next.Compiled)...)
	}
}

// placeOfMove returns the edit that has an argument sent in another way.
func (d *operationDiff) placeOfMove(argument string) finding.Pair {
	param := d.written.Child("params", argument)
	var causes []finding.Pair
	for _, field := range slices.Concat(param.Next.Names(), param.Old.Names()) {
		causes = append(causes, param.Child(field))
	}
	causes = append(causes,
		d.written.Child("body_type"),
		d.written.Child("path"),
		d.written.Child("method"),
		d.written.Child("inject"),
		param,
	)
	return firstEdited(causes...)
}

// refuses returns the traits for which a value cannot be sent as a param says.
func (s side) refuses(param contract.Param) traits {
	switch param.In {
	case contract.InPath:
		return s.refusesInPath(param)
	case contract.InHeader:
		if param.Style == contract.StyleJSON {
			return 0
		}
		return hasNested | hasListMember | hasControl | hasSpaceAtEnd | hasComma
	case contract.InWholeBody:
		return s.refusesAsWholeBody()
	case contract.InQuery, contract.InBody:
		return refusesAsPairs(param)
	default:
		return 0
	}
}

func (s side) refusesInPath(param contract.Param) traits {
	refused := isNull | isEmpty | hasNested | hasListMember | hasControl | hasBackslashOrDots
	if !param.EncodeSlash {
		refused |= hasEmptySegment
	}
	if !param.EncodeSlash && !param.Slash {
		refused |= hasSlash
	}
	return refused | s.makesDotSegment(param)
}

// makesDotSegment returns the traits with which a value makes a dot segment of what stands before it.
func (s side) makesDotSegment(param contract.Param) traits {
	before := s.Path.Literals[max(slices.Index(s.Path.Names, param.Name), 0)]
	if param.Style == contract.StyleLabel {
		before += "."
	}

	switch {
	case param.Style == contract.StyleMatrix:
		return 0
	case strings.HasSuffix(before, "/"):
		return startsWithDotSemicolon | startsWithDotsSemicolon
	case strings.HasSuffix(before, "/."):
		return startsWithSemicolon | startsWithDotSemicolon
	case strings.HasSuffix(before, "/.."):
		return startsWithSemicolon
	default:
		return 0
	}
}

func (s side) refusesAsWholeBody() traits {
	switch {
	case s.BodyType() == contract.BodyText:
		return isArray | isObject
	case s.SendsForm():
		return isScalar | isArray
	case s.HasBodyFields:
		return isNull | isScalar | isArray
	default:
		return 0
	}
}

// refusesAsPairs is refuses for a query or a field of the body. Only the fields of a form can have a style.
func refusesAsPairs(param contract.Param) traits {
	switch {
	case !hasFlatStyle(param):
		return 0
	case param.Explodes():
		return hasNested
	case param.Style == contract.StyleSpace:
		return hasNested | hasListMember | hasSpace
	case param.Style == contract.StylePipe:
		return hasNested | hasListMember | hasPipe
	default:
		return hasNested | hasListMember
	}
}

// hasFlatStyle reports whether a param names a style for a query or a form that has no way to nest.
func hasFlatStyle(param contract.Param) bool {
	return slices.Contains([]contract.Style{contract.StyleForm, contract.StyleSpace, contract.StylePipe}, param.Style)
}
