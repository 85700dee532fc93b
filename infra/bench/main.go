// Command bench measures `toolgate serve` beside Google's MCP Toolbox, and the mcp function under
// the Lambda emulator. It checks every reply, runs on Linux and uses loopback only.
package main

import (
	"flag"
	"fmt"
	"log"
	"net/http/httptest"
	"os"
	"runtime"
	"slices"

	"toolgate/internal/rig"
)

// bench is what all measurements share.
type bench struct {
	dir, upstream string
	passes        int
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
	upstream := httptest.NewServer(tasks())
	defer upstream.Close()
	b := &bench{dir, upstream.URL, passes}
	fmt.Printf("%s, %s, %d cores; medians of %d passes\n", runtime.Version(), runtime.GOARCH, runtime.NumCPU(), passes)
	if only != "lambda" {
		err = b.compare()
	}
	if only != "serve" && err == nil {
		err = b.lambda()
	}
	return err
}

func median(values []float64) float64 { return slices.Sorted(slices.Values(values))[len(values)/2] }
