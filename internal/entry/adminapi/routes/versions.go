package routes

import (
	"github.com/go-json-experiment/json/jsontext"

	"toolgate/internal/authoring/lint"
	"toolgate/internal/base/jsontree"
	"toolgate/internal/call/gateway"
	"toolgate/internal/call/result"
	"toolgate/internal/contract"
	"toolgate/internal/entry/admin/actions"
	"toolgate/internal/entry/admin/listquery"
	"toolgate/internal/entry/adminapi"
	"toolgate/internal/entry/adminapi/wire"
)

func (rt routes) listVersions(r *adminapi.Request) (adminapi.Reply, error) {
	query, err := listquery.Read(r.URL, pageLimits, "service")
	if err != nil {
		return adminapi.Reply{}, err
	}
	page, err := rt.actions.Versions(r.Context(), r.Admin, query.Filters.Get("service"), query.Window)
	if err != nil {
		return adminapi.Reply{}, err
	}
	return adminapi.OK(wireList(page.Items, page.Next, adminapi.WireVersion))
}

func (rt routes) getVersion(r *adminapi.Request) (adminapi.Reply, error) {
	detail, err := rt.actions.Version(r.Context(), r.Admin, r.Ref())
	if err != nil {
		return adminapi.Reply{}, err
	}
	return adminapi.OK(wire.VersionDetail{
		Version:  adminapi.WireVersion(detail.Version),
		Document: detail.Document,
	})
}

func (rt routes) saveDraft(r *adminapi.Request) (adminapi.Reply, error) {
	source, err := readDocument(r)
	if err != nil {
		return adminapi.Reply{}, err
	}
	draft, err := rt.actions.SaveDraft(r.Context(), r.Admin, source)
	if err != nil {
		return adminapi.Reply{}, err
	}

	body := wire.Draft{
		Version:  adminapi.WireVersion(draft.Version),
		Warnings: adminapi.BoundFindings(draft.Warnings),
	}
	if draft.Created {
		return adminapi.Created(body)
	}
	return adminapi.OK(body)
}

// maxDocumentBody leaves room for indentation, since a document's own limit is on compact JSON.
const maxDocumentBody = 32 * mebibyte

// readDocument refuses a document that is too large before it builds a tree, which would take far more
// memory than the text.
func readDocument(r *adminapi.Request) (*jsontree.Value, error) {
	body, err := readBody(r, maxDocumentBody)
	if err != nil {
		return nil, err
	}
	if err := jsontree.CheckValueCount(body, contract.MaxDocumentValues); err != nil {
		return nil, actions.InvalidDocument(contract.Finding{Message: err.Error()})
	}
	if len(body) <= contract.MaxDocumentBytes {
		return parseJSON(body)
	}

	compact := jsontext.Value(body)
	_ = compact.Compact() // What is not JSON stays as long as it is, and is refused for its size.
	if err := lint.CheckSize(compact, 0); err != nil {
		return nil, actions.InvalidDocument(contract.Finding{Message: err.Error()})
	}
	return parseJSON(compact)
}

func (rt routes) deleteDraft(r *adminapi.Request) (adminapi.Reply, error) {
	if err := rt.actions.DeleteDraft(r.Context(), r.Admin, r.Ref()); err != nil {
		return adminapi.Reply{}, err
	}
	return adminapi.OK(wire.Deleted{Deleted: r.Ref().String()})
}

func (rt routes) publish(r *adminapi.Request) (adminapi.Reply, error) {
	body, err := decodeBody[wire.PublishRequest](r)
	if err != nil {
		return adminapi.Reply{}, err
	}
	version, err := rt.actions.Publish(r.Context(), r.Admin, r.Ref(), requiredDigest(body))
	if err != nil {
		return adminapi.Reply{}, err
	}
	return adminapi.OK(wire.Published{
		Version:  adminapi.WireVersion(version.Version),
		Warnings: adminapi.BoundFindings(version.Warnings),
	})
}

// requiredDigest returns "", which approves any content, only if the request has no digest at all.
// A script that sends an empty variable has approved nothing, so it gets a text that no digest equals.
func requiredDigest(body *wire.PublishRequest) string {
	switch {
	case body.Digest == nil:
		return ""
	case *body.Digest == "":
		return "empty"
	default:
		return *body.Digest
	}
}

func (rt routes) activate(r *adminapi.Request) (adminapi.Reply, error) {
	body, err := decodeBody[wire.ActivateRequest](r)
	if err != nil {
		return adminapi.Reply{}, err
	}
	activation, err := rt.actions.Activate(r.Context(), r.Admin, r.Ref(), body.AllowBreaking)
	if err != nil {
		return adminapi.Reply{}, err
	}
	return adminapi.OK(wire.Activation{
		Ref:      wire.Ref(activation.Ref),
		Digest:   activation.Digest,
		Mapped:   activation.Mapped,
		Moved:    activation.Moved,
		Unmapped: activation.Unmapped,
		Disabled: activation.Disabled,
	})
}

func (rt routes) try(r *adminapi.Request) (adminapi.Reply, error) {
	body, err := decodeBody[wire.TryRequest](r)
	if err != nil {
		return adminapi.Reply{}, err
	}
	outcome, err := rt.actions.Try(r.Context(), r.Admin, r.Ref(), gateway.Trial{
		Operation: body.Operation,
		Arguments: body.Arguments,
		As:        body.As,
		Write:     body.Write,
	})
	if err != nil {
		return adminapi.Reply{}, err
	}

	tried := wireTryResult(outcome)
	if body.Suggest && outcome.Exchange != nil {
		suggestion := actions.Suggest(outcome.Exchange)
		tried.Suggestion = &wire.Suggestion{
			Result:  suggestion.Rules,
			LeftOut: suggestion.LeftOut,
			Remarks: suggestion.Remarks,
		}
	}
	return adminapi.OK(tried)
}

func wireTryResult(outcome *gateway.Outcome) wire.TryResult {
	tried := wire.TryResult{
		TraceID: outcome.Record.TraceID,
		Code:    outcome.Record.Code,
		Reason:  outcome.Record.Reason,
		Text:    outcome.TrialText(),
	}
	if outcome.Err != nil {
		tried.Retryable = outcome.Err.Retryable
		return tried
	}

	if outcome.Result.MediaType != "" {
		tried.MediaType = outcome.Result.MediaType
		tried.Data = outcome.Result.Data
	}
	for _, item := range outcome.Result.Others {
		tried.Others = append(tried.Others, wireTryItem(item))
	}
	tried.NextPage = outcome.Result.NextPage
	tried.Headers = outcome.Result.Headers
	return tried
}

func wireTryItem(item result.Item) wire.TryItem {
	if item.MediaType == "" {
		return wire.TryItem{Text: string(item.Data)}
	}
	return wire.TryItem{MediaType: item.MediaType, Data: item.Data}
}
