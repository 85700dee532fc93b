package gateway

import (
	"encoding/json"
	"log/slog"
	"time"

	"toolgate/internal/base/toolerr"
	"toolgate/internal/call/audit"
)

// metricDirective has only dimensions with a fixed handful of values, as CloudWatch bills each
// combination as a metric. The alarms in template.yaml use these names.
const metricDirective = `[{"Namespace":"Toolgate","Dimensions":[["function"],["function","code"]],` +
	`"Metrics":[{"Name":"Calls","Unit":"Count"},{"Name":"Errors","Unit":"Count"},{"Name":"Latency","Unit":"Milliseconds"}]}]`

// metrics turns a call's log line into CloudWatch's embedded metric format.
func metrics(function string, rec *audit.Record) []slog.Attr {
	failed := 1
	if rec.Code == toolerr.OK {
		failed = 0
	}
	return []slog.Attr{
		slog.Group("_aws", slog.Int64("Timestamp", time.Now().UnixMilli()), slog.Any("CloudWatchMetrics", json.RawMessage(metricDirective))),
		slog.String("function", function), slog.Int("Calls", 1), slog.Int("Errors", failed), slog.Int64("Latency", rec.DurationMS),
	}
}
