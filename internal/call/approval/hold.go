package approval

import (
	"context"
	"errors"
	"slices"
	"time"

	"toolgate/internal/base/printable"
	"toolgate/internal/base/toolerr"
	"toolgate/internal/call/audit"
	"toolgate/internal/call/plan"
	"toolgate/internal/contract"
	"toolgate/internal/state/catalog"
	"toolgate/internal/state/store"
)

const (
	// maxWaiting bounds the calls of one caller that wait for a decision.
	maxWaiting = 20
	// maxPurpose bounds the characters of an operation's purpose that an approver is shown.
	maxPurpose = 1000
)

// Answer says whether a call that needs approval may run. It may if Failure is nil.
type Answer struct {
	// Ticket is nil if the call has no approval, not even a pending one.
	Ticket  *Ticket
	Failure *toolerr.Error
}

// Ticket names a call's approval.
type Ticket struct {
	ID        string
	URL       string
	ExpiresAt time.Time
	// Approver is the user who has decided it, or "".
	Approver string
}

// Check finds a plan's approval, and holds the call if there is none that waits or counts. It uses nothing up.
func (d *Desk) Check(ctx context.Context, p *plan.Plan, traceID string) Answer {
	v := &visit{Desk: d, plan: p, hash: p.Hash(), traceID: traceID}
	return v.settle(ctx)
}

// Use is Check, but also uses the approval up. Of any number of calls that race, it lets at most one run.
func (d *Desk) Use(ctx context.Context, p *plan.Plan, traceID string) Answer {
	v := &visit{Desk: d, plan: p, hash: p.Hash(), traceID: traceID, usesUp: true}
	return v.settle(ctx)
}

// visit is one call at the desk.
type visit struct {
	*Desk
	plan    *plan.Plan
	hash    string
	traceID string
	usesUp  bool
}

func (v *visit) settle(ctx context.Context) Answer {
	var answer Answer
	err := store.Retry(ctx, func() error {
		var err error
		answer, err = v.attempt(ctx)
		return err
	})
	if err != nil {
		return Answer{Failure: toolerr.GatewayFailure("nothing was sent, as the approval failed: " + err.Error())}
	}
	return answer
}

// attempt gives store.ErrConflict if something that it has read has changed.
func (v *visit) attempt(ctx context.Context) (Answer, error) {
	items, err := v.Table.Get(ctx, latestKey(v.hash))
	if err != nil {
		return Answer{}, err
	}
	latestItem := items[0]
	last, err := decodeIfKept[latest](latestItem)
	if err != nil {
		return Answer{}, err
	}
	if last == nil {
		return v.hold(ctx, latestItem, "")
	}

	standing, err := v.Catalog.Standing(ctx, last.ID)
	if err != nil {
		return Answer{}, err
	}
	status := statusOf(standing, last.ExpiresAt)
	switch {
	case status == Used:
		return v.hold(ctx, latestItem, v.twinAfter(ctx, last))
	case isPast(last.ExpiresAt):
		return v.hold(ctx, latestItem, last.Twin)
	case status == Pending:
		return v.waiting(ctx, last), nil
	}

	ticket := v.ticket(ctx, last.entry)
	ticket.Approver = standing.Decision.User
	if status != Approved {
		return Answer{Ticket: ticket, Failure: denied(standing.Decision)}, nil
	}
	if v.usesUp {
		err = v.Catalog.UseGrant(ctx, standing, v.hash)
	}
	return Answer{Ticket: ticket}, err
}

// twinAfter returns the Twin of a call that follows a used approval. One that surely sent nothing does not count.
func (d *Desk) twinAfter(ctx context.Context, used *latest) string {
	ended := d.findRun(ctx, used.ID)
	if ended != nil && !ended.WasSent {
		return used.Twin
	}
	return used.ID
}

func (d *Desk) ticket(ctx context.Context, held entry) *Ticket {
	return &Ticket{ID: held.ID, URL: d.URL(ctx, held.ID), ExpiresAt: held.ExpiresAt}
}

// waiting is the answer to a call that is held.
func (v *visit) waiting(ctx context.Context, held *latest) Answer {
	ticket := v.ticket(ctx, held.entry)
	failure := required(ticket, v.plan.Contract().Operation.Approval.Approvers)
	if held.Twin != "" {
		failure.Message = twinWarning(v.findRun(ctx, held.Twin)) + " " + failure.Message
	}
	return Answer{Ticket: ticket, Failure: failure}
}

// hold stores the call under a new id. latestItem is as it was read.
func (v *visit) hold(ctx context.Context, latestItem store.Item, twin string) (Answer, error) {
	content := &Content{
		Purpose:   printable.Clip(maxPurpose, v.plan.Contract().Operation.Purpose),
		Arguments: v.plan.Arguments(),
		Injected:  v.plan.Injected(),
	}
	request := v.newRequest(content.valueBytes(), twin)
	if request.Bytes > contract.MaxHeldBytes {
		return Answer{Failure: tooLarge()}, nil
	}

	queueItem, waiting, err := v.readQueue(ctx)
	if err != nil {
		return Answer{}, err
	}
	if len(waiting) >= maxWaiting {
		return Answer{Failure: tooMany()}, nil
	}

	held := &latest{entry: entry{ID: request.ID, ExpiresAt: request.ExpiresAt}, Twin: twin}
	lastExpiry := request.HeldAt.Add(contract.MaxApprovalS * time.Second)
	var tx writes
	write(&tx, store.Item{Key: requestKey(request.ID)}, request, request.ExpiresAt)
	write(&tx, store.Item{Key: contentKey(request.ID)}, content, request.ExpiresAt)
	write(&tx, latestItem, held, request.ExpiresAt)
	write(&tx, queueItem, queue{Entries: append(waiting, held.entry)}, lastExpiry)
	if tx.err != nil {
		return Answer{}, tx.err
	}
	if err := v.Table.Commit(ctx, tx.changes...); err != nil {
		return Answer{}, err
	}

	answer := v.waiting(ctx, held)
	v.announce(ctx, request, answer.Ticket.URL)
	return answer, nil
}

func (v *visit) newRequest(bytes int, twin string) *Request {
	caller := v.plan.Principal()
	c := v.plan.Contract()
	now := time.Now().UTC()
	return &Request{
		ID:        audit.NewTraceID(now),
		TraceID:   v.traceID,
		User:      caller.User,
		Tenant:    caller.Tenant,
		KeyID:     caller.KeyID,
		Email:     audit.ClaimText(caller.Email),
		Client:    audit.ClaimText(caller.Client),
		Tool:      v.plan.Tool().Name,
		Ref:       catalog.Ref{Service: c.Service.Name, Version: c.Service.Version},
		Operation: c.Operation.ID,
		Digest:    v.plan.Tool().Digest,
		Hash:      v.hash,
		Bytes:     bytes,
		Approvers: c.Operation.Approval.Approvers,
		Twin:      twin,
		HeldAt:    now,
		ExpiresAt: now.Add(c.Operation.Approval.Lifetime()),
	}
}

// readQueue returns the caller's queue item, and the entries to keep in it. Only if they would fill the queue does
// it look which have been decided.
func (v *visit) readQueue(ctx context.Context) (store.Item, []entry, error) {
	items, err := v.Table.Get(ctx, queueKey(v.plan.Principal()))
	if err != nil {
		return store.Item{}, nil, err
	}
	it := items[0]
	stored, err := decodeIfKept[queue](it)
	if stored == nil {
		return it, nil, err
	}

	entries := slices.DeleteFunc(stored.Entries, func(held entry) bool {
		return isPast(held.ExpiresAt)
	})
	if len(entries) < maxWaiting {
		return it, entries, nil
	}
	undecided, err := v.undecided(ctx, entries)
	return it, undecided, err
}

func (d *Desk) undecided(ctx context.Context, entries []entry) ([]entry, error) {
	var ids []string
	for _, held := range entries {
		ids = append(ids, held.ID)
	}
	standings, err := d.Catalog.Standings(ctx, ids...)

	var undecided []entry
	for i, standing := range standings {
		if standing.Decision == nil {
			undecided = append(undecided, entries[i])
		}
	}
	return undecided, err
}

// writes collects the steps of a commit, and any failure to encode one.
type writes struct {
	changes []store.Change
	err     error
}

// write replaces an item, on the condition that it is still as it was read.
func write[T any](tx *writes, read store.Item, value T, expiresAt time.Time) {
	it, err := newItem(read.Key, value, expiresAt)
	tx.err = errors.Join(tx.err, err)
	tx.changes = append(tx.changes, store.Change{Key: read.Key, Rev: read.Rev, Put: &it})
}

// NoteRun keeps how the call ended that used an approval, for the model that asks for the same again. Without the
// note, that is only told that the call may have run. So a failure is just logged.
func (d *Desk) NoteRun(ctx context.Context, used *Ticket, record *audit.Record, wasSent bool) {
	ended := run{TraceID: record.TraceID, Time: record.Time, Code: record.Code, WasSent: wasSent}
	it, err := newItem(runKey(used.ID), ended, used.ExpiresAt)
	if err == nil {
		err = d.Table.Put(ctx, it)
	}
	if err != nil {
		d.Log.WarnContext(ctx, "the use of an approval was not noted", "approval", used.ID, "error", err)
	}
}

// findRun returns what NoteRun has kept, or nil if that cannot be had.
func (d *Desk) findRun(ctx context.Context, id string) *run {
	items, err := d.Table.Get(ctx, runKey(id))
	if err != nil {
		return nil
	}
	ended, _ := decodeIfKept[run](items[0])
	return ended
}
