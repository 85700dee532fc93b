package cli

import (
	"context"
	"crypto/rand"
	"errors"
	"net"
	"net/http"
	"path/filepath"
	"strings"
	"time"

	"toolgate/internal/app"
	"toolgate/internal/authoring/docfile"
	"toolgate/internal/authoring/lint"
	"toolgate/internal/base/identity"
	"toolgate/internal/call/secrets"
	"toolgate/internal/contract"
	"toolgate/internal/entry/adminapi"
	"toolgate/internal/state/catalog"
)

// Samples is what `serve --demo` starts and publishes.
type Samples struct {
	// Handler returns the upstreams, which take this value for the secret named Secret.
	Handler func(secret string) http.Handler
	Secret  string
	// Files are service files, whose base URLs are on Addr.
	Files []string
	Addr  string
	// As is whom the printed key stands for, and Call a tool with arguments to try.
	As   contract.Persona
	Call string
}

type demo struct {
	Samples
	server *http.Server
	host   string
}

// withSecret adds one secret to a source.
type withSecret struct {
	secrets.Source
	name, value string
}

func (s withSecret) Get(ctx context.Context, name string) (string, error) {
	if name == s.name {
		return s.value, nil
	}
	return s.Source.Get(ctx, name)
}

func (c *cli) startDemo(b *app.Backends) (*demo, error) {
	listener, err := net.Listen("tcp", c.samples.Addr)
	if err != nil {
		if listener, err = net.Listen("tcp", "127.0.0.1:0"); err != nil {
			return nil, err
		}
	}
	secret := rand.Text()
	b.Secrets = withSecret{b.Secrets, c.samples.Secret, secret}
	d := &demo{c.samples, &http.Server{Handler: c.samples.Handler(secret), ReadHeaderTimeout: 10 * time.Second}, listener.Addr().String()}
	go func() { _ = d.server.Serve(listener) }()
	return d, nil
}

// publish makes the samples live, whatever an earlier run left, and returns a key for them.
func (d *demo) publish(api *client, dir string) (key string, err error) {
	if _, err := send[catalog.Host](api, http.MethodPut, "/hosts/"+d.host, adminapi.HostRequest{Private: true, HTTP: true}); err != nil {
		return "", err
	}
	for _, file := range d.Files {
		if err := publishSample(api, strings.ReplaceAll(file, d.Addr, d.host)); err != nil {
			return "", err
		}
	}
	path := filepath.Join(dir, "demo-key")
	if key, err = readToken(path); err != nil {
		return "", err
	}
	// A key that the admin API knows, and turns away as not an admin's, is still good.
	if _, err := get[adminapi.List[catalog.Host]](&client{api.ctx, api.url, key}, "/hosts"); refusedAs(err, "forbidden") {
		return key, nil
	}
	made, err := send[adminapi.NewKey](api, http.MethodPost, "/keys", catalog.Grant{Caller: identity.Caller{Persona: d.As}})
	if err != nil {
		return "", err
	}
	return made.Token, writeToken(path, made.Token)
}

func publishSample(api *client, file string) error {
	tree, err := docfile.Parse([]byte(file), false, docfile.ServiceFile)
	if err != nil {
		return err
	}
	doc, report := lint.Parse(tree)
	if doc == nil {
		return errors.New(report.Faults[0].String())
	}
	draft, err := saveDraft(api, doc)
	if refusedAs(err, catalog.CodeVersionFrozen) { // an earlier run had another port
		doc.Version += "-" + contract.Digest([]byte(file))[:8]
		draft, err = saveDraft(api, doc)
	}
	if err == nil {
		_, err = publish(api, draft.Ref, &draft.Digest)
	}
	if err == nil {
		_, err = activate(api, draft.Ref, true)
	}
	return err
}
