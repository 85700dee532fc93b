package audit

import (
	"cmp"
	"slices"
	"strings"

	"toolgate/internal/base/jsontree"
)

// These bound what the model, or a token's issuer, can put into a record.
const (
	maxToolBytes  = 128
	maxClaimBytes = 512
	// maxSubjectBytes bounds the JSON of all audited values together. A thousand UUIDs fit.
	maxSubjectBytes = 40 << 10
	// maxTextBytes bounds each string among them.
	maxTextBytes = 8 << 10
)

// cutMark ends a string that was cut. It is also the name of the subject's member that lists the
// arguments that were cut. A member of the record itself would make an older release refuse the record.
const cutMark = "…"

// ToolName returns the name that a caller asked for, cut to the length that a record holds.
func ToolName(asked string) string {
	return cut(asked, maxToolBytes)
}

// ClaimText returns a claim's text, cut to the length that a record holds.
func ClaimText(text string) string {
	return cut(text, maxClaimBytes)
}

// Subject returns the values of the audited arguments, or nil if the operation audits none. A value
// that is too large keeps its shape and loses its end. The work does not grow with what is left out.
func Subject(audited []string, arguments *jsontree.Value) *jsontree.Value {
	if len(audited) == 0 {
		return nil
	}

	subject := jsontree.NewObject()
	for _, name := range audited {
		value := arguments.Get(name)
		if value != nil {
			subject.Set(name, value)
		}
	}
	if sizeOf(subject, maxTextBytes) <= maxTextBytes {
		return subject
	}

	cutNames := fit(subject)
	if len(cutNames) > 0 {
		subject.Set(cutMark, jsontree.NewStrings(cutNames...))
	}
	return subject
}

// fit replaces a subject's values so that they fit together, and returns the names of those that it cut.
// The smallest go first, and each may take an equal share of the room that is left. So a large argument
// never crowds out a small one.
func fit(subject *jsontree.Value) []string {
	sizes := make(map[string]int, len(subject.Keys))
	for name, value := range subject.Members() {
		sizes[name] = sizeOf(value, maxSubjectBytes)
	}
	bySize := slices.SortedStableFunc(slices.Values(subject.Keys), func(a, b string) int {
		return cmp.Compare(sizes[a], sizes[b])
	})

	var cutNames []string
	room := maxSubjectBytes
	for i, name := range bySize {
		share := room / (len(bySize) - i)
		c := cutter{room: share}
		subject.Set(name, cmp.Or(c.keep(subject.Get(name)), jsontree.NewString(cutMark)))
		room -= share - c.room
		if c.hasCut {
			cutNames = append(cutNames, name)
		}
	}
	return cutNames
}

// cut returns at most maxBytes of text, with no part of a character at the end.
func cut(text string, maxBytes int) string {
	if len(text) > maxBytes {
		text = text[:maxBytes]
	}
	return strings.ToValidUTF8(text, "")
}

// wasCutWhole recognises a value that an earlier release has cut. That turned the value's JSON into a
// string, and kept 8 KiB of it. A value that it left whole had at most 8 KiB with its quotes.
func wasCutWhole(value *jsontree.Value) bool {
	text := value.Str()
	return len(text)+len(`""`) > maxTextBytes && strings.HasSuffix(text, cutMark)
}

// Audited returns the record's subject without its list of cuts, and the names of the arguments that
// were cut.
func (r *Record) Audited() (*jsontree.Value, []string) {
	listed := r.Subject.Get(cutMark)
	if listed != nil {
		values := r.Subject.Copy()
		values.Delete(cutMark)
		return values, listed.Strings()
	}

	var cutNames []string
	for name, value := range r.Subject.Members() {
		if wasCutWhole(value) {
			cutNames = append(cutNames, name)
		}
	}
	return r.Subject, cutNames
}
