package openapi

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"toolgate/internal/authoring/docfile"
	"toolgate/internal/authoring/importing"
	"toolgate/internal/base/release"
)

const (
	// fetchTimeout bounds a whole fetch, from the first connection to the last byte.
	fetchTimeout = time.Minute
	maxRedirects = 5
)

var fetchClient = &http.Client{Timeout: fetchTimeout, CheckRedirect: checkRedirect}

func checkRedirect(next *http.Request, earlier []*http.Request) error {
	if len(earlier) > maxRedirects {
		return fmt.Errorf("it redirects more than %d times", maxRedirects)
	}
	previous := earlier[len(earlier)-1]
	if previous.URL.Scheme == "https" && next.URL.Scheme != "https" {
		return errors.New("it redirects from https to http")
	}

	// The Referer would give the previous URL's query to the next server.
	next.Header.Del("Referer")
	return nil
}

// fetch reads the spec at a URL. The URL's user info is sent by basic authentication.
func fetch(client *http.Client, location string) (*source, error) {
	req, err := http.NewRequest(http.MethodGet, location, nil)
	if err != nil || req.URL.Host == "" {
		// The library's error would quote the whole URL.
		return nil, errors.New("the spec's URL is malformed; percent-encode any special character in its password")
	}
	req.Header.Set("Accept", "application/json, application/yaml, */*;q=0.8")
	req.Header.Set("User-Agent", release.Name)
	name := importing.WithoutCredentials(req.URL).String()

	resp, err := client.Do(req)
	if err != nil {
		return nil, fmt.Errorf("cannot fetch %s: %s", name, fetchFailure(client, err))
	}
	defer resp.Body.Close()

	if resp.StatusCode < http.StatusOK || resp.StatusCode >= http.StatusMultipleChoices {
		return nil, statusError(name, resp.StatusCode)
	}
	if resp.ContentLength > specRules.MaxBytes {
		return nil, fmt.Errorf("%s: the file is over the limit of %d MiB", name, specRules.MaxBytes>>20)
	}

	text, err := docfile.ReadText(resp.Body, name, specRules)
	if errors.Is(err, context.DeadlineExceeded) {
		return nil, fmt.Errorf("cannot fetch %s: %s", name, fetchFailure(client, err))
	}
	return &source{name: name, text: text, address: importing.WithoutCredentials(resp.Request.URL)}, err
}

// fetchFailure words an error from the client so that it holds nothing of the URL's query.
func fetchFailure(client *http.Client, err error) string {
	if errors.Is(err, context.DeadlineExceeded) {
		return fmt.Sprintf("it timed out; a fetch may take %g seconds", client.Timeout.Seconds())
	}

	// The outer error repeats the URL. What the inner one quotes is the server's, which may repeat it too.
	cause := cmp.Or(errors.Unwrap(err), err)
	beforeQuote, _, _ := strings.Cut(cause.Error(), ` "`)
	return beforeQuote
}

func statusError(name string, status int) error {
	answer := strings.TrimSpace(fmt.Sprintf("%d %s", status, http.StatusText(status)))
	if status == http.StatusUnauthorized || status == http.StatusForbidden {
		answer += "; download the file with your credentials, and give its path or pipe it to -"
	}
	// This is how MCP servers answer a plain GET.
	if slices.Contains([]int{http.StatusBadRequest, http.StatusMethodNotAllowed, http.StatusNotAcceptable}, status) {
		answer += "; if it is an MCP server, add --mcp"
	}
	return fmt.Errorf("%s answered %s", name, answer)
}
