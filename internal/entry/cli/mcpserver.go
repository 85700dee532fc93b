package cli

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/spf13/cobra"
	"golang.org/x/net/http/httpguts"

	"toolgate/internal/authoring/importing"
	"toolgate/internal/authoring/mcpimport"
	"toolgate/internal/base/release"
	"toolgate/internal/call/egress"
	"toolgate/internal/call/mcpclient"
	"toolgate/internal/call/redact"
)

// This file reads an MCP server's tools, for `import` and `lint`. No message quotes a header's value or the URL's
// query, as either may be a credential.

// mcpFlags says that a command's source is an MCP server, and how to sign in there.
type mcpFlags struct {
	isMCP   bool
	headers []string
}

func addMCPFlags(cmd *cobra.Command, flags *mcpFlags) {
	cmd.Flags().BoolVar(&flags.isMCP, "mcp", false, "SPEC is the URL of an MCP server")
	cmd.Flags().StringArrayVar(&flags.headers, "header", nil,
		"with --mcp, a credential such as 'Authorization: Bearer TOKEN', which is never written; repeat for more")
}

func (f mcpFlags) check() error {
	if len(f.headers) > 0 && !f.isMCP {
		return usagef("--header is for an MCP server, so it needs --mcp")
	}
	return nil
}

// mcpSource is an MCP server's endpoint, with all that is sent there to sign in.
type mcpSource struct {
	url    *url.URL
	header http.Header
	// cookies holds those of header.
	cookies []*http.Cookie
}

func newMCPSource(location string, headers []string) (*mcpSource, error) {
	endpoint, err := url.Parse(location)
	if err != nil || endpoint.Host == "" || !slices.Contains([]string{"http", "https"}, endpoint.Scheme) {
		return nil, usagef("with --mcp, give the http or https URL of the server's endpoint, such as https://host/mcp")
	}
	if endpoint.User != nil {
		return nil, usagef("give the credential with --header, and not in the URL")
	}

	source := &mcpSource{url: endpoint, header: http.Header{}}
	for _, line := range headers {
		name, value, _ := strings.Cut(line, ":")
		value = strings.TrimSpace(value)
		if !httpguts.ValidHeaderFieldName(name) || !httpguts.ValidHeaderFieldValue(value) || value == "" {
			return nil, usagef("--header takes a name and a value on one line, as in 'Authorization: Bearer TOKEN'")
		}
		source.header.Set(name, value)
	}

	if line := source.header.Get("Cookie"); line != "" {
		source.cookies, err = http.ParseCookie(strings.TrimSuffix(line, ";"))
		if err != nil {
			return nil, usagef("--header takes cookies as in 'Cookie: NAME=VALUE; NAME=VALUE'")
		}
	}
	return source, nil
}

// address is the URL without its query.
func (s *mcpSource) address() string {
	return importing.WithoutCredentials(s.url).String()
}

// secrets returns the values that were sent and may be credentials. One that is a tool's name is none, as some
// servers let a header or the query choose their tools.
func (s *mcpSource) secrets(definitions []jsontext.Value) []string {
	var secrets []string
	for _, values := range s.header {
		secrets = append(secrets, values...)
	}
	for _, values := range s.url.Query() {
		secrets = append(secrets, values...)
	}
	for _, cookie := range s.cookies {
		secrets = append(secrets, cookie.Value)
	}
	if user, password, isBasic := (&http.Request{Header: s.header}).BasicAuth(); isBasic {
		secrets = append(secrets, user+":"+password)
	}

	isToolName := map[string]bool{}
	for _, definition := range definitions {
		var tool struct {
			Name string `json:"name"`
		}
		_ = json.Unmarshal(definition, &tool, mcpclient.Lenient) // The importer reports one that is at fault.
		isToolName[tool.Name] = true
	}
	return slices.DeleteFunc(secrets, func(secret string) bool {
		return isToolName[secret]
	})
}

// mcpTimeout bounds the reading of a server's whole list.
const mcpTimeout = time.Minute

func (c *cli) readServer(ctx context.Context, s *mcpSource) (*mcpimport.Server, error) {
	ctx, cancel := context.WithTimeout(ctx, mcpTimeout)
	defer cancel()

	header := s.header.Clone()
	header.Set("User-Agent", cmp.Or(header.Get("User-Agent"), release.Name))
	server := &mcpclient.Server{URL: s.url.String(), Header: header, Do: httpClient.Do}
	session, err := server.Open(ctx, mcpclient.UnknownEra)
	defer closeSession(ctx, session)
	if err != nil {
		return nil, s.explain(err)
	}
	definitions, err := session.ListTools(ctx)
	if err != nil {
		return nil, s.explain(err)
	}

	// A credential that the server echoes must reach neither a file nor the terminal.
	secrets := s.secrets(definitions)
	for i, definition := range definitions {
		definitions[i] = redact.HideWhole(definition, secrets)
		if !bytes.Equal(definitions[i], definition) {
			c.warnf("warning: tool %d repeats a value that was sent, which is now %s", i+1, redact.Placeholder)
		}
	}
	title := redact.HideWhole([]byte(cmp.Or(session.Info.Title, session.Info.Name)), secrets)
	version := redact.HideWhole([]byte(session.Info.Version), secrets)
	return mcpimport.NewServer(string(title), string(version), definitions), nil
}

func closeSession(ctx context.Context, session *mcpclient.Session) {
	ctx, cancel := context.WithTimeout(ctx, 2*time.Second)
	defer cancel()
	session.Close(ctx)
}

func (s *mcpSource) explain(err error) error {
	cause := egress.CauseOf(err).Text
	if _, ok := errors.AsType[mcpclient.ProtocolError](err); ok || errors.Is(err, egress.ErrTooLarge) {
		cause = err.Error()
	}
	if refused, ok := errors.AsType[*mcpclient.RefusedError](err); ok {
		cause = refused.Error() + adviceOnStatus(refused.Answer.Status)
	}
	return fmt.Errorf("cannot list the tools of %s: %s", s.address(), cause)
}

func adviceOnStatus(status int) string {
	switch {
	case status == http.StatusUnauthorized || status == http.StatusForbidden:
		return "; give a valid credential with --header 'Authorization: Bearer TOKEN'"
	case status == http.StatusNotFound || status == http.StatusMethodNotAllowed:
		return "; give its Streamable HTTP endpoint, which often ends in /mcp, as the older /sse is not spoken"
	case status >= http.StatusMultipleChoices && status < http.StatusBadRequest:
		return "; the gateway follows no redirect, so give the exact URL, and mind a slash at its end"
	default:
		return ""
	}
}
