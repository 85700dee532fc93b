package routes

import (
	"time"

	"toolgate/internal/base/release"
	"toolgate/internal/base/toolerr"
	"toolgate/internal/call/audit"
	"toolgate/internal/contract"
	"toolgate/internal/entry/admin/listquery"
	"toolgate/internal/entry/adminapi"
	"toolgate/internal/entry/adminapi/wire"
	"toolgate/internal/state/catalog"
)

// This file holds the routes that show what has happened and what is live.

func (rt routes) listEvents(r *adminapi.Request) (adminapi.Reply, error) {
	query, err := listquery.Read(r.URL, pageLimits, "since")
	if err != nil {
		return adminapi.Reply{}, err
	}
	since, err := timeFilter(query, "since")
	if err != nil {
		return adminapi.Reply{}, err
	}
	page, err := rt.actions.Events(r.Context(), r.Admin, since, query.Window)
	if err != nil {
		return adminapi.Reply{}, err
	}
	return adminapi.OK(wireList(page.Items, page.Next, wireEvent))
}

func wireEvent(event *catalog.Event) wire.Event {
	return wire.Event{
		ID:     event.ID,
		Time:   event.Time,
		Actor:  event.Actor,
		Action: event.Action,
		Target: event.Target,
		Detail: event.Detail,
	}
}

func (rt routes) getCall(r *adminapi.Request) (adminapi.Reply, error) {
	record, err := rt.actions.Call(r.Context(), r.Admin, r.PathValue("trace_id"))
	if err != nil {
		return adminapi.Reply{}, err
	}
	return adminapi.OK(wireCall(record))
}

func (rt routes) listCalls(r *adminapi.Request) (adminapi.Reply, error) {
	query, err := listquery.Read(r.URL, pageLimits, listquery.CallFilters...)
	if err != nil {
		return adminapi.Reply{}, err
	}
	filter, err := query.CallFilter(timeFilter)
	if err != nil {
		return adminapi.Reply{}, err
	}
	page, err := rt.actions.Calls(r.Context(), r.Admin, filter, query.Window)
	if err != nil {
		return adminapi.Reply{}, err
	}
	list := wireList(page.Records, page.Next, wireCall)
	list.Inconclusive = page.Inconclusive
	return adminapi.OK(list)
}

func wireCall(record *audit.Record) wire.Call {
	subject, cut := record.Audited()
	return wire.Call{
		TraceID:        record.TraceID,
		Time:           record.Time,
		User:           record.User,
		Tenant:         record.Tenant,
		KeyID:          record.KeyID,
		Email:          record.Email,
		Client:         record.Client,
		Admin:          record.Admin,
		Approval:       record.Approval,
		Approver:       record.Approver,
		Tool:           record.Tool,
		Service:        record.Service,
		Version:        record.Version,
		Operation:      record.Operation,
		Digest:         record.Digest,
		Code:           record.Code,
		Reason:         record.Reason,
		Subject:        subject,
		UpstreamStatus: record.UpstreamStatus,
		DurationMS:     record.DurationMS,
		SubjectCut:     cut,
	}
}

// timeFilter returns the zero time for a parameter that is absent or empty.
func timeFilter(query *listquery.Query, name string) (time.Time, error) {
	text := query.Filters.Get(name)
	if text == "" {
		return time.Time{}, nil
	}
	t, err := time.Parse(time.RFC3339, text)
	if err != nil {
		return time.Time{}, invalidRequest(
			"%s must be an RFC 3339 time, such as 2030-01-31T12:00:00Z, with any + written as %%2B", name)
	}
	return t, nil
}

func (rt routes) manifest(r *adminapi.Request) (adminapi.Reply, error) {
	summaries, err := rt.actions.Manifest(r.Context(), r.Admin)
	if err != nil {
		return adminapi.Reply{}, err
	}

	manifest := wire.Manifest{
		Server:           release.Name,
		Build:            release.Build(),
		SDK:              release.SDK(),
		ProtocolVersions: release.ProtocolVersions,
		ErrorCodes:       toolerr.Codes,
	}
	for _, summary := range summaries {
		manifest.Tools = append(manifest.Tools, wireManifestTool(summary))
	}
	return adminapi.OK(manifest)
}

func wireManifestTool(summary catalog.Summary) wire.ManifestTool {
	tool := wire.ManifestTool{
		Name:         summary.Name,
		Target:       wireTarget(summary.Target),
		SchemaDigest: summary.SchemaDigest,
		Effect:       summary.Effect,
		Roles:        summary.Roles,
		Limits: wire.Limits{
			MaxReplyBytes: contract.MaxReplyBytes,
			MaxBytes:      summary.MaxBytes,
			MaxRecords:    summary.MaxRecords,
			MaxAgeS:       summary.MaxAgeS,
			MaxText:       summary.MaxText,
		},
		TimeoutMS: summary.Timeout.Milliseconds(),
		Owner:     summary.Owner,
		Approver:  summary.PublishedBy,
		Headers:   summary.Headers,
		FailsIf:   summary.FailsIf,
		Page:      summary.Page,
		Auth:      summary.Auth,
		TLS:       summary.TLS,
		Inject:    summary.Inject,
		Rules:     summary.Rules,
		Approval:  summary.Approval,
		Protocol:  summary.Protocol,
		Remote:    summary.Remote,
	}
	if summary.Fields != nil {
		tool.Fields = &summary.Fields
	}
	return tool
}
