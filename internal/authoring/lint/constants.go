package lint

import (
	"net/http"
	"strconv"
	"strings"

	"toolgate/internal/base/jsontree"
	"toolgate/internal/base/lazy"
	"toolgate/internal/contract"
)

// secretValue matches a JWT, a private key, an address with a password or a token, and the keys of
// well-known makes.
var secretValue = lazy.Regexp(`eyJ[\w-]+\.eyJ[\w-]+\.|-----BEGIN [A-Z ]*PRIVATE KEY|^Bearer \S+$|` +
	`(?i:\b(password|pwd|secret|(access_)?token|api_?key)=\S)|` +
	`^[a-z][a-z0-9+]*://[^/@:\s]*:[^/@\s]+@|^([sr]k_(live|test)_|gh[opsu]_|xox[abp]-|glpat-|whsec_)\w{8}`)

// LooksLikeSecret reports whether a text has the form of a secret, whatever name it goes under.
func LooksLikeSecret(text string) bool {
	return secretValue().MatchString(text)
}

// These match a name as withoutSeparators returns it.
var (
	// secretName says by itself that the value is a secret.
	secretName = lazy.Regexp(`(secret|passw(or)?d|passphrase|` +
		`(api|access|auth|bearer|private|refresh|session)token|` +
		`(api|app|application|access|auth|functions|private|secret|subscription)key)$|^x?token$`)
	// vagueSecretName is as often that of something else, so it counts only with a value that looks random.
	vagueSecretName = lazy.Regexp(`token$|^x?(key|auth|sig|signature|credentials?)$`)
)

const (
	// minSecretBytes keeps words such as "none" and "true" from being taken for secrets.
	minSecretBytes = 6
	minRandomBytes = 20
)

// reviewConstants warns of each injected constant that looks like a secret. Whoever may read the file, a
// diff or the manifest would have it. No warning quotes the value.
func (r *Report) reviewConstants(injects []contract.Inject, listAt jsontree.Pointer) {
	for i, inject := range injects {
		if inject.Value != nil && holdsSecret(inject.Name, inject.Value) {
			r.warn(listAt.Child(strconv.Itoa(i), "value"), "the constant %q looks like a secret, and whoever reads "+
				"this file or the manifest would have it: if so, move it to auth", inject.Name)
		}
	}
}

// holdsSecret reports whether a value that goes under a name looks like a secret, or has one within it.
func holdsSecret(name string, value *jsontree.Value) bool {
	for key, member := range value.Members() {
		if holdsSecret(key, member) {
			return true
		}
	}
	for _, element := range value.Elements() {
		if holdsSecret(name, element) {
			return true
		}
	}

	text := value.Str()
	switch word := withoutSeparators(name); {
	case LooksLikeSecret(text) || isBasicLogin(text):
		return true
	case secretName().MatchString(word):
		return len(text) >= minSecretBytes
	default:
		return vagueSecretName().MatchString(word) && looksRandom(text)
	}
}

// isBasicLogin reports whether a text is a header's value for basic authentication.
func isBasicLogin(text string) bool {
	req := http.Request{Header: http.Header{"Authorization": {text}}}
	_, _, ok := req.BasicAuth()
	return ok
}

func looksRandom(text string) bool {
	isOneLongWord := len(text) >= minRandomBytes && !strings.Contains(text, " ")
	return isOneLongWord && strings.ContainsAny(text, "0123456789")
}
