package openapi_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"toolgate/internal/authoring/lint"
	"toolgate/internal/authoring/openapi"
)

// These start a spec, and leave its paths to the test.
const (
	head        = "openapi: 3.0.3\ninfo: {title: T, version: '1'}\nservers: [{url: 'https://h.example/v1'}]\n"
	swaggerHead = "swagger: '2.0'\nhost: h.example\nbasePath: /v2\n"
)

// withPost returns a spec whose one operation is a POST with these members.
func withPost(members string) string {
	return head + "paths: {/x: {post: {" + members + "}}}\n"
}

// withBody returns a spec whose one operation requires JSON of this schema.
func withBody(schema string) string {
	return withPost("requestBody: {required: true, content: {application/json: {schema: " + schema + "}}}")
}

// withOptionalBody is withBody for a body that may be left out.
func withOptionalBody(schema string) string {
	return withPost("requestBody: {content: {application/json: {schema: " + schema + "}}}")
}

// withParameters returns a spec whose one operation is a GET with these parameters.
func withParameters(parameters string) string {
	return head + "paths: {/x: {get: {parameters: [" + parameters + "]}}}\n"
}

// writeFile writes a file in or below a folder, and returns its path.
func writeFile(t testing.TB, folder, name, text string) string {
	t.Helper()
	path := filepath.Join(folder, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
	return path
}

// writeSpec writes a spec in a folder of its own, and returns its path.
func writeSpec(t testing.TB, text string) string {
	t.Helper()
	return writeFile(t, t.TempDir(), "spec.yaml", text)
}

// mustImport imports a spec as the service "s". It fails the test unless the document passes lint
// with no fault and no warning about clients.
func mustImport(t testing.TB, path string, options openapi.Options) *openapi.Result {
	t.Helper()
	options.Service = "s"
	result, err := openapi.Import(path, options)
	if err != nil {
		t.Fatal(err)
	}

	_, report := lint.Parse(result.Document)
	if len(report.Faults) > 0 {
		t.Fatalf("%.2000s", fmt.Sprint(report.Faults))
	}
	for _, warning := range report.Warnings {
		if strings.Contains(warning.Message, lint.ClientWarning) {
			t.Fatal(warning)
		}
	}
	return result
}

// outcome returns all that an import tells its user, with the document as compact JSON.
func outcome(result *openapi.Result) string {
	return fmt.Sprint(result.Document, result.Skipped, result.Notes)
}

func checkContains(t *testing.T, got string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(got, part) {
			t.Errorf("want %s in %s", part, got)
		}
	}
}

func checkLacks(t *testing.T, got string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if strings.Contains(got, part) {
			t.Errorf("want no %s in %s", part, got)
		}
	}
}

// importTest imports a spec with no options, and looks for texts in the outcome.
type importTest struct {
	name    string
	spec    string
	want    []string
	notWant []string
	// isRefused is whether there is nothing to import. The texts are then looked for in the error.
	isRefused bool
}

func (test importTest) outcome(t *testing.T) string {
	path := writeSpec(t, test.spec)
	if !test.isRefused {
		result := mustImport(t, path, openapi.Options{})
		for _, finding := range disagreements(t, result.Document, path) {
			t.Errorf("the import disagrees with its own spec: %s", finding)
		}
		return outcome(result)
	}

	_, err := openapi.Import(path, openapi.Options{Service: "s"})
	if !errors.Is(err, openapi.ErrNothingToCall) {
		t.Fatalf("got %v", err)
	}
	return err.Error()
}

func runImportTests(t *testing.T, tests []importTest) {
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			got := test.outcome(t)
			checkContains(t, got, test.want...)
			checkLacks(t, got, test.notWant...)
		})
	}
}

func checkEqual(t *testing.T, got, want string) {
	t.Helper()
	if got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
