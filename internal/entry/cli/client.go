package cli

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"time"

	"github.com/go-json-experiment/json"

	"toolgate/internal/app"
	"toolgate/internal/entry/adminapi"
	"toolgate/internal/state/catalog"
)

// client talks to the admin API for one command. It looks for the gateway on first use.
type client struct {
	ctx        context.Context
	url, token string
}

// httpClient follows no redirect, so a token goes only where it was meant to.
var httpClient = &http.Client{
	Timeout:       app.RequestTimeout + 5*time.Second,
	CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
}

// refusal is the API's error, with what to do about it on the command line.
type refusal struct{ cause *catalog.Error }

var advice = map[catalog.Code]string{
	"unauthorized":             "check TOOLGATE_ADMIN_TOKEN",
	catalog.CodeBreakingChange: "to go ahead all the same, add --allow-breaking",
}

func (r refusal) Error() string {
	lines := []error{errors.New(inert(r.cause.Error()))}
	for _, detail := range r.cause.Details {
		lines = append(lines, errors.New("  "+inert(detail.String())))
	}
	if next := advice[r.cause.Code]; next != "" {
		lines = append(lines, errors.New(next))
	}
	return errors.Join(lines...).Error()
}

func refusedAs(err error, code catalog.Code) bool {
	r, ok := errors.AsType[refusal](err)
	return ok && r.cause.Code == code
}

// send makes a request with a JSON body. The path is below /admin, and already escaped.
func send[Out, In any](api *client, method, path string, in In) (*Out, error) {
	body, err := json.Marshal(in, json.Deterministic(true))
	if err != nil {
		return nil, err
	}
	return exchange[Out](api, method, path, body)
}

func exchange[Out any](api *client, method, path string, body []byte) (_ *Out, err error) {
	if api.url == "" {
		if api.url, api.token, err = findGateway(); err != nil {
			return nil, err
		}
	}
	req, err := http.NewRequestWithContext(api.ctx, method, api.url+"/admin"+path, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	req.Header.Set("Authorization", "Bearer "+api.token)
	req.Header.Set("Content-Type", "application/json")
	resp, err := httpClient.Do(req)
	if err != nil {
		return nil, fmt.Errorf("no answer from the gateway at %s: %w\nstart it with `toolgate serve`, or check TOOLGATE_URL", api.url, errors.Unwrap(err))
	}
	defer resp.Body.Close()
	data, err := io.ReadAll(resp.Body)
	if err != nil {
		return nil, fmt.Errorf("the gateway's answer was cut short: %w", err)
	}
	var out Out
	var failure adminapi.Failure
	switch {
	case resp.StatusCode/100 == 2 && json.Unmarshal(data, &out) == nil:
		return &out, nil
	case json.Unmarshal(data, &failure) == nil && failure.Error != nil:
		return nil, refusal{failure.Error}
	}
	return nil, fmt.Errorf("%s answered %s, and not as the admin API does: %.200q\nTOOLGATE_URL is the gateway's base URL, without /mcp", api.url, resp.Status, data)
}

func get[Out any](api *client, path string) (*Out, error) {
	return exchange[Out](api, http.MethodGet, path, nil)
}

// collect reads a list's pages, up to limit items or all of them for 0.
func collect[T any](api *client, path string, filters url.Values, limit int) (items []*T, err error) {
	query := url.Values{}
	for name := range filters {
		if filters.Get(name) != "" {
			query.Set(name, filters.Get(name))
		}
	}
	const pageSize = 200 // of the largest items, this many fit a Lambda reply
	for {
		size := pageSize
		if limit > 0 {
			size = min(size, limit-len(items))
		}
		query.Set("limit", strconv.Itoa(size))
		page, err := get[adminapi.List[T]](api, path+"?"+query.Encode())
		if err != nil {
			return nil, err
		}
		if items = append(items, page.Items...); page.NextCursor == nil || limit > 0 && len(items) >= limit {
			return items, nil
		}
		query.Set("cursor", *page.NextCursor)
	}
}

func versionPath(ref catalog.Ref) string { return "/versions/" + ref.Service + "/" + ref.Version }
