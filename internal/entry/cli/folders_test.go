package cli

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// enterTree makes empty files and symbolic links in a new folder, which becomes the current one.
func enterTree(t *testing.T, files []string, links map[string]string) {
	t.Helper()
	t.Chdir(t.TempDir())
	for _, file := range files {
		if err := os.MkdirAll(filepath.Dir(file), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(file, nil, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	for link, target := range links {
		if err := os.Symlink(target, link); err != nil {
			t.Fatal(err)
		}
	}
}

func TestFindFiles(t *testing.T) {
	tests := []struct {
		name  string
		files []string
		links map[string]string
		paths []string
		want  []string
		// wantErr is a part of the error.
		wantErr string
	}{
		{
			name:  "by name, at any depth",
			files: []string{"d/c.json", "d/b/x.yml", "d/a.YAML", "d/notes.txt", "d/a.yaml~"},
			paths: []string{"d/"},
			want:  []string{"d/a.YAML", "d/b/x.yml", "d/c.json"},
		},
		{
			name:  "hidden ones are skipped",
			files: []string{"a.yaml", ".b.yaml", ".github/c.yml"},
			links: map[string]string{".#a.yaml": "an editor's lock"},
			paths: []string{"."},
			want:  []string{"a.yaml"},
		},
		{
			name:  "what is named always counts, in its order",
			files: []string{".d/a.yaml", "z.txt"},
			paths: []string{"z.txt", "absent.yaml", ".d"},
			want:  []string{"z.txt", "absent.yaml", ".d/a.yaml"},
		},
		{
			name:  "each file once",
			files: []string{"d/a.yaml", "d/b.yaml"},
			links: map[string]string{"link.yaml": "d/a.yaml"},
			paths: []string{"d/b.yaml", "d", "./d/../d/b.yaml", "link.yaml", "d"},
			want:  []string{"d/b.yaml", "d/a.yaml"},
		},
		{
			name:  "links are followed, but not in a circle",
			files: []string{"d/a.yaml", "shared/b.yaml"},
			links: map[string]string{"d/loop": ".", "d/more": "../shared", "link": "d"},
			paths: []string{"link"},
			want:  []string{"link/a.yaml", "link/more/b.yaml"},
		},
		{
			name:    "a link that leads nowhere",
			files:   []string{"d/a.yaml"},
			links:   map[string]string{"d/more": "../gone"},
			paths:   []string{"d"},
			wantErr: "d/more",
		},
		{
			name:    "no file",
			files:   []string{"d/README.md"},
			paths:   []string{"d"},
			wantErr: "there is no .yaml, .yml or .json file in d",
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			enterTree(t, test.files, test.links)
			files, err := findFiles(test.paths)
			if !slices.Equal(files, test.want) {
				t.Errorf("got %q and %v, want %q", files, err, test.want)
			}
			checkError(t, err, test.wantErr)
		})
	}
}

// checkError wants an error that holds a text, or none for "".
func checkError(t *testing.T, err error, want string) {
	t.Helper()
	switch {
	case err == nil && want != "":
		t.Errorf("got no error, want %q", want)
	case err == nil:
	case want == "", !strings.Contains(err.Error(), want):
		t.Errorf("got the error %q, want %q", err, want)
	}
}
