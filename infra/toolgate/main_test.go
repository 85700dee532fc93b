package main

import (
	"bytes"
	"os"
	"path/filepath"
	"regexp"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"
)

// TestMain lets the test binary stand in for toolgate when a script runs that, so nothing is built.
func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"toolgate": main})
}

// Each script under testdata uses the command as a person at a terminal would, and checks what it
// prints. The scripts run in parallel, each in a folder of its own.
func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir:   "testdata",
		Setup: setUpScript,
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"await":   await,
			"capture": capture,
		},
	})
}

func setUpScript(env *testscript.Env) error {
	// The command keeps its data, and looks for a running server, in this folder.
	env.Setenv("XDG_DATA_HOME", env.WorkDir)
	env.Setenv("AWS_EC2_METADATA_DISABLED", "true")

	// Under the race detector, every process would otherwise sleep for a second before it exits.
	env.Setenv("GORACE", "atexit_sleep_ms=0")
	return nil
}

// await is the script command "await FILE TEXT". It waits until a server in the background has
// written the text to the file.
func await(ts *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) != 2 {
		ts.Fatalf("usage: await FILE TEXT")
	}
	file := args[0]
	text := args[1]

	deadline := time.Now().Add(time.Minute)
	for time.Now().Before(deadline) {
		data, err := os.ReadFile(ts.MkAbs(filepath.FromSlash(file)))
		if err == nil && bytes.Contains(data, []byte(text)) {
			return
		}
		time.Sleep(10 * time.Millisecond)
	}
	ts.Fatalf("%s was not written", file)
}

// capture is the script command "capture NAME PATTERN". It sets a variable to the first match of
// the pattern in the last command's standard output.
func capture(ts *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) != 2 {
		ts.Fatalf("usage: capture NAME PATTERN")
	}
	name := args[0]
	pattern := regexp.MustCompile(args[1])

	ts.Setenv(name, pattern.FindString(ts.ReadFile("stdout")))
}
