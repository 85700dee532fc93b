package main

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"toolgate/internal/rig"
)

// Every time in this program is a float64 of milliseconds, and every size one of MiB.

const bytesPerMiB = 1 << 20

// measurement does something once, and returns the time that it took.
type measurement func() (float64, error)

// repeat returns the median of n measurements, made one after another.
func repeat(n int, measure measurement) (float64, error) {
	values := make([]float64, n)
	for i := range values {
		value, err := measure()
		if err != nil {
			return 0, err
		}
		values[i] = value
	}
	return median(values), nil
}

// atOnce runs some work n times at the same time.
func atOnce(n int, work func() error) error {
	var running errgroup.Group
	for range n {
		running.Go(work)
	}
	return running.Wait()
}

// median returns the middle value, or the higher of the two in the middle.
func median(values []float64) float64 {
	sorted := slices.Sorted(slices.Values(values))
	return sorted[len(sorted)/2]
}

func millisecondsSince(start time.Time) float64 {
	return float64(time.Since(start)) / float64(time.Millisecond)
}

// residentMiB returns the memory that a process holds now.
func residentMiB(pid int) float64 {
	return rig.Status(pid, "VmRSS") / 1024
}

// peakMiB returns the most memory that a process has held.
func peakMiB(pid int) float64 {
	return rig.Status(pid, "VmHWM") / 1024
}

// writtenKiB returns all that a process has written so far, to files and to sockets.
func writtenKiB(pid int) float64 {
	return rig.IO(pid, "wchar") / 1024
}

// printHeading starts a Markdown table.
func printHeading(columns ...string) {
	fmt.Printf("\n| %s |\n|%s\n", strings.Join(columns, " | "), strings.Repeat("---|", len(columns)))
}
