package derive

import (
	"fmt"
	"strings"

	"toolgate/internal/base/jsontree"
)

// omissions is what an allowlist leaves out.
type omissions struct {
	secrets []jsontree.Pointer
	// objects is in the order in which the objects were reached, so each comes before those within it.
	objects []*omittedMembers
}

// omittedMembers names the members of one object that are not listed, although they are no secrets.
type omittedMembers struct {
	of    jsontree.Pointer
	names []string
}

// begin returns the note for an object, to which its names are then added.
func (o *omissions) begin(object jsontree.Pointer) *omittedMembers {
	note := &omittedMembers{of: object}
	o.objects = append(o.objects, note)
	return note
}

// A record's own members are all named, within reason. A nested record can have as many, and is rarely wanted.
const (
	maxOwnNames    = 100
	maxNestedNames = 8
	maxNameLength  = 80
)

// comment returns lines that name what was left out. Objects deeper than ownDepth count as nested.
// An object of which nothing is listed has been named by its parent, and gets no line.
func (o *omissions) comment(fields []jsontree.Pointer, ownDepth int) []string {
	var lines []string
	if len(o.secrets) > 0 {
		var places []string
		for _, secret := range o.secrets {
			places = append(places, placeName(secret))
		}
		lines = append(lines, "Left out, as they may be secret: "+listOf(places, maxOwnNames))
	}

	hasField := parentsOf(fields)
	for _, object := range o.objects {
		place := object.of.String()
		switch {
		case len(object.names) == 0:
		case place == "":
			lines = append(lines, "Left out: "+listOf(object.names, maxOwnNames))
		case len(object.of) <= ownDepth:
			lines = append(lines, "Left out of "+place+": "+listOf(object.names, maxOwnNames))
		case hasField[place]:
			lines = append(lines, "Left out of "+place+": "+listOf(object.names, maxNestedNames))
		}
	}
	return lines
}

// parentsOf returns every place that one of the fields leads through.
func parentsOf(fields []jsontree.Pointer) map[string]bool {
	parents := map[string]bool{}
	for _, field := range fields {
		for length := range field {
			parents[field[:length].String()] = true
		}
	}
	return parents
}

// listOf joins the first names, and counts the others.
func listOf(names []string, most int) string {
	var shown []string
	for _, name := range names[:min(len(names), most)] {
		shown = append(shown, fmt.Sprintf("%.*s", maxNameLength, name))
	}

	list := strings.Join(shown, ", ")
	if len(names) > most {
		list += fmt.Sprintf(" and %d more", len(names)-most)
	}
	return list
}

// placeName is a place as a comment has it.
func placeName(at jsontree.Pointer) string {
	if len(at) == 0 {
		return "the reply"
	}
	return at.String()
}
