package credential

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"

	"golang.org/x/net/http/httpguts"

	"toolgate/internal/base/identity"
	"toolgate/internal/call/secrets"
	"toolgate/internal/contract"
)

// namedSecret is the secret that a service file names, for one caller.
type namedSecret struct {
	source secrets.Source
	name   string
	// isPersonal is whether the name came from a template.
	isPersonal bool
}

// secretFor returns the zero value for "", which is the name in a credential that has no secret.
func (p *Provider) secretFor(name contract.SecretName, caller *identity.Principal) (namedSecret, error) {
	if name == "" {
		return namedSecret{}, nil
	}
	// Lint and policy have seen to both of these. A slip in either must not send another secret.
	if strings.Contains(string(name), "+") {
		return namedSecret{}, errors.New("a service may not name one of the gateway's own secrets")
	}
	facts := name.Facts()
	for _, fact := range facts {
		if caller.Fact(fact) == nil {
			return namedSecret{}, fmt.Errorf("the caller has no %s for the secret %s", fact, name)
		}
	}

	return namedSecret{
		source:     p.sources.Secrets,
		name:       name.For(caller.User, caller.Tenant),
		isPersonal: len(facts) > 0,
	}, nil
}

func (s namedSecret) read(ctx context.Context) (string, error) {
	if s.name == "" {
		return "", errors.New("the credential names no secret")
	}

	value, err := secrets.Read(ctx, s.source, s.name)
	if s.isPersonal && secrets.IsMissing(err) {
		return "", &NotConnectedError{
			Reason: err.Error(),
			Advice: "Tell the user to ask the gateway's administrator to store their credential for it, " +
				"and to give the trace id.",
		}
	}
	return value, err
}

func (s namedSecret) forget() {
	if s.name != "" {
		s.source.Forget(s.name)
	}
}

const (
	authorization = "Authorization"
	bearerPrefix  = "Bearer "
)

// setHeader refuses a value that a header cannot hold, with an error that names the secret behind it.
func setHeader(req *http.Request, header, value string, from namedSecret) error {
	if !httpguts.ValidHeaderFieldValue(value) {
		return fmt.Errorf("the credential from the secret %s cannot stand in a header", from.name)
	}
	req.Header.Set(header, value)
	return nil
}
