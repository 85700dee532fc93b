package audit

import (
	"context"
	"encoding/json"
	"log/slog"
	"time"

	"toolgate/internal/base/toolerr"
)

// Reporter writes each call's one line in the log.
type Reporter struct {
	Log *slog.Logger
	// Function is the name of the Lambda function, or "" outside Lambda. With it, each line is also a
	// CloudWatch metric.
	Function string
}

// maxAttrs is the number of attributes on the longest line.
const maxAttrs = 19

// Report logs a call that has ended. It leaves the subject out, since more people read a log than read
// the records.
func (r *Reporter) Report(ctx context.Context, record *Record) {
	attrs := make([]slog.Attr, 0, maxAttrs)
	attrs = append(attrs,
		slog.String("trace_id", record.TraceID),
		slog.String("user", record.User),
		slog.String("tenant", record.Tenant),
		slog.String("key_id", record.KeyID),
		slog.String("tool", record.Tool),
		slog.String("service", record.Service),
		slog.String("version", record.Version),
		slog.String("code", string(record.Code)),
		slog.String("reason", record.Reason),
		slog.Int("upstream_status", record.UpstreamStatus),
		slog.Int64("duration_ms", record.DurationMS),
	)
	if record.Admin != "" {
		attrs = append(attrs, slog.String("admin", record.Admin))
	}
	if record.Approval != "" {
		attrs = append(attrs, slog.String("approval", record.Approval), slog.String("approver", record.Approver))
	}

	level := slog.LevelInfo
	switch {
	case record.Code == toolerr.Internal:
		level = slog.LevelError
	case record.Code == toolerr.ContractViolation && !toolerr.IsTooLarge(record.Code, record.Reason):
		level = slog.LevelWarn
		attrs = append(attrs, slog.Bool("security_event", true))
	}

	if r.Function != "" {
		attrs = append(attrs, r.metrics(record)...)
	}

	// This is LogAttrs without its walk up the stack, whose result no line shows.
	if r.Log.Enabled(ctx, level) {
		line := slog.NewRecord(time.Now(), level, "call", 0)
		line.AddAttrs(attrs...)
		_ = r.Log.Handler().Handle(ctx, line) // A log that fails has nowhere to say so.
	}
}

// These tell CloudWatch which members of a line are metrics. The alarms in template.yaml use these
// names. Each dimension has only a handful of values, since every combination is billed.
const (
	metricDirective = directiveStart + `[["function"],["function","code"]]` + directiveEnd
	// directiveWithoutCode is for a reply that was merely too large. The alarm for breaches counts the
	// calls that have its code.
	directiveWithoutCode = directiveStart + `[["function"]]` + directiveEnd

	directiveStart = `[{"Namespace":"Toolgate","Dimensions":`
	directiveEnd   = `,"Metrics":[` +
		`{"Name":"Calls","Unit":"Count"},` +
		`{"Name":"Errors","Unit":"Count"},` +
		`{"Name":"Latency","Unit":"Milliseconds"}]}]`
)

// metrics returns what a line needs to be in CloudWatch's embedded metric format.
func (r *Reporter) metrics(record *Record) []slog.Attr {
	errorCount := 1
	if record.Code == toolerr.OK {
		errorCount = 0
	}
	directive := metricDirective
	if toolerr.IsTooLarge(record.Code, record.Reason) {
		directive = directiveWithoutCode
	}
	return []slog.Attr{
		slog.Group("_aws",
			slog.Int64("Timestamp", time.Now().UnixMilli()),
			slog.Any("CloudWatchMetrics", json.RawMessage(directive)),
		),
		slog.String("function", r.Function),
		slog.Int("Calls", 1),
		slog.Int("Errors", errorCount),
		slog.Int64("Latency", record.DurationMS),
	}
}
