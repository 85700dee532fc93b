package actions

import (
	"context"
	"time"

	"toolgate/internal/base/identity"
	"toolgate/internal/entry/admin"
)

// ConsoleLinkPath is the page to which a sign-in link leads. The link's token is its parameter "token".
const ConsoleLinkPath = "/console/signin/link"

// ConsoleLink signs its maker in to the console, once.
type ConsoleLink struct {
	URL       string
	ExpiresAt time.Time
}

// ConsoleLink makes a sign-in link.
func (a *Actions) ConsoleLink(ctx context.Context, by *identity.Principal) (ConsoleLink, error) {
	action := admin.Reading("console.link").For(admin.AdminsAndApprovers)
	return admin.DoFor(ctx, a.Guard, by, action, func() (ConsoleLink, error) {
		ticket, err := a.Sessions.NewLink(ctx, by)
		if err != nil {
			return ConsoleLink{}, err
		}
		url := a.GatewayURL(ctx) + ConsoleLinkPath + "?token=" + ticket.Token
		return ConsoleLink{URL: url, ExpiresAt: ticket.ExpiresAt}, nil
	})
}
