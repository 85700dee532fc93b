package catalog

import (
	"context"
	"fmt"
	"time"

	"toolgate/internal/base/identity"
	"toolgate/internal/base/refusal"
	"toolgate/internal/state/store"
)

// A held call lies in the calls table, and package approval has its rules. What a person decides of it lies here,
// where it is committed with its event and where the mcp function cannot write.
//
// To approve writes a decision and a grant. The call that runs deletes the grant, and so does a denial, each on the
// condition that it is still there. So at most one of them succeeds.

// Decision is the stored answer of an approver.
type Decision struct {
	Approved bool `json:"approved"`
	// User is the approver.
	User   string    `json:"user"`
	Reason string    `json:"reason,omitzero"`
	Time   time.Time `json:"time"`
}

// StoreFormat implements store.Formatted.
func (Decision) StoreFormat() int {
	return store.SecondFormat
}

// approvalGrant lets the one plan that has a hash run once, before a time.
type approvalGrant struct {
	Hash      string    `json:"hash"`
	ExpiresAt time.Time `json:"expires_at"`
}

// StoreFormat implements store.Formatted.
func (approvalGrant) StoreFormat() int {
	return store.SecondFormat
}

// Standing is what has become of a held call, apart from the passing of time.
type Standing struct {
	// Decision is nil if there is none yet.
	Decision *Decision
	// Damage wraps store.ErrDamaged if the decision cannot be read. Nothing else then counts.
	Damage error

	decisionItem store.Item
	grantItem    store.Item
}

// IsApproved is also true once the approval is used.
func (s *Standing) IsApproved() bool {
	return s.Decision != nil && s.Decision.Approved
}

// IsDenied is also true of an approval that was withdrawn.
func (s *Standing) IsDenied() bool {
	return s.Decision != nil && !s.Decision.Approved
}

// IsUsed reports whether a call has used the approval up.
func (s *Standing) IsUsed() bool {
	return s.IsApproved() && !s.grantItem.Exists()
}

func (s *Standing) setDecision(it store.Item) {
	s.decisionItem = it
	s.Decision, s.Damage = decodeIfExists[Decision](it)
}

func (s *Standing) setGrant(it store.Item) {
	s.grantItem = it
}

// Standings returns the standing of each held call, in the order of their ids, which must differ.
//
// One request does not read its items at one moment, and a decision and a grant from either side of a commit would
// look like a used approval. So the grant is read after the decision, and if it is gone, the decision again.
func (c *Catalog) Standings(ctx context.Context, ids ...string) ([]*Standing, error) {
	standings := make([]*Standing, len(ids))
	for i := range standings {
		standings[i] = &Standing{}
	}

	rounds := []struct {
		concerns func(*Standing) bool
		key      func(id string) store.Key
		set      func(*Standing, store.Item)
	}{
		{concerns: func(*Standing) bool { return true }, key: decisionKey, set: (*Standing).setDecision},
		{concerns: (*Standing).IsApproved, key: grantKey, set: (*Standing).setGrant},
		{concerns: (*Standing).IsUsed, key: decisionKey, set: (*Standing).setDecision},
	}
	for _, round := range rounds {
		var concerned []*Standing
		var keys []store.Key
		for i, standing := range standings {
			if round.concerns(standing) {
				concerned = append(concerned, standing)
				keys = append(keys, round.key(ids[i]))
			}
		}
		if len(keys) == 0 {
			break
		}

		items, err := c.table.Get(ctx, keys...)
		if err != nil {
			return nil, err
		}
		for i, standing := range concerned {
			round.set(standing, items[i])
		}
	}
	return standings, nil
}

// Standing is Standings for one call. Damage is an error here.
func (c *Catalog) Standing(ctx context.Context, id string) (*Standing, error) {
	standings, err := c.Standings(ctx, id)
	if err != nil {
		return nil, err
	}
	return standings[0], standings[0].Damage
}

// HeldCall is what the catalog needs to know of a call that is decided.
type HeldCall struct {
	ID string
	// Ref is its version, and Tool and User say what was called by whom. They go into the event.
	Ref  Ref
	Tool string
	User string
	// Hash identifies its plan.
	Hash      string
	ExpiresAt time.Time
}

// Decide approves or denies a held call. A denial also withdraws an approval that has not been used.
func (c *Catalog) Decide(ctx context.Context, by *identity.Principal, call HeldCall, decision Decision) error {
	return retry(ctx, func() error {
		standing, err := c.Standing(ctx, call.ID)
		if err != nil {
			return err
		}
		if err := standing.requireOpen(call, decision.Approved); err != nil {
			return err
		}

		var tx transaction
		put(&tx, standing.decisionItem, decision)
		if decision.Approved {
			create(&tx, grantKey(call.ID), approvalGrant{Hash: call.Hash, ExpiresAt: call.ExpiresAt})
		} else if standing.IsApproved() {
			tx.delete(standing.grantItem)
		}
		return c.commit(ctx, &tx, decision.event(by, call))
	})
}

func (s *Standing) requireOpen(call HeldCall, approves bool) error {
	switch {
	case s.IsUsed():
		return refusal.New(refusal.AlreadyDecided, "this call was approved, and has used its approval")
	case s.IsDenied():
		return refusal.New(refusal.AlreadyDecided, "this call has been denied")
	case !time.Now().Before(call.ExpiresAt):
		return refusal.New(refusal.AlreadyDecided, "this call has expired; to repeat it asks anew")
	case s.IsApproved() && approves:
		return refusal.New(refusal.AlreadyDecided, "this call has been approved")
	default:
		return nil
	}
}

// event keeps the reason out of the log, since it may quote an argument.
func (d Decision) event(by *identity.Principal, call HeldCall) Event {
	action := "approval.deny"
	if d.Approved {
		action = "approval.approve"
	}
	event := newEvent(by, action, call.ID, fmt.Sprintf("%s, tool: %s, user: %s", call.Ref, call.Tool, call.User))
	event.loggedDetail = event.Detail
	if d.Reason != "" {
		event.Detail += ", reason: " + d.Reason
	}
	return event
}

// UseGrant uses an approval up for the plan that has a hash. It gives store.ErrConflict if a call or a denial has
// come first, or the time is up. After any other error the approval may or may not be left.
func (c *Catalog) UseGrant(ctx context.Context, approved *Standing, hash string) error {
	it := approved.grantItem
	grant, err := store.Decode[approvalGrant](it)
	if err != nil {
		return err
	}
	if grant.Hash != hash {
		return store.Damaged(it, "it is for another call")
	}
	if !time.Now().Before(grant.ExpiresAt) {
		return store.ErrConflict
	}
	return c.table.Commit(ctx, store.Change{Key: it.Key, Rev: it.Rev, Delete: true})
}
