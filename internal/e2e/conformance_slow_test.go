//go:build slow

package e2e

import (
	"net/http/httputil"
	"net/url"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"toolgate/internal/rig"
)

// The gateway passes the MCP project's conformance suite, apart from the checks that the baselines
// under testdata/conformance list, each with its reason.
func TestConformance(t *testing.T) {
	t.Parallel()
	rig.Need(t, rig.Node, rig.Conformance)
	w := embedded(t)
	w.up.answer("/text", 200, "This is a simple text response for testing.", "Content-Type", "text/plain")
	w.up.answer("/image", 200, "\x89PNG\r\n\x1a\n", "Content-Type", "image/png")
	w.up.answer("/audio", 200, "RIFF\x00\x00\x00\x00WAVE", "Content-Type", "audio/wav")
	w.up.answer("/bytes", 200, "%PDF", "Content-Type", "application/pdf")
	w.up.answer("/error", 500, "")
	w.publish(readFile(t, "testdata/conformance/service.yaml").String())

	// The suite sends no credential, so a proxy adds one and changes nothing else.
	gateway, _ := url.Parse(w.urls[0])
	endpoint := w.serve(&httputil.ReverseProxy{
		Transport: bearer(w.key(agent)),
		Rewrite: func(r *httputil.ProxyRequest) {
			r.SetURL(gateway)
			r.Out.Host = r.In.Host
		},
	}) + "/mcp"

	for _, revision := range []string{"2025-11-25", "2026-07-28"} {
		t.Run(revision, func(t *testing.T) {
			suite := exec.CommandContext(t.Context(), rig.Node.Path(), rig.Conformance.Path(),
				"server", "--url", endpoint, "--suite", "all", "--spec-version", revision,
				"--expected-failures", filepath.Join(rig.Root(), "testdata/conformance/baseline-"+revision+".yaml"))
			suite.Dir = t.TempDir()
			out, err := suite.CombinedOutput()

			_, summary, _ := strings.Cut(string(out), "=== SUMMARY ===")
			t.Log(summary)
			if err != nil || !strings.Contains(summary, "✓ tools-call-image") {
				t.Fatalf("%v\n%s", err, out)
			}
		})
	}
}
