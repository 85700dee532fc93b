// Package rig runs the real parts that tests and benchmarks put around Toolgate: a DynamoDB server,
// AWS's Lambda emulator and the built binaries. All of it listens on loopback.
package rig

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"testing"
)

// Root is the repository's top folder.
var Root = sync.OnceValue(func() string {
	dir, _ := os.Getwd()
	for ; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "template.yaml")); err == nil {
			break
		}
	}
	return dir
})

// Tool is a program that infra/tools/install.sh installs.
type Tool struct{ Name, UsedBy, file string }

// The tools.
var (
	Moto        = Tool{"moto", "the tests on DynamoDB and Secrets Manager", "conda/bin/python"}
	Emulator    = Tool{"the Lambda emulator", "the tests of the Lambda binaries", "bin/aws-lambda-rie"}
	Node        = Tool{"Node", "the MCP conformance suite", "conda/bin/node"}
	Conformance = Tool{"the conformance suite", "the MCP conformance checks", "npm/node_modules/.bin/conformance"}
	Toolbox     = Tool{"MCP Toolbox", "the benchmark", "peer/node_modules/@toolbox-sdk/server-linux-x64/bin/toolbox"}
)

// Path is where the tool is, if it is installed.
func (t Tool) Path() string { return filepath.Join(Root(), ".tools", t.file) }

// Installed reports whether the tool is there.
func (t Tool) Installed() bool {
	_, err := os.Stat(t.Path())
	return err == nil
}

// Need skips a test that lacks a tool, or fails it if REQUIRE_TEST_TOOLS is set.
func Need(t testing.TB, tools ...Tool) {
	t.Helper()
	for _, tool := range tools {
		switch {
		case tool.Installed():
		case os.Getenv("REQUIRE_TEST_TOOLS") != "":
			t.Fatalf("%s is not installed", tool.Name)
		default:
			t.Skipf("%s is not installed; `make tools` installs it", tool.Name)
		}
	}
}

// Build compiles main packages into dir, as the Makefile does.
func Build(dir string, packages ...string) error {
	cmd := exec.Command("go", append([]string{"build", "-trimpath", "-ldflags=-s -w", "-tags", "lambda.norpc", "-o", dir + "/"}, packages...)...)
	cmd.Dir, cmd.Env = Root(), append(os.Environ(), "CGO_ENABLED=0")
	if out, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("%w: %s", err, out)
	}
	return nil
}

// Corpus lists the public OpenAPI files in $OPENAPI_CORPUS, or else in ../shared/openapi. They are
// not part of the project, so a test skips without them.
func Corpus(t testing.TB) []string {
	dir := cmp.Or(os.Getenv("OPENAPI_CORPUS"), filepath.Join(Root(), "..", "shared", "openapi"))
	asJSON, _ := filepath.Glob(filepath.Join(dir, "*.json"))
	asYAML, _ := filepath.Glob(filepath.Join(dir, "*.yaml"))
	if len(asJSON)+len(asYAML) == 0 {
		t.Skip("there are no OpenAPI files in", dir)
	}
	return append(asJSON, asYAML...)
}
