package main

import (
	"fmt"
	"os"
)

// figure is one thing that is measured of both gateways, and a row of the table.
type figure struct {
	name string

	// target is the most that Toolgate's value may be as a part of Toolbox's, at 1,000 tools.
	target float64
}

var (
	cpuPerCall = figure{name: "CPU a call, 16 callers, ms", target: 0.75}
	latency    = figure{name: "p50 latency, one caller, ms", target: 1}
	listTime   = figure{name: "tools/list, ms", target: 0.5}
	startTime  = figure{name: "Start to first call, ms", target: 0.05}
	memory     = figure{name: "Memory after the first call, MiB", target: 0.2}
)

// comparison holds the subjects, which are the columns of the table. Each is named for its gateway
// and its number of tools.
type comparison struct {
	toolgate10    *subject
	toolbox10     *subject
	toolgate1000  *subject
	toolbox1000   *subject
	toolgate10000 *subject
}

// compareWithToolbox measures `toolgate serve` and MCP Toolbox on the same work, and prints a table.
func (b *bench) compareWithToolbox() error {
	c, err := b.newComparison()
	if err != nil {
		return err
	}

	subjects := []*subject{c.toolgate10, c.toolbox10, c.toolgate1000, c.toolbox1000, c.toolgate10000}
	if err := b.measureInTurns(subjects); err != nil {
		return err
	}

	c.printTable()
	return nil
}

func (b *bench) newComparison() (*comparison, error) {
	var c comparison
	var err error

	c.toolgate10, err = b.toolgate(10)
	if err != nil {
		return nil, err
	}
	c.toolbox10, err = b.toolbox(10)
	if err != nil {
		return nil, err
	}
	c.toolgate1000, err = b.toolgate(1000)
	if err != nil {
		return nil, err
	}
	c.toolbox1000, err = b.toolbox(1000)
	if err != nil {
		return nil, err
	}
	c.toolgate10000, err = b.toolgate(10_000)
	if err != nil {
		return nil, err
	}
	return &c, nil
}

// measureInTurns lets the subjects take turns in short bursts, so that a busy moment of the machine
// falls on all alike.
func (b *bench) measureInTurns(subjects []*subject) error {
	log, err := os.Create(b.path("gateway.log"))
	if err != nil {
		return err
	}
	defer log.Close()
	for _, s := range subjects {
		defer s.stop()
	}

	// Starts come first, while each store holds its tools and hardly any records of calls.
	for range b.passes {
		for _, s := range subjects {
			if err := s.measureStart(log); err != nil {
				return err
			}
		}
	}

	for range b.passes {
		for _, s := range subjects {
			if err := s.measureLoad(); err != nil {
				return err
			}
		}
	}
	return nil
}

func (c *comparison) printTable() {
	fmt.Println()
	fmt.Println("| | Toolgate, 10 | Toolbox, 10 | Toolgate, 1,000 | Toolbox, 1,000 " +
		"| Ratio at 1,000 | Target | Toolgate, 10,000 | 10,000 over 10 |")
	fmt.Println("|---|---|---|---|---|---|---|---|---|")

	for _, f := range []figure{cpuPerCall, latency, listTime, startTime, memory} {
		toolgate10 := median(c.toolgate10.samples[f])
		toolbox10 := median(c.toolbox10.samples[f])
		toolgate1000 := median(c.toolgate1000.samples[f])
		toolbox1000 := median(c.toolbox1000.samples[f])
		toolgate10000 := median(c.toolgate10000.samples[f])

		fmt.Printf("| %s | %.3g | %.3g | %.3g | %.4g | %.3f | %g | %.3g | %.2f |\n",
			f.name, toolgate10, toolbox10, toolgate1000, toolbox1000,
			toolgate1000/toolbox1000, f.target, toolgate10000, toolgate10000/toolgate10)
	}
}
