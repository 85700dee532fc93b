package contract

import (
	"fmt"

	"github.com/go-json-experiment/json/jsontext"

	"toolgate/internal/base/jsontree"
)

// LookupMiss is the result of a lookup that the upstream answers with 404.
const LookupMiss = `{"found":false,"item":null}`

// Result is what a reply must look like, and what of it the model may see. A reply that breaks a
// rule is refused whole. Only MaxText and PageSlice cut anything, and the model sees that they did.
//
// Places in the reply are JSON Pointers. As "" points to the root, a place that may be the root
// and may be left out is a *string.
type Result struct {
	// Fields lists all that the model may see. It may use EveryElement, EveryMember and OnlyScalar.
	// A listed array or object passes whole. Without Fields the whole reply passes.
	Fields []string `json:"fields,omitempty"`
	// Select names an argument that is an array of an enum. Of the Fields that end in one of the
	// enum's values, only those that the call asks for are kept.
	Select string `json:"select,omitzero"`
	// Records is the place of the array of records. An object there counts as one record.
	Records *string `json:"records,omitzero"`
	// MaxRecords is the most records that a reply may hold, or 0 for any number.
	MaxRecords int `json:"max_records,omitzero"`
	// MaxBytes is the most that the model gets, after Fields. The default is DefaultMaxBytes.
	MaxBytes int `json:"max_bytes,omitzero"`
	// Schema is a JSON Schema for the final result. Assistants get it as the tool's output schema.
	Schema jsontext.Value `json:"schema,omitzero"`
	// Lookup turns a success into {"found":true,"item":...} and a 404 into LookupMiss. It is only
	// for records whose existence is no secret.
	Lookup bool `json:"lookup,omitzero"`
	// Error is the place of the message to pass on from a 400, 409 or 422, or from a 2xx that reports a
	// failure. Without it the start of an error's body is passed on, unless there are Fields.
	Error *string `json:"error,omitzero"`
	// Fresh, if set, refuses old data.
	Fresh *Fresh `json:"fresh,omitzero"`
	// Page, if set, lets the result say how to get the next page. It needs Records, except to slice a text.
	Page *Page `json:"page,omitzero"`
	// MaxText is the most characters that the model gets of one string, or 0 for any number.
	MaxText int `json:"max_text,omitzero"`
	// FailsIf, if set, says how a 2xx reports a failure.
	FailsIf *FailsIf `json:"fails_if,omitzero"`
	// Headers names the reply's headers that the model may read.
	Headers []string `json:"headers,omitempty"`
}

// Slices reports whether the gateway pages the reply itself.
func (r *Result) Slices() bool {
	return r.Page != nil && r.Page.Style == PageSlice
}

// ReadsJSON reports whether any of the rules has to read the reply as JSON.
func (r *Result) ReadsJSON() bool {
	return r.FailsByBody() || r.Fields != nil || r.Records != nil || r.Schema != nil || r.Lookup || r.Fresh != nil
}

// FailsByBody reports whether FailsIf names a place in the body.
func (r *Result) FailsByBody() bool {
	return r.FailsIf != nil && r.FailsIf.At != nil
}

// CutMarker is the format of what follows a string that MaxText has cut. It takes the number of
// characters that were left out.
const CutMarker = "… [characters cut: %d]"

// FailsIf is the sign of a failure within a 2xx. It has either At or Header.
type FailsIf struct {
	// At is the place of the sign. Without Equals, any value there is one but null, false, 0 or an empty one.
	At *string `json:"at,omitzero"`
	// Equals is the one value at At that means a failure. It may be JSON's null.
	Equals jsontext.Value `json:"equals,omitzero"`
	// Header names a header that only a failure has.
	Header string `json:"header,omitzero"`
}

// Fresh bounds the age of a reply's data.
type Fresh struct {
	// At is the place of an RFC 3339 time that says when the data was current.
	At string `json:"at"`
	// MaxAgeS is the greatest age allowed, in seconds.
	MaxAgeS int `json:"max_age_s"`
}

// Page says how the upstream pages its records.
type Page struct {
	Style PageStyle `json:"style"`
	// Argument names the argument that chooses a page. Its value is called a position.
	Argument string `json:"argument"`
	// LimitArgument names the argument that says how many records a page may hold.
	LimitArgument string `json:"limit_argument,omitzero"`
	// Next is the place of the next page's position or, for PageLink, of its URL.
	Next string `json:"next,omitzero"`
	// Total is the place of the number of records on all pages together.
	Total string `json:"total,omitzero"`
	// More is the place of a boolean that says whether another page follows.
	More string `json:"more,omitzero"`
	// Last is the place of the next cursor within a page's last record. Without More, the pages end at
	// an empty one.
	Last *string `json:"last,omitzero"`
	// NextHeader names a header of the reply that holds what Next would point to.
	NextHeader string `json:"next_header,omitzero"`
	// Pages is the place of the number of pages, for PageNumber. A reply need not have it.
	Pages string `json:"pages,omitzero"`
}

// PageStyle is a way of paging.
type PageStyle string

// The ways of paging.
const (
	// PageOffset has as its position the number of records to skip.
	PageOffset PageStyle = "offset"
	// PageNumber counts pages from 1, or from 0 if that is the argument's minimum or default.
	PageNumber PageStyle = "page"
	// PageCursor takes each position from the reply before, at Next, NextHeader or Last.
	PageCursor PageStyle = "cursor"
	// PageLink takes each position from the next page's URL, which is never fetched. That is at Next or
	// NextHeader, or else is the Link header's rel="next".
	PageLink PageStyle = "link"
	// PageSlice has the gateway page a reply that the upstream sends whole. Its position is the number of
	// records to skip or, without Records, of bytes.
	PageSlice PageStyle = "slice"
)

// ParsePointer reads a place in a reply. Its error is worded for the contract's author.
func ParsePointer(text string) (jsontree.Pointer, error) {
	pointer, ok := jsontree.ParsePointer(text)
	if !ok {
		return nil, fmt.Errorf("%q is not a JSON Pointer, such as /items/0/id", text)
	}
	return pointer, nil
}
