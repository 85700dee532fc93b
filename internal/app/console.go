package app

import (
	"toolgate/internal/base/identity"
)

// ConsoleSettings is how people sign in to the console at the OIDC issuer.
type ConsoleSettings struct {
	ClientID string
	// ClientSecret is a secret's name, or "" for a public client.
	ClientSecret string
	// AdminRole is "" if no such person is an admin.
	AdminRole string
}

func readConsole(env *environment, oidc identity.OIDC) ConsoleSettings {
	console := ConsoleSettings{
		ClientID:     env.text(EnvConsoleClientID),
		ClientSecret: env.secretName(EnvConsoleClientSecret, "console+client"),
		AdminRole:    env.text(EnvConsoleAdminRole),
	}
	if console == (ConsoleSettings{}) {
		return console
	}

	if console.ClientID == "" {
		env.fault(EnvConsoleClientID, "must be set beside the console's other settings")
	} else if oidc.Issuer == "" {
		env.fault(EnvIssuer, "must be set beside "+EnvConsoleClientID)
	}
	return console
}
