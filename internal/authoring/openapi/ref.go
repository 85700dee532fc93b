package openapi

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"path"
	"path/filepath"
	"strings"

	"toolgate/internal/authoring/docfile"
	"toolgate/internal/base/jsontree"
)

// maxRefChain is how many references may lead to one another before they are taken for a cycle.
const maxRefChain = jsontree.MaxDepth

// reference is a $ref with the file in which it stands. The same text can mean something else in
// another file.
type reference struct {
	// from is the path of that file, or "" for the main file.
	from string
	text string
}

// follow returns what v stands for, which is v itself unless it is an object with a $ref.
func (s *spec) follow(v *node) (*node, error) {
	for range maxRefChain {
		ref := v.Get("$ref")
		if !ref.Is(jsontree.String) {
			return v, nil
		}

		target, err := s.target(ref)
		if err != nil {
			return nil, err
		}
		v = target
	}
	return nil, errors.New("a $ref leads back to itself")
}

// target returns what the string of a $ref points to, which may be another reference.
func (s *spec) target(refString *node) (*node, error) {
	ref := reference{from: s.fileOf[refString], text: refString.Text}
	if known, ok := s.targets[ref]; ok {
		return known.value, known.err
	}

	value, err := s.resolve(ref)
	if err != nil {
		err = fmt.Errorf("the $ref %.200q %w", ref.text, err)
	}
	s.targets[ref] = cached{value: value, err: err}
	return value, err
}

// resolve finds the target of a reference. Its error completes the sentence "the $ref ...".
func (s *spec) resolve(ref reference) (*node, error) {
	location, fragment, _ := strings.Cut(ref.text, "#")
	if strings.Contains(location, ":") || strings.HasPrefix(location, "/") {
		return nil, errors.New("is a URL or an absolute path, and those are never read")
	}

	file := cmp.Or(ref.from, s.mainFile)
	if location != "" {
		if s.folder == nil {
			return nil, errors.New("is to another file, which is read only if the spec is a file too")
		}
		file = path.Join(path.Dir(ref.from), unescape(location))
	}
	root, err := s.readFile(file)
	if err != nil {
		return nil, fmt.Errorf("cannot be read from the spec's own folder: %w", err)
	}

	pointer, ok := jsontree.ParsePointer(unescape(fragment))
	target := root.At(pointer)
	if !ok || target == nil {
		return nil, errors.New("points to nothing")
	}
	return target, nil
}

// unescape decodes a part of a reference. Many specs do not encode theirs, so a % that starts no
// escape means that the text is taken as it is.
func unescape(text string) string {
	decoded, err := url.PathUnescape(text)
	if err != nil {
		return text
	}
	return decoded
}

// readFile returns the content of a file, given its path from the spec's folder.
func (s *spec) readFile(file string) (*node, error) {
	if known, ok := s.files[file]; ok {
		return known.value, known.err
	}

	root, err := docfile.Read(s.folder.Open, filepath.FromSlash(file), specRules)
	s.files[file] = cached{value: root, err: err}
	if err != nil {
		return nil, err
	}

	s.recordFile(root, file)
	return root, nil
}

// recordFile fills fileOf for every $ref and discriminator in or below v.
func (s *spec) recordFile(v *node, file string) {
	for key, value := range v.Members() {
		if key == "$ref" || key == "discriminator" {
			s.fileOf[value] = file
		}
	}
	for _, item := range v.Items {
		s.recordFile(item, file)
	}
}
