package lint

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"toolgate/internal/base/jsontree"
	"toolgate/internal/contract"
)

// This file refuses what does not apply to a service's protocol, as it would be passed over without a word.

// checkProtocol reports whether an operation has only the fields of its service's protocol. If not, the other
// rules would report what follows from that.
func (r *Report) checkProtocol(c *contract.Contract, opAt jsontree.Pointer) bool {
	op := &c.Operation
	if !c.Service.IsMCP() {
		return r.refuseUses(opAt, "is for an MCP server's tool: give the service protocol: mcp", []ruleUse{
			{name: "remote", isSet: op.Remote != ""},
			{name: "remote_digests", isSet: op.RemoteDigests != nil},
		})
	}

	r.checkMCPParams(op.Params, opAt.Child("params"))
	r.checkMCPHeaders(op.Inject, opAt.Child("inject"))
	r.checkMCPResult(&op.Result, opAt.Child("result"))
	return r.refuseUses(opAt, "does not apply to an MCP server's tool, which remote names", []ruleUse{
		{name: "method", isSet: op.Method != ""},
		{name: "path", isSet: op.Path != ""},
		{name: "body_type", isSet: op.BodyType != ""},
	})
}

func (r *Report) checkMCPParams(params map[string]contract.Param, at jsontree.Pointer) {
	places := []contract.Place{"", contract.InBody, contract.InNone}
	for _, argument := range slices.Sorted(maps.Keys(params)) {
		if !slices.Contains(places, params[argument].In) {
			r.fault(at.Child(argument), "an MCP server's tool takes only arguments: say in: body or in: none")
		}
	}
}

func (r *Report) checkMCPResult(result *contract.Result, at jsontree.Pointer) {
	const noHeaders = "an MCP server's result has no headers"
	r.refuseUses(at, noHeaders, []ruleUse{{name: "headers", isSet: len(result.Headers) > 0}})
	if result.FailsIf != nil && result.FailsIf.Header != "" {
		r.fault(at.Child("fails_if", "header"), noHeaders)
	}
	if result.Page != nil && result.Page.NextHeader != "" {
		r.fault(at.Child("page", "next_header"), noHeaders)
	}
	if result.Lookup {
		r.fault(at.Child("lookup"), "an MCP server's result has no status to say that a record does not exist")
	}
}

// checkMCPService checks the headers that all of an MCP server's operations send.
func (r *Report) checkMCPService(service *contract.Service) {
	r.checkMCPHeaders(service.Inject, jsontree.Pointer{"inject"})
	for _, carrier := range service.Auth.Carriers() {
		if carrier.In == contract.InHeader && isTransportHeader(carrier.Name) {
			r.fault(jsontree.Pointer{"auth"}, "only the gateway sets the header %s", carrier.Name)
		}
	}
}

func (r *Report) checkMCPHeaders(injects []contract.Inject, at jsontree.Pointer) {
	for i, inject := range injects {
		if inject.In == contract.InHeader && isTransportHeader(inject.Name) {
			r.fault(at.Child(strconv.Itoa(i), "name"), "only the gateway sets the header %s", inject.Name)
		}
	}
}

// isTransportHeader leaves Mcp-Param-* to the author. A server may want an injected argument repeated there, and
// the reviewed schema no longer says so.
func isTransportHeader(name string) bool {
	folded := contract.FoldName(name)
	isMCP := strings.HasPrefix(folded, "mcp_") && !strings.HasPrefix(folded, "mcp_param_")
	return isMCP || folded == "accept" || folded == "last_event_id"
}
