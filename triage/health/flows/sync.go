package flows

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/darn-dev/darn/internal/fault"
	"github.com/darn-dev/darn/internal/plain"
	"github.com/darn-dev/darn/triage/health"
	"github.com/darn-dev/darn/triage/source/syntax"
)

// Status is how a page on disk compares with the tests.
type Status string

// The statuses.
const (
	Current  Status = "current"
	Missing  Status = "missing"
	Stale    Status = "stale"
	Obsolete Status = "obsolete" // its spec is gone
)

// Result is the result of darn flows. Each page's status is the one it had before anything was written.
type Result struct {
	Pages    []Page           `json:"pages"`
	Problems []health.Problem `json:"problems"`
}

// Changed lists the pages that are not current.
func (r Result) Changed() []Page {
	return slices.DeleteFunc(slices.Clone(r.Pages), func(page Page) bool { return page.Status == Current })
}

// Compare describes a suite, and sets the pages against those on disk. It writes nothing.
func Compare(root string, suite *health.Suite) (Result, error) {
	result := Result{Pages: Pages(suite), Problems: suite.Problems}
	disk := syntax.Open(root)
	wanted := map[string]bool{}
	for i := range result.Pages {
		page := &result.Pages[i]
		wanted[page.File] = true
		switch text, err := read(disk, page.File); {
		case errors.Is(err, fs.ErrNotExist):
			page.Status = Missing
		case err != nil:
			return result, fault.Input("%w\nMove it away, so that darn can write its page there", err)
		case !strings.HasPrefix(text, marker):
			return result, fault.Input("%s was not written by darn flows, which would overwrite it\nRename it, and try again", page.File)
		case text == page.Markdown:
			page.Status = Current
		default:
			page.Status = Stale
		}
	}
	for _, problem := range suite.Problems {
		wanted[stem(problem.File)+suffix] = true
	}
	for _, name := range disk.AllPaths() {
		if !strings.HasSuffix(name, suffix) || wanted[name] {
			continue
		}
		if text, _ := read(disk, name); strings.HasPrefix(text, marker) {
			result.Pages = append(result.Pages, Page{File: name, Status: Obsolete})
		}
	}
	return result, nil
}

// read undoes what Git or an editor on Windows does to a file.
func read(disk *syntax.Suite, name string) (string, error) {
	content, err := disk.Read(name)
	content, _ = io.ReadAll(plain.Decode(bytes.NewReader(content))) // memory cannot fail to be read
	return strings.ReplaceAll(string(content), "\r\n", "\n"), err
}

// Write brings the pages on disk up to date.
func (r Result) Write(root string) error {
	changed := r.Changed()
	errs := make([]error, len(changed))
	syntax.Each(len(changed), func(i int) {
		name := filepath.Join(root, filepath.FromSlash(changed[i].File))
		if changed[i].Status == Obsolete {
			errs[i] = os.Remove(name)
		} else {
			errs[i] = replace(name, changed[i].Markdown)
		}
	})
	for i, err := range errs {
		if err != nil {
			return fmt.Errorf("cannot update %s: %w", changed[i].File, err)
		}
	}
	return nil
}

// replace never leaves half a page. It does not wait for the disk, as a page can always be written again.
func replace(name, text string) error {
	file, err := os.CreateTemp(filepath.Dir(name), ".darn-flow-*")
	if err != nil {
		return err
	}
	_, err = file.WriteString(text)
	if err = errors.Join(err, file.Chmod(0o644), file.Close()); err == nil {
		err = os.Rename(file.Name(), name)
	}
	if err != nil {
		return errors.Join(err, os.Remove(file.Name()))
	}
	return nil
}
