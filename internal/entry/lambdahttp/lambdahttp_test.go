package lambdahttp

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"net/http"
	"strings"
	"testing"
	"time"
)

func TestAdapt(t *testing.T) {
	t.Parallel()
	invocationEnd := time.Now().Add(time.Hour)
	tests := []struct {
		name       string
		path       string // The default is "/".
		handler    http.HandlerFunc
		wantStatus int
		wantBody   string // This is how the body starts.
	}{
		{
			name: "commas stay in a header",
			handler: func(w http.ResponseWriter, r *http.Request) {
				_, _ = fmt.Fprint(w, r.Header.Get("Accept"))
			},
			wantStatus: http.StatusOK,
			wantBody:   "a/b, c/d",
		},
		{
			name: "the first status stands",
			handler: func(w http.ResponseWriter, _ *http.Request) {
				w.WriteHeader(http.StatusAccepted)
				w.WriteHeader(http.StatusConflict)
			},
			wantStatus: http.StatusAccepted,
		},
		{
			name: "a write settles the status",
			handler: func(w http.ResponseWriter, _ *http.Request) {
				_, _ = fmt.Fprint(w, "a")
				w.WriteHeader(http.StatusConflict)
			},
			wantStatus: http.StatusOK,
			wantBody:   "a",
		},
		{
			name:       "nothing is written",
			handler:    func(http.ResponseWriter, *http.Request) {},
			wantStatus: http.StatusOK,
		},
		{
			name: "a flush succeeds",
			handler: func(w http.ResponseWriter, _ *http.Request) {
				_, _ = fmt.Fprint(w, http.NewResponseController(w).Flush())
			},
			wantStatus: http.StatusOK,
			wantBody:   "<nil>",
		},
		{
			name:       "a bare percent sign",
			path:       "/50%",
			wantStatus: http.StatusBadRequest,
			wantBody:   `{"error":{"code":"invalid_request"`,
		},
		{
			name: "a panic",
			handler: func(http.ResponseWriter, *http.Request) {
				panic("x")
			},
			wantStatus: http.StatusInternalServerError,
			wantBody:   `{"error":{"code":"internal"`,
		},
		{
			name: "a reply that is past 6 MB once quoted",
			handler: func(w http.ResponseWriter, _ *http.Request) {
				_, _ = fmt.Fprint(w, strings.Repeat(`"`, 3<<20))
			},
			wantStatus: http.StatusInternalServerError,
			wantBody:   `{"error":{"code":"too_large"`,
		},
		{
			name: "time is left to reply",
			handler: func(w http.ResponseWriter, r *http.Request) {
				deadline, _ := r.Context().Deadline()
				_, _ = fmt.Fprint(w, invocationEnd.Sub(deadline))
			},
			wantStatus: http.StatusOK,
			wantBody:   "250ms",
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			t.Parallel()
			ctx, cancel := context.WithDeadline(t.Context(), invocationEnd)
			defer cancel()

			function := Adapt(test.handler, slog.New(slog.DiscardHandler))
			reply, err := function(ctx, lambdaEvent{
				RawPath: cmp.Or(test.path, "/"),
				Headers: map[string]string{"accept": "a/b, c/d"},
			})
			if err != nil {
				t.Fatal(err)
			}
			if reply.StatusCode != test.wantStatus || !strings.HasPrefix(reply.Body, test.wantBody) {
				t.Errorf("got %d %.100s", reply.StatusCode, reply.Body)
			}
		})
	}
}
