// Package lambdahttp runs an http.Handler behind API Gateway's HTTP API, and makes it behave there
// as it does under net/http.
package lambdahttp

import (
	"context"
	"fmt"
	"log/slog"
	"net/http"
	"net/url"
	"runtime/debug"
	"time"

	"github.com/aws/aws-lambda-go/events"
	"github.com/awslabs/aws-lambda-go-api-proxy/httpadapter"

	"toolgate/internal/base/jsontree"
)

// ReplyReserve is the part of an invocation's time that the handler never gets, so that its reply
// still leaves.
const ReplyReserve = 250 * time.Millisecond

// maxReplyBytes is Lambda's 6 MB, less room for the headers.
const maxReplyBytes = 6<<20 - 16<<10

// Function is what lambda.Start takes.
type Function func(context.Context, events.APIGatewayV2HTTPRequest) (events.APIGatewayV2HTTPResponse, error)

// Adapt returns a function that answers every event with an HTTP reply, never a failed invocation.
func Adapt(handler http.Handler, log *slog.Logger) Function {
	return func(ctx context.Context, event events.APIGatewayV2HTTPRequest) (reply events.APIGatewayV2HTTPResponse, _ error) {
		if deadline, ok := ctx.Deadline(); ok {
			var cancel context.CancelFunc
			ctx, cancel = context.WithDeadline(ctx, deadline.Add(-ReplyReserve))
			defer cancel()
		}
		defer func() {
			if cause := recover(); cause != nil {
				log.Error("a request panicked", "cause", fmt.Sprint(cause), "stack", string(debug.Stack()))
				reply = failure(http.StatusInternalServerError, "internal", "the gateway failed, and its log says why")
			}
		}()
		reply, err := proxy(ctx, handler, event)
		if err != nil {
			return failure(http.StatusBadRequest, "invalid_request", "the URL or the body's encoding is malformed"), nil
		}
		if len(reply.Body) > maxReplyBytes/2 && jsontree.QuotedSize([]byte(reply.Body)) > maxReplyBytes {
			log.Error("a reply is over Lambda's limit", "route", event.RouteKey, "bytes", len(reply.Body))
			return failure(http.StatusInternalServerError, "too_large", "the reply is over Lambda's limit of 6 MB; ask for less"), nil
		}
		return reply, nil
	}
}

func proxy(ctx context.Context, handler http.Handler, event events.APIGatewayV2HTTPRequest) (events.APIGatewayV2HTTPResponse, error) {
	// The library would print a URL that it cannot parse into the log, as it is.
	if _, err := url.Parse("https://host/" + event.RawPath + "?" + event.RawQueryString); err != nil {
		return events.APIGatewayV2HTTPResponse{}, err
	}
	headers := event.Headers
	event.Headers = nil // the library would split their values at commas
	return httpadapter.NewV2(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		for name, value := range headers {
			r.Header.Set(name, value)
		}
		once := &writer{ResponseWriter: w}
		handler.ServeHTTP(once, r)
		once.WriteHeader(http.StatusOK)
	})).ProxyWithContext(ctx, event)
}

func failure(status int, code, message string) events.APIGatewayV2HTTPResponse {
	return events.APIGatewayV2HTTPResponse{
		StatusCode: status, Headers: map[string]string{"Content-Type": "application/json"},
		Body: fmt.Sprintf(`{"error":{"code":%q,"message":%q}}`, code, message),
	}
}

// writer lets the first status stand.
type writer struct {
	http.ResponseWriter
	started bool
}

func (w *writer) WriteHeader(status int) {
	if !w.started {
		w.started = true
		w.ResponseWriter.WriteHeader(status)
	}
}

func (w *writer) Write(data []byte) (int, error) {
	w.WriteHeader(http.StatusOK)
	return w.ResponseWriter.Write(data)
}

// Flush can only settle the status: the reply leaves in one piece.
func (w *writer) Flush() { w.WriteHeader(http.StatusOK) }
