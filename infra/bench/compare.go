package main

import (
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"time"

	"toolgate/internal/rig"
)

const rootToken = "bench-root-token"

// The figures, with the most that each may be of Toolbox's at 1,000 tools.
const (
	cpuPerCall = iota
	latency
	listTime
	startTime
	memory
)

var figures = []struct {
	name   string
	target float64
}{{"CPU a call, 16 callers, ms", 0.75}, {"p50 latency, one caller, ms", 1}, {"tools/list, ms", 0.5}, {"Start to first call, ms", 0.05}, {"Memory after the first call, MiB", 0.2}}

// subject is a gateway with a number of tools, and what has been measured of it.
type subject struct {
	tools   int
	token   string
	start   func(addr string, log io.Writer) (*rig.Process, error)
	samples [memory + 1][]float64
}

func (b *bench) toolgate(tools int) (*subject, error) {
	data := filepath.Join(b.dir, fmt.Sprint("data", tools))
	s := &subject{tools: tools, start: func(addr string, log io.Writer) (*rig.Process, error) {
		return rig.Start(addr, []string{"HOME=" + b.dir, "TOOLGATE_ADMIN_TOKEN=" + rootToken}, log, b.dir+"/toolgate", "serve", "--addr", addr, "--data", data)
	}}
	p, err := s.start(rig.FreeAddr(), &rig.Log{})
	if err != nil {
		return nil, err
	}
	defer p.Signal(syscall.SIGTERM)
	s.token, err = client{p.URL, rootToken}.publish(b.upstream, tools)
	return s, err
}

func (b *bench) toolbox(tools int) (*subject, error) {
	config := filepath.Join(b.dir, fmt.Sprint("toolbox", tools, ".yaml"))
	return &subject{tools: tools, start: func(addr string, log io.Writer) (*rig.Process, error) {
		host, port, _ := net.SplitHostPort(addr)
		return rig.Start(addr, []string{"HOME=" + b.dir}, log, rig.Toolbox.Path(),
			"--config", config, "--address", host, "--port", port, "--disable-version-check", "--disable-reload", "--log-level", "WARN")
	}}, os.WriteFile(config, []byte(toolboxConfig(b.upstream, tools)), 0o600)
}

func (b *bench) compare() (err error) {
	subjects := make([]*subject, 5)
	for i, tools := range []int{10, 10, 1000, 1000, 10_000} {
		if subjects[i], err = []func(int) (*subject, error){b.toolgate, b.toolbox}[i%2](tools); err != nil {
			return err
		}
	}
	if err := b.measure(subjects); err != nil {
		return err
	}
	fmt.Println("\n| | Toolgate, 10 | Toolbox, 10 | Toolgate, 1,000 | Toolbox, 1,000 | Ratio at 1,000 | Target | Toolgate, 10,000 | 10,000 over 10 |\n|---|---|---|---|---|---|---|---|---|")
	for f, figure := range figures {
		at := func(i int) float64 { return median(subjects[i].samples[f]) }
		fmt.Printf("| %s | %.3g | %.3g | %.3g | %.4g | %.3f | %g | %.3g | %.2f |\n", figure.name, at(0), at(1), at(2), at(3), at(2)/at(3), figure.target, at(4), at(4)/at(0))
	}
	return nil
}

// measure lets the subjects take turns in short bursts, so that a busy moment of the machine falls
// on all alike. Starts come first, while each store holds its tools and hardly any calls.
func (b *bench) measure(subjects []*subject) error {
	log, err := os.Create(b.dir + "/gateway.log")
	if err != nil {
		return err
	}
	defer log.Close()
	running := make([]*rig.Process, len(subjects))
	stop := func(i int) {
		if httpClient.CloseIdleConnections(); running[i] != nil {
			running[i].Signal(syscall.SIGTERM)
		}
	}
	for i := range subjects {
		defer stop(i)
	}
	for turn := range b.passes * len(subjects) {
		i := turn % len(subjects)
		stop(i)
		if running[i], err = subjects[i].firstCall(log); err != nil {
			return err
		}
	}
	for turn := range b.passes * len(subjects) {
		i := turn % len(subjects)
		if err := subjects[i].load(client{running[i].URL, subjects[i].token}, running[i].PID); err != nil {
			return err
		}
	}
	return nil
}

func (s *subject) firstCall(log io.Writer) (*rig.Process, error) {
	addr, started := rig.FreeAddr(), time.Now()
	p, err := s.start(addr, log)
	if err != nil {
		return nil, err
	}
	c := client{p.URL, s.token}
	if _, _, err = c.rpc("initialize", `{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"bench","version":"1"}}`); err == nil {
		_, err = c.call()
	}
	s.samples[startTime] = append(s.samples[startTime], since(started))
	s.samples[memory] = append(s.samples[memory], rig.Status(p.PID, "VmRSS")/1024)
	return p, err
}

func (s *subject) load(c client, pid int) error {
	const callers, callsEach = 16, 150
	p50, errCall := repeat(400, c.call)
	before, errs := cpuMS(pid), make([]error, callers)
	var calling sync.WaitGroup
	for i := range errs {
		calling.Go(func() { _, errs[i] = repeat(callsEach, c.call) })
	}
	calling.Wait()
	s.samples[cpuPerCall] = append(s.samples[cpuPerCall], (cpuMS(pid)-before)/(callers*callsEach))
	list, errList := repeat(5, func() (float64, error) { return c.list(s.tools) })
	s.samples[latency], s.samples[listTime] = append(s.samples[latency], p50), append(s.samples[listTime], list)
	return errors.Join(errCall, errList, errors.Join(errs...))
}

// cpuMS is a process's user and system time, which Linux counts in hundredths of a second.
func cpuMS(pid int) float64 {
	stat, _ := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
	_, rest, _ := strings.Cut(string(stat), ") ")
	fields := strings.Fields(rest)
	user, _ := strconv.Atoi(fields[11])
	system, _ := strconv.Atoi(fields[12])
	return float64(user+system) * 10
}
