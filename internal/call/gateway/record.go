package gateway

import (
	"context"
	"log/slog"
	"strings"
	"time"

	"toolgate/internal/base/jsontree"
	"toolgate/internal/base/toolerr"
	"toolgate/internal/call/audit"
	"toolgate/internal/contract"
)

// Bounds on what the model can put into a record.
const (
	maxToolBytes    = 128
	maxSubjectBytes = 8 << 10
)

func cut(s string, bytes int) string { return strings.ToValidUTF8(s[:min(len(s), bytes)], "") }

// identify notes who called what.
func (r *run) identify() {
	rec := &r.Record
	rec.User, rec.Tenant, rec.KeyID, rec.Tool = r.Caller.User, r.Caller.Tenant, r.Caller.KeyID, cut(r.Tool, maxToolBytes)
	if t := r.Target; t != nil {
		rec.Service, rec.Version, rec.Operation, rec.Digest = t.Service, t.Version, t.Operation, t.Digest
	}
	if r.Contract != nil { // a refused attempt has a subject too
		rec.Subject = subject(r.Contract, r.Arguments)
	}
}

// subject returns the values of the audit arguments, or nil. An oversize one is cut to a string.
func subject(c *contract.Compiled, args *jsontree.Value) *jsontree.Value {
	if len(c.Operation.Audit) == 0 {
		return nil
	}
	values := jsontree.NewObject()
	for _, name := range c.Operation.Audit {
		value := args.Get(name)
		if value == nil {
			continue
		}
		if text := value.String(); len(text) > maxSubjectBytes {
			value = jsontree.NewString(cut(text, maxSubjectBytes) + "…")
		}
		values.Add(name, value)
	}
	return values
}

// record stores the record as it stands. The write outlives a cancelled request, but not its deadline.
func (r *run) record(ctx context.Context) error {
	r.Record.DurationMS = time.Since(r.start).Milliseconds()
	writing := context.WithoutCancel(ctx)
	if end, ok := ctx.Deadline(); ok {
		var cancel context.CancelFunc
		writing, cancel = context.WithDeadline(writing, end)
		defer cancel()
	}
	return r.gateway.Calls.Put(writing, &r.Record)
}

// Report writes a call's one log line. It leaves the subject out.
func (g *Gateway) Report(ctx context.Context, rec *audit.Record) {
	attrs := append(make([]slog.Attr, 0, 18),
		slog.String("trace_id", rec.TraceID), slog.String("user", rec.User), slog.String("tenant", rec.Tenant),
		slog.String("key_id", rec.KeyID), slog.String("tool", rec.Tool), slog.String("service", rec.Service),
		slog.String("version", rec.Version), slog.String("code", string(rec.Code)), slog.String("reason", rec.Reason),
		slog.Int("upstream_status", rec.UpstreamStatus), slog.Int64("duration_ms", rec.DurationMS),
	)
	if rec.Admin != "" {
		attrs = append(attrs, slog.String("admin", rec.Admin))
	}
	level := slog.LevelInfo
	switch rec.Code {
	case toolerr.Internal:
		level = slog.LevelError
	case toolerr.ContractViolation:
		level, attrs = slog.LevelWarn, append(attrs, slog.Bool("security_event", true))
	}
	if g.Function != "" {
		attrs = append(attrs, metrics(g.Function, rec)...)
	}
	g.Log.LogAttrs(ctx, level, "call", attrs...)
}
