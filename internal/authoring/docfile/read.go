// Package docfile reads and writes the YAML and JSON files that people keep.
package docfile

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path/filepath"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/pb33f/go-yaml"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"toolgate/internal/base/jsontree"
)

// Rules is how strictly a kind of file is read.
type Rules struct {
	MaxBytes int64
	MaxDepth int
	// LastKeyWins accepts a repeated key.
	LastKeyWins bool
}

// ServiceFile is the rules of a service file, which leave room for indentation and comments.
var ServiceFile = Rules{MaxBytes: 32 << 20, MaxDepth: jsontree.MaxDepth}

// Text returns a file's content without its byte order mark. open is os.Open or one like it.
func Text[F fs.File](open func(string) (F, error), path string, rules Rules) ([]byte, error) {
	file, err := open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, rules.MaxBytes+1))
	if err != nil {
		return nil, err
	}
	if int64(len(data)) > rules.MaxBytes {
		return nil, fmt.Errorf("%s: the file is over the limit of %d MiB", path, rules.MaxBytes>>20)
	}
	data, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	return data, err
}

// Read returns a file's one document. Its error names the file and, where there is one, the line.
func Read[F fs.File](open func(string) (F, error), path string, rules Rules) (*jsontree.Value, error) {
	data, err := Text(open, path, rules)
	if err != nil {
		return nil, err
	}
	tree, err := Parse(data, IsJSONName(path), rules)
	return tree, Locate(path, err)
}

// IsJSONName reports whether a file's name says that it is JSON.
func IsJSONName(path string) bool { return strings.EqualFold(filepath.Ext(path), ".json") }

// Locate puts a file's name before an error from Parse or FromNode.
func Locate(path string, err error) error {
	if syntax, ok := errors.AsType[*jsontree.SyntaxError](err); ok {
		return fmt.Errorf("%s:%d: %s", path, max(syntax.Line, 1), syntax.Reason)
	}
	return err
}

// Parse reads JSON, or else YAML 1.2. Its error is a *jsontree.SyntaxError.
func Parse(data []byte, onlyJSON bool, rules Rules) (*jsontree.Value, error) {
	if onlyJSON || jsontext.Value(data).IsValid() {
		return jsontree.ParseDepth(data, rules.MaxDepth)
	}
	decoder := yaml.NewDecoder(bytes.NewReader(data))
	var first *yaml.Node
	for {
		var node yaml.Node
		err := decoder.Decode(&node)
		switch load, _ := errors.AsType[*yaml.LoadError](err); {
		case errors.Is(err, io.EOF) && first != nil:
			return FromNode(first, rules)
		case errors.Is(err, io.EOF):
			return nil, fault(1, "the file is empty")
		case load != nil && load.Mark.Line == 0: // a bad byte or character is placed by its offset alone
			return nil, fault(1+bytes.Count(data[:min(load.Mark.Index, len(data))], []byte("\n")), "not valid YAML: %s", load.Message)
		case load != nil && indentedWithTab(data, load.Mark.Line):
			return nil, fault(load.Mark.Line, "not valid YAML: the line is indented with a tab; use spaces")
		case load != nil:
			return nil, fault(load.Mark.Line, "not valid YAML: %s", load.Message)
		case err != nil:
			return nil, fault(1, "not valid YAML: %v", err)
		case len(node.Content) == 0 || node.Content[0].Kind == yaml.ScalarNode && node.Content[0].Value == "": // a stray ---
		case first != nil:
			return nil, fault(node.Line, "a second document starts here; keep one in each file")
		default:
			first = &node
		}
	}
}

func indentedWithTab(data []byte, line int) bool {
	for text := range bytes.Lines(data) {
		if line--; line == 0 {
			return bytes.HasPrefix(bytes.TrimLeft(text, " "), []byte("\t"))
		}
	}
	return false
}

func fault(line int, format string, args ...any) error {
	return &jsontree.SyntaxError{Line: line, Reason: fmt.Sprintf(format, args...)}
}
