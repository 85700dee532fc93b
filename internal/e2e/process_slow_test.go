//go:build slow

package e2e

import (
	"bytes"
	"os/exec"
	"regexp"
	"slices"
	"testing"
	"time"

	"toolgate/internal/rig"
)

// command runs the toolgate command as root against the first instance, and returns its standard
// output. It ends the test unless the command exits with the status.
func (w *world) command(status int, args ...string) string {
	w.Helper()
	stdout, _ := w.commandOutputs(status, args...)
	return stdout
}

// commandOutputs is like command, and returns standard error too.
func (w *world) commandOutputs(status int, args ...string) (string, string) {
	w.Helper()
	var stdout, stderr bytes.Buffer
	cmd := exec.Command(binary(w.T, "toolgate"), args...)
	cmd.Env = []string{"TOOLGATE_URL=" + w.urls[0], "TOOLGATE_ADMIN_TOKEN=" + rootToken}
	cmd.Stdout = &stdout
	cmd.Stderr = &stderr

	err := cmd.Run()
	if cmd.ProcessState.ExitCode() != status {
		w.Fatalf("%v: want status %d, got %s (%v)\n%s%s", args, status, cmd.ProcessState, err, &stdout, &stderr)
	}
	return stdout.String(), stderr.String()
}

// startServe runs `toolgate serve` with its data in dir, and makes it the world's only instance.
func (w *world) startServe(dir string, env ...string) *rig.Process {
	w.Helper()
	return w.startServeOf(binary(w.T, "toolgate"), dir, env...)
}

// startServeOf is startServe for the command at a path.
func (w *world) startServeOf(command, dir string, env ...string) *rig.Process {
	w.Helper()
	addr := rig.FreeAddr()
	env = slices.Concat(env, []string{"HOME=" + dir}, w.settings)
	server, err := rig.Start(addr, env, w.log, command, "serve", "--addr", addr, "--data", dir)
	check(w, err)
	w.Cleanup(server.Kill)

	w.urls = []string{server.URL}
	return server
}

// await waits for a pattern to match output that is still being written, and returns the match.
func await(t *testing.T, output *rig.Log, pattern string) string {
	t.Helper()
	wanted := regexp.MustCompile(pattern)
	deadline := time.Now().Add(30 * time.Second)
	for time.Now().Before(deadline) {
		found := wanted.FindString(output.String())
		if found != "" {
			return found
		}
		time.Sleep(10 * time.Millisecond)
	}

	t.Fatalf("%s is not in %s", pattern, output)
	return ""
}
