// Command bench prints the figures in docs/performance.md, as Markdown tables. It measures
// `toolgate serve` beside Google's MCP Toolbox, and the mcp function under the Lambda emulator.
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

func main() {
	passes := flag.Int("passes", 11, "how often each figure is measured; the median is printed")
	only := flag.String("only", "", "serve or lambda; default both")
	flag.Parse()

	if err := run(*passes, *only); err != nil {
		log.Fatal(err)
	}
}

func run(passes int, only string) error {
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

	if only != "lambda" {
		if err := b.compareWithToolbox(); err != nil {
			return err
		}
	}
	if only != "serve" {
		return b.measureLambda()
	}
	return nil
}

// path returns where a file of the benchmark is, such as a built binary.
func (b *bench) path(name string) string {
	return filepath.Join(b.dir, name)
}
