package openapi

import (
	"errors"
	"fmt"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/pb33f/libopenapi/datamodel"

	"toolgate/internal/authoring/docfile"
	"toolgate/internal/base/jsontree"
)

// node is a part of an OpenAPI file, or of a schema made from one.
type node = jsontree.Value

var specFile = docfile.Rules{MaxBytes: 64 << 20, MaxDepth: 256, LastKeyWins: true}

// spec is an OpenAPI file with the files that it refers to.
//
// libopenapi parses and identifies it. References are followed here, one at a time: the library's
// own model resolves them all or fails, where one broken reference should cost one operation.
type spec struct {
	root    *node
	swagger bool // 2.0
	dir     *os.Root
	// files holds each file by its path from dir, and origins the file of each $ref outside the main one.
	files   map[string]loaded
	origins map[*node]string
	main    string
	targets map[[2]string]loaded
	flats   map[*node]loaded
}

type loaded struct {
	value *node
	err   error
}

var knownVersion = regexp.MustCompile(`^(2(\.0)?|3(\.[012](\..*)?)?)$`)

func openSpec(file string) (*spec, error) {
	data, err := docfile.Text(os.Open, file, specFile)
	if err != nil {
		return nil, err
	}
	notOpenAPI := fmt.Errorf("%s is not an OpenAPI file: it has no openapi (3.0 to 3.2) or swagger (2.0) version at its top", file)
	info, err := datamodel.ExtractSpecInfoWithConfig(data, &datamodel.DocumentConfiguration{SkipJSONConversion: true})
	if err != nil {
		if _, err := docfile.Parse(data, docfile.IsJSONName(file), specFile); err != nil { // for the line
			return nil, fmt.Errorf("%w, so this is not an OpenAPI file", docfile.Locate(file, err))
		}
		return nil, notOpenAPI
	}
	root, err := docfile.FromNode(info.RootNode, specFile)
	if err != nil {
		return nil, docfile.Locate(file, err)
	}
	if !knownVersion.MatchString(info.Version) || root.Get("openapi") == nil && root.Get("swagger") == nil {
		return nil, notOpenAPI
	}
	s := &spec{
		root: root, swagger: root.Get("openapi") == nil, main: filepath.Base(file),
		origins: map[*node]string{}, targets: map[[2]string]loaded{}, flats: map[*node]loaded{},
	}
	s.files = map[string]loaded{s.main: {value: root}}
	s.dir, err = os.OpenRoot(filepath.Dir(file))
	return s, err
}

// follow returns what v stands for, which is v itself unless it is a reference.
func (s *spec) follow(v *node) (_ *node, err error) {
	for range jsontree.MaxDepth {
		ref := v.Get("$ref")
		if !ref.Is(jsontree.String) {
			return v, nil
		}
		if v, err = s.target(ref); err != nil {
			return nil, err
		}
	}
	return nil, errors.New("a $ref leads back to itself")
}

// target returns what the string of a $ref points to.
func (s *spec) target(ref *node) (*node, error) {
	key := [2]string{s.origins[ref], ref.Text}
	found, known := s.targets[key]
	if !known {
		if found.value, found.err = s.find(key[0], ref.Text); found.err != nil {
			found.err = fmt.Errorf("the $ref %.200q %w", ref.Text, found.err)
		}
		s.targets[key] = found
	}
	return found.value, found.err
}

func unescape(text string) string {
	if plain, err := url.PathUnescape(text); err == nil {
		return plain
	}
	return text
}

func (s *spec) find(from, ref string) (*node, error) {
	file, fragment, _ := strings.Cut(ref, "#")
	switch {
	case strings.Contains(file, ":") || strings.HasPrefix(file, "/"):
		return nil, errors.New("is a URL or an absolute path, and those are never read")
	case file != "":
		file = path.Join(path.Dir(from), unescape(file))
	case from != "":
		file = from
	default:
		file = s.main
	}
	root, err := s.file(file)
	if err != nil {
		return nil, fmt.Errorf("cannot be read from the spec's own folder: %w", err)
	}
	if pointer, ok := jsontree.ParsePointer(unescape(fragment)); ok && root.At(pointer) != nil {
		return root.At(pointer), nil
	}
	return nil, errors.New("points to nothing")
}

func (s *spec) file(name string) (*node, error) {
	f, known := s.files[name]
	if !known {
		if f.value, f.err = docfile.Read(s.dir.Open, filepath.FromSlash(name), specFile); f.err == nil {
			s.noteOrigins(f.value, name)
		}
		s.files[name] = f
	}
	return f.value, f.err
}

func (s *spec) noteOrigins(v *node, file string) {
	if ref := v.Get("$ref"); ref != nil {
		s.origins[ref] = file
	}
	for _, item := range v.Items {
		s.noteOrigins(item, file)
	}
}
