package app

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/go-json-experiment/json"

	"toolgate/internal/base/identity"
	"toolgate/internal/call/secrets"
	"toolgate/internal/entry/mcpapi"
)

// The names of the settings.
const (
	EnvURL            = "TOOLGATE_URL"
	EnvAdminToken     = "TOOLGATE_ADMIN_TOKEN"
	EnvAdminTokenHash = "TOOLGATE_ADMIN_TOKEN_SHA256"
	EnvCatalogTable   = "TOOLGATE_CATALOG_TABLE"
	EnvCallsTable     = "TOOLGATE_CALLS_TABLE"
	EnvSecrets        = "TOOLGATE_SECRETS"
	EnvSecretsPrefix  = "TOOLGATE_SECRETS_PREFIX"
	EnvPublicURL      = "TOOLGATE_PUBLIC_URL"
	EnvAllowedOrigins = "TOOLGATE_ALLOWED_ORIGINS"
	EnvIssuer         = "TOOLGATE_OIDC_ISSUER"
	EnvAudience       = "TOOLGATE_OIDC_AUDIENCE"
	EnvTenantClaim    = "TOOLGATE_OIDC_TENANT_CLAIM"
	EnvRolesClaim     = "TOOLGATE_OIDC_ROLES_CLAIM"
	EnvWriteScope     = "TOOLGATE_OIDC_WRITE_SCOPE"
	EnvPerMinute      = "TOOLGATE_PER_MINUTE"
	EnvRetentionDays  = "TOOLGATE_CALL_RETENTION_DAYS"
)

// Names lists every setting.
var Names = []string{
	EnvURL, EnvAdminToken, EnvAdminTokenHash, EnvCatalogTable, EnvCallsTable, EnvSecrets, EnvSecretsPrefix, EnvPublicURL,
	EnvAllowedOrigins, EnvIssuer, EnvAudience, EnvTenantClaim, EnvRolesClaim, EnvWriteScope, EnvPerMinute, EnvRetentionDays,
}

// Settings is the environment, checked. An empty variable is one that is not set.
type Settings struct {
	URL, AdminToken          string
	AdminTokenHash           string
	CatalogTable, CallsTable string
	// Secrets, if there are any, are used instead of SecretsPrefix.
	Secrets        secrets.Static
	SecretsPrefix  string
	PublicURL      string
	AllowedOrigins []string
	OIDC           identity.OIDC
	PerMinute      int
	Retention      time.Duration
}

// environment collects every fault, so that one start names them all.
type environment struct {
	values map[string]string
	faults []error
}

func (e *environment) fault(name, problem string) {
	e.faults = append(e.faults, fmt.Errorf("%s %s", name, problem))
}

var sha256Hex = regexp.MustCompile(`^([0-9a-f]{64})?$`)

// ReadSettings reads NAME=value pairs. Its error names each setting at fault, and quotes no value.
func ReadSettings(environ []string, required ...string) (*Settings, error) {
	e := &environment{values: map[string]string{}}
	for _, pair := range environ {
		name, value, _ := strings.Cut(pair, "=")
		if e.values[name] = strings.TrimSpace(value); strings.HasPrefix(name, "TOOLGATE_") && !slices.Contains(Names, name) {
			e.fault(name, "is not a setting; check its spelling, or unset it")
		}
	}
	for _, name := range required {
		if e.values[name] == "" {
			e.fault(name, "must be set")
		}
	}
	s := &Settings{
		URL: e.url(EnvURL), AdminToken: e.values[EnvAdminToken], AdminTokenHash: strings.ToLower(e.values[EnvAdminTokenHash]),
		CatalogTable: e.values[EnvCatalogTable], CallsTable: e.values[EnvCallsTable], SecretsPrefix: e.values[EnvSecretsPrefix],
		PublicURL: e.url(EnvPublicURL), OIDC: e.oidc(), PerMinute: e.number(EnvPerMinute, 0, 0, 1<<30),
		Retention: time.Duration(e.number(EnvRetentionDays, 90, 1, 36500)) * 24 * time.Hour,
	}
	s.AllowedOrigins = e.origins(s.PublicURL)
	if !sha256Hex.MatchString(s.AdminTokenHash) {
		e.fault(EnvAdminTokenHash, "must be 64 hex digits; `toolgate admin-token` prints a token and its hash")
	}
	if text := e.values[EnvSecrets]; text != "" && json.Unmarshal([]byte(text), &s.Secrets) != nil {
		e.fault(EnvSecrets, `must be a JSON object of strings, such as {"name": "value"}`)
	}
	return s, errors.Join(e.faults...)
}

func (e *environment) number(name string, fallback, least, most int) int {
	n, err := strconv.Atoi(cmp.Or(e.values[name], strconv.Itoa(fallback)))
	if err != nil || n < least || n > most {
		e.fault(name, fmt.Sprintf("must be a whole number from %d to %d", least, most))
	}
	return n
}

func parseURL(text string) (*url.URL, bool) {
	u, err := url.Parse(text)
	return u, err == nil && (u.Scheme == "https" || u.Scheme == "http") && u.Host != "" && u.User == nil && !strings.ContainsAny(text, "?#")
}

// url returns a base URL with no slash at the end.
func (e *environment) url(name string) string {
	if _, ok := parseURL(e.values[name]); !ok && e.values[name] != "" {
		e.fault(name, "must be a URL such as https://tools.example.com")
	}
	return strings.TrimRight(e.values[name], "/")
}

// origins returns the listed origins and the gateway's own.
func (e *environment) origins(publicURL string) (origins []string) {
	for _, origin := range strings.Fields(strings.ReplaceAll(strings.ToLower(e.values[EnvAllowedOrigins]), ",", " ")) {
		origin = strings.TrimSuffix(origin, "/")
		if u, err := url.Parse(origin); err != nil || u.Host == "" || origin != u.Scheme+"://"+u.Host || strings.Contains(origin, "*") {
			e.fault(EnvAllowedOrigins, "must list exact origins such as https://app.example.com, with commas between")
		}
		origins = append(origins, origin)
	}
	if own, ok := parseURL(strings.ToLower(publicURL)); ok {
		origins = append(origins, own.Scheme+"://"+own.Host)
	}
	return origins
}

func (e *environment) oidc() identity.OIDC {
	o := identity.OIDC{
		Issuer: e.values[EnvIssuer], Audience: e.values[EnvAudience], TenantClaim: cmp.Or(e.values[EnvTenantClaim], "tenant"),
		RolesClaim: cmp.Or(e.values[EnvRolesClaim], "roles"), WriteScope: cmp.Or(e.values[EnvWriteScope], "tools:write"),
	}
	switch issuer, ok := parseURL(o.Issuer); {
	case o.Issuer == "" && o.Audience == "":
	case o.Issuer == "":
		e.fault(EnvIssuer, "must be set beside "+EnvAudience)
	case o.Audience == "":
		e.fault(EnvAudience, "must be set beside "+EnvIssuer)
	case !ok || issuer.Scheme == "http" && !mcpapi.IsLoopback(issuer.Host):
		e.fault(EnvIssuer, "must be an https:// URL, or an http:// one on loopback")
	}
	return o
}
