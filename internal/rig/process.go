package rig

import (
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"syscall"
	"time"
)

// startTimeout is generous because moto takes long to load on a busy machine.
const startTimeout = 2 * time.Minute

// Process is a server that Start has started.
type Process struct {
	URL string
	PID int

	// exited is closed once the process has ended and its output has been copied.
	exited chan struct{}
}

// Start runs a command, and waits until it listens on addr. The caller must end it with Kill or
// Signal.
//
// The command inherits no environment, so it cannot find the developer's settings or AWS keys. It
// gets only env, and a setting that keeps the AWS SDK off the metadata service.
func Start(addr string, env []string, output io.Writer, name string, args ...string) (*Process, error) {
	cmd := exec.Command(name, args...)
	cmd.Env = append([]string{"AWS_EC2_METADATA_DISABLED=true"}, env...)
	cmd.Stdout = output
	cmd.Stderr = output

	// A process group of its own lets one signal reach its children too. If a child survives and
	// keeps the output open, Wait gives up on it.
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.WaitDelay = time.Second

	if err := cmd.Start(); err != nil {
		return nil, err
	}
	p := &Process{URL: "http://" + addr, PID: cmd.Process.Pid, exited: make(chan struct{})}
	go func() {
		_ = cmd.Wait()
		close(p.exited)
	}()

	// The pause between attempts is short because the benchmark times how long a start takes.
	deadline := time.Now().Add(startTimeout)
	for time.Now().Before(deadline) {
		conn, err := net.Dial("tcp", addr)
		if err == nil {
			return p, conn.Close()
		}
		if p.hasExited() {
			return nil, fmt.Errorf("%s ended with %s: %v", name, cmd.ProcessState, output)
		}
		time.Sleep(time.Millisecond)
	}

	p.Kill()
	return nil, fmt.Errorf("%s does not listen on %s: %v", name, addr, output)
}

func (p *Process) hasExited() bool {
	select {
	case <-p.exited:
		return true
	default:
		return false
	}
}

// Signal sends a signal to the process and its children, and waits for the process to end. It does
// nothing if the process has ended already, since its id may now be another's.
func (p *Process) Signal(signal syscall.Signal) {
	if p.hasExited() {
		return
	}

	// The Lambda emulator puts its function in another process group, so the group is not enough.
	for _, child := range p.Children() {
		_ = syscall.Kill(child, signal)
	}
	wholeGroup := -p.PID
	_ = syscall.Kill(wholeGroup, signal)
	<-p.exited
}

// Kill ends the process and its children at once, with no chance to clean up.
func (p *Process) Kill() {
	p.Signal(syscall.SIGKILL)
}

// Children returns the ids of the processes that it has started. It finds them only on Linux.
func (p *Process) Children() []int {
	entries, _ := os.ReadDir("/proc")

	var children []int
	for _, entry := range entries {
		pid, err := strconv.Atoi(entry.Name())
		if err == nil && int(Status(pid, "PPid")) == p.PID {
			children = append(children, pid)
		}
	}
	return children
}

// Status returns a number from Linux's /proc/PID/status, such as VmRSS in KiB. It returns 0 if the
// process, the field or /proc is not there.
func Status(pid int, field string) float64 {
	return procNumber(pid, "status", field)
}

// IO is Status for /proc/PID/io, which has wchar for the bytes written.
func IO(pid int, field string) float64 {
	return procNumber(pid, "io", field)
}

func procNumber(pid int, file, field string) float64 {
	data, _ := os.ReadFile(fmt.Sprintf("/proc/%d/%s", pid, file))
	_, afterName, _ := strings.Cut(string(data), "\n"+field+":")

	var number float64
	_, _ = fmt.Sscan(afterName, &number)
	return number
}

// CPUMilliseconds returns the user and system time that a process has used.
func CPUMilliseconds(pid int) (float64, error) {
	const (
		// These index the fields of /proc/PID/stat that follow the program's name in brackets.
		userTicksField   = 11
		systemTicksField = 12

		millisecondsPerTick = 10
	)

	stat, err := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
	if err != nil {
		return 0, err
	}
	_, afterName, _ := strings.Cut(string(stat), ") ")
	fields := strings.Fields(afterName)

	userTicks, err := strconv.Atoi(fields[userTicksField])
	if err != nil {
		return 0, err
	}
	systemTicks, err := strconv.Atoi(fields[systemTicksField])
	if err != nil {
		return 0, err
	}
	return float64(userTicks+systemTicks) * millisecondsPerTick, nil
}
