package adminapi

import (
	"cmp"

	"toolgate/internal/base/identity"
	"toolgate/internal/base/jsontree"
	"toolgate/internal/base/toolerr"
	"toolgate/internal/call/gateway"
	"toolgate/internal/contract"
)

// TryRequest is the body of a trial.
type TryRequest struct {
	Operation string           `json:"operation,omitzero"`
	Arguments *jsontree.Value  `json:"arguments,omitzero"`
	As        contract.Persona `json:"as,omitzero"`
	Write     bool             `json:"write,omitzero"`
}

// TryResult is what a model would have got, with the reason that it would not.
type TryResult struct {
	TraceID   string       `json:"trace_id"`
	Code      toolerr.Code `json:"code"`
	Retryable bool         `json:"retryable"`
	Reason    string       `json:"reason,omitzero"`
	// Text is the reply or the error. A reply that is not text is in Data instead.
	Text      string `json:"text"`
	MediaType string `json:"media_type,omitzero"`
	Data      []byte `json:"data,omitzero"`
	// NextPage is absent for an operation without pages, and null on the last one.
	NextPage *jsontree.Value `json:"next_page,omitzero"`
}

func (a *Config) try(r *request) (reply, error) {
	in, err := decode[TryRequest](r)
	if err != nil {
		return reply{}, err
	}
	in.As.User = cmp.Or(in.As.User, r.actor)
	if err := identity.CheckPersona(in.As); err != nil {
		return reply{}, refuse(codeInvalidRequest, "as: %v", err)
	}
	o, err := a.Gateway.Try(r.Context(), &gateway.Trial{
		Admin: r.actor, Version: r.ref(), Operation: in.Operation, Arguments: in.Arguments, As: in.As, Write: in.Write,
	})
	if err != nil {
		return reply{}, err
	}
	res := TryResult{TraceID: o.Record.TraceID, Code: o.Record.Code, Reason: o.Record.Reason}
	switch {
	case res.Code == toolerr.UnknownTool:
		res.Text = "this caller would not have the tool"
	case o.Err != nil:
		res.Text, res.Retryable = o.ErrorText(), o.Err.Retryable
	case o.Result.MediaType != "":
		res.MediaType, res.Data = o.Result.MediaType, o.Result.Data
	default:
		res.Text, res.NextPage = string(o.Result.Data), o.Result.NextPage
	}
	return ok(res, nil)
}
