package gateway

import (
	"context"
	"time"

	"toolgate/internal/base/identity"
	"toolgate/internal/base/jsontree"
	"toolgate/internal/base/toolerr"
	"toolgate/internal/call/approval"
	"toolgate/internal/call/audit"
	"toolgate/internal/call/plan"
	"toolgate/internal/call/upstream"
	"toolgate/internal/state/catalog"
)

// newTrace gives a call that is arriving now its trace id.
func newTrace(traceparent string) upstream.Trace {
	now := time.Now()
	return upstream.Trace{ID: audit.NewTraceID(now), Parent: traceparent, Start: now}
}

// newRecord notes who asked for what. That is known before anything is decided, so a refused call has
// it too.
func newRecord(
	trace upstream.Trace,
	principal *identity.Principal,
	call *Call,
	found *catalog.Resolution,
) audit.Record {
	record := audit.Record{
		TraceID: trace.ID,
		Time:    trace.Start.UTC(),
		User:    principal.User,
		Tenant:  principal.Tenant,
		KeyID:   principal.KeyID,
		Email:   audit.ClaimText(principal.Email),
		Client:  audit.ClaimText(principal.Client),
		Tool:    audit.ToolName(call.Tool),
	}
	if call.isTrial() {
		record.Admin = call.triedBy.Name()
	}
	if found.Target != nil {
		record.Service = found.Target.Service
		record.Version = found.Target.Version
		record.Operation = found.Target.Operation
		record.Digest = found.Target.Digest
	}
	return record
}

// subjectAsGiven returns the audited arguments of a call that got no plan. It is nil unless the tool is live.
func subjectAsGiven(found *catalog.Resolution, call *Call) *jsontree.Value {
	if found.Contract == nil || len(found.Contract.Audit()) == 0 {
		return nil
	}
	given, _ := plan.ReadArguments(call.Arguments) // What cannot be read gives an empty subject.
	return audit.SubjectUnder(found.Contract, given)
}

// noteApproval accepts a nil ticket.
func noteApproval(record *audit.Record, ticket *approval.Ticket) {
	if ticket != nil {
		record.Approval = ticket.ID
		record.Approver = ticket.Approver
	}
}

// noteRun comes after the last record, which has the first claim on the time that is left.
func (g *Gateway) noteRun(ctx context.Context, end ending, record *audit.Record) {
	storeCtx, cancel := storeContext(ctx)
	defer cancel()
	g.Approvals.NoteRun(storeCtx, end.ticket, record, end.wasSent)
}

// beginRecord stores the record of a write that is about to be sent.
func (g *Gateway) beginRecord(ctx context.Context, trace upstream.Trace, record *audit.Record) error {
	record.Code = toolerr.Started
	record.DurationMS = time.Since(trace.Start).Milliseconds()
	return g.Records.Begin(ctx, record)
}

// putRecord sets a record's duration and stores it.
func (g *Gateway) putRecord(ctx context.Context, trace upstream.Trace, record *audit.Record) error {
	record.DurationMS = time.Since(trace.Start).Milliseconds()

	recordCtx, cancel := recordContext(ctx)
	defer cancel()
	return g.Records.Put(recordCtx, record)
}
