package cli

import (
	"context"
	"path/filepath"
	"slices"

	"github.com/mark3labs/mcp-go/mcp"

	"toolgate/internal/entry/adminapi/wire"
	"toolgate/internal/entry/adminclient"
)

// The demo keeps its keys in the data folder, so that an assistant stays connected over a restart.
const (
	demoKeyFile         = "demo-key"
	demoApproverKeyFile = "demo-approver-key"
)

// demoKeys finds or makes the keys that the demo prints.
type demoKeys struct {
	samples Samples
	// api acts as root.
	api     *adminclient.Client
	url     string
	dataDir string
}

func (k demoKeys) forAssistant(ctx context.Context) (string, error) {
	return k.findOrMake(ctx, demoKeyFile, wire.Grant{Persona: k.samples.As, Write: true}, k.hasHeldTool)
}

func (k demoKeys) forApprover(ctx context.Context) (string, error) {
	return k.findOrMake(ctx, demoApproverKeyFile, wire.Grant{Persona: k.samples.Approver, Approver: true}, k.isApprover)
}

// findOrMake returns the token in a file if that still works, and otherwise puts a new key's there.
func (k demoKeys) findOrMake(
	ctx context.Context,
	file string,
	grant wire.Grant,
	works func(ctx context.Context, token string) bool,
) (string, error) {
	path := filepath.Join(k.dataDir, file)
	token, err := readToken(path)
	if err != nil {
		return "", err
	}
	if token != "" && works(ctx, token) {
		return token, nil
	}
	key, err := k.api.CreateKey(ctx, grant)
	if err != nil {
		return "", err
	}
	return key.Token, writeToken(path, key.Token)
}

// hasHeldTool is false for a key that is revoked, and for one that may not write.
func (k demoKeys) hasHeldTool(ctx context.Context, token string) bool {
	session, _, err := connectAsAssistant(ctx, k.url+"/mcp", token)
	if err != nil {
		return false
	}
	defer session.Close()

	list, err := session.ListTools(ctx, mcp.ListToolsRequest{})
	return err == nil && slices.ContainsFunc(list.Tools, func(tool mcp.Tool) bool {
		return tool.Name == k.samples.HeldTool
	})
}

func (k demoKeys) isApprover(ctx context.Context, token string) bool {
	_, err := clientOf(adminclient.Gateway{URL: k.url, Token: token}).Approvals(ctx, "", 1)
	return err == nil
}
