package catalog

import (
	"context"
	"crypto/rand"
	"fmt"
	"time"

	"toolgate/internal/base/identity"
	"toolgate/internal/state/store"
)

// Event is the stored record of one change. It is written in the same transaction as the change, so
// neither can exist without the other.
type Event struct {
	ID   string    `json:"id"`
	Time time.Time `json:"time"`
	// Actor is the Name of the principal who made the change.
	Actor string `json:"actor"`
	// Action is the kind of change, such as "version.publish".
	Action string `json:"action"`
	// Target names the host, version, tool or key that changed.
	Target string `json:"target"`
	Detail string `json:"detail,omitzero"`
}

// newEvent describes a change that is being made now. Its id starts with the time, so that events
// sort by time, and ends in random letters, so that two at the same moment differ.
func newEvent(by *identity.Principal, action, target, detail string) Event {
	now := time.Now().UTC()
	return Event{
		ID:     fmt.Sprintf("%016x-%.8s", now.UnixNano(), rand.Text()),
		Time:   now,
		Actor:  by.Name(),
		Action: action,
		Target: target,
		Detail: detail,
	}
}

// Events lists the changes, newest first.
func (c *Catalog) Events(ctx context.Context, w Window) (Page[Event], error) {
	events := store.Range{Partition: eventPartition, Before: w.After, Descending: true}
	return readPage(ctx, c, events, w.Limit, store.Decode[Event])
}
