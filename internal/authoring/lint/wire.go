package lint

import (
	"golang.org/x/net/http/httpguts"

	"toolgate/internal/base/jsontree"
	"toolgate/internal/contract"
)

// wireName is a name in one part of the upstream request, such as the query's "limit". Only one
// value may go under each.
type wireName struct {
	in   contract.Place
	name string
}

// checkHeaderName checks the name of a header that the document asks the gateway to send.
func (r *Report) checkHeaderName(name string, at jsontree.Pointer) {
	switch {
	case !httpguts.ValidHeaderFieldName(name):
		r.fault(at, "%q is not a valid header name", name)
	case contract.GatewayHeader(name):
		r.fault(at, "only the gateway sets the header %s", name)
	}
}
