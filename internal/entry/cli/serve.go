package cli

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"time"

	"github.com/spf13/cobra"

	"toolgate/internal/app"
	"toolgate/internal/base/identity"
)

type serveOptions struct {
	addr, data string
	demo       bool
}

func (c *cli) serveCommand() *cobra.Command {
	var o serveOptions
	cmd := c.command("serve", "Run the whole gateway in this process", 0, 0, func(ctx context.Context, _ []string) error {
		return c.serve(ctx, o)
	})
	cmd.Flags().StringVar(&o.addr, "addr", defaultAddr, "the address to listen on")
	cmd.Flags().StringVar(&o.data, "data", "", "the data folder (default: toolgate in $XDG_DATA_HOME or ~/.local/share)")
	cmd.Flags().BoolVar(&o.demo, "demo", false, "also start sample services, publish their tools and print a key")
	return cmd
}

func (c *cli) serve(ctx context.Context, o serveOptions) error {
	s, err := readSettings()
	if err != nil {
		return err
	}
	if o.data, err = makeDataDir(o.data); err != nil {
		return err
	}
	log := slog.New(slog.NewJSONHandler(c.errOut, nil))
	backends, closeBackends, err := openBackends(ctx, s, o.data, log)
	if err != nil {
		return err
	}
	defer closeBackends()
	if err := settleAdminToken(s, o.data); err != nil {
		return err
	}
	listener, err := net.Listen("tcp", o.addr)
	if err != nil {
		return fmt.Errorf("%w\nchoose another address with --addr", err)
	}
	defer listener.Close()
	var d *demo
	if o.demo {
		if d, err = c.startDemo(&backends); err != nil {
			return err
		}
		defer d.server.Close()
	}
	instance := app.New(s, backends)
	defer instance.Close()
	server := &http.Server{
		Handler: instance.All(), ErrorLog: slog.NewLogLogger(log.Handler(), slog.LevelError), MaxHeaderBytes: 64 << 10,
		ReadHeaderTimeout: 10 * time.Second, ReadTimeout: app.RequestTimeout, WriteTimeout: 2 * app.RequestTimeout, IdleTimeout: 2 * time.Minute,
	}
	here := notice{URL: localURL(listener), Data: o.data}
	if others := here.others(); len(others) > 0 {
		c.warnf("Until this server stops, commands go to it instead of the one started at %s.", others[0].URL)
	}
	if err := here.post(); err != nil {
		c.warnf("Other commands will need TOOLGATE_URL and TOOLGATE_ADMIN_TOKEN to find this server: %v", err)
	}
	defer here.remove()
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(listener) }()
	defer drain(ctx, server)
	if err := c.announce(&client{ctx, here.URL, s.AdminToken}, here, d); err != nil {
		return err
	}
	select {
	case <-ctx.Done():
		return nil
	case err := <-failed:
		return err
	}
}

// drain lets the calls under way end and be recorded.
func drain(ctx context.Context, server *http.Server) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), app.RequestTimeout)
	defer cancel()
	_ = server.Shutdown(ctx) // past the timeout, the process ends them
}

func (c *cli) announce(api *client, here notice, d *demo) (err error) {
	started := struct {
		notice
		Key string `json:"key,omitzero"`
	}{notice: here}
	if d != nil {
		if started.Key, err = d.publish(api, here.Data); err != nil {
			return fmt.Errorf("the demo cannot start: %w", err)
		}
	}
	c.sayf("Toolgate is serving MCP at %s/mcp", here.URL)
	c.sayf("Data: %s", here.Data)
	if self := shellQuote(os.Args[0]); d == nil {
		c.sayf("Next, in another terminal: %s hosts allow HOST, then %[1]s apply FILE --publish", self)
	} else {
		c.sayf("Key:  %s", started.Key)
		c.sayf("Next, in another terminal:")
		c.sayf("  %s probe --token %s", self, started.Key)
		c.sayf("  %s probe --token %s %s", self, started.Key, c.samples.Call)
	}
	return emit(c, started)
}

func makeDataDir(dir string) (_ string, err error) {
	if dir == "" {
		if dir, err = defaultDataDir(); err != nil {
			return "", fmt.Errorf("%w: name a data folder with --data", err)
		}
	}
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return "", fmt.Errorf("%w\nname another data folder with --data", err)
	}
	return filepath.Abs(dir)
}

// settleAdminToken takes the root token or its hash from the settings, or else keeps one in dir.
func settleAdminToken(s *app.Settings, dir string) (err error) {
	if s.AdminTokenHash != "" {
		if s.AdminToken != "" && !identity.Matches(s.AdminToken, s.AdminTokenHash) {
			return errors.New(app.EnvAdminTokenHash + " is not the hash of " + app.EnvAdminToken + "; unset one of them")
		}
		return nil
	}
	path := filepath.Join(dir, tokenFile)
	if s.AdminToken == "" {
		s.AdminToken, err = readToken(path)
	}
	if s.AdminToken == "" && err == nil {
		s.AdminToken = identity.NewAdminToken()
		err = writeToken(path, s.AdminToken)
	}
	s.AdminTokenHash = identity.Hash(s.AdminToken)
	return err
}

// localURL is how this machine reaches a listener.
func localURL(listener net.Listener) string {
	addr := *listener.Addr().(*net.TCPAddr)
	if addr.IP.IsUnspecified() {
		addr.IP = net.IPv4(127, 0, 0, 1)
	}
	return "http://" + addr.String()
}
