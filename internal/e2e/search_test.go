package e2e

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"toolgate/internal/demo"
)

const shopFile = `service: shop
version: "1"
base_url: http://` + demo.Addr + `
operations:
  - id: orders
    tool: shop_orders
    purpose: List the orders of a customer.
    method: GET
    path: /orders
    audit: [customer]
    input_schema: {type: object, properties: {customer: {type: string, x-mcp-header: Customer}}}
    rules: [{argument: customer, among: user, optional: true}]
  - {id: cancel, tool: shop_cancel, purpose: Cancel an order., method: POST, path: /cancel, approval: {self: true}}
  - {id: margins, tool: shop_margins, purpose: The margins on orders., method: GET, path: /margins, roles: [boss]}
  - {id: stock, tool: shop_stock, purpose: 查询商品的库存数量, method: GET, path: /stock}
  - {id: old, tool: old_orders, purpose: List archived orders., method: GET, path: /old}
`

// searchable publishes shopFile, and serves all of it but old_orders at the toolset "shop".
func (w *world) searchable() {
	w.Helper()
	w.publish(shopFile)
	w.admin(200, "PUT /toolsets/shop", `{"tools":["shop_*"],"search":true}`)
}

// searchFor returns the result of a search, whose arguments are JSON.
func (s *session) searchFor(arguments string) *mcp.CallToolResult {
	s.t.Helper()
	params := &mcp.CallToolParams{Name: "search_tools", Arguments: json.RawMessage(arguments)}
	res, err := s.CallTool(s.t.Context(), params)
	check(s.t, err)
	return res
}

// search returns the names that a query finds.
func (s *session) search(query string) []string {
	s.t.Helper()
	text := blockText(s.searchFor(fmt.Sprintf(`{"query":%q}`, query)), answerBlock)
	contains(s.t, text, `{"tools":[`)
	return column(response{body: text}.at("/tools"), "name")
}

func TestSearchFindsOnlyTheCallersTools(t *testing.T) {
	t.Parallel()
	everywhere(t, func(w *world) {
		w.searchable()
		token := w.key(agent)
		s := w.connectToToolset("shop", token)
		reader := w.connectToToolset("shop", w.key(`{"user":"u2"}`))

		equal(w, s.tools(), []string{"call_read_tool", "call_write_tool", "search_tools"})
		equal(w, reader.tools(), []string{"call_read_tool", "search_tools"})
		equal(w, s.search("cancelling orders"), []string{"shop_cancel", "shop_orders"})
		equal(w, reader.search("cancelling orders"), []string{"shop_orders"})
		equal(w, s.search("还有多少库存"), []string{"shop_stock"})
		equal(w, len(s.search("archived margins")), 0)

		// What is found is what a list would have said.
		found := response{body: blockText(s.searchFor(`{"query":"shop_orders","limit":1}`), answerBlock)}
		equal(w, len(found.at("/tools").Items), 1)
		contains(w, w.post(token, listMessage).body, found.at("/tools/0").String())

		for _, wrong := range []string{`{}`, `{"query":" "}`, `{"query":"a","limit":0}`, `{"query":"a","tag":"x"}`} {
			res := s.searchFor(wrong)
			equal(w, res.IsError, true)
			contains(w, blockText(res, answerBlock), "invalid_argument")
		}

		w.admin(200, "POST /tools/shop_cancel/disable", "")
		equal(w, s.search("cancelling orders"), []string{"shop_orders"})
		equal(w, s.tools(), []string{"call_read_tool", "search_tools"})
		w.admin(200, "POST /versions/shop/1/unpublish", "")
		equal(w, len(s.search("orders")), 0)
		w.silent()
	})
}

func TestACallByNamePassesEveryCheck(t *testing.T) {
	t.Parallel()
	everywhere(t, func(w *world) {
		w.searchable()
		s := w.connectToToolset("shop", w.key(agent))

		done := s.call("ok", "call_read_tool", `{"name":"shop_orders","arguments":{"customer":"u1"}}`)
		equal(w, w.only().RequestURI, "/orders?customer=u1")
		contains(w, w.record(done.about.TraceID).String(), `"tool":"shop_orders"`, `"subject":{"customer":"u1"}`)

		s.call("not_allowed", "call_read_tool", `{"name":"shop_orders","arguments":{"customer":"u2"}}`)
		s.call("invalid_argument", "call_read_tool", `{"name":"shop_orders","arguments":{"customer":7}}`)
		s.call("invalid_argument", "call_read_tool", `{"name":"shop_orders","arguments":"{}"}`)
		misplaced := s.call("invalid_argument", "call_read_tool", `{"name":"shop_orders","customer":"u1"}`)
		contains(w, misplaced.text, "inside")
		s.callWith("version_mismatch", &mcp.CallToolParams{
			Meta:      mcp.Meta{"toolgate/digest": "other"},
			Name:      "call_read_tool",
			Arguments: json.RawMessage(`{"name":"shop_orders"}`),
		})

		// A tool that is not the caller's cannot be told from one that does not exist.
		absent := s.call("invalid_argument", "call_read_tool", `{"name":"shop_absent"}`)
		for _, name := range []string{`"shop_margins"`, `"old_orders"`, `"call_write_tool"`, `"search_tools"`, `7`} {
			for _, wrapper := range []string{"call_read_tool", "call_write_tool"} {
				hidden := s.call("invalid_argument", wrapper, `{"name":`+name+`}`)
				equal(w, []string{hidden.text, hidden.about.Digest}, []string{absent.text, ""})
				equal(w, w.record(hidden.about.TraceID).Get("code").Str(), "unknown_tool")
			}
		}

		// An approval is of the named call, and not even an approved write runs as a read.
		const cancel = `{"name":"shop_cancel"}`
		id := s.hold("call_write_tool", cancel)
		equal(w, s.hold("shop_cancel", `{}`), id)
		w.decide(w.key(`{"user":"u1","tenant":"t1","approver":true}`), id, "approve")
		contains(w, s.call("invalid_argument", "call_read_tool", cancel).text, "call_write_tool")
		w.silent()
		s.call("ok", "call_write_tool", cancel)
		equal(w, w.only().Method, "POST")

		reader := w.connectToToolset("shop", w.key(`{"user":"u2","per_minute":1000}`))
		reader.protocolError(jsonrpc.CodeInvalidParams, "call_write_tool")
		equal(w, reader.call("invalid_argument", "call_read_tool", cancel).text, absent.text)
		w.silent()
	})
}

// The three names were free for tools before there were toolsets.
func TestAToolMayHaveTheNameOfASearchTool(t *testing.T) {
	t.Parallel()
	w := embedded(t)
	w.publish(service("search", "1", "tools GET /own"), service("call", "1", "read_tool GET /own"))
	w.admin(200, "PUT /toolsets/all", `{"tools":["*"]}`)

	token := w.key(agent)
	for _, s := range []*session{w.connectTo(0, token, newestRevision), w.connectToToolset("all", token)} {
		for _, tool := range []string{"search_tools", "call_read_tool"} {
			s.call("ok", tool, `{}`)
			equal(w, w.only().RequestURI, "/own")
		}
	}
}

func TestASearchToolsetsListStaysUnder4KB(t *testing.T) {
	t.Parallel()
	w := embedded(t)
	for i := range 60 {
		w.publish(service(fmt.Sprintf("%s%02d", strings.Repeat("s", 30), i), "1", "add POST /x"))
	}
	w.admin(200, "PUT /toolsets/all", `{"tools":["*"],"search":true}`)

	list := send("POST", w.urls[0]+"/mcp/all", w.key(agent), listMessage).body
	contains(w, list, "call_write_tool", "and 20 more")
	t.Logf("the list has %d bytes", len(list))
	if len(list) >= 4000 {
		t.Error("that is too many")
	}
}
