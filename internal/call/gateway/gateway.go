package gateway

import (
	"context"
	"fmt"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"toolgate/internal/base/identity"
	"toolgate/internal/base/toolerr"
	"toolgate/internal/call/approval"
	"toolgate/internal/call/audit"
	"toolgate/internal/call/plan"
	"toolgate/internal/call/policy"
	"toolgate/internal/call/quota"
	"toolgate/internal/call/result"
	"toolgate/internal/call/search"
	"toolgate/internal/call/upstream"
	"toolgate/internal/contract"
	"toolgate/internal/state/catalog"
)

// Gateway holds the parts that a call uses. It is safe for concurrent use.
type Gateway struct {
	Catalog   *catalog.Catalog
	Quota     *quota.Limiter
	Approvals *approval.Desk
	Upstream  upstream.Upstream
	Records   *audit.Records
	Reporter  *audit.Reporter
	Finder    *search.Finder
}

// Call is what a caller asks for. Nothing in it has been checked.
type Call struct {
	Tool string
	// Arguments stays text until the caller is known, so that a stranger cannot have a tree built.
	Arguments jsontext.Value
	// Digest, unless it is "", is the only content of the tool that the caller accepts.
	Digest string
	// Traceparent is passed on to the upstream if it is well-formed.
	Traceparent string
	// CheckHeaders, if it is set, refuses a request whose headers disagree with its arguments. It runs
	// only once the tool is known to be the caller's, since its refusal shows that the tool exists.
	CheckHeaders func(*contract.Contract) error

	// triedBy is the admin who makes the call as a trial. It is nil for an assistant's call.
	triedBy *identity.Principal
	// wrapper is the tool through which this one is called by its name, or nil.
	wrapper *wrapper
}

func (c *Call) isTrial() bool {
	return c.triedBy != nil
}

// checkExpectations refuses a call that says something of the tool that is not so.
func (c *Call) checkExpectations(tool plan.Tool) *toolerr.Error {
	if c.wrapper != nil {
		if failure := c.wrapper.check(tool); failure != nil {
			return failure
		}
	}
	if c.CheckHeaders != nil && c.CheckHeaders(tool.Contract.Contract) != nil {
		return toolerr.Invalid("a header disagrees with its argument", "a header disagrees with its argument.")
	}
	if c.Digest != "" && c.Digest != tool.Digest {
		return &toolerr.Error{
			Code:   toolerr.VersionMismatch,
			Reason: "the caller asked for another digest",
			Message: "the tool has changed since it was listed. " +
				"List the tools again, and check the call against the new description.",
		}
	}
	return nil
}

// Outcome is how a call ended. Exactly one of Result and Err is set.
type Outcome struct {
	Record audit.Record
	Result *result.Result
	Err    *toolerr.Error
	// ReadAt is when the upstream's reply was read or given up on. If the upstream was not asked, it is
	// when the call arrived.
	ReadAt time.Time

	// CallerHasTool is whether the tool exists for the caller. If it does not, they must be told nothing
	// of the outcome.
	CallerHasTool bool
	// ByName is whether the tool was named in an argument of another.
	ByName bool
	// Exchange is set only for a trial that the upstream answered.
	Exchange *Exchange
	// Approval is nil unless the call waits for an approval, was denied one, or used one.
	Approval *approval.Ticket
	// title is the service's. It is set only if the caller has the tool.
	title string
}

// ErrorText is what the model reads of Err.
func (o *Outcome) ErrorText() string {
	return o.title + " error: " + string(o.Err.Code) + ": " + o.Err.Message
}

// Admit checks how a message arrives that neither lists nor calls. Its errors are those of Call.
func (g *Gateway) Admit(ctx context.Context, arrival catalog.Arrival) (catalog.Caller, error) {
	caller, err := g.Catalog.Admit(ctx, arrival)
	return caller, requireCaller(caller, err)
}

// ErrApproverKey is the identity.ErrUnauthenticated of a key that is valid, but is an approver's.
var ErrApproverKey = fmt.Errorf("%w: it is an approver's", identity.ErrUnauthenticated)

// requireCaller takes the outcome of checking an arrival, and adds that an approver is no caller.
func requireCaller(caller catalog.Caller, err error) error {
	if caller.Principal != nil && !policy.MayCallTools(caller.Principal).Allowed() {
		return ErrApproverKey
	}
	return err
}
