package openapi_test

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/pb33f/libopenapi"
	"github.com/pb33f/libopenapi/datamodel"

	"toolgate/internal/authoring/docfile"
	"toolgate/internal/authoring/openapi"
	"toolgate/internal/rig"
)

var everything = openapi.Options{Service: "s", BaseURL: "https://api.example.com", Writes: true}

func TestRealFilesImport(t *testing.T) {
	written, described := 0, 0
	for _, path := range rig.Corpus(t) {
		res := imported(t, path, everything)
		operations := res.Imported
		for _, skip := range res.Skipped {
			if !strings.Contains(skip.Reason, "webhook") {
				operations++
			}
		}
		written, described = written+res.Imported, described+operations
		t.Logf("%s: %d of %d, tool list %d KiB", filepath.Base(path), res.Imported, operations, res.ListBytes>>10)
		if operations < 200 && imported(t, path, everything).Document.String() != res.Document.String() {
			t.Errorf("%s imports differently the second time", path)
		}
	}
	if t.Logf("%d of %d", written, described); written*100 < described*98 {
		t.Fail()
	}
}

// BenchmarkLargestFile compares a whole import, YAML written, with libopenapi building its model.
func BenchmarkLargestFile(b *testing.B) {
	var path string
	var data []byte
	for _, candidate := range rig.Corpus(b) {
		if text, _ := os.ReadFile(candidate); len(text) > len(data) {
			path, data = candidate, text
		}
	}
	b.Run("import", func(b *testing.B) {
		for b.Loop() {
			res, err := openapi.Import(path, everything)
			if err == nil {
				_, err = docfile.YAML(res.Document)
			}
			if err != nil {
				b.Fatal(err)
			}
		}
		var memory runtime.MemStats
		runtime.ReadMemStats(&memory)
		b.ReportMetric(float64(memory.Sys>>20), "peak-MiB")
	})
	b.Run("libopenapi", func(b *testing.B) {
		for b.Loop() {
			doc, err := libopenapi.NewDocumentWithConfiguration(data, &datamodel.DocumentConfiguration{SkipCircularReferenceCheck: true, ExcludeExtensionRefs: true})
			if err == nil {
				_, err = doc.BuildV3Model()
			}
			if err != nil {
				b.Fatal(err)
			}
		}
	})
}
