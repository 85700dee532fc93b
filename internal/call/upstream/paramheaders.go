package upstream

import (
	"net/http"

	"github.com/mark3labs/mcp-go/mcp"

	"toolgate/internal/base/jsontree"
	"toolgate/internal/call/plan"
	"toolgate/internal/contract"
)

// addParamHeaders repeats in headers the arguments that the reviewed schema marks with x-mcp-header, since a server
// refuses a call without them. A header that the contract injects stays as it is.
func addParamHeaders(header http.Header, p *plan.Plan) {
	if !p.Contract().MayRepeatInHeaders() {
		return
	}

	sent := jsontree.NewObject()
	for name, value := range p.Arguments().Members() {
		if param, _ := p.Contract().Param(name); param.In != contract.InNone {
			sent.Add(name, value)
		}
	}
	params := jsontree.NewObject().Add("arguments", sent)
	tool := &mcp.Tool{RawInputSchema: []byte(p.Contract().InputSchema())}
	for name, value := range mcp.GenerateParamHeaders(tool, params.Append(nil)) {
		if header.Values(name) == nil {
			header.Set(name, value)
		}
	}
}
