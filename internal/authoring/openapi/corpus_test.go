//go:build slow

package openapi_test

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"toolgate/internal/authoring/docfile"
	"toolgate/internal/authoring/openapi"
	"toolgate/internal/base/jsontree"
	"toolgate/internal/rig"
)

// everything imports every operation of any spec as a tool.
var everything = openapi.Options{Service: "s", BaseURL: "https://api.example.com", Writes: true}

func TestRealFilesImport(t *testing.T) {
	const minPercentImported = 98
	// Only the specs with fewer operations than this are imported twice, to save time.
	const smallSpec = 200

	totalImported := 0
	totalDescribed := 0
	for _, path := range rig.Corpus(t) {
		if strings.Contains(filepath.Base(path), "webhook") {
			_, err := openapi.Import(path, everything)
			checkContains(t, fmt.Sprint(err), "only webhooks")
			continue
		}

		result := mustImport(t, path, everything)
		described := countDescribed(result)
		totalImported += result.Imported
		totalDescribed += described
		t.Logf("%s: %d of %d, tool list %d KiB", filepath.Base(path), result.Imported, described, result.ListBytes>>10)

		if described < smallSpec && mustImport(t, path, everything).Document.String() != result.Document.String() {
			t.Errorf("%s imports differently the second time", path)
		}
	}

	t.Logf("%d of %d", totalImported, totalDescribed)
	if totalImported*100 < totalDescribed*minPercentImported {
		t.Errorf("fewer than %d%% of the operations were imported", minPercentImported)
	}
}

func TestRealFilesAgreeWithWhatWasImportedFromThem(t *testing.T) {
	withContracts := everything
	withContracts.Contracts = true
	for _, path := range rig.Corpus(t) {
		if strings.Contains(filepath.Base(path), "webhook") {
			continue
		}
		result, err := openapi.Import(path, withContracts)
		if err != nil {
			t.Fatal(err)
		}

		// The largest files give more than one document may hold.
		const perDocument = 500
		for operations := range slices.Chunk(result.Document.Get("operations").Items, perDocument) {
			document := result.Document.Copy().Set("operations", jsontree.NewArray(operations...))
			for _, finding := range disagreements(t, document, path) {
				t.Errorf("%s: %s", filepath.Base(path), finding)
			}
		}
	}
}

// countDescribed counts a spec's operations. Webhooks are left out, as no tool could stand for one.
func countDescribed(result *openapi.Result) int {
	count := result.Imported
	for _, skip := range result.Skipped {
		if !strings.Contains(skip.Reason, "webhook") {
			count++
		}
	}
	return count
}

// BenchmarkLargestFile measures a whole import with contracts, up to the YAML that the command would write.
func BenchmarkLargestFile(b *testing.B) {
	path := largestFile(b, rig.Corpus(b))
	options := everything
	options.Contracts = true
	for b.Loop() {
		result, err := openapi.Import(path, options)
		if err != nil {
			b.Fatal(err)
		}
		if _, err := docfile.YAML(result.Document, result.Comments); err != nil {
			b.Fatal(err)
		}
	}

	var memory runtime.MemStats
	runtime.ReadMemStats(&memory)
	b.ReportMetric(float64(memory.Sys>>20), "peak-MiB")
}

func largestFile(b *testing.B, paths []string) string {
	var largest string
	var largestSize int64
	for _, path := range paths {
		info, err := os.Stat(path)
		if err != nil {
			b.Fatal(err)
		}
		if info.Size() > largestSize {
			largest = path
			largestSize = info.Size()
		}
	}
	return largest
}
