package result_test

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"toolgate/internal/base/toolerr"
	"toolgate/internal/call/result"
	"toolgate/internal/contracttest"
)

func TestStatuses(t *testing.T) {
	t.Parallel()
	tests := []struct {
		name          string
		statuses      []int
		wantCode      toolerr.Code
		wantRetryable bool
	}{
		{name: "bad arguments", statuses: []int{400, 422}, wantCode: toolerr.InvalidArgument},
		{name: "absent or forbidden", statuses: []int{403, 404, 410}, wantCode: toolerr.NotAvailable},
		{name: "limited", statuses: []int{429}, wantCode: toolerr.RateLimited, wantRetryable: true},
		{name: "passing", statuses: []int{408, 500, 599}, wantCode: toolerr.UpstreamError, wantRetryable: true},
		{name: "lasting", statuses: []int{302, 401, 405, 409}, wantCode: toolerr.UpstreamError},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			t.Parallel()
			c := contracttest.Compile(t, "")
			for _, status := range test.statuses {
				_, got := result.Check(c, nil, newReply(status, ""))
				if got == nil || got.Code != test.wantCode || got.Retryable != test.wantRetryable {
					t.Errorf("%d: got %#v", status, got)
				}
			}
		})
	}
}

func TestRetryAfter(t *testing.T) {
	t.Parallel()
	tests := []struct {
		name   string
		header string
		want   string
	}{
		{name: "seconds", header: "7", want: "Wait 7 seconds."},
		{name: "a date", header: now.Add(9 * time.Second).Format(http.TimeFormat), want: "Wait 10 seconds."},
		{name: "a past date", header: now.Add(-time.Hour).Format(http.TimeFormat), want: "Wait 1 seconds."},
		{name: "nonsense", header: "-1", want: "Wait 60 seconds."},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			t.Parallel()
			reply := newReply(http.StatusTooManyRequests, "")
			reply.Header.Set("Retry-After", test.header)

			got := outcome(contracttest.Compile(t, ""), nil, reply)
			if !strings.Contains(got, test.want) {
				t.Errorf("got %s", got)
			}
		})
	}
}

func TestEmptyBody(t *testing.T) {
	t.Parallel()
	const success = "Success: the service answered 204 No Content, with no content."
	tests := []struct {
		name      string
		operation string
		want      string
	}{
		{name: "no rules", operation: "", want: success},
		{name: "a read with fields", operation: "result: {fields: [/a]}", want: violation},
		{name: "a write with fields", operation: "method: POST, result: {fields: [/a]}", want: success},
		{name: "a write with a schema", operation: "method: POST, result: {schema: {type: object}}", want: violation},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			t.Parallel()
			got := outcome(contracttest.Compile(t, test.operation), nil, newReply(http.StatusNoContent, ""))
			if !strings.HasPrefix(got, test.want) {
				t.Errorf("got %s", got)
			}
		})
	}
}

func TestTextIsToldFromOtherBytes(t *testing.T) {
	t.Parallel()
	tests := []struct {
		name          string
		contentType   string
		body          string
		wantData      string
		wantMediaType string
	}{
		{name: "a kind of JSON", contentType: "application/problem+json", body: "{}", wantData: "{}"},
		{name: "another charset", contentType: "text/plain; charset=latin1", body: "\xe9", wantData: "é"},
		{name: "text with no type", body: "é", wantData: "é"},
		{name: "bytes with no type", body: "\xe9", wantData: "\xe9", wantMediaType: "application/octet-stream"},
		{name: "an image", contentType: "image/png", body: "PNG", wantData: "PNG", wantMediaType: "image/png"},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			t.Parallel()
			reply := newReply(http.StatusOK, test.body)
			reply.Header.Set("Content-Type", test.contentType)

			got, refusal := result.Check(contracttest.Compile(t, ""), nil, reply)
			if refusal != nil {
				t.Fatal(refusal)
			}
			if string(got.Data) != test.wantData || got.MediaType != test.wantMediaType {
				t.Errorf("got %q of type %q", got.Data, got.MediaType)
			}
		})
	}
}

func TestNoSpellingOfASecretReachesTheModel(t *testing.T) {
	t.Parallel()
	const (
		secret      = `k3y/a+b"&=`
		escapedJSON = `{"m": "no k3y\/a\u002Bb\"\u0026="}`
	)
	tests := []struct {
		name      string
		operation string
		body      string
	}{
		{name: "plain text", body: "no " + secret},
		{name: "JSON with needless escapes", body: escapedJSON},
		{name: "a URL", body: "no k3y%2Fa%2Bb%22%26%3D"},
		{name: "HTML", body: "no k3y/a+b&#34;&amp;="},
		{name: "across the cut", body: strings.Repeat("x", 1015) + secret},
		{name: "in the error's message", operation: "result: {error: /m}", body: escapedJSON},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			t.Parallel()
			reply := newReply(http.StatusBadRequest, test.body)
			reply.Secrets = []string{secret}

			_, refusal := result.Check(contracttest.Compile(t, test.operation), nil, reply)
			if strings.Contains(refusal.Message, "k3y") || !strings.Contains(refusal.Message, "[secret]") {
				t.Errorf("got %s", refusal.Message)
			}
		})
	}
}
