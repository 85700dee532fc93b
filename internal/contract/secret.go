package contract

import (
	"errors"
	"fmt"
	"strings"

	"toolgate/internal/base/glob"
	"toolgate/internal/base/jsontree"
	"toolgate/internal/base/lazy"
)

// SecretName is a secret's name as a service file has it. It may be a template such as gitea/{user}, which
// names another secret for each caller.
type SecretName string

// The placeholders of a template.
const (
	userPlaceholder   = "{user}"
	tenantPlaceholder = "{tenant}"
)

const maxSecretNameBytes = 128

// fixedSecretName allows no +. The gateway's own secrets have one in their names, so that no service file
// can name them.
var fixedSecretName = lazy.Regexp(`^[A-Za-z][A-Za-z0-9_./-]*$`)

// Check refuses what is not a name or a template. Its error never quotes the name, because the likeliest
// mistake is to write the secret itself there.
func (n SecretName) Check() error {
	segments := strings.Split(string(n), "/")
	for i, segment := range segments {
		isPlaceholder := segment == userPlaceholder || segment == tenantPlaceholder
		if isPlaceholder && i > 0 {
			segments[i] = "x"
		}
	}
	fixed := strings.Join(segments, "/")

	if SecretName(fixed).IsTemplate() {
		return errors.New("{user} and {tenant} must each be a whole segment after a fixed prefix, " +
			"as in gitea/{user}")
	}
	if len(n) > maxSecretNameBytes || !fixedSecretName().MatchString(fixed) || strings.Contains(fixed, "..") {
		return errors.New("must be a secret's name, such as cases_token, never its value")
	}
	return nil
}

// IsTemplate reports whether the name has a placeholder.
func (n SecretName) IsTemplate() bool {
	return len(n.Facts()) > 0
}

// Facts lists what the placeholders need of a caller: "user", "tenant", both or nothing.
func (n SecretName) Facts() []string {
	var facts []string
	if strings.Contains(string(n), userPlaceholder) {
		facts = append(facts, "user")
	}
	if strings.Contains(string(n), tenantPlaceholder) {
		facts = append(facts, "tenant")
	}
	return facts
}

// Matches reports whether a pattern for package glob takes in the name. A placeholder is matched only as a
// whole, by itself or by a *. So gitea/{user} takes in no one person's secret, and *user* no template.
func (n SecretName) Matches(pattern string) bool {
	// No name or pattern holds these characters.
	asOneCharacter := strings.NewReplacer(userPlaceholder, "\x00", tenantPlaceholder, "\x01")
	return glob.Match(asOneCharacter.Replace(pattern), asOneCharacter.Replace(string(n)))
}

// For returns the name of one caller's secret. The caller must have each of Facts.
func (n SecretName) For(user, tenant string) string {
	if !n.IsTemplate() {
		return string(n)
	}
	name := strings.ReplaceAll(string(n), userPlaceholder, secretSegment(user))
	return strings.ReplaceAll(name, tenantPlaceholder, secretSegment(tenant))
}

// secretSegment spells an id as one segment of a name. No two ids have the same spelling, even where
// case does not count, and none leads out of its folder.
func secretSegment(id string) string {
	var segment strings.Builder
	for i, char := range []byte(id) {
		isLeadingDot := i == 0 && char == '.'
		if isLeadingDot || strings.IndexByte("abcdefghijklmnopqrstuvwxyz0123456789@.-", char) < 0 {
			fmt.Fprintf(&segment, "_%02X", char)
		} else {
			segment.WriteByte(char)
		}
	}
	return segment.String()
}

// SecretUse is a secret's name, and where a document has it.
type SecretUse struct {
	Name SecretName
	At   jsontree.Pointer
}

// Secrets lists the secrets that a service names: those of its credentials, then those of its tls.
func (s *Service) Secrets() []SecretUse {
	var uses []SecretUse
	add := func(name SecretName, at jsontree.Pointer) {
		if name != "" {
			uses = append(uses, SecretUse{Name: name, At: at})
		}
	}

	for i, auth := range s.Auth {
		add(auth.Secret, s.Auth.Pointer(i).Child("secret"))
	}
	if s.TLS != nil {
		add(s.TLS.CA, jsontree.Pointer{"tls", "ca"})
		add(s.TLS.Client, jsontree.Pointer{"tls", "client"})
	}
	return uses
}
