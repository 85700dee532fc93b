// Package rig runs the real parts that tests and benchmarks put around Toolgate: a DynamoDB server,
// AWS's Lambda emulator, Gitea and the built binaries. All of it listens on loopback.
package rig

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
)

// Root returns the repository's top folder, which is the nearest one with template.yaml at or above
// the working directory.
var Root = sync.OnceValue(findRoot)

func findRoot() string {
	dir, err := os.Getwd()
	if err != nil {
		return "."
	}

	for {
		parent := filepath.Dir(dir)
		if exists(filepath.Join(dir, "template.yaml")) || parent == dir {
			return dir
		}
		dir = parent
	}
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// Tool is a program that tests use. `make tools` installs all but those of the system.
type Tool struct {
	Name string

	// UsedBy names what cannot run without the tool.
	UsedBy string

	// file is the program's path in the tools' folder.
	file string

	// commands holds the names under which a program of the system may be on the PATH.
	commands []string
}

var (
	// Moto is the Python that has moto, which imitates AWS's services.
	Moto = Tool{
		Name:   "moto",
		UsedBy: "the tests on DynamoDB, Secrets Manager and STS",
		file:   "conda/bin/python",
	}

	// Emulator is AWS's Lambda Runtime Interface Emulator.
	Emulator = Tool{
		Name:   "the Lambda emulator",
		UsedBy: "the tests of the Lambda binaries",
		file:   "bin/aws-lambda-rie",
	}

	// Node runs the conformance suite and server-everything.
	Node = Tool{
		Name:   "Node",
		UsedBy: "the MCP conformance suite and server-everything",
		file:   "conda/bin/node",
	}

	// Conformance is the MCP project's own test suite for servers.
	Conformance = Tool{
		Name:   "the conformance suite",
		UsedBy: "the MCP conformance checks",
		file:   "npm/node_modules/.bin/conformance",
	}

	// Everything is the MCP project's sample server, which the tests use as an upstream that we did not write.
	Everything = Tool{
		Name:   "server-everything",
		UsedBy: "the test on a real MCP server",
		file:   "npm/node_modules/@modelcontextprotocol/server-everything/dist/index.js",
	}

	// Gitea is a Git forge, which the tests use as a real service with its own OpenAPI file.
	Gitea = Tool{
		Name:   "Gitea",
		UsedBy: "the tests on a real service",
		file:   "conda/bin/gitea",
	}

	// Chromium is the browser.
	Chromium = Tool{
		Name:     "Chromium",
		UsedBy:   "the tests of the console in a browser",
		commands: []string{"chromium", "chromium-browser", "google-chrome"},
	}

	// Axe is Deque's script that finds what makes a page hard to use.
	Axe = Tool{
		Name:   "axe-core",
		UsedBy: "the checks of the console's accessibility",
		file:   "npm/node_modules/axe-core/axe.min.js",
	}

	// Released is the command as it was released with the store's first format.
	Released = Tool{
		Name:   "the first release's command",
		UsedBy: "the tests of a rollback and of two releases on one store",
		file:   "format-1/toolgate",
	}

	// Toolbox is Google's MCP Toolbox, the gateway that the benchmark compares Toolgate with.
	Toolbox = Tool{
		Name:   "MCP Toolbox",
		UsedBy: "the benchmark",
		file:   "peer/node_modules/@toolbox-sdk/server-linux-x64/bin/toolbox",
	}
)

// toolsDir asks the script that the Makefile and the installer ask too. It panics if that fails.
var toolsDir = sync.OnceValue(func() string {
	output, err := exec.Command("bash", filepath.Join(Root(), "infra/tools/dir.sh")).Output()
	if err != nil {
		panic(fmt.Sprintf("infra/tools/dir.sh does not name the tools' folder: %v", err))
	}
	return strings.TrimSuffix(string(output), "\n")
})

// Path returns where the tool is. Nothing is there if it is not installed.
func (t Tool) Path() string {
	if t.commands == nil {
		return filepath.Join(toolsDir(), t.file)
	}
	for _, command := range t.commands {
		if path, err := exec.LookPath(command); err == nil {
			return path
		}
	}
	return ""
}

// Absence says that the tool is not installed, and how to install it.
func (t Tool) Absence() string {
	if t.commands == nil {
		return t.Name + " is not installed. `make tools` installs it."
	}
	return t.Name + " is not on the PATH. Install your system's package " + t.commands[0] + "."
}

// Installed reports whether the tool is there.
func (t Tool) Installed() bool {
	return exists(t.Path())
}

// Need ends a test that lacks a tool. The test is skipped, or fails if REQUIRE_TEST_TOOLS is set.
func Need(t testing.TB, tools ...Tool) {
	t.Helper()
	for _, tool := range tools {
		if !tool.Installed() {
			skipOrFail(t, tool.Absence())
		}
	}
}

// skipOrFail ends a test that cannot run here. CI sets REQUIRE_TEST_TOOLS, so that a broken set-up
// cannot pass by skipping tests.
func skipOrFail(t testing.TB, reason string) {
	t.Helper()
	if os.Getenv("REQUIRE_TEST_TOOLS") != "" {
		t.Fatal(reason)
	}
	t.Skip(reason)
}

// Build compiles main packages into dir, with the flags that the Makefile uses for the functions.
func Build(dir string, packages ...string) error {
	args := []string{"build", "-trimpath", "-ldflags=-s -w", "-tags", "lambda.norpc", "-o", dir + "/"}
	cmd := exec.Command("go", append(args, packages...)...)
	cmd.Dir = Root()
	cmd.Env = append(os.Environ(), "CGO_ENABLED=0")

	output, err := cmd.CombinedOutput()
	if err != nil {
		return fmt.Errorf("%w: %s", err, output)
	}
	return nil
}
