package audit

import (
	"strings"
	"time"

	"toolgate/internal/base/toolerr"
	"toolgate/internal/state/store"
)

// Filter selects records. A field that is not set selects all.
type Filter struct {
	Tool    string
	Service string
	User    string
	// Email is compared without regard to case.
	Email  string
	Client string
	Tenant string
	Code   toolerr.Code
	// Subject is the value of any audited argument, or of an element of one.
	Subject string
	// Since and Until are both inclusive.
	Since time.Time
	Until time.Time
	// Visible says which services' records the reader may see.
	Visible func(service string) bool
}

// keyRange turns the filter's times, and a cursor, into bounds on trace ids. It sets no partition.
func (f *Filter) keyRange(cursor string) store.Range {
	ids := store.Range{Before: cursor, Descending: true}
	if !f.Since.IsZero() {
		ids.After = store.TimePrefix(f.Since)
	}
	if !f.Until.IsZero() {
		until := store.TimePrefix(f.Until.Add(time.Nanosecond))
		if cursor == "" || until < cursor {
			ids.Before = until
		}
	}
	return ids
}

// matches applies all of the filter but its times, which keyRange has seen to, and its subject.
func (f *Filter) matches(record *Record) bool {
	isVisible := f.Visible == nil || f.Visible(record.Service)
	hasEmail := f.Email == "" || strings.EqualFold(f.Email, record.Email)
	return isVisible &&
		hasEmail &&
		unsetOrEqual(f.Client, record.Client) &&
		unsetOrEqual(f.Service, record.Service) &&
		unsetOrEqual(f.Tool, record.Tool) &&
		unsetOrEqual(f.User, record.User) &&
		unsetOrEqual(f.Tenant, record.Tenant) &&
		unsetOrEqual(f.Code, record.Code)
}

func unsetOrEqual[T ~string](wanted, got T) bool {
	return wanted == "" || wanted == got
}
