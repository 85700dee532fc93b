package main

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync/atomic"
	"time"
)

// revision is one of MCP that both gateways speak.
const revision = "2025-06-18"

// transport keeps enough connections open that no caller has to make a new one under load.
var transport = &http.Transport{MaxIdleConnsPerHost: 32}

// client sends JSON to one gateway. It uses no MCP SDK, whose own work would blur the figures.
type client struct {
	url string

	// endpoint is the path of MCP.
	endpoint string

	// token is the bearer token, or "" for a gateway that needs none.
	token string

	http *http.Client
}

func newClient(url, token string) *client {
	return &client{
		url:      url,
		endpoint: "/mcp",
		token:    token,
		http:     &http.Client{Transport: transport, Timeout: time.Minute},
	}
}

// send makes a request that must succeed, and decodes the reply into out. It returns the time until
// the reply's last byte, which leaves the decoding out.
func send[T any](c *client, method, path, body string, out *T) (float64, error) {
	req, err := http.NewRequest(method, c.url+path, strings.NewReader(body))
	if err != nil {
		return 0, err
	}
	req.Header = http.Header{
		"Content-Type":         {"application/json"},
		"Accept":               {"application/json, text/event-stream"},
		"Mcp-Protocol-Version": {revision},
	}
	if c.token != "" {
		req.Header.Set("Authorization", "Bearer "+c.token)
	}

	start := time.Now()
	resp, err := c.http.Do(req)
	if err != nil {
		return 0, err
	}
	defer resp.Body.Close()
	data, err := io.ReadAll(resp.Body)
	took := millisecondsSince(start)

	succeeded := resp.StatusCode >= http.StatusOK && resp.StatusCode < http.StatusMultipleChoices
	if err != nil || !succeeded || json.Unmarshal(data, out) != nil {
		return 0, fmt.Errorf("%s answered %s: %.300s", path, resp.Status, data)
	}
	return took, nil
}

// rpcResult is as much of the result of a call or a list as the benchmark checks.
type rpcResult struct {
	Content    []struct{ Text string }
	Tools      []struct{ Name string }
	NextCursor string
}

// rpc sends an MCP request, and returns its result and the time that it took.
func (c *client) rpc(method, params string) (rpcResult, float64, error) {
	message := fmt.Sprintf(`{"jsonrpc":"2.0","id":1,"method":%q,"params":%s}`, method, params)
	var reply struct{ Result rpcResult }
	took, err := send(c, http.MethodPost, c.endpoint, message, &reply)
	return reply.Result, took, err
}

// initialize makes the request with which a client starts.
func (c *client) initialize() error {
	const params = `{"protocolVersion":"` + revision + `","capabilities":{},` +
		`"clientInfo":{"name":"bench","version":"1"}}`
	_, _, err := c.rpc("initialize", params)
	return err
}

// tasksAskedFor numbers the calls of the whole run.
var tasksAskedFor atomic.Int64

// call times one tool call, and compares its answer field for field. It asks for a task that no call
// has asked for, so that no cache can answer.
func (c *client) call() (float64, error) {
	id := fmt.Sprint("t", tasksAskedFor.Add(1))
	params := fmt.Sprintf(`{"name":%q,"arguments":{"id":%q,"view":"full","limit":10}}`, measuredTool, id)
	result, took, err := c.rpc("tools/call", params)
	if err != nil {
		return 0, err
	}

	if !result.holds(taskFor(id)) {
		return 0, fmt.Errorf("a wrong reply for %s: %.300s", id, fmt.Sprint(result))
	}
	return took, nil
}

// holds reports whether a call's result is the task. A note in it shows that `fields` was not applied.
func (r rpcResult) holds(want task) bool {
	if len(r.Content) == 0 {
		return false
	}
	var got task
	err := json.Unmarshal([]byte(r.Content[0].Text), &got)
	return err == nil && got == want
}

// list times the reading of every page of the tool list, which must have wantTools tools.
func (c *client) list(wantTools int) (float64, error) {
	names, took, err := c.listNames()
	if err == nil && len(names) != wantTools {
		return 0, fmt.Errorf("the list is off by %d tools", wantTools-len(names))
	}
	return took, err
}

// listNames returns the names on every page of the tool list, and the time that those took.
func (c *client) listNames() ([]string, float64, error) {
	var names []string
	total := 0.0
	params := "{}"
	for {
		page, took, err := c.rpc("tools/list", params)
		if err != nil {
			return nil, 0, err
		}
		total += took
		for _, tool := range page.Tools {
			names = append(names, tool.Name)
		}

		if page.NextCursor == "" {
			return names, total, nil
		}
		params = fmt.Sprintf(`{"cursor":%q}`, page.NextCursor)
	}
}
