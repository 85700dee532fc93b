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

// This file finds the operations of a spec that an operation of a document stands for.

// routeIndex holds a spec's operations by their method and path.
type routeIndex map[routeKey][]indexedRoute

type routeKey struct {
	method string
	// path is as anonymousPath writes it, without the base path.
	path string
}

type indexedRoute struct {
	op *operation
	// basePath is that of the operation's server.
	basePath string
	// query is the fixed query, by which some specs tell the operations on one path apart.
	query url.Values
}

func (s *spec) indexRoutes() (routeIndex, error) {
	if _, err := s.follow(s.root.Get("paths")); err != nil {
		return nil, fmt.Errorf("%s: %w", s.name, err)
	}
	all, err := s.operations()
	if err != nil {
		return nil, err
	}

	index := routeIndex{}
	for _, op := range all {
		if op.method == unknownMethod {
			op.route = parseRoute(op.path, nil)
		}

		// No document can stand for a webhook, or have a path that is malformed.
		template, err := contract.ParseTemplate(op.route.template)
		if err != nil || errors.Is(op.skipReason, errWebhook) {
			continue
		}
		key := routeKey{method: op.method, path: anonymousPath(template)}
		index[key] = append(index[key], indexedRoute{
			op:       op,
			basePath: s.serverOf(op).basePath,
			query:    template.FixedQuery(),
		})
	}
	return index, nil
}

// anonymousPath returns a path without its query, and with {} for each variable.
func anonymousPath(template contract.Template) string {
	return strings.Join(template.Literals, "{}")
}

// find returns the operations of the spec on a reviewed operation's route.
//
// The document's whole path is a base path and then the spec's path, but it may be divided elsewhere
// between base_url and path, and its base path may be a deployment's own. So this tries each division,
// and prefers one at which the base path is the spec's.
func (index routeIndex) find(reviewed *contract.Compiled) []*operation {
	inBaseURL := splitServerURL(reviewed.Base).basePath
	whole := inBaseURL + anonymousPath(reviewed.Path)

	var underOtherBase []*operation
	for cut, character := range whole + "/" {
		if character != '/' {
			continue
		}
		basePath := whole[:cut]
		path := cmp.Or(whole[cut:], "/")
		inOwnPath := whole[min(cut, len(inBaseURL)):cut]

		var underSameBase, fitting []*operation
		for _, route := range index.on(reviewed, path) {
			if route.basePath == basePath {
				underSameBase = append(underSameBase, route.op)
			}
			// Without this, /repos/{}/issues would be taken for /issues once it is gone.
			if strings.HasSuffix(route.basePath, inOwnPath) {
				fitting = append(fitting, route.op)
			}
		}
		if underSameBase != nil {
			return underSameBase
		}
		if underOtherBase == nil {
			underOtherBase = fitting
		}
	}
	return underOtherBase
}

// on returns the routes with a reviewed operation's method and this path, of which it has the fixed query.
func (index routeIndex) on(reviewed *contract.Compiled, path string) []indexedRoute {
	routes := slices.Concat(
		index[routeKey{method: reviewed.Operation.Method, path: path}],
		index[routeKey{method: unknownMethod, path: path}],
	)
	sent := reviewed.Path.FixedQuery()
	return slices.DeleteFunc(routes, func(route indexedRoute) bool {
		return !hasQuery(sent, route.query)
	})
}

func hasQuery(sent, wanted url.Values) bool {
	for name, values := range wanted {
		if !slices.Equal(sent[name], values) {
			return false
		}
	}
	return true
}
