package openapi

import (
	"net/url"
	"os"

	"toolgate/internal/authoring/docfile"
	"toolgate/internal/base/lazy"
)

// StandardInput is the location of a spec that is piped in.
const StandardInput = "-"

// source is the text of a spec's main file, and where it came from.
type source struct {
	// name stands for the spec in messages. It has no user info or query, as those may hold a credential.
	name string
	text []byte
	// isFile is whether name is a path. Only then may the spec refer to other files.
	isFile bool
	// address is the URL that answered with the text, or nil. It has no user info or query either.
	address *url.URL
}

var startsWithScheme = lazy.Regexp(`^[A-Za-z][A-Za-z0-9+.-]*://`)

// readSource reads the spec at a location, which is a file's path, a URL or StandardInput.
func readSource(location string) (*source, error) {
	if startsWithScheme().MatchString(location) {
		return fetch(fetchClient, location)
	}
	if location == StandardInput {
		const name = "standard input"
		text, err := docfile.ReadText(os.Stdin, name, specRules)
		return &source{name: name, text: text}, err
	}

	text, err := docfile.Text(os.Open, location, specRules)
	return &source{name: location, text: text, isFile: true}, err
}
