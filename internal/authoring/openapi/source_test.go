package openapi_test

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"toolgate/internal/authoring/openapi"
)

// serve runs a handler until the test ends, and returns its origin.
func serve(t *testing.T, handler http.HandlerFunc) string {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server.URL
}

// answer returns a handler that sends a text, with headers that are given as names and values in turn.
func answer(status int, text string, headers ...string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		for i := 0; i < len(headers); i += 2 {
			w.Header().Set(headers[i], headers[i+1])
		}
		w.WriteHeader(status)
		fmt.Fprint(w, strings.ReplaceAll(text, "OWN_HOST", r.Host))
	}
}

// withCredentials returns a URL whose user info and query all have the word "hidden" in them.
func withCredentials(origin, path string) string {
	return strings.Replace(origin, "//", "//hidden-user:hidden-password@", 1) + path + "?key=hidden-key"
}

func gzipped(text string) string {
	var packed bytes.Buffer
	writer := gzip.NewWriter(&packed)
	fmt.Fprint(writer, text)
	_ = writer.Close() // A buffer takes every write.
	return packed.String()
}

func TestAFetchedSpecGivesWhatItsFileDoes(t *testing.T) {
	t.Parallel()
	want := outcome(mustImport(t, writeSpec(t, specAsYAML), openapi.Options{}))
	for name, handler := range map[string]http.HandlerFunc{
		"plain":            answer(200, specAsYAML),
		"a mark and CRLF":  answer(200, "\uFEFF"+strings.ReplaceAll(specAsYAML, "\n", "\r\n")),
		"gzip on the wire": answer(200, gzipped("\uFEFF"+specAsJSON), "Content-Encoding", "gzip"),
		"called HTML":      answer(200, specAsJSON, "Content-Type", "text/html"),
	} {
		t.Run(name, func(t *testing.T) {
			location := withCredentials(serve(t, handler), "/spec")
			checkEqual(t, outcome(mustImport(t, location, openapi.Options{})), want)
		})
	}
}

func TestAFailedFetchNamesItsCauseAndNoCredential(t *testing.T) {
	t.Parallel()
	const swaggerUI = "\n<!-- A page. -->\n<!DOCTYPE html>\n<script>ui({openapi: 3})</script>"
	tests := []struct {
		name    string
		handler http.HandlerFunc
		want    string
	}{
		{name: "absent", handler: answer(404, specAsYAML), want: "/spec answered 404 Not Found"},
		{name: "private", handler: answer(401, "key=hidden-key"), want: "401 Unauthorized; download the file"},
		{name: "Swagger UI", handler: answer(200, swaggerUI), want: "/spec is not an OpenAPI file but an HTML page"},
		{name: "other JSON", handler: answer(200, `{"a": 1}`), want: "/spec is not an OpenAPI file"},
		{name: "a mistake", handler: answer(200, head+"a: b: c"), want: "/spec:4: not valid YAML"},
		{name: "no operations", handler: answer(200, head), want: "/spec describes no operations"},
		{name: "nothing to call", handler: answer(200, head+"paths: {/x: {trace: {}}}"), want: "/spec gives no"},
		{name: "a loop", handler: answer(302, "", "Location", "?key=hidden"), want: "redirects more than 5 times"},
		{name: "a bad redirect", handler: answer(302, "", "Location", "/%zz?key=hidden"), want: "Location header"},
		{name: "cut short", handler: answer(200, head, "Content-Length", "999"), want: "/spec cannot be read to its"},
		{
			name:    "cut gzip",
			handler: answer(200, gzipped(head)[:20], "Content-Encoding", "gzip"),
			want:    "/spec cannot be read to its end",
		},
		{name: "said to be huge", handler: answer(200, "", "Content-Length", "67108865"), want: "limit of 64 MiB"},
		{name: "endless once unpacked", handler: sendEndlessGzip, want: "/spec: the file is over the limit of 64 MiB"},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			_, err := openapi.Import(withCredentials(serve(t, test.handler), "/spec"), openapi.Options{Service: "s"})
			checkContains(t, fmt.Sprint(err), test.want)
			checkLacks(t, fmt.Sprint(err), "hidden")
		})
	}
}

func sendEndlessGzip(w http.ResponseWriter, _ *http.Request) {
	w.Header().Set("Content-Encoding", "gzip")
	block := gzipped(strings.Repeat(" ", 1<<20))
	for {
		if _, err := io.WriteString(w, block); err != nil {
			return
		}
	}
}

func TestAURLThatCannotBeFetchedIsNotRepeated(t *testing.T) {
	t.Parallel()
	for location, want := range map[string]string{
		"http://me:hidden/word@127.0.0.1/spec": "malformed",
		"http://?key=hidden":                   "malformed",
		"htps://me:hidden@127.0.0.1/?hidden":   "cannot fetch htps://127.0.0.1/: unsupported protocol scheme",
	} {
		_, err := openapi.Import(location, openapi.Options{Service: "s"})
		checkContains(t, fmt.Sprint(err), want)
		checkLacks(t, fmt.Sprint(err), "hidden")
	}
}

func TestCredentialsGoOnlyToTheURLThatHasThem(t *testing.T) {
	t.Parallel()
	target := serve(t, func(w http.ResponseWriter, r *http.Request) {
		checkLacks(t, fmt.Sprint(r.URL, r.Header), "hidden", "Authorization")
		fmt.Fprint(w, "openapi: 3.0.0\npaths: {/x: {get: {}}}")
	})
	first := serve(t, func(w http.ResponseWriter, r *http.Request) {
		_, password, _ := r.BasicAuth()
		checkEqual(t, password+" "+r.URL.RawQuery, "hidden-password key=hidden-key")
		http.Redirect(w, r, target+"/spec", http.StatusFound)
	})

	result := mustImport(t, withCredentials(first, "/spec"), openapi.Options{})
	checkEqual(t, result.Document.Get("base_url").Str(), target)
}

func TestAFetchedSpecsServer(t *testing.T) {
	t.Parallel()
	const (
		swagger = "swagger: '2.0'\n"
		openAPI = "openapi: 3.0.0\n"
	)
	tests := []struct {
		name  string
		start string
		given string
		// want is the base URL, in which ORIGIN is that of the spec.
		want string
	}{
		{name: "only a base path", start: swagger + "basePath: /v1\nschemes: [https, http]", want: "ORIGIN/v1"},
		{name: "its own host", start: swagger + "host: OWN_HOST", want: "ORIGIN"},
		{name: "another host", start: swagger + "host: h.example", want: "https://h.example"},
		{name: "none", start: openAPI, want: "ORIGIN"},
		{name: "from the root", start: openAPI + "servers: [{url: /v1/}]", want: "ORIGIN/v1"},
		{name: "from the spec's folder", start: openAPI + "servers: [{url: v1}]", want: "ORIGIN/docs/v1"},
		{name: "the spec's folder", start: openAPI + "servers: [{url: ./}]", want: "ORIGIN/docs"},
		{name: "above the root", start: openAPI + "servers: [{url: ../../v1}]", want: "ORIGIN/v1"},
		{name: "absolute", start: openAPI + "servers: [{url: 'https://h.example/v1'}]", want: "https://h.example/v1"},
		{name: "given", start: swagger + "basePath: /v1", given: "https://g.example", want: "https://g.example/v1"},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			origin := serve(t, answer(200, test.start+"\npaths: {/x: {get: {}}}"))
			result := mustImport(t, withCredentials(origin, "/docs/spec"), openapi.Options{BaseURL: test.given})
			checkEqual(t, result.Document.Get("base_url").Str(), strings.Replace(test.want, "ORIGIN", origin, 1))
			checkLacks(t, outcome(result), "hidden")
		})
	}
}

func TestAFetchedSpecFollowsNoReferenceOutOfItself(t *testing.T) {
	t.Chdir(t.TempDir())
	writeFile(t, ".", "p.yaml", "{in: query, name: private}")
	origin := serve(t, func(w http.ResponseWriter, r *http.Request) {
		checkEqual(t, r.URL.Path, "/spec")
		fmt.Fprintf(w, head+`x-p: {in: query, name: own}
paths:
  /a: {get: {parameters: [{$ref: '#/x-p'}]}}
  /b: {get: {parameters: [{$ref: p.yaml}]}}
  /c: {get: {parameters: [{$ref: 'http://%s/p.yaml'}]}}`, r.Host)
	})

	result := mustImport(t, origin+"/spec", openapi.Options{})
	checkEqual(t, pathsIn(result), "/a")
	checkContains(t, outcome(result), `"own"`, `"p.yaml" is to another file`, "never read")
	checkLacks(t, outcome(result), "private")
}
