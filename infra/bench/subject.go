package main

import (
	"fmt"
	"io"
	"net"
	"os"
	"syscall"
	"time"

	"toolgate/internal/rig"
)

// In one turn under load, a subject gets this much work.
const (
	callers        = 16
	callsPerCaller = 150
	lists          = 5
)

// The time of a call drifts within a second, so it is measured in more and shorter turns than the rest.
const (
	latencyTurnsPerPass = 10
	latencyCalls        = 100
)

// subject is a gateway with a number of tools, and what has been measured of it.
type subject struct {
	workload

	// data is the folder of a Toolgate's store.
	data string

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
func (b *bench) toolgate(w workload) (*subject, error) {
	env := []string{"HOME=" + b.dir, "TOOLGATE_ADMIN_TOKEN=" + rootToken}
	data, err := os.MkdirTemp(b.dir, "data")
	if err != nil {
		return nil, err
	}
	start := func(addr string, log io.Writer) (*rig.Process, error) {
		return rig.Start(addr, env, log, b.path("toolgate"), "serve", "--addr", addr, "--data", data)
	}

	server, err := start(rig.FreeAddr(), &rig.Log{})
	if err != nil {
		return nil, err
	}
	defer server.Signal(syscall.SIGTERM)

	token, err := newClient(server.URL, rootToken).publish(b.upstream, w)
	if err != nil {
		return nil, err
	}
	return &subject{workload: w, data: data, token: token, start: start, samples: map[figure][]float64{}}, nil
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
	return &subject{workload: workload{tools: tools}, start: start, samples: map[figure][]float64{}}, nil
}

// client returns one for the running gateway.
func (s *subject) client() *client {
	c := newClient(s.process.URL, s.token)
	c.endpoint = s.endpoint()
	return c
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

	c := s.client()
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

// measureLatency samples the time of a call to the running gateway.
func (s *subject) measureLatency() error {
	took, err := repeat(latencyCalls, s.client().call)
	s.addSample(latency, took)
	return err
}

// measureLoad samples the CPU time and the list time of the running gateway.
func (s *subject) measureLoad() error {
	c := s.client()

	cpu, err := s.cpuOf(func() error {
		return atOnce(callers, func() error {
			_, err := repeat(callsPerCaller, c.call)
			return err
		})
	})
	if err != nil {
		return err
	}
	s.addSample(cpuPerCall, cpu/(callers*callsPerCaller))

	listTook, err := repeat(lists, func() (float64, error) {
		return c.list(s.tools)
	})
	if err != nil {
		return err
	}
	s.addSample(listTime, listTook)
	return nil
}

// cpuOf returns the CPU time that the gateway uses during some work.
func (s *subject) cpuOf(work func() error) (float64, error) {
	before, err := rig.CPUMilliseconds(s.process.PID)
	if err != nil {
		return 0, err
	}
	if err := work(); err != nil {
		return 0, err
	}
	after, err := rig.CPUMilliseconds(s.process.PID)
	return after - before, err
}
