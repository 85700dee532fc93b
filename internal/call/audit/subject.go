package audit

import (
	"strings"

	"toolgate/internal/base/jsontree"
)

// These bound the two things that the model can put into a record.
const (
	maxToolBytes    = 128
	maxSubjectBytes = 8 << 10
)

// ToolName returns the name that a caller asked for, cut to the length that a record holds.
func ToolName(asked string) string {
	return cut(asked, maxToolBytes)
}

// Subject returns the values of the audited arguments, or nil if the operation audits none. A value
// that is too large is cut, and so becomes a string.
func Subject(audited []string, arguments *jsontree.Value) *jsontree.Value {
	if len(audited) == 0 {
		return nil
	}

	subject := jsontree.NewObject()
	for _, name := range audited {
		value := arguments.Get(name)
		if value == nil {
			continue
		}
		text := value.String()
		if len(text) > maxSubjectBytes {
			value = jsontree.NewString(cut(text, maxSubjectBytes) + "…")
		}
		subject.Add(name, value)
	}
	return subject
}

// cut returns at most maxBytes of text, with no part of a character at the end.
func cut(text string, maxBytes int) string {
	if len(text) > maxBytes {
		text = text[:maxBytes]
	}
	return strings.ToValidUTF8(text, "")
}
