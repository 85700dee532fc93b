package upstream_test

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"toolgate/internal/base/identity"
	"toolgate/internal/base/toolerr"
	"toolgate/internal/call/credential"
	"toolgate/internal/call/egress"
	"toolgate/internal/call/plan"
	"toolgate/internal/call/upstream"
	"toolgate/internal/contract"
	"toolgate/internal/contracttest"
)

// service is a loopback server, and an upstream that may reach it.
type service struct {
	server   *httptest.Server
	rights   contract.HostRights
	requests atomic.Int64
}

func startService(t *testing.T, handler http.HandlerFunc) *service {
	t.Helper()
	s := &service{rights: contract.HostRights{Private: true, HTTP: true}}
	s.server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		s.requests.Add(1)
		handler(w, r)
	}))
	t.Cleanup(s.server.Close)
	return s
}

// prepare readies a POST to the service.
func (s *service) prepare(ctx context.Context, t *testing.T, trace upstream.Trace) upstream.Request {
	t.Helper()
	tool := plan.Tool{
		Contract: contracttest.Compile(t, fmt.Sprintf(`method: POST, base_url: %q`, s.server.URL)),
		Hosts:    contract.Allowlist{s.server.Listener.Addr().String(): s.rights},
	}
	p, failure := plan.New(&identity.Principal{User: "ada"}, tool, nil)
	if failure != nil {
		t.Fatal(failure)
	}

	client := egress.New()
	t.Cleanup(client.Close)
	over := upstream.New(credential.NewProvider(credential.Sources{Egress: client}))
	request, failure := over.Prepare(ctx, p, trace)
	if failure != nil {
		t.Fatal(failure)
	}
	if s.requests.Load() > 0 {
		t.Fatal("preparing sent a request")
	}
	return request
}

func TestAnAttemptSaysHowFarAWriteGot(t *testing.T) {
	t.Parallel()
	tests := []struct {
		name       string
		handler    http.HandlerFunc
		notPrivate bool
		expired    bool

		delivery upstream.Delivery
		status   int
		// failure is "" if there is a whole answer.
		failure toolerr.Code
	}{
		{
			name:     "an answer that says no",
			handler:  http.NotFound,
			delivery: upstream.Answered,
			status:   http.StatusNotFound,
		},
		{
			name:     "a redirect, which is not followed",
			handler:  http.RedirectHandler("/elsewhere", http.StatusTemporaryRedirect).ServeHTTP,
			delivery: upstream.Answered,
			status:   http.StatusTemporaryRedirect,
		},
		{
			name:     "an answer that is cut short",
			handler:  announceLength(10),
			delivery: upstream.Answered,
			status:   http.StatusOK,
			failure:  toolerr.UpstreamError,
		},
		{
			name:     "an answer that is too large",
			handler:  announceLength(contract.MaxReplyBytes + 1),
			delivery: upstream.Answered,
			status:   http.StatusOK,
			failure:  toolerr.ContractViolation,
		},
		{
			name:     "a connection that drops",
			handler:  func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) },
			delivery: upstream.PerhapsSent,
			failure:  toolerr.UpstreamError,
		},
		{name: "a private address", notPrivate: true, delivery: upstream.NotSent, failure: toolerr.UpstreamError},
		{name: "no time left", expired: true, delivery: upstream.NotSent, failure: toolerr.DeadlineExceeded},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			t.Parallel()
			s := startService(t, test.handler)
			s.rights.Private = !test.notPrivate
			timeout := time.Minute
			if test.expired {
				timeout = 0
			}
			ctx, cancel := context.WithTimeout(t.Context(), timeout)
			defer cancel()

			attempt, failure := s.prepare(ctx, t, upstream.Trace{Start: time.Now()}).Send(ctx)

			var code toolerr.Code
			if failure != nil {
				code = failure.Code
			}
			if attempt.Delivery != test.delivery || attempt.Reply.Status != test.status || code != test.failure {
				t.Errorf("got the delivery %d, the status %d and %v", attempt.Delivery, attempt.Reply.Status, failure)
			}
			wantRequests := int64(1)
			if test.delivery == upstream.NotSent {
				wantRequests = 0
			}
			if got := s.requests.Load(); got != wantRequests {
				t.Errorf("the service got %d requests, want %d", got, wantRequests)
			}
			if failure != nil && strings.Contains(failure.Message+failure.Reason, "127.0.0.1") {
				t.Errorf("the failure names the address: %+v", failure)
			}
		})
	}
}

// announceLength answers with a header that promises a body, and sends none.
func announceLength(length int) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Length", strconv.Itoa(length))
	}
}

func TestOnlyAWellFormedTraceparentIsPassedOn(t *testing.T) {
	t.Parallel()
	const wellFormed = "00-0af7651916cd43dd8448eb211c80319c-b7ad6b7169203331-01"
	for parent, want := range map[string]string{
		wellFormed:        "id " + wellFormed,
		wellFormed + "\n": "id ",
		"anything else":   "id ",
	} {
		s := startService(t, func(w http.ResponseWriter, r *http.Request) {
			fmt.Fprint(w, r.Header.Get("X-Request-Id")+" "+r.Header.Get("Traceparent"))
		})
		ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
		attempt, failure := s.prepare(ctx, t, upstream.Trace{ID: "id", Parent: parent}).Send(ctx)
		cancel()

		if failure != nil || string(attempt.Reply.Body) != want {
			t.Errorf("for %q the service got %q, %v", parent, attempt.Reply.Body, failure)
		}
	}
}
