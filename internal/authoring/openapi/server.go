package openapi

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"toolgate/internal/contract"
)

// server returns the origin ("" if relative) and base path that the file gives an operation.
func (s *spec) server(op *operation) (origin, basePath string) {
	var text string
	if s.swagger {
		if text = "/" + strings.TrimPrefix(s.root.Get("basePath").Str(), "/"); s.root.Get("host").Str() != "" {
			text = "//" + s.root.Get("host").Str() + text
			if schemes := s.root.Get("schemes").Strings(); slices.Contains(schemes, "http") && !slices.Contains(schemes, "https") {
				text = "http:" + text
			}
		}
	} else if servers := slices.Concat(op.body.Get("servers").Elements(), op.item.Get("servers").Elements(), s.root.Get("servers").Elements()); len(servers) > 0 {
		text = servers[0].Get("url").Str()
		for name, variable := range servers[0].Get("variables").Members() {
			text = strings.ReplaceAll(text, "{"+name+"}", scalarText(variable.Get("default")))
		}
	}
	if scheme, rest, absolute := strings.Cut(text, "//"); absolute && !strings.Contains(scheme, "/") {
		host, path, _ := strings.Cut(rest, "/")
		origin, text = cmp.Or(scheme, "https:")+"//"+host, path
	}
	return origin, strings.TrimRight("/"+strings.TrimLeft(text, "./"), "/")
}

// placeOnServer returns the document's one base URL: that of most operations, or the one given.
// Others on the same origin get a longer path; those elsewhere cannot be in this service.
func (s *spec) placeOnServer(ops []*operation, given string) (string, error) {
	origins := map[string]int{}
	for _, op := range ops {
		origin, _ := s.server(op)
		origins[origin]++
	}
	main, paths := mostUsed(origins)[0], map[string]int{}
	for _, op := range ops {
		origin, basePath := s.server(op)
		if op.basePath = basePath; origin == main || origin == "" {
			paths[basePath]++
		} else if op.unusable == nil {
			op.unusable = fmt.Errorf("it is on another server, %s; import it as a service of its own with --only", origin)
		}
	}
	shared := mostUsed(paths)[0]
	base, err := url.Parse(cmp.Or(given, main))
	if _, invalid := contract.EndpointOf(cmp.Or(given, main)); err != nil || invalid != nil || strings.ContainsAny(given, "?#{}") {
		if given != "" {
			return "", errors.New("--base-url must be an absolute URL with no query or password, such as https://api.example.com")
		}
		return "", errors.New("the file does not say where the service is: add --base-url, such as https://api.example.com")
	}
	baseURL := strings.TrimRight(base.String(), "/")
	if strings.Trim(base.Path, "/") == "" {
		for path := range paths {
			for !strings.HasPrefix(path+"/", shared+"/") {
				shared = shared[:strings.LastIndex(shared, "/")]
			}
		}
		baseURL += shared
		if _, err := url.Parse(baseURL); err != nil || strings.ContainsAny(shared, "?#{}") || contract.HasDotSegment(shared) {
			return "", fmt.Errorf("the file's base path %q cannot be used as it is: give the whole URL in --base-url", shared)
		}
	}
	for _, op := range ops {
		var below bool
		if op.basePath, below = strings.CutPrefix(op.basePath+"/", shared+"/"); !below && op.unusable == nil {
			op.unusable = errors.New("its base path is not below the one that --base-url replaces; give a bare origin")
		}
		op.basePath = strings.TrimSuffix("/"+op.basePath, "/")
	}
	return baseURL, nil
}
