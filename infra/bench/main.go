// Command bench prints the figures in docs/performance.md, as Markdown tables. It measures
// `toolgate serve` beside Google's MCP Toolbox, what changes and limits cost, and the mcp function under the
// Lambda emulator.
//
// It checks every reply, so that a fast wrong answer cannot count. It runs on Linux and uses
// loopback only.
package main

import (
	"flag"
	"fmt"
	"log"
	"net/http/httptest"
	"os"
	"path/filepath"
	"runtime"
	"slices"

	"toolgate/internal/rig"
)

// rootToken is the admin token of every gateway that the benchmark starts.
const rootToken = "bench-root-token"

// bench is what all measurements share.
type bench struct {
	// dir is a temporary folder for the built binaries, and for the gateways' data and logs.
	dir string

	// upstream is the URL of the service behind every tool.
	upstream string

	// passes is how often each figure is measured.
	passes int
}

// part is some tables that can be measured alone.
type part struct {
	name    string
	measure func(*bench) error
}

var parts = []part{
	{name: "serve", measure: (*bench).compareWithToolbox},
	{name: "catalog", measure: (*bench).measureCatalog},
	{name: "limits", measure: (*bench).measureLimits},
	{name: "lambda", measure: (*bench).measureLambda},
}

func main() {
	passes := flag.Int("passes", 11, "how often each figure is measured; the median is printed")
	only := flag.String("only", "", "serve, catalog, limits or lambda; default all")
	flag.Parse()

	if err := run(*passes, *only); err != nil {
		log.Fatal(err)
	}
}

func run(passes int, only string) error {
	isPart := slices.ContainsFunc(parts, func(p part) bool {
		return p.name == only
	})
	if only != "" && !isPart {
		return fmt.Errorf("-only %q names no part; see -help", only)
	}

	dir, err := os.MkdirTemp("", "toolgate-bench")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)

	if err := rig.Build(dir, "./infra/toolgate", "./functions/mcp", "./infra/bench/empty"); err != nil {
		return err
	}
	upstream := httptest.NewServer(taskService())
	defer upstream.Close()

	b := &bench{dir: dir, upstream: upstream.URL, passes: passes}
	fmt.Printf("%s, %s, %d cores; medians of %d passes\n", runtime.Version(), runtime.GOARCH, runtime.NumCPU(), passes)

	for _, part := range parts {
		if only != "" && only != part.name {
			continue
		}
		if err := part.measure(b); err != nil {
			return err
		}
	}
	return nil
}

// path returns where a file of the benchmark is, such as a built binary.
func (b *bench) path(name string) string {
	return filepath.Join(b.dir, name)
}
