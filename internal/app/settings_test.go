package app

import (
	"strings"
	"testing"
)

func TestSettingAtFaultIsNamedAndNotQuoted(t *testing.T) {
	for _, environ := range []string{
		"TOOLGATE_SECRETS={hush", "TOOLGATE_ADMIN_TOKEN_SHA256=hush", "TOOLGATE_PER_MINUTE=-1", "TOOLGATE_CALL_RETENTION_DAYS=0",
		"TOOLGATE_PUBLIC_URL=hush", "TOOLGATE_ALLOWED_ORIGINS=*", "TOOLGATE_ALLOWED_ORIGINS=https://a.example/hush", "TOOLGATE_TOKEN=hush",
		"TOOLGATE_OIDC_ISSUER=https://a.example", "TOOLGATE_OIDC_ISSUER=http://a.example TOOLGATE_OIDC_AUDIENCE=a",
	} {
		name, _, _ := strings.Cut(environ, "=")
		if _, err := ReadSettings(strings.Fields(environ)); err == nil || !strings.Contains(err.Error(), name) || strings.Contains(err.Error(), "hush") {
			t.Errorf("%s: got %v", environ, err)
		}
	}
}
