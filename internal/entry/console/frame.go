package console

import (
	"cmp"
	"errors"
	"net/http"
	"net/url"
	"strings"

	"toolgate/internal/base/identity"
	"toolgate/internal/base/refusal"
	"toolgate/internal/call/policy"
	"toolgate/internal/entry/admin"
	"toolgate/internal/entry/adminapi"
	"toolgate/internal/state/catalog"
	"toolgate/internal/state/store"
)

// This file holds what happens around every handler.

// securityHeaders go with every reply. The policy allows no inline script or style, and nothing from elsewhere.
var securityHeaders = map[string]string{
	"Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; " +
		"form-action 'self'; frame-ancestors 'none'; base-uri 'none'; require-trusted-types-for 'script'",
	"X-Frame-Options":              "DENY",
	"X-Content-Type-Options":       "nosniff",
	"Cross-Origin-Opener-Policy":   "same-origin",
	"Cross-Origin-Resource-Policy": "same-origin",
	// With no-referrer, a browser would send the Origin of our own forms as null.
	"Referrer-Policy": "same-origin",
	"Cache-Control":   "no-store",
}

// request is one request, with the way to answer it.
type request struct {
	*http.Request
	w       http.ResponseWriter
	console *console
	// admin is who is signed in, who may be only an approver. It is nil on the pages that need no session.
	admin *identity.Principal
}

func (c *console) serve(handle handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, httpRequest *http.Request) {
		for name, value := range securityHeaders {
			w.Header().Set(name, value)
		}
		r := &request{Request: httpRequest, w: w, console: c}

		var err error
		if c.origins.Check(httpRequest) == nil {
			err = handle(r)
		} else {
			err = refusal.New(refusal.Forbidden, "this form was sent from another site, so nothing was done")
		}
		if err != nil {
			r.showError(err)
		}
	})
}

// requireSession sends someone who has no session to sign in, and afterwards back to the page.
func (c *console) requireSession(audience admin.Audience, handle handler) handler {
	return func(r *request) error {
		var err error
		r.admin, err = c.Actions.Sessions.Resume(r.Context(), r.cookie(sessionCookie))
		if refusal.CodeOf(err) == refusal.Unauthorized && r.Method == http.MethodPost {
			return refusal.New(refusal.Unauthorized, "your session has ended, so nothing was done. "+
				"To keep what you typed, sign in again in another tab, and then reload this one")
		}
		if refusal.CodeOf(err) == refusal.Unauthorized {
			return r.redirect(c.signInPage(r.URL.RequestURI()))
		}
		if err != nil {
			return err
		}

		// The handler's action has its own gate. This one logs a request that is refused before it gets that far.
		return c.Actions.Do(r.Context(), r.admin, admin.Reading(r.Pattern).For(audience), func() error {
			return handle(r)
		})
	}
}

// signInPage returns the sign-in page that leads on to the page with a path and query.
func (c *console) signInPage(wanted string) string {
	next := strings.TrimPrefix(wanted, Path)
	if next == "" || next == "/" {
		return c.href("signin")
	}
	return c.href("signin") + "?" + url.Values{"next": {next}}.Encode()
}

func noSuchPage(*request) error {
	return refusal.New(refusal.NotFound, "there is no such page")
}

// showError is the one place where an error becomes a page. Only a refusal's text is shown.
func (r *request) showError(err error) {
	refused, isRefusal := errors.AsType[*refusal.Error](err)
	if !isRefusal {
		r.logFailure(err)
		refused = refusal.New(refusal.Internal, "the gateway could not use its store, and its log says why. "+
			"A change may or may not have been made")
	}
	if r.admin != nil && errors.Is(err, store.ErrDamaged) {
		refused = refusal.New(refusal.Internal, "%v", err)
	}

	status := adminapi.StatusOf(refused.Code)
	p := page{Template: "error", Title: errorTitle(status), Status: status}
	view := errorView{Refusal: refused, Back: r.backPath()}
	if status == http.StatusForbidden && r.Method == http.MethodGet {
		view.SignIn = r.console.signInPage(r.URL.RequestURI())
	}
	if err := render(r, p, view); err != nil {
		r.logFailure(err)
		http.Error(r.w, "The page could not be made, and the gateway's log says why.", http.StatusInternalServerError)
	}
}

type errorView struct {
	Refusal *refusal.Error
	Back    string
	// SignIn leads back to a page that someone else may be allowed, or is "".
	SignIn string
}

func errorTitle(status int) string {
	switch {
	case status == http.StatusNotFound:
		return "Not found"
	case status >= http.StatusInternalServerError:
		return "Something went wrong"
	default:
		return "That was refused"
	}
}

func (r *request) logFailure(err error) {
	r.console.Actions.Log.ErrorContext(r.Context(), "a console request failed", "route", r.Pattern, "error", err)
}

// backPath returns the console's page that a form was sent from, or "".
func (r *request) backPath() string {
	from, err := url.Parse(r.Referer())
	if err != nil || r.Method != http.MethodPost {
		return ""
	}
	below, isOurs := strings.CutPrefix(from.RequestURI(), r.console.root+"/")
	if !isOurs {
		return ""
	}
	return r.console.pageBelow("/" + below)
}

// backToList returns the page of a list that a button was pressed on, with its search.
func (r *request) backToList(list string) string {
	return cmp.Or(r.backPath(), r.console.href(list))
}

// pageBelow turns a path below Path, which anyone may have chosen, into that of a page of the console.
func (c *console) pageBelow(path string) string {
	u, err := url.Parse(path)
	isPlain := err == nil && strings.HasPrefix(path, "/") && u.Host == ""
	if !isPlain || strings.Contains(u.Path, "..") || strings.Contains(u.Path, `\`) {
		return c.href()
	}
	return c.root + u.RequestURI()
}

// redirect sends the browser on with a GET, so that a reload repeats nothing.
func (r *request) redirect(to string) error {
	r.w.Header().Set("Location", to)
	r.w.WriteHeader(http.StatusSeeOther)
	return nil
}

// may reports whether to offer what needs a kind of access. It is false for anyone but an admin.
func (r *request) may(access policy.Access) bool {
	return policy.MayAdminister(r.admin).Allowed() && policy.HasAccess(r.admin, access).Allowed()
}

// ref returns the version that the path names.
func (r *request) ref() catalog.Ref {
	return catalog.Ref{Service: r.PathValue("service"), Version: r.PathValue("version")}
}
