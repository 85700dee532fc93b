package cli

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strings"

	"toolgate/internal/authoring/importing"
	"toolgate/internal/authoring/mcpimport"
	"toolgate/internal/contract"
)

// importMCP is `import --mcp`.
func (c *cli) importMCP(ctx context.Context, location string, flags importFlags) error {
	if len(flags.Tags) > 0 || len(flags.Paths) > 0 || flags.Auth != "" {
		return usagef("--tag, --path and --auth are for an OpenAPI file; choose an MCP server's tools with --only")
	}
	source, err := newMCPSource(location, flags.mcp.headers)
	if err != nil {
		return err
	}
	server, err := c.readServer(ctx, source)
	if err != nil {
		return err
	}

	options := mcpimport.Options{
		Service:   flags.Service,
		Version:   flags.Version,
		BaseURL:   source.baseURL(flags.BaseURL),
		Auth:      source.auths(flags.Service),
		Only:      flags.Only,
		Writes:    flags.Writes,
		Contracts: flags.Contracts,
	}
	if flags.onlyList {
		return c.listRemoteTools(server, options)
	}
	draft, err := server.Import(options)
	if err != nil {
		return err
	}
	for _, auth := range options.Auth {
		draft.Notes = append(draft.Notes, fmt.Sprintf("store the credential as the secret %s", auth.Secret))
	}

	advice := "Every result passes whole. Add --contracts to derive fields from the tools' output schemas."
	if flags.Contracts {
		advice = "A tool with no output schema, or that may return a text, passes its whole result. " +
			"toolgate try --suggest derives its fields."
	}
	return c.deliverImport(draft, flags.output, advice)
}

// baseURL takes the value of --base-url. As with a spec, a bare origin keeps the source's path.
func (s *mcpSource) baseURL(given string) string {
	origin, err := url.Parse(given)
	if err == nil && origin.Host != "" && origin.Path == "" {
		return given + s.url.EscapedPath()
	}
	return cmp.Or(given, s.address())
}

// auths takes whatever was sent beside the address for a credential, so that no value is written, and none is
// dropped unseen. A reviewer makes an injected constant of one that is no secret.
func (s *mcpSource) auths(service string) contract.Auths {
	var auths contract.Auths
	add := func(auth contract.Auth, stem string) {
		auth.Secret = contract.SecretName(service + "_" + cmp.Or(importing.SnakeCase(stem), "key"))
		auths = append(auths, auth)
	}

	for _, name := range slices.Sorted(maps.Keys(s.header)) {
		value := s.header.Get(name)
		scheme, _, _ := strings.Cut(strings.ToLower(value), " ")
		switch {
		case name == "Authorization" && scheme == "bearer":
			add(contract.Auth{Type: contract.AuthBearer}, "token")
		case name == "Authorization" && scheme == "basic":
			add(contract.Auth{Type: contract.AuthBasic}, "login")
		case name == "Cookie":
			for _, cookie := range s.cookies {
				add(contract.Auth{Type: contract.AuthCookie, Name: cookie.Name}, cookie.Name)
			}
		default:
			add(contract.Auth{Type: contract.AuthHeader, Name: name}, name)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(s.url.Query())) {
		add(contract.Auth{Type: contract.AuthQuery, Name: name}, name)
	}
	return auths
}

func (c *cli) listRemoteTools(server *mcpimport.Server, options mcpimport.Options) error {
	listed, err := server.List(options)
	if err != nil {
		return err
	}
	return printList(c, listed, []string{"id", "remote", "summary"}, func(tool mcpimport.Listed) []string {
		return []string{tool.ID, cutCell(tool.Remote), summaryCell(tool.Summary, tool.Skipped)}
	})
}
