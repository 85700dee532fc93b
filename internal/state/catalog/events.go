package catalog

import (
	"context"
	"crypto/rand"
	"fmt"
	"strings"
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
	// Target names the host, version, tool, toolset, key or approval that changed.
	Target string `json:"target"`
	Detail string `json:"detail,omitzero"`

	// loggedDetail stands for Detail in the log, if some of that must stay out. It is not stored.
	loggedDetail string
}

// newEvent describes a change that is being made now. Its id starts with the time, so that events
// sort by time, and ends in random letters, so that two at the same moment differ.
func newEvent(by *identity.Principal, action, target, detail string) Event {
	now := time.Now().UTC()
	return Event{
		ID:     fmt.Sprintf("%s-%.8s", store.TimePrefix(now), rand.Text()),
		Time:   now,
		Actor:  by.Name(),
		Action: action,
		Target: target,
		Detail: detail,
	}
}

// Service returns the service whose version, tool or held call it concerns, or "" if the event does not say.
func (e *Event) Service() string {
	version := ""
	switch {
	case strings.HasPrefix(e.Action, "version."):
		version = e.Target
	case strings.HasPrefix(e.Action, "tool."), strings.HasPrefix(e.Action, "approval."):
		version = e.Detail
	}
	service, _, _ := strings.Cut(version, "@")
	return service
}

// anyTime is a time before every event.
var anyTime time.Time

// Events lists the changes that were made at a time or later, newest first.
func (c *Catalog) Events(ctx context.Context, w Window, since time.Time) (Page[Event], error) {
	events := store.Range{Partition: eventPartition, After: store.TimePrefix(since), Before: w.After, Descending: true}
	return readPage(ctx, c, events, w, func(it store.Item) (*Event, error) {
		event, err := store.Decode[Event](it)
		if err != nil || !w.shows(event.Service()) {
			return nil, err
		}
		return event, nil
	})
}
