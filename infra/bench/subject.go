package main

import (
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"sync"
	"syscall"
	"time"

	"toolgate/internal/rig"
)

// In one turn under load, a subject gets this much work.
const (
	latencyCalls   = 400
	callers        = 16
	callsPerCaller = 150
	lists          = 5
)

// subject is a gateway with a number of tools, and what has been measured of it.
type subject struct {
	tools int

	// token is that of a key for the tools, or "" if the gateway needs none.
	token string

	// start runs the gateway on its stored tools.
	start func(addr string, log io.Writer) (*rig.Process, error)

	// process is the gateway's latest run, or nil.
	process *rig.Process

	// samples holds one value of each figure for each pass.
	samples map[figure][]float64
}

// toolgate returns `toolgate serve` as a subject. It runs once now, to have its tools published.
func (b *bench) toolgate(tools int) (*subject, error) {
	env := []string{"HOME=" + b.dir, "TOOLGATE_ADMIN_TOKEN=" + rootToken}
	data := b.path(fmt.Sprint("data", tools))
	start := func(addr string, log io.Writer) (*rig.Process, error) {
		return rig.Start(addr, env, log, b.path("toolgate"), "serve", "--addr", addr, "--data", data)
	}

	server, err := start(rig.FreeAddr(), &rig.Log{})
	if err != nil {
		return nil, err
	}
	defer server.Signal(syscall.SIGTERM)

	token, err := newClient(server.URL, rootToken).publish(b.upstream, tools)
	if err != nil {
		return nil, err
	}
	return &subject{tools: tools, token: token, start: start, samples: map[figure][]float64{}}, nil
}

// toolbox returns MCP Toolbox as a subject, with its tools in a configuration file.
func (b *bench) toolbox(tools int) (*subject, error) {
	config := b.path(fmt.Sprint("toolbox", tools, ".yaml"))
	if err := os.WriteFile(config, []byte(toolboxConfig(b.upstream, tools)), 0o600); err != nil {
		return nil, err
	}

	start := func(addr string, log io.Writer) (*rig.Process, error) {
		host, port, err := net.SplitHostPort(addr)
		if err != nil {
			return nil, err
		}
		return rig.Start(addr, []string{"HOME=" + b.dir}, log, rig.Toolbox.Path(),
			"--config", config, "--address", host, "--port", port,
			"--disable-version-check", "--disable-reload", "--log-level", "WARN")
	}
	return &subject{tools: tools, start: start, samples: map[figure][]float64{}}, nil
}

func (s *subject) addSample(f figure, value float64) {
	s.samples[f] = append(s.samples[f], value)
}

// stop ends the gateway if it is running. An open connection would make it wait, so those go first.
func (s *subject) stop() {
	transport.CloseIdleConnections()
	if s.process != nil {
		s.process.Signal(syscall.SIGTERM)
	}
}

// measureStart starts the gateway afresh, and samples the time until it has answered a first call
// and its memory then. It leaves the gateway running.
func (s *subject) measureStart(log io.Writer) error {
	s.stop()

	addr := rig.FreeAddr()
	started := time.Now()
	process, err := s.start(addr, log)
	if err != nil {
		return err
	}
	s.process = process

	c := newClient(process.URL, s.token)
	if err := c.initialize(); err != nil {
		return err
	}
	if _, err := c.call(); err != nil {
		return err
	}

	s.addSample(startTime, millisecondsSince(started))
	s.addSample(memory, residentMiB(process.PID))
	return nil
}

// measureLoad samples the latency, the CPU time and the list time of the running gateway.
func (s *subject) measureLoad() error {
	c := newClient(s.process.URL, s.token)

	callTook, err := repeat(latencyCalls, c.call)
	if err != nil {
		return err
	}
	s.addSample(latency, callTook)

	cpu, err := s.cpuUnderLoad(c)
	if err != nil {
		return err
	}
	s.addSample(cpuPerCall, cpu)

	listTook, err := repeat(lists, func() (float64, error) {
		return c.list(s.tools)
	})
	if err != nil {
		return err
	}
	s.addSample(listTime, listTook)
	return nil
}

// cpuUnderLoad returns the gateway's CPU time for one call, while many callers keep it busy.
func (s *subject) cpuUnderLoad(c *client) (float64, error) {
	before, err := rig.CPUMilliseconds(s.process.PID)
	if err != nil {
		return 0, err
	}

	errs := make([]error, callers)
	var calling sync.WaitGroup
	for i := range callers {
		calling.Go(func() {
			_, errs[i] = repeat(callsPerCaller, c.call)
		})
	}
	calling.Wait()
	if err := errors.Join(errs...); err != nil {
		return 0, err
	}

	after, err := rig.CPUMilliseconds(s.process.PID)
	if err != nil {
		return 0, err
	}
	return (after - before) / (callers * callsPerCaller), nil
}
