package openapi

import (
	"fmt"
	"net/url"
	"os"
	"path/filepath"

	"toolgate/internal/authoring/derive"
	"toolgate/internal/authoring/docfile"
	"toolgate/internal/base/lazy"
)

// specRules are looser than those of a service file, because a spec is usually someone else's.
var specRules = docfile.Rules{
	MaxBytes:    64 << 20,
	MaxDepth:    256,
	MaxValues:   3_000_000,
	LastKeyWins: true,
}

// spec is an OpenAPI file with the files that it refers to.
//
// A reference is followed only when an operation needs it, so one that is broken costs the
// operations that use it and no others.
type spec struct {
	root *node
	// isSwagger is true for version 2.0, and false for OpenAPI 3.
	isSwagger bool

	// name stands for the spec in messages.
	name string
	// address is the URL from which the spec came, or nil.
	address *url.URL

	// folder holds the main file. No file outside it can be opened through it. It is nil for a spec
	// that is no file.
	folder *os.Root
	// mainFile is the name of the main file in folder.
	mainFile string
	// fileOf holds the file in which each $ref or discriminator stands, unless that is the main file.
	fileOf map[*node]string

	// files caches each file that was read, by its path from folder.
	files map[string]cached
	// targets caches what each reference points to.
	targets map[reference]cached
	// flattened caches what flatten made of each schema.
	flattened map[*node]cached
	// These cache the steps of flattenWithSubtypes.
	hierarchies    map[string]*hierarchy
	discriminators map[*node]*discriminator
	families       map[*node]*family
	withSubtypes   map[familyUse]*node
	// shapes caches what each flat schema says of a reply.
	shapes map[*node]*derive.Shape
}

// cached is the outcome of work that is done only once, whether it succeeds or not.
type cached struct {
	value *node
	err   error
}

// openSpec reads the main file of a spec from a path, a URL or StandardInput. The caller must close the spec.
func openSpec(location string) (*spec, error) {
	src, err := readSource(location)
	if err != nil {
		return nil, err
	}
	root, err := parseMainFile(src.name, src.text)
	if err != nil {
		return nil, err
	}

	s := newSpec(root)
	s.isSwagger = root.Get("openapi") == nil
	s.name = src.name
	s.address = src.address
	if src.isFile {
		s.mainFile = filepath.Base(location)
		s.folder, err = os.OpenRoot(filepath.Dir(location))
		if err != nil {
			return nil, err
		}
	}
	s.files = map[string]cached{s.mainFile: {value: root}}
	return s, nil
}

// newSpec returns a spec that is no file.
func newSpec(root *node) *spec {
	return &spec{
		root:      root,
		files:     map[string]cached{"": {value: root}},
		fileOf:    map[*node]string{},
		targets:   map[reference]cached{},
		flattened: map[*node]cached{},

		hierarchies:    map[string]*hierarchy{},
		discriminators: map[*node]*discriminator{},
		families:       map[*node]*family{},
		withSubtypes:   map[familyUse]*node{},
		shapes:         map[*node]*derive.Shape{},
	}
}

func (s *spec) close() {
	if s.folder != nil {
		_ = s.folder.Close() // Nothing was written through it.
	}
}

// parseMainFile returns the content of a file if it is a spec of a version that can be imported. The
// content decides whether it is JSON or YAML, whatever the file's name says.
func parseMainFile(file string, data []byte) (*node, error) {
	if startsAsHTML().Match(data) {
		return nil, fmt.Errorf("%s is not an OpenAPI file but an HTML page, such as Swagger UI or a login: "+
			"give the JSON or YAML file itself", file)
	}

	root, err := docfile.ParseLenient(data, specRules)
	if err != nil {
		return nil, explainMistake(file, data, err)
	}

	if declaredVersion(root) == "" {
		return nil, explainOtherFile(file, data)
	}
	if !isSupported(root) {
		return nil, noVersionError(file)
	}
	return root, nil
}

// startsAsHTML matches a page's first tag or comment. A server's Content-Type would not do, as some
// call their spec text/html.
var startsAsHTML = lazy.Regexp(
	`(?i)^\s*(<\?xml[^>]*>\s*)?<(!doctype html|!--|(html|head|body|meta|title|script|div|h1)\b)`)

// explainOtherFile says why a file in which no version was found is not a spec. A mistake in its
// syntax may be the reason, so the strict parser is asked for one.
func explainOtherFile(file string, data []byte) error {
	if _, err := docfile.Parse(data, docfile.IsJSONName(file), specRules); err != nil {
		return explainMistake(file, data, err)
	}
	return noVersionError(file)
}

// specKey matches a key that marks a text as a spec. The version may be the very part that is
// mistyped or cut off, so the other keys of a spec's top level count too.
var specKey = lazy.Regexp(
	`(?m)(^|[{,])\s*["']?((openapi|swagger)["']?[\s:]+["']?[23]|(openapi|swagger|paths|components|definitions)["']?:)`)

// explainMistake gives a parser's error its file and line. Only if the text has nothing of a spec does
// it add that this is another kind of file.
func explainMistake(file string, data []byte, err error) error {
	located := docfile.Locate(file, err)
	if specKey().Match(data) {
		return located
	}
	return fmt.Errorf("%w, so this is not an OpenAPI file", located)
}

func noVersionError(file string) error {
	return fmt.Errorf("%s is not an OpenAPI file: "+
		"it has no openapi (3.0 to 3.2) or swagger (2.0) version at its top", file)
}
