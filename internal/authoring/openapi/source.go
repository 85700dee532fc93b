package openapi

import (
	"bufio"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/url"
	"os"
	"regexp"

	"toolgate/internal/authoring/docfile"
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

var startsWithScheme = regexp.MustCompile(`^[A-Za-z][A-Za-z0-9+.-]*://`)

// readSource reads the spec at a location, which is a file's path, a URL or StandardInput.
func readSource(location string) (*source, error) {
	if startsWithScheme.MatchString(location) {
		return fetch(fetchClient, location)
	}
	if location == StandardInput {
		const name = "standard input"
		text, err := readText(name, os.Stdin)
		return &source{name: name, text: text}, err
	}

	file, err := os.Open(location)
	if err != nil {
		return nil, err
	}
	defer file.Close()

	text, err := readText(location, file)
	return &source{name: location, text: text, isFile: true}, err
}

// readText reads a spec to its end, as docfile.Text reads a file. The limit on its size applies to
// what gzip unpacks.
func readText(name string, stored io.Reader) ([]byte, error) {
	open := func(string) (stream, error) {
		content, err := unpack(stored)
		return stream{name: name, content: content}, explainRead(name, err)
	}
	return docfile.Text(open, name, specRules)
}

// gzipMark starts whatever gzip has packed.
const gzipMark = "\x1f\x8b"

func unpack(stored io.Reader) (io.Reader, error) {
	buffered := bufio.NewReader(stored)
	start, err := buffered.Peek(len(gzipMark))
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	}
	if string(start) != gzipMark {
		return buffered, nil
	}
	return gzip.NewReader(buffered)
}

// explainRead adds the spec's name to a reader's error. The end of the text is no error, and stays as it is.
func explainRead(name string, err error) error {
	if err == nil || errors.Is(err, io.EOF) {
		return err
	}
	return fmt.Errorf("%s cannot be read to its end: %w", name, err)
}

// stream lets docfile read what is no file. Whoever opened the content closes it.
type stream struct {
	name    string
	content io.Reader
}

func (s stream) Read(buffer []byte) (int, error) {
	n, err := s.content.Read(buffer)
	return n, explainRead(s.name, err)
}

func (stream) Stat() (fs.FileInfo, error) {
	return nil, errors.ErrUnsupported
}

func (stream) Close() error {
	return nil
}
