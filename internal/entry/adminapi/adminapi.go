// Package adminapi is the frame of the admin API: it signs the admin in, finds the route and writes the
// reply. The bodies are in package wire.
//
// Of the routes it holds only the one that unpublishes, which is all that the unpublish function links.
// The others are in package routes.
package adminapi

import (
	"errors"
	"net/http"
	"strings"

	"toolgate/internal/base/identity"
	"toolgate/internal/base/refusal"
	"toolgate/internal/entry/admin"
	"toolgate/internal/state/store"
)

// Request is an HTTP request from someone who has signed in: an admin or, on a route for those, an approver.
type Request struct {
	*http.Request
	Admin *identity.Principal
}

// Route is one kind of request: how it is answered, and who may send it.
type Route struct {
	Answer Answer
	// For is admin.Admins if it is left out.
	For admin.Audience
}

// Answer answers a request. If its error is a refusal the admin reads it, and otherwise it is logged and the
// admin is told only that the gateway failed.
type Answer func(*Request) (Reply, error)

// Handler serves routes, by their http.ServeMux patterns. Only an admin learns which exist.
func Handler(guard *admin.Guard, routes map[string]Route) http.Handler {
	mux := http.NewServeMux()
	for pattern, route := range routes {
		mux.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
			serve(guard, route, w, r)
		})
	}
	mux.HandleFunc(anyPath, func(w http.ResponseWriter, r *http.Request) {
		serve(guard, Route{Answer: noRoute(mux, w.Header())}, w, r)
	})
	return mux
}

// anyPath is the pattern that matches what no route does.
const anyPath = "/"

func serve(guard *admin.Guard, route Route, w http.ResponseWriter, r *http.Request) {
	reply, err := signInAndRun(guard, route, r)
	if err != nil {
		reply = errorReply(guard.Log, r, err)
	}
	reply.write(w)
}

func signInAndRun(guard *admin.Guard, route Route, r *http.Request) (Reply, error) {
	principal, err := guard.SignIn(r.Context(), identity.Bearer(r.Header), route.For)
	if err != nil {
		return Reply{}, err
	}

	// The route's action has its own gate. This one logs a request that is refused before it gets that far.
	action := admin.Reading(r.Pattern).For(route.For)
	if r.Pattern == anyPath {
		action.Name = "unknown_route"
	}
	reply, err := admin.DoFor(r.Context(), guard, principal, action, func() (Reply, error) {
		return route.Answer(&Request{Request: r, Admin: principal})
	})
	if errors.Is(err, store.ErrDamaged) {
		// To repeat the request would not help, so an admin is told what is damaged. No stranger is.
		logFailure(guard.Log, r, err)
		return Reply{}, refusal.New(refusal.Internal, "%v", err)
	}
	return reply, err
}

// noRoute refuses a request that no route takes. For a wrong method, it sets Allow in the reply's header.
func noRoute(mux *http.ServeMux, header http.Header) Answer {
	return func(r *Request) (Reply, error) {
		var allowed []string
		for _, method := range []string{http.MethodGet, http.MethodPost, http.MethodPut, http.MethodDelete} {
			_, pattern := mux.Handler(&http.Request{Method: method, URL: r.URL})
			if pattern != anyPath {
				allowed = append(allowed, method)
			}
		}

		if len(allowed) == 0 {
			return Reply{}, refusal.New(refusal.NotFound, "there is no such route")
		}
		header.Set("Allow", strings.Join(allowed, ", "))
		return Reply{}, refusal.New(refusal.MethodNotAllowed, "this route takes %s", strings.Join(allowed, " or "))
	}
}
