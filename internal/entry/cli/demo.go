package cli

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net"
	"net/http"
	"strings"
	"time"

	"toolgate/internal/authoring/docfile"
	"toolgate/internal/authoring/lint"
	"toolgate/internal/base/refusal"
	"toolgate/internal/call/secrets"
	"toolgate/internal/contract"
	"toolgate/internal/entry/adminapi/wire"
	"toolgate/internal/entry/adminclient"
)

// Samples is what `serve --demo` starts and publishes.
type Samples struct {
	// Handler returns the sample upstreams, which take its argument as the value of the secret.
	Handler func(secret string) http.Handler
	// Secret is the name under which the service files know that secret.
	Secret string
	// Files holds the text of each service file. Their base URLs are on Addr.
	Files []string
	Addr  string
	// As is whom the printed key stands for.
	As contract.Persona
	// Call is a tool and its arguments, as `probe` takes them, for a first try.
	Call string

	// Approver is whom the printed approver's key stands for. They can approve a call of HeldTool with
	// HeldArguments, which are quoted for a shell.
	Approver      contract.Persona
	HeldTool      string
	HeldArguments string
}

// runningDemo is the sample upstreams, listening.
type runningDemo struct {
	samples Samples
	server  *http.Server
	// host is where they really are, which is not samples.Addr if that was taken.
	host   string
	secret string
}

func startDemo(samples Samples) (*runningDemo, error) {
	listener, err := net.Listen("tcp", samples.Addr)
	if err != nil {
		listener, err = net.Listen("tcp", "127.0.0.1:0")
	}
	if err != nil {
		return nil, err
	}

	secret := rand.Text()
	demo := &runningDemo{
		samples: samples,
		server:  &http.Server{Handler: samples.Handler(secret), ReadHeaderTimeout: 10 * time.Second},
		host:    listener.Addr().String(),
		secret:  secret,
	}
	go func() {
		_ = demo.server.Serve(listener) // It always ends in an error, when it is stopped.
	}()
	return demo, nil
}

func (d *runningDemo) stop() {
	_ = d.server.Close()
}

// addSecretTo returns a source that has the demo's secret as well as the user's own.
func (d *runningDemo) addSecretTo(source secrets.Source) secrets.Source {
	return withSecret{Source: source, name: d.samples.Secret, value: d.secret}
}

// withSecret is a source with one more secret.
type withSecret struct {
	secrets.Source
	name  string
	value string
}

func (s withSecret) Get(ctx context.Context, name string) (string, error) {
	if name == s.name {
		return s.value, nil
	}
	return s.Source.Get(ctx, name)
}

// demoAccess is what someone needs to try the demo.
type demoAccess struct {
	// Key is an assistant's token.
	Key string `json:"key,omitzero"`
	// ApproverKey is the token of someone who can approve that assistant's calls.
	ApproverKey string `json:"approver_key,omitzero"`
	// Console is a sign-in link.
	Console string `json:"console,omitzero"`
}

// publish makes the samples live, whatever an earlier run has left.
func (d *runningDemo) publish(ctx context.Context, gateway adminclient.Gateway, dataDir string) (demoAccess, error) {
	api := clientOf(gateway)

	if _, err := api.AllowHost(ctx, d.host, wire.HostRequest{Private: true, HTTP: true}); err != nil {
		return demoAccess{}, err
	}
	for _, file := range d.samples.Files {
		onRealHost := strings.ReplaceAll(file, d.samples.Addr, d.host)
		if err := publishSample(ctx, api, onRealHost); err != nil {
			return demoAccess{}, err
		}
	}

	keys := demoKeys{samples: d.samples, api: api, url: gateway.URL, dataDir: dataDir}
	key, err := keys.forAssistant(ctx)
	if err != nil {
		return demoAccess{}, err
	}
	approverKey, err := keys.forApprover(ctx)
	if err != nil {
		return demoAccess{}, err
	}
	link, err := api.ConsoleLink(ctx)
	if err != nil {
		return demoAccess{}, err
	}
	return demoAccess{Key: key, ApproverKey: approverKey, Console: link.URL}, nil
}

func publishSample(ctx context.Context, api *adminclient.Client, file string) error {
	tree, err := docfile.Parse([]byte(file), false, docfile.ServiceFile)
	if err != nil {
		return err
	}
	doc, report := lint.Parse(tree)
	if doc == nil {
		return errors.New(report.Faults[0].String())
	}

	draft, err := api.SaveDraft(ctx, doc)
	if refusal.CodeOf(err) == refusal.VersionFrozen {
		// An earlier run published this version on another port, so this content needs a name of its own.
		doc.Version = fmt.Sprintf("%s-%.8s", doc.Version, contract.Digest([]byte(file)))
		draft, err = api.SaveDraft(ctx, doc)
	}
	if err != nil {
		return err
	}

	if _, err := api.Publish(ctx, draft.Ref, &draft.Digest); err != nil {
		return err
	}
	_, err = api.Activate(ctx, draft.Ref, wire.ActivateRequest{AllowBreaking: true})
	return err
}

func clientOf(gateway adminclient.Gateway) *adminclient.Client {
	return adminclient.New(httpClient, func() (adminclient.Gateway, error) {
		return gateway, nil
	})
}
