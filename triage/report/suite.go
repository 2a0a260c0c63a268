package report

import (
	"cmp"
	"io/fs"
	"iter"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"
)

// SameFile reports whether one path, with forward slashes, is the other's end: reports start theirs at different folders.
func SameFile(a, b string) bool {
	if len(a) < len(b) {
		a, b = b, a
	}
	return a == b || b != "" && strings.HasSuffix(a, b) && a[len(a)-len(b)-1] == '/'
}

// Suite matches the paths in a report, which may come from another machine or from Windows, to the files in a folder.
type Suite struct {
	dir   string
	byEnd func() map[string][]string
}

// NewSuite returns the matcher for a folder. With an empty dir nothing matches.
func NewSuite(dir string) *Suite {
	if absolute, err := filepath.Abs(dir); dir != "" && err == nil {
		dir = absolute
	}
	return &Suite{dir: dir, byEnd: sync.OnceValue(func() map[string][]string { return scriptsByEnd(dir) })}
}

func scriptsByEnd(dir string) map[string][]string {
	scripts, seen := map[string][]string{}, 0
	if dir == "" {
		return scripts
	}
	// A folder that cannot be read only leaves its files unmatched.
	_ = fs.WalkDir(os.DirFS(dir), ".", func(file string, entry fs.DirEntry, err error) error {
		switch seen++; {
		case err != nil:
		case seen > maxEntries:
			return fs.SkipAll
		case entry.IsDir() && file != "." && (entry.Name() == "node_modules" || entry.Name()[0] == '.'):
			return fs.SkipDir
		case entry.Type().IsRegular() && scriptFile.MatchString(file):
			for end := range ends(file) {
				scripts[end] = append(scripts[end], file)
			}
		}
		return nil
	})
	return scripts
}

// Resolve returns the file that a path means, relative to the suite and never outside it.
// It reports false if there is none, or if several fit equally well.
func (s *Suite) Resolve(written string) (string, bool) { return s.resolve(slashed(written), nil) }

// candidates are the files that share the longest end with a path.
func (s *Suite) candidates(written string) []string {
	written = path.Clean(written)
	for strings.HasPrefix(written, "../") {
		written = written[len("../"):]
	}
	files := s.byEnd()
	if whole := files[written]; len(whole) > 0 {
		return slices.Clone(whole)
	}
	for end := range ends(written) {
		if slices.Contains(files[end], end) {
			return []string{end}
		}
	}
	return nil
}

// ends yields a path, and then what is left of it after each slash.
func ends(file string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for more := true; more && yield(file); {
			_, file, more = strings.Cut(file, "/")
		}
	}
}

// resolve settles a tie by votes, which count how many of a report's files each folder holds.
// Failing that it takes a folder that contains the others, as testDir would.
func (s *Suite) resolve(written string, votes map[string]int) (string, bool) {
	files := s.candidates(written)
	if len(files) == 0 {
		return "", false
	}
	root := func(file string) string { return strings.TrimSuffix(file, written) }
	slices.SortFunc(files, func(a, b string) int { return cmp.Or(votes[root(b)]-votes[root(a)], len(a)-len(b)) })
	for _, rival := range files[1:] {
		if votes[root(rival)] == votes[root(files[0])] && !strings.HasPrefix(root(rival), root(files[0])) {
			return "", false
		}
	}
	return files[0], true
}

// place rewrites the paths of one report's tests.
func (s *Suite) place(tests []Test) {
	resolved, votes := map[string]string{}, map[string]int{}
	for i := range tests {
		resolved[tests[i].File] = ""
	}
	for written := range resolved {
		for _, file := range s.candidates(written) {
			votes[strings.TrimSuffix(file, written)]++
		}
	}
	for written := range resolved {
		resolved[written], _ = s.resolve(written, votes)
	}
	sources := map[string]string{}
	for i := range tests {
		test := &tests[i]
		if resolved[test.File] == "" {
			continue
		}
		test.File, test.InSuite = resolved[test.File], true
		if test.fromLog() && strings.Contains(test.Title, " @") {
			if _, read := sources[test.File]; !read {
				sources[test.File] = string(readAttachment(os.DirFS(s.dir), test.File))
			}
			test.detachTags(sources[test.File])
		}
	}
}

// detachTags takes off the declared tags that the console prints after a title. Only the source tells them
// from tags that are part of the title.
func (t *Test) detachTags(source string) {
	for {
		at := strings.LastIndex(t.Title, " @")
		if at < 0 || strings.Contains(t.Title[at+1:], " ") || strings.Contains(source, t.Title) {
			return
		}
		tag := t.Title[at+1:]
		if !slices.ContainsFunc([]string{`'`, `"`, "`"}, func(quote string) bool { return strings.Contains(source, quote+tag+quote) }) {
			return
		}
		t.Tags, t.Title = slices.Insert(t.Tags, 0, tag), t.Title[:at]
		t.TitlePath[len(t.TitlePath)-1] = t.Title
	}
}
