package specs

import (
	"cmp"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/darn-dev/darn/internal/fault"
	"github.com/darn-dev/darn/triage"
	"github.com/darn-dev/darn/triage/report"
)

var specFile = regexp.MustCompile(`\.(?:spec|test)\.[cm]?[jt]sx?$`)

// FromFlags reads --spec values. A path counts from the working folder if it exists there and lies in the user's
// suite, and otherwise by its end. A folder stands for the specs in it.
func FromFlags(values []string, suite string) ([]Spec, error) {
	var list []Spec
	for _, value := range values {
		spec := Parse(value)
		if relative, ok := inside(suite, spec.File); ok {
			spec.File = relative
		}
		if err := spec.Check(); err != nil {
			return nil, err
		}
		before := len(list)
		_ = fs.WalkDir(os.DirFS(suite), path.Clean(spec.File), func(name string, entry fs.DirEntry, err error) error {
			if err == nil && entry.Name() == "node_modules" {
				return fs.SkipDir
			} else if err == nil && name != path.Clean(spec.File) && specFile.MatchString(name) {
				list = append(list, Spec{File: name})
			}
			return err
		})
		if len(list) == before {
			list = append(list, spec)
		}
	}
	return list, nil
}

func inside(suite, file string) (string, bool) {
	real := func(name string) string {
		absolute, _ := filepath.Abs(name)
		resolved, _ := filepath.EvalSymlinks(absolute)
		return resolved
	}
	if file == "" || real(file) == "" {
		return "", false
	}
	relative, err := filepath.Rel(real(suite), real(file))
	return filepath.ToSlash(relative), err == nil && filepath.IsLocal(relative)
}

// Assign adds specs to a job, matched to the files in its folder. What darn cannot run is handed over.
// Those that a person named have to exist. Of reported ones some may not, as the suite may have changed since.
func Assign(job *triage.Job, named, reported []Spec) error {
	suite := report.NewSuite(job.Dir)
	var unknown []Spec
	for i, spec := range append(append([]Spec{}, named...), reported...) {
		file, found := locate(suite, job.Dir, spec.File)
		switch {
		case spec.Framework != "" && spec.Framework != report.Playwright:
			job.HandOver = append(job.HandOver, HandOver(spec, notPlaywright(spec.Framework)))
		case found:
			spec.File = file
			job.Tests = append(job.Tests, triage.Wanted{TestRef: spec.Ref(), Error: spec.Error})
		case i < len(named):
			return errUnknown(spec)
		default:
			unknown = append(unknown, spec)
			job.HandOver = append(job.HandOver, HandOver(spec, "This suite has no one file of that name, so the test could not be run."))
		}
	}
	if len(unknown) > 0 && len(job.Tests) == 0 {
		return errUnknown(unknown[0])
	}
	return nil
}

func locate(suite *report.Suite, dir, file string) (string, bool) {
	// A root refuses links that lead outside it.
	if root, err := os.OpenRoot(dir); err == nil {
		defer func() { _ = root.Close() }()
		if info, err := root.Stat(file); err == nil && info.Mode().IsRegular() {
			return path.Clean(file), true
		}
	}
	return suite.Resolve(file)
}

func errUnknown(spec Spec) error {
	return fault.Input("no one file of this suite matches the spec %.200q\nCheck the path, and that darn runs in the test repository", spec.File)
}

func notPlaywright(framework report.Framework) string {
	if framework == report.Cypress {
		return "This is a Cypress test, and darn repairs Playwright only."
	}
	return "This is not a Playwright test, and darn repairs Playwright only."
}

// HandOver is the entry of a test that goes to people as it is.
func HandOver(spec Spec, reason string) triage.Entry {
	spec.Title = cmp.Or(spec.Title, spec.File)
	return triage.Entry{TestRef: spec.Ref(), Reason: reason, Changes: []triage.Change{}, Proposals: []string{}}
}

var mention = regexp.MustCompile(`[\w./\\-]+\.(?:spec|test)\.[cm]?[jt]sx?\b(?::[1-9]\d{0,6})?`)

// Mentioned returns the spec files that a person's text names. A line there is often a stack frame's, and is dropped.
func Mentioned(text string) []Spec {
	var list []Spec
	seen := map[string]bool{}
	for _, found := range mention.FindAllString(text, 1000) {
		if file := strings.ReplaceAll(Parse(found).File, `\`, "/"); !seen[file] {
			seen[file], list = true, append(list, Spec{File: file})
		}
	}
	return list
}
