package main

import (
	"fmt"
	"os"
)

// figure is one thing that is measured of both gateways.
type figure string

const (
	cpuPerCall figure = "CPU a call, 16 callers, ms"
	latency    figure = "p50 latency, one caller, ms"
	listTime   figure = "tools/list, ms"
	startTime  figure = "Start to first call, ms"
	memory     figure = "Memory after the first call, MiB"
)

var figures = []figure{cpuPerCall, latency, listTime, startTime, memory}

// comparison is the gateways that have the same number of tools.
type comparison struct {
	toolgate     *subject
	everythingOn *subject
	toolbox      *subject
	// targets holds the most that Toolgate's figures may be, as parts of Toolbox's.
	targets map[figure]float64
}

var (
	targetsAt10   = map[figure]float64{cpuPerCall: 0.6, latency: 0.9}
	targetsAt1000 = map[figure]float64{cpuPerCall: 0.6, latency: 0.9, listTime: 0.3, startTime: 0.02, memory: 0.15}
)

// compareWithToolbox measures `toolgate serve` and MCP Toolbox on the same work, and prints the tables.
func (b *bench) compareWithToolbox() error {
	few, err := b.newComparison(10, targetsAt10)
	if err != nil {
		return err
	}
	many, err := b.newComparison(1000, targetsAt1000)
	if err != nil {
		return err
	}
	most, err := b.toolgate(workload{tools: 10_000})
	if err != nil {
		return err
	}

	err = b.measureInTurns(
		few.toolgate, few.toolbox, few.everythingOn,
		many.toolgate, many.toolbox, many.everythingOn,
		most,
	)
	if err != nil {
		return err
	}

	few.printTable()
	many.printTable()
	printHeading("With 10,000 tools", "Toolgate")
	for _, f := range figures {
		fmt.Printf("| %s | %.3g |\n", f, median(most.samples[f]))
	}
	return nil
}

func (b *bench) newComparison(tools int, targets map[figure]float64) (*comparison, error) {
	toolgate, err := b.toolgate(workload{tools: tools})
	if err != nil {
		return nil, err
	}
	everythingOn, err := b.toolgate(workload{tools: tools, everythingOn: true})
	if err != nil {
		return nil, err
	}
	toolbox, err := b.toolbox(tools)
	if err != nil {
		return nil, err
	}
	return &comparison{toolgate: toolgate, everythingOn: everythingOn, toolbox: toolbox, targets: targets}, nil
}

// measureInTurns lets the subjects take turns in short bursts, so that a busy moment of the machine
// falls on all alike.
func (b *bench) measureInTurns(subjects ...*subject) error {
	log, err := os.Create(b.path("gateway.log"))
	if err != nil {
		return err
	}
	defer log.Close()
	for _, s := range subjects {
		defer s.stop()
	}

	// Starts come first, while each store holds its tools and hardly any records of calls.
	err = takeTurns(subjects, b.passes, func(s *subject) error {
		return s.measureStart(log)
	})
	if err != nil {
		return err
	}
	if err := takeTurns(subjects, b.passes, (*subject).measureLoad); err != nil {
		return err
	}
	return takeTurns(subjects, b.passes*latencyTurnsPerPass, (*subject).measureLatency)
}

func takeTurns(subjects []*subject, turns int, measure func(*subject) error) error {
	for range turns {
		for _, s := range subjects {
			if err := measure(s); err != nil {
				return err
			}
		}
	}
	return nil
}

func (c *comparison) printTable() {
	printHeading(fmt.Sprintf("With %d tools", c.toolgate.tools), "Toolgate", "Toolbox", "Ratio", "Target")
	printRow := func(name string, of *subject, f figure, target float64) {
		ours := median(of.samples[f])
		theirs := median(c.toolbox.samples[f])
		wanted := ""
		if target != 0 {
			wanted = fmt.Sprint(target)
		}
		fmt.Printf("| %s | %.3g | %.4g | %.3f | %s |\n", name, ours, theirs, ours/theirs, wanted)
	}

	for _, f := range figures {
		printRow(string(f), c.toolgate, f, c.targets[f])
	}
	printRow("CPU a call, with everything on in Toolgate", c.everythingOn, cpuPerCall, 1)
	printRow("p50 latency, with everything on in Toolgate", c.everythingOn, latency, 0)
}
