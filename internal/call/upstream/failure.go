package upstream

import (
	"context"
	"errors"
	"time"

	"toolgate/internal/base/toolerr"
	"toolgate/internal/call/credential"
	"toolgate/internal/call/egress"
)

// Unreachable is the failure of a call whose service cannot or may not be reached. It keeps the reason
// from the model, since that tells of the network behind the gateway.
func Unreachable(reason string) *toolerr.Error {
	return &toolerr.Error{
		Code:    toolerr.UpstreamError,
		Reason:  reason,
		Message: "the gateway cannot or may not reach the service. Tell the gateway's administrator.",
	}
}

// credentialFailure words an error of package credential.
func credentialFailure(ctx context.Context, err error) *toolerr.Error {
	if ctx.Err() != nil {
		return sendFailure(ctx, err)
	}
	if lacking, ok := errors.AsType[*credential.NotConnectedError](err); ok {
		return &toolerr.Error{
			Code:    toolerr.NotConnected,
			Reason:  lacking.Reason,
			Message: "this user is not connected to the service, so nothing was sent. " + lacking.Advice,
		}
	}
	if noToken, ok := errors.AsType[*credential.TokenError](err); ok {
		return connectionFailure(egress.Cause{Text: noToken.Error(), Transient: noToken.Cause.Transient})
	}
	return toolerr.GatewayFailure(err.Error())
}

// sendFailure words the error of an exchange that gave no whole reply.
func sendFailure(ctx context.Context, err error) *toolerr.Error {
	if errors.Is(err, egress.ErrTooLarge) {
		return toolerr.TooLarge("%v", egress.ErrTooLarge)
	}
	if errors.Is(err, egress.ErrWaited) {
		return toolerr.GatewayFailure(egress.ErrWaited.Error())
	}

	// This goes by the clock, because a connection's timer can fire before the context's own.
	deadline, _ := ctx.Deadline()
	if !time.Now().Before(deadline) {
		return &toolerr.Error{
			Code:      toolerr.DeadlineExceeded,
			Reason:    "the service did not finish its answer in time",
			Message:   "the service did not answer in time, so the result is not known.",
			Retryable: true,
		}
	}

	if ctx.Err() != nil {
		return connectionFailure(egress.Cause{Text: "the caller hung up", Transient: true})
	}
	return connectionFailure(egress.CauseOf(err))
}

// connectionFailure tells the model only whether trying again could help.
func connectionFailure(cause egress.Cause) *toolerr.Error {
	if !cause.Transient {
		return Unreachable(cause.Text)
	}
	return &toolerr.Error{
		Code:      toolerr.UpstreamError,
		Reason:    cause.Text,
		Message:   "the connection to the service failed.",
		Retryable: true,
	}
}
