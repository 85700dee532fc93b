package audit

import (
	"slices"
	"time"

	"toolgate/internal/base/jsontree"
	"toolgate/internal/base/toolerr"
	"toolgate/internal/state/store"
)

// Filter selects records. A field that is not set selects all.
type Filter struct {
	Tool   string
	User   string
	Tenant string
	Code   toolerr.Code
	// Subject is the value of any audited argument, or of an element of one.
	Subject string
	// Since and Until are both inclusive.
	Since time.Time
	Until time.Time
}

// keyRange turns the filter's times, and a cursor, into bounds on trace ids. It sets no partition.
func (f *Filter) keyRange(cursor string) store.Range {
	ids := store.Range{Before: cursor, Descending: true}
	if !f.Since.IsZero() {
		ids.After = timeBound(f.Since)
	}
	if !f.Until.IsZero() {
		until := timeBound(f.Until.Add(time.Nanosecond))
		if cursor == "" || until < cursor {
			ids.Before = until
		}
	}
	return ids
}

// matches applies all of the filter but its times, which keyRange has seen to.
func (f *Filter) matches(record *Record) bool {
	subjectMatches := f.Subject == "" || holdsText(record.Subject, f.Subject)
	return subjectMatches &&
		unsetOrEqual(f.Tool, record.Tool) &&
		unsetOrEqual(f.User, record.User) &&
		unsetOrEqual(f.Tenant, record.Tenant) &&
		unsetOrEqual(f.Code, record.Code)
}

func unsetOrEqual[T ~string](wanted, got T) bool {
	return wanted == "" || wanted == got
}

// holdsText reports whether a value is a scalar with this text, or holds one at any depth.
func holdsText(value *jsontree.Value, text string) bool {
	if value.IsNull() {
		return false
	}
	if value.IsScalar() {
		return value.Text == text
	}
	return slices.ContainsFunc(value.Items, func(item *jsontree.Value) bool {
		return holdsText(item, text)
	})
}
