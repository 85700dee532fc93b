package lambdahttp

import (
	"context"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/aws/aws-lambda-go/events"
)

func TestAdapt(t *testing.T) {
	end := time.Now().Add(time.Hour)
	ctx, cancel := context.WithDeadline(t.Context(), end)
	defer cancel()
	type w = http.ResponseWriter
	type r = *http.Request
	for name, row := range map[string]struct {
		path    string
		handler http.HandlerFunc
		want    string
	}{
		"commas stay in a header":  {"/", func(w w, r r) { fmt.Fprint(w, r.Header.Get("Accept")) }, "200 a/b, c/d"},
		"the first status stands":  {"/", func(w w, _ r) { w.WriteHeader(http.StatusAccepted); w.WriteHeader(http.StatusConflict) }, "202 "},
		"a write settles a status": {"/", func(w w, _ r) { fmt.Fprint(w, "a"); w.WriteHeader(http.StatusConflict) }, "200 a"},
		"nothing is written":       {"/", func(w, r) {}, "200 "},
		"a flush":                  {"/", func(w w, _ r) { fmt.Fprint(w, http.NewResponseController(w).Flush()) }, "200 <nil>"},
		"a bare percent sign":      {"/50%", nil, `400 {"error":{"code":"invalid_request"`},
		"a panic":                  {"/", func(w, r) { panic("x") }, `500 {"error":{"code":"internal"`},
		"a reply past 6 MB":        {"/", func(w w, _ r) { _, _ = io.WriteString(w, strings.Repeat(`"`, 3<<20)) }, `500 {"error":{"code":"too_large"`},
		"time is left to reply": {"/", func(w w, r r) {
			deadline, _ := r.Context().Deadline()
			fmt.Fprint(w, end.Sub(deadline))
		}, "200 250ms"},
	} {
		event := events.APIGatewayV2HTTPRequest{RawPath: row.path, Headers: map[string]string{"accept": "a/b, c/d"}}
		reply, err := Adapt(row.handler, slog.New(slog.DiscardHandler))(ctx, event)
		if got := fmt.Sprint(reply.StatusCode, " ", reply.Body); err != nil || !strings.HasPrefix(got, row.want) {
			t.Errorf("%s: got %.100s, %v", name, got, err)
		}
	}
}
