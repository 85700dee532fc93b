package openapi_test

import (
	"fmt"
	"strings"
	"testing"

	"toolgate/internal/authoring/openapi"
)

func TestChoosingByPattern(t *testing.T) {
	t.Parallel()
	path := writeSpec(t, head+`paths:
  /pets: {get: {operationId: listPets, tags: [red]}}
  /pets/{id}: {get: {operationId: 'pets.get'}}
  /pets/{id:[0-9]+}/toys: {get: {operationId: 'pets*'}}
  /a.json: {get: {}}
  /axjson: {get: {operationId: 'x[1]'}}`)
	const (
		pet  = "/pets/{id}"
		toys = "/pets/{id}/toys"
	)
	tests := []struct {
		name    string
		options openapi.Options
		// want is the paths that are imported, or else the error.
		want string
	}{
		{name: "operationIds", options: only("*Pets"), want: "/pets"},
		{name: "ids", options: only("*_*"), want: "/pets " + pet + " /a.json /axjson"},
		{name: "an exact id with a star", options: only("pets*"), want: toys},
		{name: "a dot", options: only("pets.*"), want: pet},
		{name: "brackets", options: only("*[1]"), want: "/axjson"},
		{name: "a tool's start", options: only("s_*"), want: `no operation has the id "s_*"; --list shows them all`},
		{name: "an empty id", options: only(""), want: `no operation has the id ""; --list shows them all`},
		{name: "a whole path", options: onPaths("/pets"), want: "/pets"},
		{name: "across slashes", options: onPaths("/pets/*"), want: pet + " " + toys},
		{name: "several stars", options: onPaths("*e*{*}*s"), want: toys},
		{name: "braces", options: onPaths(pet), want: pet},
		{name: "a router's syntax", options: onPaths("/pets/{id:[0-9]+}/*"), want: toys},
		{name: "as imported", options: onPaths(toys), want: toys},
		{name: "a dot in a path", options: onPaths("/a.json"), want: "/a.json"},
		{name: "the base path", options: onPaths("/v1/a*"), want: "/a.json /axjson"},
		{
			name:    "ends that overlap",
			options: onPaths("/pets", "/a.j*.json"),
			want:    `no operation has the path "/a.j*.json"; --list shows them all`,
		},
		{
			name:    "all three add up",
			options: openapi.Options{Tags: []string{"red"}, Only: []string{"x*"}, Paths: []string{"*toys", "/pets"}},
			want:    "/pets " + toys + " /axjson",
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			test.options.Service = "s"
			result, err := openapi.Import(path, test.options)
			got := fmt.Sprint(err)
			if err == nil {
				got = pathsIn(result)
			}
			checkEqual(t, got, test.want)
		})
	}
}

func only(patterns ...string) openapi.Options {
	return openapi.Options{Only: patterns}
}

func onPaths(patterns ...string) openapi.Options {
	return openapi.Options{Paths: patterns}
}

func mustList(t *testing.T, path string, options openapi.Options) []openapi.Listed {
	t.Helper()
	listed, err := openapi.List(path, options)
	if err != nil {
		t.Fatal(err)
	}
	return listed
}

func TestList(t *testing.T) {
	t.Parallel()
	path := writeSpec(t, `openapi: 3.1.0
servers: [{url: '/{unset}'}]
paths:
  /a:
    get: {operationId: readA, tags: [red, blue], summary: "Read\n<b>it</b>"}
    put: {description: Upload., requestBody: {content: {image/png: {}}}}
    trace: {}
  /b: {get: {servers: [{url: 'https://other.example'}]}}`)

	var got []string
	for _, op := range mustList(t, path, openapi.Options{}) {
		got = append(got, fmt.Sprint(op))
	}
	checkEqual(t, strings.Join(got, "\n"), `{read_a readA GET /a [red blue] Read it }
{put_a  PUT /a [] Upload. its body is image/png, which the gateway cannot send}
{trace_a  TRACE /a []  the gateway does not send TRACE}
{get_b  GET /b []  it is on another server, https://other.example; import it as a service of its own with --only}`)

	checkEqual(t, fmt.Sprint(mustList(t, path, onPaths("/b"))), "[{get_b  GET /b []  }]")
}

// A service's name shortens the ids, and is not known yet when they are listed.
func TestAListedIDChoosesItsOperationForAnyService(t *testing.T) {
	t.Parallel()
	path := writeSpec(t, head+"paths:\n"+
		"  /"+strings.Repeat("a", 40)+": {get: {}}\n"+
		"  /"+strings.Repeat("b", 60)+": {get: {}}\n"+
		"  /c: {get: {operationId: twin}}\n"+
		"  /d: {get: {operationId: twin}}\n")

	listed := mustList(t, path, openapi.Options{})
	checkEqual(t, fmt.Sprint(len(listed)), "4")
	for _, op := range listed {
		result, err := openapi.Import(path, openapi.Options{Service: "a_long_name", Only: []string{op.ID}})
		if err != nil {
			t.Fatal(err)
		}
		checkEqual(t, pathsIn(result), op.Path)
	}
}
