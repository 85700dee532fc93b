package openapi

import (
	"cmp"
	"mime"
	"slices"
	"strings"

	"golang.org/x/net/http/httpguts"

	"toolgate/internal/base/jsontree"
	"toolgate/internal/contract"
)

const (
	// maxAcceptedTypes keeps the header within what servers take.
	maxAcceptedTypes = 16
	// secondChoice ranks a type below those that have no weight.
	secondChoice = ";q=0.8"
)

// acceptFor returns the Accept header that an operation needs, or "" if the gateway's own will do. That
// names only application/json, and many services answer 406 or another version unless their type is named.
func (s *spec) acceptFor(op *operation, parameters []*node) string {
	declared := s.declaredAccept(parameters)
	if declared != "" {
		return declared
	}

	var jsonTypes, otherTypes []string
	needsHeader := false
	for _, listed := range s.replyTypes(op) {
		offered := namedTypes(listed)
		if len(offered) > 0 && !slices.ContainsFunc(offered, isPlainJSON) {
			needsHeader = true
		}
		for _, key := range offered {
			if isJSONType(key) {
				jsonTypes = appendType(jsonTypes, key)
			} else {
				otherTypes = appendType(otherTypes, key)
			}
		}
	}
	if !needsHeader {
		return ""
	}

	// Only JSON can be held to a contract, so it is asked for first.
	if len(jsonTypes) > 0 {
		for i := range otherTypes {
			otherTypes[i] += secondChoice
		}
	}
	return strings.Join(slices.Concat(jsonTypes, otherTypes), ", ")
}

func appendType(types []string, key string) []string {
	if len(types) == maxAcceptedTypes || slices.Contains(types, key) {
		return types
	}
	return append(types, key)
}

// declaredAccept returns the default or the only value of a parameter for the Accept header, or "".
func (s *spec) declaredAccept(parameters []*node) string {
	for _, parameter := range parameters {
		if keyOf(parameter) != (parameterKey{in: "header", name: "accept"}) {
			continue
		}

		// A broken reference leaves the choice to the replies.
		flat, _ := s.flatten(cmp.Or(parameter.Get("schema"), parameter))
		value := cmp.Or(flat.Get("default").Str(), onlyValue(flat))
		if len(namedTypes([]string{value})) > 0 && !isPlainJSON(value) {
			return strings.TrimSpace(value)
		}
	}
	return ""
}

// replyTypes returns the media types of each reply that stands for success.
func (s *spec) replyTypes(op *operation) [][]string {
	if s.isSwagger {
		return [][]string{s.produces(op)}
	}

	var types [][]string
	for _, response := range s.successes(op) {
		types = append(types, response.Get("content").Names())
	}
	return types
}

// namedTypes returns those of a spec's media types that are well-formed, and are not ranges such as */*.
func namedTypes(keys []string) []string {
	var named []string
	for _, key := range keys {
		mediaType, _, err := mime.ParseMediaType(key)
		isOneType := strings.Contains(mediaType, "/") && !strings.Contains(mediaType, "*")
		if err == nil && isOneType && httpguts.ValidHeaderFieldValue(key) {
			named = append(named, strings.TrimSpace(key))
		}
	}
	return named
}

func isPlainJSON(key string) bool {
	mediaType, _, _ := mime.ParseMediaType(key)
	return mediaType == contract.BodyJSON && !hasMeaningfulParameters(key)
}

// writeAccept returns an operation's inject, which sets the Accept header.
func writeAccept(value string) *node {
	inject := jsontree.NewObject()
	addString(inject, "in", string(contract.InHeader))
	addString(inject, "name", "Accept")
	addString(inject, "value", value)
	return jsontree.NewArray(inject)
}
