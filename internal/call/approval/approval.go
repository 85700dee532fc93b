// Package approval holds a call until a person has approved exactly that call.
//
// No connection stays open and no instance remembers anything. The call is stored and refused, with a link. A
// person decides it, and the caller repeats it. The repeated call finds its approval by the hash of its plan, and
// uses it up.
//
// hold.go is the caller's side, and review.go the approver's. items.go says what is stored.
package approval

import (
	"context"
	"log/slog"
	"time"

	"toolgate/internal/state/catalog"
	"toolgate/internal/state/store"
)

// PagePath is where the console lists held calls. The page of each lies below it, under its id.
const PagePath = "/console/approvals"

// Desk keeps the held calls. It is safe for concurrent use, and any number of them may share the tables.
type Desk struct {
	// Table is the calls table, which removes what has expired.
	Table store.Table
	// Catalog has the decisions.
	Catalog *catalog.Catalog
	// GatewayURL returns the base URL of links.
	GatewayURL func(context.Context) string
	// Webhook is nil if nobody is told of held calls.
	Webhook *Webhook
	Log     *slog.Logger
}

// URL returns the link to a held call's page.
func (d *Desk) URL(ctx context.Context, id string) string {
	return d.GatewayURL(ctx) + PagePath + "/" + id
}

// Status is how far a held call has got.
type Status string

// The statuses. Pending and Approved turn into Expired, and the others are final.
const (
	Pending  Status = "pending"
	Approved Status = "approved"
	Denied   Status = "denied"
	Used     Status = "used"
	Expired  Status = "expired"
)

// Statuses lists them all.
var Statuses = []Status{Pending, Approved, Denied, Used, Expired}

func statusOf(standing *catalog.Standing, expiresAt time.Time) Status {
	switch {
	case standing.IsUsed():
		return Used
	case standing.IsDenied():
		return Denied
	case isPast(expiresAt):
		return Expired
	case standing.IsApproved():
		return Approved
	default:
		return Pending
	}
}

func isPast(moment time.Time) bool {
	return !time.Now().Before(moment)
}
