package openapi

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"toolgate/internal/authoring/importing"
	"toolgate/internal/contract"
)

// This file writes a service's auth, and tells the reviewer what is left to do about it.

const (
	// maxSchemesNamed is how many security schemes a note or an error names.
	maxSchemesNamed = 20
	// maxSchemeInSecret is how much of a scheme's name goes into that of its secret.
	maxSchemeInSecret = 64
)

// chooseAuth returns the document's credentials, and notes for the reviewer. There are several if the spec
// requires schemes together, and none if it asks for nothing that the gateway can send.
func (s *spec) chooseAuth(ops []*operation, options Options, baseURL string) (contract.Auths, []string, error) {
	usable := s.usableSchemes(options.Service, baseURL)
	ways := s.signIns(ops, usable)

	schemes := bestSchemes(ways)
	offer := s.offerSchemes(usable, schemes)
	if options.Auth != "" {
		if _, isUsable := usable[options.Auth]; !isUsable {
			return nil, nil, s.unusableSchemeError(options.Auth, usable)
		}
		schemes = schemesWith(options.Auth, ways)
		offer = ""
	}

	auths := s.authsOf(schemes, usable, ops, options.Service)
	notes := slices.Concat(
		describeAuths(schemes, auths),
		s.describePassedOver(schemes, offer),
		s.describeUnmet(schemes, ops),
	)
	return auths, notes, nil
}

func (s *spec) unusableSchemeError(name string, usable usableSchemes) error {
	problem := fmt.Sprintf("the file has no security scheme %q", name)
	if s.securitySchemes().Get(name) != nil {
		problem = fmt.Sprintf("the gateway cannot send the security scheme %q", name)
	}
	return errors.New(problem + cmp.Or(s.offerSchemes(usable, nil), "; there is none that --auth could choose"))
}

// offerSchemes returns the end of a sentence, which names the schemes that --auth takes besides the chosen
// ones. It is "" if there is none.
func (s *spec) offerSchemes(usable usableSchemes, chosen []string) string {
	var names []string
	for _, name := range s.schemesBesides(chosen) {
		if _, isUsable := usable[name]; isUsable {
			names = append(names, name)
		}
	}
	if len(names) == 0 {
		return ""
	}
	return "; --auth can choose " + quoteSchemes(names)
}

func (s *spec) schemesBesides(chosen []string) []string {
	return slices.DeleteFunc(slices.Clone(s.securitySchemes().Names()), func(name string) bool {
		return slices.Contains(chosen, name)
	})
}

func quoteSchemes(names []string) string {
	var quoted []string
	for _, name := range names[:min(len(names), maxSchemesNamed)] {
		quoted = append(quoted, fmt.Sprintf("%.100q", name))
	}
	if len(names) > maxSchemesNamed {
		quoted = append(quoted, fmt.Sprintf("and %d more", len(names)-maxSchemesNamed))
	}
	return strings.Join(quoted, ", ")
}

// authsOf returns the credential of each scheme, in their order.
func (s *spec) authsOf(schemes []string, usable usableSchemes, ops []*operation, service string) contract.Auths {
	var auths contract.Auths
	secrets := map[contract.SecretName]bool{}
	for _, scheme := range schemes {
		auth := usable[scheme]
		if auth.Type == contract.AuthOAuth2 {
			auth.Scopes = s.scopes(ops, scheme)
		}
		auths = append(auths, auth)
		secrets[auth.Secret] = true
	}

	if len(secrets) < len(auths) {
		nameSecretsAfterSchemes(auths, schemes, service)
	}
	return auths
}

// nameSecretsAfterSchemes gives each credential a secret of its own, where their kinds do not tell them apart.
func nameSecretsAfterSchemes(auths contract.Auths, schemes []string, service string) {
	isTaken := map[string]bool{}
	for i, scheme := range schemes {
		stem := fmt.Sprintf("%s_%.*s", service, maxSchemeInSecret, cmp.Or(importing.SnakeCase(scheme), "key"))
		name := stem
		for number := 2; isTaken[name]; number++ {
			name = stem + "_" + strconv.Itoa(number)
		}
		isTaken[name] = true
		auths[i].Secret = contract.SecretName(name)
	}
}

// scopes returns every scope that some operation asks of a scheme, sorted.
func (s *spec) scopes(ops []*operation, scheme string) []string {
	var scopes []string
	for _, op := range ops {
		for _, requirement := range s.securityRequirements(op) {
			scopes = append(scopes, requirement.Get(scheme).Strings()...)
		}
	}
	slices.Sort(scopes)
	return slices.Compact(scopes)
}

// describeAuths says what must be stored and set for each scheme's credential.
func describeAuths(schemes []string, auths contract.Auths) []string {
	if len(auths) == 0 {
		return []string{"the file asks for no credential that the gateway can send, so there is no auth; " +
			"add one if the service needs it"}
	}

	var notes []string
	for i, auth := range auths {
		note := fmt.Sprintf("the scheme %q became auth: store its value as the secret %s", schemes[i], auth.Secret)
		if auth.Type == contract.AuthHeader && strings.EqualFold(auth.Name, "Authorization") {
			note += `, which is the Authorization header's whole value, with any word such as "Bearer" or "token"`
		}
		notes = append(notes, note)

		if auth.Type == contract.AuthOAuth2 {
			notes = append(notes, "set auth.client_id, and allow the host of auth.token_url")
		}
	}
	return notes
}

// describePassedOver names the schemes that were not chosen. offer ends the sentence.
func (s *spec) describePassedOver(chosen []string, offer string) []string {
	others := s.schemesBesides(chosen)
	if len(others) == 0 {
		return nil
	}
	notes := []string{"passed over these security schemes: " + quoteSchemes(others) + offer}

	for name, schemeOrRef := range s.securitySchemes().Members() {
		scheme, _ := s.follow(schemeOrRef) // A broken reference gives nil, which has no type.
		if scheme.Get("type").Str() == "mutualTLS" {
			const format = "the scheme %.100q is a client certificate: to present one, name its secret in tls.client"
			return append(notes, fmt.Sprintf(format, name))
		}
	}
	return notes
}

// describeUnmet names the operations for which the chosen schemes are not enough.
func (s *spec) describeUnmet(chosen []string, ops []*operation) []string {
	var ids []string
	for _, op := range ops {
		if !isEnough(chosen, s.securityRequirements(op)) {
			ids = append(ids, op.id)
		}
	}
	if len(chosen) == 0 || len(ids) == 0 {
		return nil
	}
	const format = "all operations send the same auth, and %d operations ask for another or a second: %.300s"
	return []string{fmt.Sprintf(format, len(ids), strings.Join(ids, ", "))}
}
