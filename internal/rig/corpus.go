package rig

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// CorpusDir returns the folder of the corpus, a collection of public OpenAPI files that is not part
// of the repository. It is $OPENAPI_CORPUS, or else ../shared/openapi.
func CorpusDir() string {
	dir := os.Getenv("OPENAPI_CORPUS")
	if dir == "" {
		return filepath.Join(Root(), "..", "shared", "openapi")
	}
	return dir
}

// CorpusFiles returns the paths of the files in the corpus, if there are any.
func CorpusFiles() []string {
	asJSON, _ := filepath.Glob(filepath.Join(CorpusDir(), "*.json"))
	asYAML, _ := filepath.Glob(filepath.Join(CorpusDir(), "*.yaml"))
	return append(asJSON, asYAML...)
}

// Corpus returns CorpusFiles for a test that needs them. If there are none, the test is skipped, or
// fails if REQUIRE_TEST_TOOLS is set.
func Corpus(t testing.TB) []string {
	t.Helper()
	files := CorpusFiles()
	if len(files) == 0 {
		skipOrFail(t, "there are no OpenAPI files in "+CorpusDir()+"; OPENAPI_CORPUS names another folder")
	}
	return files
}

// LargestSpecs returns the paths of the corpus's six largest files, as Corpus would.
func LargestSpecs(t testing.TB) []string {
	t.Helper()
	Corpus(t)
	var paths []string
	for name := range strings.FieldsSeq("github.json stripe.yaml kubernetes.json twilio.json slack.json discord.json") {
		paths = append(paths, filepath.Join(CorpusDir(), name))
	}
	return paths
}
