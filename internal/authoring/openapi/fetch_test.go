package openapi

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"
)

// These tests need a client of their own, so they are inside the package. The others are in source_test.go.

func TestARedirectNeverLeavesHTTPS(t *testing.T) {
	t.Parallel()
	var wasAsked atomic.Bool
	plain := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {
		wasAsked.Store(true)
	}))
	defer plain.Close()
	secure := httptest.NewTLSServer(http.RedirectHandler(plain.URL+"/spec?key=hidden", http.StatusFound))
	defer secure.Close()

	client := *fetchClient
	client.Transport = secure.Client().Transport
	_, err := fetch(&client, secure.URL+"/spec?key=hidden")

	want := "cannot fetch " + secure.URL + "/spec: it redirects from https to http"
	if fmt.Sprint(err) != want || wasAsked.Load() {
		t.Errorf("got %v; the plain server was asked: %t", err, wasAsked.Load())
	}
}

func TestAFetchThatStallsEnds(t *testing.T) {
	t.Parallel()
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/midway" {
			fmt.Fprint(w, "openapi: 3.0.0\n")
			_ = http.NewResponseController(w).Flush()
		}
		<-r.Context().Done()
	}))
	defer server.Close()

	client := *fetchClient
	client.Timeout = 50 * time.Millisecond
	for _, path := range []string{"/silent", "/midway"} {
		_, err := fetch(&client, server.URL+path+"?key=hidden")
		got := fmt.Sprint(err)
		if !strings.Contains(got, path+": it timed out") || strings.Contains(got, "hidden") {
			t.Errorf("%s: got %s", path, got)
		}
	}
}
