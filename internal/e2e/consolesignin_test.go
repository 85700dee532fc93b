package e2e

import (
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"
	"testing"

	"toolgate/internal/app"
	"toolgate/internal/base/identity"
	"toolgate/internal/rig/openid"
)

func TestConsoleSessionWorksOnEveryInstanceUntilItsKeyIsRevoked(t *testing.T) {
	t.Parallel()
	everywhere(t, func(w *world) {
		key := w.admin(201, "POST /keys", adaTheAdmin)
		ada := w.visit(key.at("/token").Str())
		unusedLink := belowConsole(w.consoleLink(key.at("/token").Str()))
		contains(w, ada.at(w.urls[1]).get(200, "").text(), "ada")

		w.admin(200, "DELETE /keys/"+key.at("/id").Str(), "")
		equal(w, ada.isSignedIn(), false)
		equal(w, ada.at(w.urls[1]).isSignedIn(), false)
		ada.submit(401, "/hosts", url.Values{"host": {"late.example"}})
		lacks(w, w.admin(200, "GET /hosts", "").body, "late.example")
		w.newVisitor().get(401, unusedLink)
	})
}

func TestConsoleSessionEndsOnSigningOutOrInAgain(t *testing.T) {
	t.Parallel()
	w := embedded(t)
	ends := map[string]url.Values{"/signout": nil, "/signin": {"token": {rootToken}}}
	for path, form := range ends {
		v := w.visit(rootToken)
		copied := v.at(w.urls[1])
		equal(t, copied.isSignedIn(), true)
		v.submit(303, path, form)
		equal(t, copied.isSignedIn(), false)
	}
}

func TestConsoleSessionEndsWithItsRootToken(t *testing.T) {
	t.Parallel()
	w := embedded(t)
	root := w.visit(rootToken)
	w.settings = append(w.settings, app.EnvAdminTokenHash+"="+identity.Hash("another-root-token"))

	rotated := root.at(w.addInstance(w.catalog, w.calls))
	equal(t, rotated.isSignedIn(), false)
	equal(t, root.at(w.urls[1]).isSignedIn(), true)
}

func TestConsoleAdmitsOnlyAdmins(t *testing.T) {
	t.Parallel()
	w := embedded(t)
	statuses := map[string]int{"": 401, "tg_unknown": 401, w.key(agent): 403}
	for token, status := range statuses {
		v := w.newVisitor()
		page := v.submit(status, "/signin", url.Values{"token": {token}})
		lacks(t, page.body, keyPrefix)
		equal(t, len(v.cookies), 0)
		w.adminAs(token, status, "POST /console/links", "")
	}

	// Neither kind of token can stand in for the other.
	root := w.visit(rootToken)
	for _, cookie := range root.cookies {
		w.adminAs(cookie.Value, 401, "GET /tools", "")
		w.newVisitor().get(401, "/signin/link?token="+cookie.Value)
	}
	equal(t, w.newVisitor().request("GET", "/tools", "", "Authorization", "Bearer "+rootToken).status, 303)
	equal(t, send("GET", w.urls[0]+"/admin/tools", "", "", "Cookie", cookieHeader(root)).status, 401)
}

func cookieHeader(v *visitor) string {
	var pairs []string
	for name, cookie := range v.cookies {
		pairs = append(pairs, name+"="+cookie.Value)
	}
	return strings.Join(pairs, "; ")
}

func TestConsoleLinkWorksOnceWithItsMakersRights(t *testing.T) {
	t.Parallel()
	everywhere(t, func(w *world) {
		link := belowConsole(w.consoleLink(w.key(`{"user":"ada","admin":true,"scope":{"services":["s"]}}`)))

		// To look at it, as a chat's preview does, uses nothing up.
		previewer := w.newVisitor()
		previewer.get(200, link)
		equal(w, previewer.isSignedIn(), false)

		ada := w.newVisitor()
		page := ada.get(200, link)
		equal(w, len(page.elements("button")), 1)
		ada.submit(303, "/signin/link", page.hidden())
		ada.get(200, "/tools")
		ada.get(403, "/keys")

		previewer.get(401, link)
		previewer.submit(401, "/signin/link", page.hidden())
		lacks(w, w.log.String(), page.hidden().Get("token"))
		for _, cookie := range ada.cookies {
			lacks(w, w.log.String(), cookie.Value)
		}
	})
}

func TestConsoleLinkGivesOneSessionInARace(t *testing.T) {
	t.Parallel()
	w := embedded(t)
	form := w.newVisitor().get(200, belowConsole(w.consoleLink(rootToken))).hidden().Encode()

	statuses := make([]int, 8)
	var group sync.WaitGroup
	for i := range statuses {
		group.Go(func() {
			statuses[i] = w.newVisitor().at(w.urls[i%2]).request(http.MethodPost, "/signin/link", form).status
		})
	}
	group.Wait()
	slices.Sort(statuses)
	equal(t, statuses, []int{303, 401, 401, 401, 401, 401, 401, 401})
}

func TestConsoleCookies(t *testing.T) {
	t.Parallel()
	tests := map[string]string{
		"http://localhost:8080":       "toolgate_session /console secure=false",
		"https://tools.example":       "__Host-toolgate_session / secure=true",
		"https://tools.example/below": "__Host-toolgate_session / secure=true",
	}
	for publicURL, want := range tests {
		v := embedded(t, app.EnvPublicURL+"="+publicURL).visit(rootToken)
		equal(t, len(v.cookies), 1)
		for _, cookie := range v.cookies {
			equal(t, fmt.Sprintf("%s %s secure=%t", cookie.Name, cookie.Path, cookie.Secure), want)
			equal(t, cookie.HttpOnly, true)
			equal(t, cookie.SameSite, http.SameSiteLaxMode)
		}
	}
}

func TestConsoleLinksKeepAProxysPath(t *testing.T) {
	t.Parallel()
	w := embedded(t, app.EnvPublicURL+"=https://tools.example/below")
	w.publish(notesV1)
	contains(t, w.consoleLink(rootToken), "https://tools.example/below/console/signin/link?token=")

	for path, page := range w.visit(rootToken).crawl() {
		for _, tag := range page.elements("") {
			target := tag["href"] + tag["src"] + tag["action"]
			isOnPage := target == "" || strings.HasPrefix(target, "#")
			if !isOnPage && !strings.HasPrefix(target, "/below/console") {
				t.Errorf("%s leads to %s", path, target)
			}
		}
	}
}

func TestSigningInLeadsBackOnlyToTheConsole(t *testing.T) {
	t.Parallel()
	w := embedded(t)
	signInPage := w.newVisitor().get(303, "/calls?code=ok&user=a+b").header.Get("Location")
	next := w.newVisitor().get(200, belowConsole(signInPage)).hidden().Get("next")

	tests := map[string]string{
		next:                     "/console/calls?code=ok&user=a+b",
		"https://other.example/": "/console",
		"//other.example/":       "/console",
		`/\other.example`:        "/console",
		"/../admin/keys":         "/console",
		"/%2e%2e/admin/keys":     "/console",
		"/tools\r\nX-Added: 1":   "/console",
	}
	for asked, want := range tests {
		page := w.newVisitor().submit(303, "/signin", url.Values{"token": {rootToken}, "next": {asked}})
		equal(t, page.header.Get("Location"), want)
	}
}

// consoleIssuer returns an issuer at which ada has the role "admins" and bob has another, and the settings for it.
// The caller must register the gateway's URL with registerAt.
func consoleIssuer(t *testing.T, client string) (*openid.Provider, []string) {
	provider := openid.Start(t)
	settings := []string{
		app.EnvIssuer + "=" + provider.URL,
		app.EnvAudience + "=" + openid.GatewayAudience,
		app.EnvConsoleClientID + "=" + client,
		app.EnvConsoleAdminRole + "=admins",
	}
	if client == openid.ConsoleClient {
		settings = append(settings,
			app.EnvConsoleClientSecret+"=console+client",
			fmt.Sprintf(`%s={"console+client":%q}`, app.EnvSecrets, openid.GatewaySecret))
	}
	return provider, settings
}

func registerAt(provider *openid.Provider, gatewayURL string) {
	roles := map[string][]string{"ada": {"admins"}, "bob": {"staff"}, "root": {"admins"}}
	provider.RegisterConsole(gatewayURL+"/console/callback", roles)
}

// returnAs starts a sign-in at the issuer, and returns the path below /console to which that sends a user back.
func (v *visitor) returnAs(provider *openid.Provider, user string) string {
	v.Helper()
	start := v.get(303, "/signin/oidc?next=/tools").header.Get("Location")
	contains(v, start, provider.URL, "code_challenge_method=S256", "nonce=", "state=")
	return belowConsole(provider.Approve(start, user).String())
}

func TestConsoleSignInAtTheIssuer(t *testing.T) {
	t.Parallel()
	for _, client := range []string{openid.ConsoleClient, openid.PublicConsoleClient} {
		provider, settings := consoleIssuer(t, client)
		w := embedded(t, append(settings, app.EnvPublicURL+"=http://localhost:8080")...)
		registerAt(provider, "http://localhost:8080")

		// Another instance can finish what one has begun.
		ada := w.newVisitor()
		callback := ada.returnAs(provider, "ada")
		ada = ada.at(w.urls[1])
		equal(t, ada.get(303, callback).header.Get("Location"), "/console/tools")
		ada.submit(303, "/hosts", url.Values{"host": {"api.example"}})
		equal(t, w.admin(200, "GET /events", "").at("/items/0/actor").Str(), "ada")

		// Anyone else has only the approvals, unless events could not tell them from the root token.
		for _, user := range []string{"bob", "nobody"} {
			v := w.newVisitor()
			v.get(303, v.returnAs(provider, user))
			v.get(403, "/tools")
			v.get(200, "/approvals")
		}
		root := w.newVisitor()
		root.get(403, root.returnAs(provider, "root"))
		equal(t, root.isSignedIn(), false)

		// An answer counts only in the browser that asked for it, and only once.
		asker := w.newVisitor()
		callback = asker.returnAs(provider, "ada")
		other := w.newVisitor()
		other.get(401, callback)
		other.returnAs(provider, "bob")
		other.get(401, callback)
		again := asker.at(w.urls[0])
		asker.get(303, callback)
		again.get(401, callback)

		accessToken := provider.SignIn("ada")
		w.newVisitor().submit(401, "/signin", url.Values{"token": {accessToken}})
		w.adminAs(accessToken, 401, "POST /console/links", "")
		lacks(t, w.log.String(), openid.GatewaySecret, "eyJ")

		// Without the setting nobody is an admin, also in a session that has begun.
		w.settings = append(w.settings, app.EnvConsoleAdminRole+"=")
		withoutRole := w.addInstance(w.catalog, w.calls)
		ada.at(withoutRole).get(403, "/tools")
		late := w.newVisitor().at(withoutRole)
		late.get(303, late.returnAs(provider, "ada"))
		late.get(403, "/tools")
	}
}

func TestConsoleOffersNoIssuerWithoutAClient(t *testing.T) {
	t.Parallel()
	v := embedded(t, newIssuer(t).settings()...).newVisitor()
	lacks(t, v.get(200, "/signin").body, "oidc")
	v.get(404, "/signin/oidc")
	v.get(404, "/callback?code=c&state=s")
}
