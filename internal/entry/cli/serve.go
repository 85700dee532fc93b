package cli

import (
	"context"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"runtime"
	"time"

	"github.com/spf13/cobra"

	"toolgate/internal/app"
	"toolgate/internal/app/server"
	"toolgate/internal/base/identity"
	"toolgate/internal/base/printable"
	"toolgate/internal/entry/adminclient"
)

type serveOptions struct {
	addr    string
	dataDir string
	demo    bool
}

func (c *cli) serveCommand() *cobra.Command {
	var options serveOptions
	cmd := &cobra.Command{
		Use:   "serve",
		Short: "Run the whole gateway in this process",
		Args:  exactArgs(0),
		RunE: c.run(func(ctx context.Context, _ []string) error {
			return c.serve(ctx, options)
		}),
	}
	flags := cmd.Flags()
	flags.StringVar(&options.addr, "addr", defaultAddr, "the address to listen on")
	flags.StringVar(&options.dataDir, "data", "",
		"the data folder (default: toolgate in $XDG_DATA_HOME or ~/.local/share)")
	flags.BoolVar(&options.demo, "demo", false, "also start sample services, publish their tools and print a key")
	return cmd
}

// heapFloor is memory that the server sets aside and never touches, so that it takes no room. Go collects garbage
// each time that the heap has doubled. With a heap as small as ours, that would be every hundred calls, and take an
// eighth of their CPU. Unlike a higher GOGC, this adds only a fixed amount to a heap that is large.
const heapFloor = 12 << 20

// serve runs the gateway until ctx ends. It then lets the calls under way finish before it closes the store.
func (c *cli) serve(ctx context.Context, options serveOptions) error {
	settings, err := readSettings()
	if err != nil {
		return err
	}
	if options.demo && settings.TwoPerson {
		return fmt.Errorf("--demo publishes its samples alone, which %s forbids; leave one of the two out",
			app.EnvTwoPerson)
	}
	dataDir, err := makeDataDir(options.dataDir)
	if err != nil {
		return err
	}

	if err := checkSecretsDir(settings, dataDir); err != nil {
		return err
	}

	log := slog.New(slog.NewJSONHandler(c.errOut, nil))
	backends, err := openBackends(ctx, settings, dataDir, log)
	if err != nil {
		return err
	}
	defer backends.close()

	if err := completeAdminToken(settings, dataDir); err != nil {
		return err
	}
	listener, err := net.Listen("tcp", options.addr)
	if err != nil {
		return fmt.Errorf("%w\nchoose another address with --addr", err)
	}
	defer listener.Close()

	c.makeFirstSigningKeys(ctx, dataDir)
	backends.ReachedAt = func(context.Context) string {
		return localURL(listener)
	}

	var demo *runningDemo
	if options.demo {
		demo, err = startDemo(c.samples)
		if err != nil {
			return err
		}
		defer demo.stop()
		backends.Secrets = demo.addSecretTo(backends.Secrets)
	}

	defer runtime.KeepAlive(make([]byte, heapFloor))

	instance := server.New(settings, backends.Backends)
	instance.CheckRoom = backends.checkRoom
	defer instance.Close()

	httpServer := newHTTPServer(instance.All(), log)
	failed := make(chan error, 1)
	go func() {
		failed <- httpServer.Serve(listener)
	}()
	defer finishCalls(ctx, httpServer)

	// The notice goes before finishCalls frees the port.
	here := notice{URL: localURL(listener), Data: dataDir}
	withdraw := c.postNotice(ctx, here)
	defer withdraw()

	started := startedServer{notice: here}
	if demo != nil {
		gateway := adminclient.Gateway{URL: here.URL, Token: settings.AdminToken}
		started.demoAccess, err = demo.publish(ctx, gateway, dataDir)
		if err != nil {
			return fmt.Errorf("the demo cannot start: %w", err)
		}
	}
	if err := c.announce(started); err != nil {
		return err
	}

	select {
	case <-ctx.Done():
		return nil
	case err := <-failed:
		return err
	}
}

// newHTTPServer sets limits so that a slow client holds nothing for long. On AWS, API Gateway does that.
func newHTTPServer(handler http.Handler, log *slog.Logger) *http.Server {
	return &http.Server{
		Handler:           handler,
		ErrorLog:          slog.NewLogLogger(log.Handler(), slog.LevelError),
		MaxHeaderBytes:    64 << 10,
		ReadHeaderTimeout: 10 * time.Second,
		ReadTimeout:       app.RequestTimeout,
		WriteTimeout:      2 * app.RequestTimeout,
		IdleTimeout:       2 * time.Minute,
	}
}

// finishCalls stops taking requests, and waits for those under way to end and be recorded.
func finishCalls(ctx context.Context, httpServer *http.Server) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), app.RequestTimeout)
	defer cancel()
	_ = httpServer.Shutdown(ctx) // Past the timeout, the end of the process ends them.
}

// postNotice lets other commands find this server, until the function that it returns is called. The
// server runs even if they cannot.
func (c *cli) postNotice(ctx context.Context, here notice) func() {
	other := localServer("")
	if other.URL != "" {
		c.warnf("Until this server stops, commands go to it instead of the one started at %s.", other.URL)
	}

	withdraw, err := here.post(ctx)
	if err != nil {
		c.warnf("Other commands will need TOOLGATE_URL and TOOLGATE_ADMIN_TOKEN to find this server: %v", err)
	}
	return withdraw
}

// startedServer is what `serve` prints once it is ready.
type startedServer struct {
	notice
	// demoAccess is empty without --demo. What any other server prints may end up in a shared log.
	demoAccess
}

func (c *cli) announce(started startedServer) error {
	c.sayf("Toolgate is serving MCP at %s/mcp", started.URL)
	c.sayf("Data: %s", started.Data)

	self := printable.ShellWord(os.Args[0])
	if started.Key == "" {
		c.sayf("Console: %s/console (%s console prints a link that signs you in)", started.URL, self)
		c.sayf("Next, in another terminal: %s hosts allow HOST, then %s apply FILE --publish", self, self)
	} else {
		c.sayf("Key:  %s", started.Key)
		c.sayf("Console: %s", started.Console)
		c.sayf("  That link works once, within five minutes. %s console prints another.", self)
		c.sayf("Next, in another terminal:")
		c.sayf("  %s probe --token %s", self, started.Key)
		c.sayf("  %s probe --token %s %s", self, started.Key, c.samples.Call)
		c.sayf("  %s probe --token %s %s %s", self, started.Key, c.samples.HeldTool, c.samples.HeldArguments)
		c.sayf("The last one is held, and prints a link. Sign in there with this approver's key, and then repeat it:")
		c.sayf("  %s", started.ApproverKey)
	}
	return printJSON(c, started)
}

// makeDataDir creates the data folder, or the default one for "", and returns its absolute path.
func makeDataDir(dir string) (string, error) {
	if dir == "" {
		defaultDir, err := defaultDataDir()
		if err != nil {
			return "", fmt.Errorf("%w: name a data folder with --data", err)
		}
		dir = defaultDir
	}
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return "", fmt.Errorf("%w\nname another data folder with --data", err)
	}
	return filepath.Abs(dir)
}

// completeAdminToken sees that the settings have the hash of a root token. If they name neither a token
// nor a hash, the token is the one in the data folder, which is made on the first start.
func completeAdminToken(settings *app.Settings, dataDir string) error {
	if settings.AdminTokenHash != "" {
		if settings.AdminToken != "" && !identity.Matches(settings.AdminToken, settings.AdminTokenHash) {
			return fmt.Errorf("%s is not the hash of %s; unset one of them", app.EnvAdminTokenHash, app.EnvAdminToken)
		}
		return nil
	}

	if settings.AdminToken == "" {
		token, err := readOrMakeAdminToken(filepath.Join(dataDir, tokenFile))
		if err != nil {
			return err
		}
		settings.AdminToken = token
	}
	settings.AdminTokenHash = identity.Hash(settings.AdminToken)
	return nil
}

func readOrMakeAdminToken(path string) (string, error) {
	token, err := readToken(path)
	if err != nil || token != "" {
		return token, err
	}
	token = identity.NewAdminToken()
	return token, writeToken(path, token)
}

// localURL is how this machine reaches a listener.
func localURL(listener net.Listener) string {
	addr := *listener.Addr().(*net.TCPAddr)
	if addr.IP.IsUnspecified() {
		addr.IP = net.IPv4(127, 0, 0, 1)
	}
	return "http://" + addr.String()
}
