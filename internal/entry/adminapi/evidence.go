package adminapi

import (
	"net/url"
	"slices"
	"time"

	"toolgate/internal/base/release"
	"toolgate/internal/base/toolerr"
	"toolgate/internal/call/audit"
	"toolgate/internal/state/catalog"
)

// The routes that show what happened and what is live.

// Manifest is what is live. The same state gives the same bytes.
type Manifest struct {
	Server           string             `json:"server"`
	Build            string             `json:"build"`
	SDK              string             `json:"sdk"`
	ProtocolVersions []string           `json:"protocol_versions"`
	ErrorCodes       []toolerr.Code     `json:"error_codes"`
	Tools            []catalog.Approval `json:"tools"`
}

func (a *Config) manifest(r *request) (reply, error) {
	tools, err := a.Catalog.Approvals(r.Context())
	return ok(Manifest{release.Name, release.Build(), release.SDK(), release.ProtocolVersions, toolerr.Codes, tools}, err)
}

func (a *Config) listEvents(r *request) (reply, error) { return listing(r, a.Catalog.Events) }

func (a *Config) getCall(r *request) (reply, error) {
	record, err := a.Gateway.Calls.Get(r.Context(), r.PathValue("trace_id"))
	if err == nil && record == nil {
		err = refuse(catalog.CodeNotFound, "there is no call with this trace id, or it has expired")
	}
	return ok(record, err)
}

func (a *Config) listCalls(r *request) (reply, error) {
	w, query, err := r.window("tool", "user", "tenant", "code", "subject", "since", "until")
	if err != nil {
		return reply{}, err
	}
	filter, err := callFilter(query)
	if err != nil {
		return reply{}, err
	}
	records, next, err := a.Gateway.Calls.List(r.Context(), filter, w.After, w.Limit)
	return page(catalog.Page[audit.Record]{Items: records, Next: next}, err)
}

func callFilter(query url.Values) (f audit.Filter, err error) {
	f = audit.Filter{
		Tool: query.Get("tool"), User: query.Get("user"), Tenant: query.Get("tenant"),
		Code: toolerr.Code(query.Get("code")), Subject: query.Get("subject"),
	}
	codes := append([]toolerr.Code{toolerr.OK, toolerr.UnknownTool, toolerr.Started}, toolerr.Codes...)
	if f.Code != "" && !slices.Contains(codes, f.Code) {
		return f, refuse(codeInvalidRequest, "code must be one of %v", codes)
	}
	if f.Since, err = timeFilter(query, "since"); err == nil {
		f.Until, err = timeFilter(query, "until")
	}
	return f, err
}

func timeFilter(query url.Values, name string) (time.Time, error) {
	t, err := time.Parse(time.RFC3339, query.Get(name))
	if err != nil && query.Get(name) != "" {
		return t, refuse(codeInvalidRequest, "%s must be an RFC 3339 time, such as 2030-01-31T12:00:00Z, with any + written as %%2B", name)
	}
	return t, nil
}
