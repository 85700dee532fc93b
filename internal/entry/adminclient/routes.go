package adminclient

import (
	"context"
	"fmt"
	"net/http"
	"net/url"

	"github.com/go-json-experiment/json/jsontext"

	"toolgate/internal/base/jsontree"
	"toolgate/internal/base/refusal"
	"toolgate/internal/contract"
	"toolgate/internal/entry/adminapi/wire"
)

// Hosts lists the allowed hosts.
func (c *Client) Hosts(ctx context.Context) ([]wire.Host, error) {
	return collect[wire.Host](ctx, c, "/hosts", nil, All)
}

// AllowHost adds a host to the allowlist, or changes its entry.
func (c *Client) AllowHost(ctx context.Context, host string, rights wire.HostRequest) (*wire.Host, error) {
	return send[wire.Host](ctx, c, http.MethodPut, "/hosts/"+url.PathEscape(host), rights)
}

// RemoveHost takes a host off the allowlist.
func (c *Client) RemoveHost(ctx context.Context, host string) (*wire.Deleted, error) {
	return exchange[wire.Deleted](ctx, c, http.MethodDelete, "/hosts/"+url.PathEscape(host), nil)
}

func versionPath(ref wire.Ref) string {
	return "/versions/" + url.PathEscape(ref.Service) + "/" + url.PathEscape(ref.Version)
}

// Versions lists the versions of one service, or of all if service is "".
func (c *Client) Versions(ctx context.Context, service string) ([]wire.Version, error) {
	return collect[wire.Version](ctx, c, "/versions", url.Values{"service": {service}}, All)
}

// Version returns one version with its content.
func (c *Client) Version(ctx context.Context, ref wire.Ref) (*wire.VersionDetail, error) {
	return get[wire.VersionDetail](ctx, c, versionPath(ref))
}

// Plan says what storing, publishing and activating a document would do. It changes nothing.
func (c *Client) Plan(ctx context.Context, doc *contract.Document) (*wire.Plan, error) {
	plan, err := send[wire.Plan](ctx, c, http.MethodPost, "/plan", doc)
	if refusal.CodeOf(err) == refusal.NotFound {
		return nil, fmt.Errorf("%w\na gateway that cannot plan is older than this command; upgrade it first", err)
	}
	return plan, err
}

// SaveDraft stores a service document.
func (c *Client) SaveDraft(ctx context.Context, doc *contract.Document) (*wire.Draft, error) {
	return send[wire.Draft](ctx, c, http.MethodPost, "/versions", doc)
}

// Publish approves a version. Unless digest is nil, it approves only the content with that digest.
func (c *Client) Publish(ctx context.Context, ref wire.Ref, digest *string) (*wire.Published, error) {
	body := wire.PublishRequest{Digest: digest}
	return send[wire.Published](ctx, c, http.MethodPost, versionPath(ref)+"/publish", body)
}

// Unpublish stops a version's tools.
func (c *Client) Unpublish(ctx context.Context, ref wire.Ref) (*wire.Version, error) {
	return exchange[wire.Version](ctx, c, http.MethodPost, versionPath(ref)+"/unpublish", nil)
}

// Activate moves a service's tools to a published version.
func (c *Client) Activate(ctx context.Context, ref wire.Ref, body wire.ActivateRequest) (*wire.Activation, error) {
	return send[wire.Activation](ctx, c, http.MethodPost, versionPath(ref)+"/activate", body)
}

// Try runs one operation of a version.
func (c *Client) Try(ctx context.Context, ref wire.Ref, trial wire.TryRequest) (*wire.TryResult, error) {
	// Decoded into a pointer, the last page's null could not be told from an operation without pages.
	type answer struct {
		wire.TryResult
		RawNextPage jsontext.Value `json:"next_page"`
	}
	tried, err := send[answer](ctx, c.withoutRepeats(), http.MethodPost, versionPath(ref)+"/try", trial)
	if err != nil {
		return nil, err
	}
	if tried.RawNextPage != nil {
		tried.NextPage, err = jsontree.Parse(tried.RawNextPage)
	}
	return &tried.TryResult, err
}

func toolPath(name string) string {
	return "/tools/" + url.PathEscape(name)
}

// Tools lists the mapped names.
func (c *Client) Tools(ctx context.Context) ([]wire.Tool, error) {
	return collect[wire.Tool](ctx, c, "/tools", nil, All)
}

// MapTool gives a name to an operation.
func (c *Client) MapTool(ctx context.Context, mapping wire.ToolRequest) (*wire.Tool, error) {
	return send[wire.Tool](ctx, c, http.MethodPost, "/tools", mapping)
}

// UnmapTool takes a tool away.
func (c *Client) UnmapTool(ctx context.Context, name string) (*wire.Unmapped, error) {
	return exchange[wire.Unmapped](ctx, c, http.MethodDelete, toolPath(name), nil)
}

// DisableTool turns a tool off, and keeps it off through every activation.
func (c *Client) DisableTool(ctx context.Context, name string) (*wire.Tool, error) {
	return exchange[wire.Tool](ctx, c, http.MethodPost, toolPath(name)+"/disable", nil)
}

// EnableTool undoes DisableTool.
func (c *Client) EnableTool(ctx context.Context, name string) (*wire.Tool, error) {
	return exchange[wire.Tool](ctx, c, http.MethodPost, toolPath(name)+"/enable", nil)
}

func toolsetPath(name string) string {
	return "/toolsets/" + url.PathEscape(name)
}

// Toolsets lists the toolsets.
func (c *Client) Toolsets(ctx context.Context) ([]wire.Toolset, error) {
	return collect[wire.Toolset](ctx, c, "/toolsets", nil, All)
}

// Toolset returns one toolset.
func (c *Client) Toolset(ctx context.Context, name string) (*wire.Toolset, error) {
	return get[wire.Toolset](ctx, c, toolsetPath(name))
}

// SetToolset creates or replaces a toolset.
func (c *Client) SetToolset(ctx context.Context, name string, body wire.ToolsetRequest) (*wire.Toolset, error) {
	return send[wire.Toolset](ctx, c, http.MethodPut, toolsetPath(name), body)
}

// RemoveToolset deletes a toolset.
func (c *Client) RemoveToolset(ctx context.Context, name string) (*wire.Deleted, error) {
	return exchange[wire.Deleted](ctx, c, http.MethodDelete, toolsetPath(name), nil)
}

// Keys lists the keys.
func (c *Client) Keys(ctx context.Context) ([]wire.Key, error) {
	return collect[wire.Key](ctx, c, "/keys", nil, All)
}

// CreateKey makes a key.
func (c *Client) CreateKey(ctx context.Context, grant wire.Grant) (*wire.NewKey, error) {
	return send[wire.NewKey](ctx, c.withoutRepeats(), http.MethodPost, "/keys", grant)
}

// RevokeKey deletes a key.
func (c *Client) RevokeKey(ctx context.Context, id string) (*wire.Deleted, error) {
	return exchange[wire.Deleted](ctx, c, http.MethodDelete, "/keys/"+url.PathEscape(id), nil)
}

// ConsoleLink makes a link that signs in to the console.
func (c *Client) ConsoleLink(ctx context.Context) (*wire.ConsoleLink, error) {
	return exchange[wire.ConsoleLink](ctx, c, http.MethodPost, "/console/links", nil)
}

// Approvals lists the newest held calls that have a status, or all for "".
func (c *Client) Approvals(ctx context.Context, status string, limit int) ([]wire.Approval, error) {
	return collect[wire.Approval](ctx, c, "/approvals", url.Values{"status": {status}}, limit)
}

func approvalPath(id string) string {
	return "/approvals/" + url.PathEscape(id)
}

// Approval returns one held call.
func (c *Client) Approval(ctx context.Context, id string) (*wire.Approval, error) {
	return get[wire.Approval](ctx, c, approvalPath(id))
}

// Decide decides a held call. The verb is "approve" or "deny".
func (c *Client) Decide(ctx context.Context, id, verb, reason string) (*wire.Approval, error) {
	body := wire.DecisionRequest{Reason: reason}
	return send[wire.Approval](ctx, c, http.MethodPost, approvalPath(id)+"/"+verb, body)
}

// Calls lists the newest records that match the filters of GET /admin/calls.
func (c *Client) Calls(ctx context.Context, filters url.Values, limit int) (wire.List[wire.Call], error) {
	return collectList[wire.Call](ctx, c, "/calls", filters, limit)
}

// Call returns the record of one call.
func (c *Client) Call(ctx context.Context, traceID string) (*wire.Call, error) {
	return get[wire.Call](ctx, c, "/calls/"+url.PathEscape(traceID))
}

// Events lists the newest changes that match the filters of GET /admin/events.
func (c *Client) Events(ctx context.Context, filters url.Values, limit int) ([]wire.Event, error) {
	return collect[wire.Event](ctx, c, "/events", filters, limit)
}

// Manifest returns the manifest as the gateway sent it, with any member that this command does not know.
func (c *Client) Manifest(ctx context.Context) (*jsontree.Value, error) {
	return get[jsontree.Value](ctx, c, "/manifest")
}
