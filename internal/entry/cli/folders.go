package cli

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// maxFiles is the most files that one command takes.
const maxFiles = 10_000

// serviceFileExtensions are the endings, in lower case, of the files that count in a folder.
var serviceFileExtensions = []string{".yaml", ".yml", ".json"}

// findFiles returns the files that paths name, each once, and fails if there is none. A folder stands for
// the service files in and below it, in the order of their names. Hidden ones are skipped.
//
// What cannot be read in a folder is an error, because --prune would take its service for a deleted one.
func findFiles(paths []string) ([]string, error) {
	finder := fileFinder{seen: map[string]bool{}}
	for _, path := range paths {
		var err error
		if isFolder(path) {
			err = finder.addFolder(path)
		} else {
			// A file that is missing is reported with the faults of the others, when it is read.
			err = finder.addFile(path)
		}
		if err != nil {
			return nil, err
		}
	}

	if len(finder.files) == 0 {
		return nil, fmt.Errorf("there is no .yaml, .yml or .json file in %s", strings.Join(paths, ", "))
	}
	return finder.files, nil
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// fileFinder gathers files.
type fileFinder struct {
	files []string
	// seen holds the real paths of the files and folders so far, so that links cannot lead in a circle.
	seen map[string]bool
}

func (f *fileFinder) addFile(path string) error {
	if !f.isFirstVisit(path) {
		return nil
	}
	if len(f.files) == maxFiles {
		return fmt.Errorf("%s: one command takes at most %d files", path, maxFiles)
	}
	f.files = append(f.files, path)
	return nil
}

func (f *fileFinder) addFolder(folder string) error {
	if !f.isFirstVisit(folder) {
		return nil
	}
	entries, err := os.ReadDir(folder)
	if err != nil {
		return err
	}
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), ".") {
			continue
		}
		if err := f.addEntry(filepath.Join(folder, entry.Name())); err != nil {
			return err
		}
	}
	return nil
}

// addEntry adds something that lies in a folder. It follows a link.
func (f *fileFinder) addEntry(path string) error {
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return err
	case info.IsDir():
		return f.addFolder(path)
	case !slices.Contains(serviceFileExtensions, strings.ToLower(filepath.Ext(path))):
		return nil
	case !info.Mode().IsRegular():
		return fmt.Errorf("%s is not a regular file", path)
	default:
		return f.addFile(path)
	}
}

// isFirstVisit notes a path, and reports whether no earlier one led to the same place.
func (f *fileFinder) isFirstVisit(path string) bool {
	// A path that cannot be resolved, such as a pipe's, stands for itself.
	if absolute, err := filepath.Abs(path); err == nil {
		path = absolute
	}
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		path = resolved
	}

	isFirst := !f.seen[path]
	f.seen[path] = true
	return isFirst
}
