package main

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync/atomic"
	"time"

	"toolgate/internal/contract"
)

var httpClient = &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: 32}, Timeout: time.Minute}

// client sends JSON to one gateway.
type client struct{ url, token string }

// send decodes the reply into out, and returns the milliseconds until its last byte.
func send[T any](c client, method, path, body string, out *T) (float64, error) {
	req, _ := http.NewRequest(method, c.url+path, strings.NewReader(body))
	req.Header = http.Header{
		"Content-Type": {"application/json"}, "Accept": {"application/json, text/event-stream"}, "Mcp-Protocol-Version": {"2025-06-18"},
	}
	if c.token != "" {
		req.Header.Set("Authorization", "Bearer "+c.token)
	}
	start := time.Now()
	resp, err := httpClient.Do(req)
	if err != nil {
		return 0, err
	}
	defer resp.Body.Close()
	data, err := io.ReadAll(resp.Body)
	took := since(start)
	if err != nil || resp.StatusCode/100 != 2 || json.Unmarshal(data, out) != nil {
		return 0, fmt.Errorf("%s answered %s: %.300s", path, resp.Status, data)
	}
	return took, nil
}

func since(start time.Time) float64 { return float64(time.Since(start)) / float64(time.Millisecond) }

type reply struct {
	Result struct {
		Content    []struct{ Text string }
		Tools      []struct{ Name string }
		NextCursor string
	}
}

func (c client) rpc(method, params string) (r reply, ms float64, err error) {
	ms, err = send(c, http.MethodPost, "/mcp", fmt.Sprintf(`{"jsonrpc":"2.0","id":1,"method":%q,"params":%s}`, method, params), &r)
	return r, ms, err
}

var lastTask atomic.Int64

// call asks for a task that no call has asked for, and compares the answer field for field.
func (c client) call() (float64, error) {
	id := fmt.Sprint("t", lastTask.Add(1))
	r, ms, err := c.rpc("tools/call", fmt.Sprintf(`{"name":%q,"arguments":{"id":%q,"view":"full","limit":10}}`, measuredTool, id))
	var got task
	if err == nil && (len(r.Result.Content) == 0 || json.Unmarshal([]byte(r.Result.Content[0].Text), &got) != nil || got != taskFor(id)) {
		err = fmt.Errorf("a wrong reply for %s: %.300s", id, fmt.Sprint(r))
	}
	return ms, err
}

// list reads every page.
func (c client) list(want int) (total float64, err error) {
	for params := "{}"; ; {
		r, ms, err := c.rpc("tools/list", params)
		total, want, params = total+ms, want-len(r.Result.Tools), fmt.Sprintf(`{"cursor":%q}`, r.Result.NextCursor)
		if err == nil && r.Result.NextCursor == "" && want != 0 {
			err = fmt.Errorf("the list is off by %d tools", want)
		}
		if err != nil || r.Result.NextCursor == "" {
			return total, err
		}
	}
}

// publish puts tools behind a gateway through its admin API, and returns a key for them.
func (c client) publish(upstream string, tools int) (string, error) {
	steps := [][3]string{{http.MethodPut, "/hosts/" + strings.TrimPrefix(upstream, "http://"), `{"private":true,"http":true}`}}
	for first := 0; first < tools; first += contract.MaxOperations {
		version := fmt.Sprintf("/versions/s%d/1", first)
		steps = append(steps, [3]string{http.MethodPost, "/versions", serviceDocument(upstream, first, min(first+contract.MaxOperations, tools))},
			[3]string{http.MethodPost, version + "/publish"}, [3]string{http.MethodPost, version + "/activate"})
	}
	var key struct{ Token string }
	for _, step := range append(steps, [3]string{http.MethodPost, "/keys", `{"user":"bench"}`}) {
		if _, err := send(c, step[0], "/admin"+step[1], step[2], &key); err != nil {
			return "", err
		}
	}
	return key.Token, nil
}

// repeat returns the median of n measurements.
func repeat(n int, measure func() (float64, error)) (_ float64, err error) {
	values := make([]float64, n)
	for i := 0; i < n && err == nil; i++ {
		values[i], err = measure()
	}
	return median(values), err
}
