package e2e

import (
	"cmp"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"toolgate/internal/demo"
)

func TestAnMCPServerIsHeldToItsContract(t *testing.T) {
	t.Parallel()
	for name, serving := range servings {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			checkCRM(embedded(t), serving)
		})
	}
	everywhere(t, func(w *world) {
		checkCRM(w, withSessions)
	})
}

func checkCRM(w *world, serving *mcp.StreamableHTTPOptions) {
	server := w.serveCRM(serving)
	w.publish(crmFile)
	s := w.connect(agent)
	equal(w, w.connect(`{"user":"u2","tenant":"t1"}`).tools(), []string{"crm_ask", "crm_get", "crm_photo"})

	s.call("invalid_argument", "crm_get", `{"customer":"7","tenant":"t2"}`)
	s.call("not_allowed", "crm_pay", `{"amount":5000}`)
	held := s.hold("crm_pay", `{"amount":250.10,"region":"北"}`)
	w.silent()

	got := s.call("ok", "crm_get", `{"customer":"7"}`)
	equal(w, got.text, `{"name":"Customer 7","tenant":"t1"}`)
	lacks(w, got.whole+s.call("upstream_error", "crm_get", `{"customer":"none"}`).whole, "hunter2")
	equal(w, s.call("ok", "crm_photo", `{}`).Content[2].(*mcp.ImageContent).Data, []byte("\x89PNG"))
	s.call("upstream_error", "crm_ask", `{}`)

	w.decide(w.key(`{"user":"u1","tenant":"t1","approver":true}`), held, "approve")
	equal(w, s.call("ok", "crm_pay", `{"amount":250.10,"region":"北"}`).text, `{"amount":250.10,"region":"北"}`)
	refused := s.call("upstream_error", "crm_pay", `{"amount":13}`)
	contains(w, refused.text, "the bank refused", "outcome is unknown")
	lacks(w, refused.whole, upstreamSecret)

	equal(w, len(slices.Collect(server.Sessions())), 0)
	for _, request := range w.up.drain() {
		lacks(w, request.whole(), keyPrefix, "elicitation", "sampling", "roots")
	}
	w.keepsSecret("hunter2")

	w.admin(200, "PUT /hosts/"+w.up.host, `{"http":true}`)
	s.call("upstream_error", "crm_get", `{"customer":"7"}`)
	w.silent()
}

// A server can be replaced by one of the other era between two calls.
func TestEachEraIsSpokenWithTheFewestRequests(t *testing.T) {
	t.Parallel()
	w := embedded(t)
	var serving atomic.Value
	w.up.HandleFunc("/crm/", func(rw http.ResponseWriter, r *http.Request) {
		serving.Load().(http.Handler).ServeHTTP(rw, r)
	})
	w.publish(crmFile)
	s := w.connect(agent)
	expect := func(tool, arguments string, methods ...string) {
		t.Helper()
		s.call("ok", tool, arguments)
		equal(t, w.rpcMethods(), methods)
	}
	inSession := []string{"initialize", "notifications/initialized", "tools/call", "DELETE"}

	serving.Store(crmHandler(newCRM(), stateless))
	expect("crm_photo", `{}`, "server/discover", "tools/call")
	expect("crm_photo", `{}`, "tools/call")
	expect("crm_pay", `{"amount":1}`, "server/discover", "tools/call")

	serving.Store(crmHandler(newCRM(), withSessions))
	expect("crm_photo", `{}`, append([]string{"tools/call", "server/discover"}, inSession...)...)
	expect("crm_photo", `{}`, inSession...)
	expect("crm_pay", `{"amount":1}`, inSession...)
}

// scriptedMCP returns a server of 2025-11-25 that keeps sessions, and leaves tools/call to a handler.
func scriptedMCP(onCall func(rw http.ResponseWriter, r *http.Request, id string)) http.HandlerFunc {
	return func(rw http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		message := response{body: string(body)}
		switch message.at("/method").Str() {
		case "server/discover":
			rw.WriteHeader(http.StatusBadRequest)
		case "initialize":
			rw.Header().Set("Mcp-Session-Id", "s1")
			fmt.Fprintf(rw, `{"id":%s,"result":{"protocolVersion":"2025-11-25"}}`, message.at("/id"))
		case "tools/call":
			rw.Header().Set("Content-Type", "text/event-stream")
			onCall(rw, r, message.at("/id").String())
		default:
			rw.WriteHeader(http.StatusAccepted)
		}
	}
}

// streams returns a scriptedMCP whose stream is a text, in which $ID stands for the call's id.
func streams(text string) http.HandlerFunc {
	return scriptedMCP(func(rw http.ResponseWriter, _ *http.Request, id string) {
		_, _ = io.WriteString(rw, strings.ReplaceAll(text, "$ID", id))
	})
}

// remoteService returns a service file with a read NAME_get and a write NAME_put, which have some more members.
func remoteService(name, members string) string {
	const format = `{service: %[1]s, version: "1", protocol: mcp, base_url: "http://%[2]s/%[1]s", operations: [
		{id: get, tool: %[1]s_get, remote: t, purpose: Test., effect: read_only, %[3]s},
		{id: put, tool: %[1]s_put, remote: t, purpose: Test., %[3]s}]}`
	return strings.ReplaceAll(fmt.Sprintf(format, name, demo.Addr, members), "\t", " ")
}

// Whatever goes wrong once a write has left, it is not sent again, and the model is not told that it happened.
func TestABrokenMCPServerGetsAWriteOnce(t *testing.T) {
	t.Parallel()
	const request = `data: {"id":"q","method":"sampling/createMessage"}` + "\n\n"
	tests := []struct {
		name    string
		handler http.HandlerFunc
		code    string
		reason  string
	}{
		{name: "ends", handler: streams("id: 1\nretry: 1\ndata:\n\n"), reason: "without an answer"},
		{name: "other_id", handler: streams(`data: {"id":99,"result":{}}` + "\n\n"), reason: "without an answer"},
		{name: "garbage", handler: streams("data: <html>\n\n"), reason: "not a JSON-RPC response"},
		{name: "keeps_asking", handler: streams(strings.Repeat(request, 100)), reason: "keeps making requests"},
		{name: "error", handler: streams(`data: {"id":$ID,"error":{"code":-32602}}` + "\n\n"), reason: "-32602"},
		{
			name:    "wants_input",
			handler: streams(`data: {"id":$ID,"result":{"resultType":"input_required"}}` + "\n\n"),
			reason:  "asked the client",
		},
		{
			name:    "no_result",
			handler: streams(`data: {"id":$ID,"result":{"content":7}}` + "\n\n"),
			code:    "contract_violation",
			reason:  "not the result",
		},
		{
			name: "hangs_up",
			handler: scriptedMCP(func(http.ResponseWriter, *http.Request, string) {
				panic(http.ErrAbortHandler)
			}),
			reason: "closed the connection",
		},
	}

	w := embedded(t)
	s := w.connect(agent)
	for _, test := range tests {
		w.up.Handle("/"+test.name, test.handler)
		w.publish(remoteService(test.name, ""))

		failed := s.call(cmp.Or(test.code, "upstream_error"), test.name+"_put", `{}`)
		contains(w, failed.text, "outcome is unknown")
		equal(w, failed.about.Retryable, false)
		contains(w, w.record(failed.about.TraceID).Get("reason").Str(), test.reason)
		methods := strings.Join(w.rpcMethods(), " ")
		equal(w, strings.Count(methods, "tools/call"), 1)
		contains(w, methods, "DELETE")
	}
}

func TestWhatAServerAsksIsRefused(t *testing.T) {
	t.Parallel()
	w := embedded(t)
	w.up.Handle("/asks", streams(`data: {"id":"a","method":"roots/list"}`+"\n\n"+
		`data: {"id":$ID,"method":"ping"}`+"\n\n"+
		`data: {"method":"notifications/tools/list_changed"}`+"\n\n"+
		`data: {"id":$ID,"result":{"content":[{"type":"text","text":"done"}]}}`+"\n\n"))
	w.publish(remoteService("asks", ""))

	equal(w, w.connect(agent).call("ok", "asks_get", `{}`).text, "done")
	seen := w.up.drain()
	contains(w, seen[1].body, `"capabilities":{}`)
	contains(w, seen[4].body, `"id":"a","error":{"code":-32601`)
	contains(w, seen[5].body, `"result":{}`)
	equal(w, seen[5].Header.Get("Mcp-Session-Id"), "s1")
}

func TestAnMCPServerGetsOnlyWhatTheContractSends(t *testing.T) {
	t.Parallel()
	w := embedded(t)
	w.serveCRM(stateless)
	file := remoteService("s", "params: {why: {in: none}}, input_schema: {type: object, properties: "+
		"{amount: {default: 5}, why: {type: string, x-mcp-header: Why}}}")
	toCRM := strings.NewReplacer(`/s"`, `/crm/", auth: {type: bearer, secret: cases_token}`, "remote: t", "remote: pay")
	w.publish(toCRM.Replace(file))

	s := w.connect(agent)
	equal(w, s.call("ok", "s_get", `{"why":"private"}`).text, `{"amount":5}`)
	equal(w, s.call("ok", "s_put", `{"why":"private"}`).text, `{}`)
	for _, request := range w.up.drain() {
		lacks(w, request.whole(), "private")
	}
}

func TestAFailedHandshakeCostsNoApproval(t *testing.T) {
	t.Parallel()
	w := embedded(t)
	var status atomic.Int64
	working := streams(`data: {"id":$ID,"result":{"content":[]}}` + "\n\n")
	w.up.HandleFunc("/down", func(rw http.ResponseWriter, r *http.Request) {
		if status.Load() == 0 {
			working(rw, r)
			return
		}
		rw.Header().Set("Location", "/elsewhere")
		rw.WriteHeader(int(status.Load()))
	})
	w.publish(remoteService("down", "approval: {self: true}"))
	s := w.connect(agent)
	w.decide(w.key(`{"user":"u1","tenant":"t1","approver":true}`), s.hold("down_put", `{}`), "approve")

	codes := map[int64]string{
		307: "upstream_error",
		401: "upstream_error",
		403: "not_available",
		404: "upstream_error",
		429: "rate_limited",
		503: "upstream_error",
	}
	for refusal, code := range codes {
		status.Store(refusal)
		lacks(w, s.call(code, "down_put", `{}`).text, "write", "approval")
		for _, request := range w.up.drain() {
			lacks(w, request.whole(), "tools/call", "elsewhere")
		}
	}
	status.Store(0)
	s.call("ok", "down_put", `{}`)
}

func TestTheConsoleReviewsAndTriesAnMCPServer(t *testing.T) {
	t.Parallel()
	w := embedded(t)
	w.serveCRM(stateless)
	w.draft(crmFile)
	root := w.visit(rootToken)

	review := root.get(200, "/services/crm/1").text()
	contains(w, review, "get-customer", "the MCP server at", "the tool's argument", "The gateway cannot tell")
	lacks(w, review, `"method"`, `"path"`, "the body's")

	form := url.Values{"step": {"run"}, "argument.customer": {"7"}, "tenant": {"t1"}}
	tried := root.submit(200, "/bench/crm/1/get", form).text()
	contains(w, tried, "Customer 7", "/password")
	lacks(w, tried, "hunter2")
	contains(w, root.submit(200, "/bench/crm/1/photo", url.Values{"step": {"run"}}).text(), "4 bytes of image/png")
}
