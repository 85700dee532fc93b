package approval

import (
	"context"
	"strings"
	"time"
	"unicode/utf8"

	"toolgate/internal/base/identity"
	"toolgate/internal/base/refusal"
	"toolgate/internal/call/audit"
	"toolgate/internal/call/plan"
	"toolgate/internal/state/catalog"
	"toolgate/internal/state/store"
)

// Nothing in this file asks whether someone may see or decide a call. Package actions does.

// Approval is a held call, with all that is known of it.
type Approval struct {
	*Request
	*Content
	Status Status
	// Decision is nil if there is none.
	Decision *catalog.Decision
}

func newApproval(request *Request, standing *catalog.Standing) *Approval {
	return &Approval{Request: request, Status: statusOf(standing, request.ExpiresAt), Decision: standing.Decision}
}

// setContent refuses values that are not the very ones that an approval would let run.
func (a *Approval) setContent(it store.Item) error {
	content, err := store.DecodeRequired[Content](it)
	if err != nil {
		return err
	}

	shown := plan.Identity{
		User:      a.User,
		Tenant:    a.Tenant,
		Digest:    a.Digest,
		Operation: a.Operation,
		Arguments: content.Arguments,
		Injected:  content.Injected,
	}
	if shown.Hash() != a.Hash {
		return store.Damaged(it, "it is not the call that was held")
	}
	a.Content = content
	return nil
}

// Get returns one held call.
func (d *Desk) Get(ctx context.Context, id string) (*Approval, error) {
	notFound := refusal.New(refusal.NotFound, "there is no such approval, or it expired over a day ago")
	if !audit.ValidTraceID(id) {
		return nil, notFound
	}
	items, err := d.Table.Get(ctx, requestKey(id), contentKey(id))
	if err != nil {
		return nil, err
	}
	requestItem := items[0]
	contentItem := items[1]

	request, err := decodeRequest(requestItem)
	if err != nil {
		return nil, err
	}
	if request == nil {
		return nil, notFound
	}
	standing, err := d.Catalog.Standing(ctx, id)
	if err != nil {
		return nil, err
	}
	approval := newApproval(request, standing)
	return approval, approval.setContent(contentItem)
}

// decodeRequest gives nil for one that is not kept.
func decodeRequest(it store.Item) (*Request, error) {
	request, err := decodeIfKept[Request](it)
	if request != nil && request.ID != it.Sort {
		return nil, store.Damaged(it, "it has another id")
	}
	return request, err
}

// maxReason bounds the characters of an approver's reason.
const maxReason = 1000

// Decide approves or denies a call that Get has returned, and returns it as it then is.
func (d *Desk) Decide(
	ctx context.Context,
	by *identity.Principal,
	held *Approval,
	approves bool,
	reason string,
) (*Approval, error) {
	reason = strings.TrimSpace(strings.ReplaceAll(reason, "\r\n", "\n"))
	if !utf8.ValidString(reason) || utf8.RuneCountInString(reason) > maxReason {
		return nil, refusal.New(refusal.InvalidRequest,
			"the reason must be text of at most %d characters", maxReason).About("reason")
	}

	decision := catalog.Decision{Approved: approves, User: by.User, Reason: reason, Time: time.Now().UTC()}
	call := catalog.HeldCall{
		ID:        held.ID,
		Ref:       held.Ref,
		Tool:      held.Tool,
		User:      held.User,
		Hash:      held.Hash,
		ExpiresAt: held.ExpiresAt,
	}
	if err := d.Catalog.Decide(ctx, by, call, decision); err != nil {
		return nil, err
	}

	decided := &Approval{Request: held.Request, Content: held.Content, Status: Denied, Decision: &decision}
	if approves {
		decided.Status = Approved
	}
	return decided, nil
}
