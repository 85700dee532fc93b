package console

import (
	"net/url"
	"strings"
	"time"

	"toolgate/internal/base/identity"
	"toolgate/internal/base/refusal"
	"toolgate/internal/entry/admin/session"
	"toolgate/internal/entry/console/oidclogin"
)

// callbackPath is the console's redirect URI at the issuer, below the gateway's URL.
const callbackPath = "/console/callback"

// attemptLifetime is how long someone may take at the issuer.
const attemptLifetime = 10 * time.Minute

type signInView struct {
	Form *form
	// HasIssuer is whether to offer signing in there.
	HasIssuer bool
}

func (c *console) showSignIn(r *request) error {
	return c.renderSignIn(r, r.URL.Query().Get("next"), nil)
}

// renderSignIn shows the sign-in page, with why the last try failed unless that is nil. It never shows a token again.
func (c *console) renderSignIn(r *request, next string, failure error) error {
	f := &form{Values: url.Values{"next": {next}}}
	if err := f.refuse(failure); err != nil {
		return err
	}
	p := page{Template: "signin", Title: "Sign in", Status: f.status()}
	return render(r, p, signInView{Form: f, HasIssuer: c.Login != nil})
}

func (c *console) signInWithKey(r *request) error {
	f, err := r.readForm()
	if err != nil {
		return err
	}
	ticket, err := c.Actions.Sessions.StartWithToken(r.Context(), f.Text("token"))
	if refusal.CodeOf(err) == refusal.Unauthorized {
		// The API's own message is about a header.
		err = refusal.New(refusal.Unauthorized, "that is not the root token or the token of a valid key")
	}
	if err != nil {
		return c.renderSignIn(r, f.Text("next"), err)
	}
	return c.enter(r, ticket, f.Text("next"))
}

// enter gives the browser its new session, in place of any that it had, and leads on to a page below Path.
func (c *console) enter(r *request, ticket session.Ticket, next string) error {
	if err := c.endSession(r); err != nil {
		return err
	}
	r.setCookie(sessionCookie, ticket.Token, time.Until(ticket.ExpiresAt))
	return r.redirect(c.pageBelow(next))
}

func (c *console) endSession(r *request) error {
	token := r.cookie(sessionCookie)
	if token == "" {
		return nil
	}
	return c.Actions.Sessions.End(r.Context(), token)
}

func (c *console) signOut(r *request) error {
	if err := c.endSession(r); err != nil {
		return err
	}
	r.clearCookie(sessionCookie)
	return r.done(c.href("signin"), "You have signed out.")
}

type linkView struct {
	Token  string
	Holder *identity.Principal
}

func (c *console) showLink(r *request) error {
	token := r.URL.Query().Get("token")
	holder, err := c.Actions.Sessions.LinkHolder(r.Context(), token)
	if err != nil {
		return c.renderSignIn(r, "", err)
	}
	return render(r, page{Template: "link", Title: "Sign in"}, linkView{Token: token, Holder: holder})
}

func (c *console) signInWithLink(r *request) error {
	f, err := r.readForm()
	if err != nil {
		return err
	}
	ticket, err := c.Actions.Sessions.StartWithLink(r.Context(), f.Text("token"))
	if err != nil {
		return c.renderSignIn(r, "", err)
	}
	return c.enter(r, ticket, "")
}

func (c *console) callbackURL(r *request) string {
	return c.Actions.GatewayURL(r.Context()) + callbackPath
}

// goToIssuer is a GET, because the content security policy lets no form lead to another site.
func (c *console) goToIssuer(r *request) error {
	if c.Login == nil {
		return noSuchPage(r)
	}
	next := r.URL.Query().Get("next")
	attempt := oidclogin.NewAttempt(c.callbackURL(r))
	issuerPage, err := c.Login.URL(r.Context(), attempt)
	if err != nil {
		r.logFailure(err)
		return c.renderSignIn(r, next, refusal.New(refusal.Busy, "the sign-in issuer cannot be reached; try again"))
	}

	// A browser drops a cookie that is too long, and with it the whole sign-in.
	if len(next) > 2*kibibyte {
		next = ""
	}
	r.setText(attemptCookie, attempt.Verifier+" "+next, attemptLifetime)
	return r.redirect(issuerPage)
}

func (c *console) returnFromIssuer(r *request) error {
	if c.Login == nil {
		return noSuchPage(r)
	}
	verifier, next, _ := strings.Cut(r.takeText(attemptCookie), " ")
	attempt := oidclogin.Attempt{Verifier: verifier, RedirectURL: c.callbackURL(r)}

	persona, err := c.Login.Finish(r.Context(), attempt, r.URL.Query())
	if err != nil {
		c.Actions.Log.InfoContext(r.Context(), "a sign-in at the issuer failed", "error", err)
		return c.renderSignIn(r, next, refusal.New(refusal.Unauthorized, "%v", err))
	}
	ticket, err := c.Actions.Sessions.StartForPerson(r.Context(), persona, c.Login.KnowsCallers(r.Context()))
	if err != nil {
		return c.renderSignIn(r, next, err)
	}
	return c.enter(r, ticket, next)
}
