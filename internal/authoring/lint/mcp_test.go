package lint_test

import (
	"testing"

	"toolgate/internal/authoring/lint"
	"toolgate/internal/contracttest"
)

func TestFaultsOfAnMCPServersOperation(t *testing.T) {
	t.Parallel()
	mcp := "protocol: mcp, " + takes("a: {default: 1}")
	runFaultTests(t, []lintTest{
		{name: "a read", members: mcp + "effect: read_only"},
		{name: "a renamed argument", members: mcp + "params: {a: {name: b}}"},
		{name: "an injected copy", members: mcp + "inject: [{from: tenant, in: header, name: Mcp-Param-Tenant}]"},
		{name: "another protocol", members: "protocol: grpc", want: "/protocol:"},
		{name: "remote without it", members: "remote: x", want: "/remote: is for an MCP server"},
		{name: "a method", members: mcp + "method: GET", want: "/method: does not apply"},
		{name: "a path", members: mcp + "path: /x", want: "/path: does not apply"},
		{name: "a body type", members: mcp + "body_type: text/plain", want: "/body_type: does not apply"},
		{name: "an argument elsewhere", members: mcp + "params: {a: {in: query}}", want: "takes only arguments"},
		{name: "an injected argument", members: mcp + "inject: [{from: user, in: body, name: A}]", want: "lands on"},
		{name: "the session", members: mcp + "inject: [{value: x, in: header, name: mcp-session-id}]", want: "only"},
		{name: "as a credential", members: mcp + "auth: {type: header, name: Mcp-Name, secret: s}", want: "only the"},
		{name: "headers", members: mcp + "result: {headers: [Mcp-Session-Id]}", want: "no headers"},
		{name: "a header's failure", members: mcp + "result: {fails_if: {header: X}}", want: "no headers"},
		{name: "a lookup", members: mcp + "result: {lookup: true}", want: "/lookup:"},
	})
}

func TestOnlyAWritesDefaultsAreNotSentToAnMCPServer(t *testing.T) {
	t.Parallel()
	mcp := "protocol: mcp, " + takes("dry_run: {default: true}")
	runWarningTests(t, []lintTest{
		{name: "a write", members: mcp, want: "this default is not sent"},
		{name: "a read", members: mcp + "effect: read_only"},
	})
}

func TestEachProtocolRequiresItsOwnFields(t *testing.T) {
	t.Parallel()
	const document = "{service: s, version: '1', base_url: 'https://s.example', operations: [{id: a, purpose: p}]"
	for protocol, wanted := range map[string][]string{"": {"method", "path"}, ", protocol: mcp": {"remote"}} {
		_, report := lint.Parse(contracttest.Tree(t, document+protocol+"}"))
		for _, field := range wanted {
			checkFindings(t, report.Faults, "/operations/0/"+field+": is required")
		}
	}
}
