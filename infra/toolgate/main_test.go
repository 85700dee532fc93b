package main

import (
	"bytes"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"testing"
	"time"

	"toolgate/internal/base/jsontree"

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
			"exits":   exits,
			"member":  member,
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

// exits is the script command "exits STATUS PROGRAM ARGUMENT...". It is exec for a program that must end with
// that very status.
func exits(ts *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) < 2 {
		ts.Fatalf("usage: exits STATUS PROGRAM ARGUMENT...")
	}
	want := args[0]
	program := args[1]

	err := ts.Exec(program, args[2:]...)
	exit, ok := errors.AsType[*exec.ExitError](err)
	if !ok || strconv.Itoa(exit.ExitCode()) != want {
		ts.Fatalf("%s ended with %v, and not with status %s", program, err, want)
	}
}

// member is the script command "member POINTER PATTERN". The last command's standard output must be one JSON
// document, whose value at the pointer matches the pattern as compact JSON. "! member POINTER" wants no value.
func member(ts *testscript.TestScript, negated bool, args []string) {
	wantedArgs := 2
	if negated {
		wantedArgs = 1
	}
	if len(args) != wantedArgs {
		ts.Fatalf("usage: member POINTER PATTERN, or ! member POINTER")
	}
	document, err := jsontree.Parse([]byte(ts.ReadFile("stdout")))
	ts.Check(err)
	pointer, ok := jsontree.ParsePointer(args[0])
	if !ok {
		ts.Fatalf("%q is not a JSON Pointer", args[0])
	}

	value := document.At(pointer)
	switch {
	case negated && value != nil:
		ts.Fatalf("%s is there: %s", pointer, value)
	case negated:
	case value == nil:
		ts.Fatalf("%s is not there", pointer)
	case !regexp.MustCompile(args[1]).MatchString(value.String()):
		ts.Fatalf("%s is %s, which does not match %s", pointer, value, args[1])
	}
}
