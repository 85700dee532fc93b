package openapi

import (
	"strconv"

	"toolgate/internal/authoring/derive"
	"toolgate/internal/base/jsontree"
	"toolgate/internal/contract"
)

// replyPlace is a place in the reply that a result rule reads.
type replyPlace struct {
	// rule is where the rule stands in the operation's result.
	rule jsontree.Pointer
	// text is the place as the rule has it.
	text string
}

// compareReply reports each place that a result rule reads and a successful reply surely does not have.
// The places of errors are not compared, as few specs describe those well.
func (c *comparison) compareReply() {
	rules := &c.reviewed.Operation.Result
	shape := c.spec.replyShape(c.op)

	// Some specs describe a list that is paged by the schema of one record.
	pagesRoot := rules.Page != nil && rules.Records != nil && *rules.Records == ""
	if pagesRoot && shape != nil {
		shape = derive.AnyOf(shape, &derive.Shape{Kinds: derive.Array, Element: shape})
	}

	for _, place := range replyPlaces(rules) {
		if lacks(shape, place.text) {
			c.reportGone(place)
		}
	}

	// The last cursor's place starts at a record, and an object at Records counts as one.
	if rules.Page == nil || rules.Page.Last == nil || rules.Records == nil {
		return
	}
	inList := *rules.Records + "/" + contract.EveryElement + *rules.Page.Last
	inOnlyRecord := *rules.Records + *rules.Page.Last
	if lacks(shape, inList) && lacks(shape, inOnlyRecord) {
		c.reportGone(replyPlace{rule: jsontree.Pointer{"page", "last"}, text: inList})
	}
}

// replyPlaces lists the places that start at the reply's root. A page's rule that is not set gives the
// root itself, which no reply lacks.
func replyPlaces(rules *contract.Result) []replyPlace {
	var places []replyPlace
	add := func(text string, rule ...string) {
		places = append(places, replyPlace{rule: rule, text: text})
	}

	for i, field := range rules.Fields {
		add(field, "fields", strconv.Itoa(i))
	}
	if rules.Records != nil {
		add(*rules.Records, "records")
	}
	if rules.Fresh != nil {
		add(rules.Fresh.At, "fresh", "at")
	}
	if rules.Page != nil {
		add(rules.Page.Next, "page", "next")
		add(rules.Page.Total, "page", "total")
		add(rules.Page.Pages, "page", "pages")
		add(rules.Page.More, "page", "more")
	}
	return places
}

func lacks(shape *derive.Shape, place string) bool {
	pointer, _ := jsontree.ParsePointer(place) // Lint has checked it.
	return shape.Lacks(pointer)
}

func (c *comparison) reportGone(place replyPlace) {
	c.report(jsontree.Pointer{"result"}.Child(place.rule...), "%s is gone from the spec's reply", place.text)
}
