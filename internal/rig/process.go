package rig

import (
	"bytes"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"strings"
	"sync"
	"syscall"
	"time"
)

// Log collects output from several writers.
type Log struct {
	mu   sync.Mutex
	text bytes.Buffer
}

func (l *Log) Write(data []byte) (int, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.text.Write(data)
}

func (l *Log) String() string {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.text.String()
}

var handedOut sync.Map

// FreeAddr returns a loopback address on which nothing listens, and never the same one twice.
func FreeAddr() string {
	for {
		listener, err := net.Listen("tcp", "127.0.0.1:0")
		if err != nil {
			panic(err)
		}
		_ = listener.Close()
		if _, used := handedOut.LoadOrStore(listener.Addr().String(), true); !used {
			return listener.Addr().String()
		}
	}
}

// Process is a server that was started here.
type Process struct {
	URL    string
	PID    int
	exited chan struct{}
}

// Start runs a command with just env as its environment, and waits until it listens on addr.
func Start(addr string, env []string, output io.Writer, name string, args ...string) (*Process, error) {
	cmd := exec.Command(name, args...)
	cmd.Env = append([]string{"AWS_EC2_METADATA_DISABLED=true"}, env...)
	cmd.Stdout, cmd.Stderr, cmd.WaitDelay = output, output, time.Second
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	p := &Process{URL: "http://" + addr, PID: cmd.Process.Pid, exited: make(chan struct{})}
	go func() { _ = cmd.Wait(); close(p.exited) }()
	for deadline := time.Now().Add(2 * time.Minute); time.Now().Before(deadline); {
		if conn, err := net.Dial("tcp", addr); err == nil {
			return p, conn.Close()
		}
		select {
		case <-p.exited:
			return nil, fmt.Errorf("%s ended with %s: %v", name, cmd.ProcessState, output)
		case <-time.After(time.Millisecond):
		}
	}
	p.Kill()
	return nil, fmt.Errorf("%s does not listen on %s: %v", name, addr, output)
}

// Signal sends a signal that ends the process and its children, and waits for that.
func (p *Process) Signal(signal syscall.Signal) {
	select {
	case <-p.exited:
		return
	default:
	}
	for _, child := range p.Children() { // the emulator gives its function a process group of its own
		_ = syscall.Kill(child, signal)
	}
	_ = syscall.Kill(-p.PID, signal)
	<-p.exited
}

// Kill is kill -9.
func (p *Process) Kill() { p.Signal(syscall.SIGKILL) }

// Children lists the processes that it has started, on Linux.
func (p *Process) Children() (pids []int) {
	entries, _ := os.ReadDir("/proc")
	for _, entry := range entries {
		var pid int
		if _, err := fmt.Sscan(entry.Name(), &pid); err == nil && Status(pid, "PPid") == float64(p.PID) {
			pids = append(pids, pid)
		}
	}
	return pids
}

// Status returns a number from a process's status on Linux, such as VmRSS in KiB, or else 0.
func Status(pid int, field string) (n float64) {
	data, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
	_, rest, _ := strings.Cut(string(data), "\n"+field+":")
	_, _ = fmt.Sscan(rest, &n)
	return n
}
