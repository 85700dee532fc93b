package app

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"os"
	"regexp"
	"strings"
	"time"

	"github.com/go-json-experiment/json"

	"toolgate/internal/base/address"
	"toolgate/internal/base/identity"
	"toolgate/internal/call/secrets"
)

// The names of the settings. docs/deploying.md says what each is for.
const (
	EnvURL            = "TOOLGATE_URL"
	EnvAdminToken     = "TOOLGATE_ADMIN_TOKEN"
	EnvAdminTokenHash = "TOOLGATE_ADMIN_TOKEN_SHA256"
	EnvCatalogTable   = "TOOLGATE_CATALOG_TABLE"
	EnvCallsTable     = "TOOLGATE_CALLS_TABLE"
	EnvSecrets        = "TOOLGATE_SECRETS"
	EnvSecretsPrefix  = "TOOLGATE_SECRETS_PREFIX"
	EnvSecretsDir     = "TOOLGATE_SECRETS_DIR"
	EnvPublicURL      = "TOOLGATE_PUBLIC_URL"
	EnvAllowedOrigins = "TOOLGATE_ALLOWED_ORIGINS"
	EnvIssuer         = "TOOLGATE_OIDC_ISSUER"
	EnvAudience       = "TOOLGATE_OIDC_AUDIENCE"
	EnvTenantClaim    = "TOOLGATE_OIDC_TENANT_CLAIM"
	EnvRolesClaim     = "TOOLGATE_OIDC_ROLES_CLAIM"
	EnvWriteScope     = "TOOLGATE_OIDC_WRITE_SCOPE"
	EnvPerMinute      = "TOOLGATE_PER_MINUTE"
	EnvRetentionDays  = "TOOLGATE_CALL_RETENTION_DAYS"
	EnvTwoPerson      = "TOOLGATE_TWO_PERSON"

	EnvApprovalWebhook = "TOOLGATE_APPROVAL_WEBHOOK"

	EnvConsoleClientID     = "TOOLGATE_CONSOLE_CLIENT_ID"
	EnvConsoleClientSecret = "TOOLGATE_CONSOLE_CLIENT_SECRET"
	EnvConsoleAdminRole    = "TOOLGATE_CONSOLE_ADMIN_ROLE"
)

// Names lists every setting. Any other variable that starts with TOOLGATE_ is taken for a misspelling.
var Names = []string{
	EnvURL,
	EnvAdminToken,
	EnvAdminTokenHash,
	EnvCatalogTable,
	EnvCallsTable,
	EnvSecrets,
	EnvSecretsPrefix,
	EnvSecretsDir,
	EnvPublicURL,
	EnvAllowedOrigins,
	EnvIssuer,
	EnvAudience,
	EnvTenantClaim,
	EnvRolesClaim,
	EnvWriteScope,
	EnvPerMinute,
	EnvRetentionDays,
	EnvTwoPerson,
	EnvApprovalWebhook,
	EnvConsoleClientID,
	EnvConsoleClientSecret,
	EnvConsoleAdminRole,
}

// Settings is the environment, checked. A variable that is empty counts as not set.
type Settings struct {
	// URL and AdminToken tell the command which gateway to talk to.
	URL        string
	AdminToken string

	AdminTokenHash string
	CatalogTable   string
	CallsTable     string
	// Secrets, if there are any, are used instead of those under SecretsPrefix.
	Secrets       secrets.Static
	SecretsPrefix string
	// SecretsDir is a folder that is searched after Secrets, and before Secrets Manager.
	SecretsDir string

	PublicURL string
	// AllowedOrigins includes the origin of PublicURL.
	AllowedOrigins []string
	// OIDC has the Issuer "" if only keys are accepted.
	OIDC identity.OIDC
	// Console has the ClientID "" if nobody signs in to the console at that issuer.
	Console ConsoleSettings

	PerMinute int
	Retention time.Duration
	// TwoPerson is whether a version needs one admin to store it and another to publish it.
	TwoPerson bool
	// ApprovalWebhook names the secret that holds the URL which is told of held calls, or is "".
	ApprovalWebhook string
}

// UsesSecretsManager reports whether the upstreams' secrets come from AWS Secrets Manager.
func (s *Settings) UsesSecretsManager() bool {
	return len(s.Secrets) == 0 && s.SecretsPrefix != ""
}

// CheckSecretsDir refuses a secrets folder that is not there. Every user would seem not to be connected.
func (s *Settings) CheckSecretsDir() error {
	if s.SecretsDir == "" {
		return nil
	}
	info, err := os.Stat(s.SecretsDir)
	if err != nil {
		return fmt.Errorf("%s must name a folder: %w", EnvSecretsDir, err)
	}
	if !info.IsDir() {
		return fmt.Errorf("%s must name a folder, and %s is a file", EnvSecretsDir, s.SecretsDir)
	}
	return nil
}

var (
	perMinuteRange = numberRange{least: 0, most: 1 << 30, fallback: 0}
	retentionRange = numberRange{least: 1, most: 36500, fallback: 90}
)

const day = 24 * time.Hour

// ReadSettings reads NAME=value pairs. Its error names every setting that is at fault, and quotes no
// value, since a value may be a secret.
func ReadSettings(environ []string, required ...string) (*Settings, error) {
	env := newEnvironment(environ)
	env.require(required)

	s := &Settings{
		URL:           env.baseURL(EnvURL),
		AdminToken:    env.text(EnvAdminToken),
		CatalogTable:  env.text(EnvCatalogTable),
		CallsTable:    env.text(EnvCallsTable),
		SecretsPrefix: env.text(EnvSecretsPrefix),
		SecretsDir:    env.text(EnvSecretsDir),
		PublicURL:     env.baseURL(EnvPublicURL),
		OIDC:          readOIDC(env),
		PerMinute:     env.number(EnvPerMinute, perMinuteRange),
		Retention:     time.Duration(env.number(EnvRetentionDays, retentionRange)) * day,
		TwoPerson:     env.isTrue(EnvTwoPerson),
	}
	s.AllowedOrigins = readOrigins(env, s.PublicURL)
	s.AdminTokenHash = readAdminTokenHash(env)
	s.Secrets = readSecrets(env)
	s.ApprovalWebhook = env.secretName(EnvApprovalWebhook, "approvals+webhook")
	s.Console = readConsole(env, s.OIDC)
	return s, errors.Join(env.faults...)
}

var sha256Hex = regexp.MustCompile(`^[0-9a-f]{64}$`)

func readAdminTokenHash(env *environment) string {
	hash := strings.ToLower(env.text(EnvAdminTokenHash))
	if hash != "" && !sha256Hex.MatchString(hash) {
		env.fault(EnvAdminTokenHash, "must be 64 hex digits; `toolgate admin-token` prints a token and its hash")
	}
	return hash
}

func readSecrets(env *environment) secrets.Static {
	text := env.text(EnvSecrets)
	if text == "" {
		return nil
	}
	var static secrets.Static
	if err := json.Unmarshal([]byte(text), &static); err != nil {
		env.fault(EnvSecrets, `must be a JSON object of strings, such as {"name": "value"}`)
	}
	return static
}

// readOrigins returns the listed origins and the gateway's own, in lower case.
func readOrigins(env *environment, publicURL string) []string {
	listed := strings.ToLower(env.text(EnvAllowedOrigins))
	listed = strings.ReplaceAll(listed, ",", " ")

	var origins []string
	for origin := range strings.FieldsSeq(listed) {
		origin = strings.TrimSuffix(origin, "/")
		if !isExactOrigin(origin) {
			env.fault(EnvAllowedOrigins, "must list exact origins such as https://app.example.com, with commas between")
		}
		origins = append(origins, origin)
	}
	if own, ok := parseBaseURL(strings.ToLower(publicURL)); ok {
		origins = append(origins, originOf(own))
	}
	return origins
}

func isExactOrigin(text string) bool {
	u, err := url.Parse(text)
	if err != nil || u.Host == "" {
		return false
	}
	return text == originOf(u) && !strings.Contains(text, "*")
}

func originOf(u *url.URL) string {
	return u.Scheme + "://" + u.Host
}

func readOIDC(env *environment) identity.OIDC {
	oidc := identity.OIDC{
		Issuer:      env.text(EnvIssuer),
		Audience:    env.text(EnvAudience),
		TenantClaim: cmp.Or(env.text(EnvTenantClaim), "tenant"),
		RolesClaim:  cmp.Or(env.text(EnvRolesClaim), "roles"),
		WriteScope:  cmp.Or(env.text(EnvWriteScope), "tools:write"),
	}

	switch {
	case oidc.Issuer == "" && oidc.Audience != "":
		env.fault(EnvIssuer, "must be set beside "+EnvAudience)
	case oidc.Issuer != "" && oidc.Audience == "":
		env.fault(EnvAudience, "must be set beside "+EnvIssuer)
	case oidc.Issuer != "" && !isSafeIssuer(oidc.Issuer):
		env.fault(EnvIssuer, "must be an https:// URL, or an http:// one on loopback")
	}
	return oidc
}

// isSafeIssuer reports whether the issuer's keys could be fetched without anyone changing them on the way.
func isSafeIssuer(issuer string) bool {
	u, ok := parseBaseURL(issuer)
	return ok && address.IsSafeInTransit(u)
}
