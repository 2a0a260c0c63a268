package triage

import (
	"os"
	"path/filepath"

	"github.com/aymanbagabas/go-udiff"

	"github.com/darn-dev/darn/probe/locator"
	"github.com/darn-dev/darn/triage/source"
	"github.com/darn-dev/darn/triage/source/syntax"
	"github.com/darn-dev/darn/triage/store"
)

// beyondRepairs returns the tests, by file and line, that can reach nothing that the repair branch has changed.
// To share a file with an earlier repair is not to be mended by it.
func beyondRepairs(job Job, dir string, project *source.Project) map[locator.Site]bool {
	if len(job.RepairedFiles) == 0 {
		return nil
	}
	var changes []store.Edit
	for _, file := range job.RepairedFiles {
		now, _ := os.ReadFile(filepath.Join(dir, file))
		before, known := job.Unrepaired[file]
		if !known || !codeFile.MatchString(file) {
			return nil // data can bear on any test
		}
		for _, change := range udiff.Strings(string(now), before) {
			changes = append(changes, store.Edit{File: file, Start: change.Start, End: change.End, Base: syntax.Hash(now)})
		}
	}
	beyond := map[locator.Site]bool{}
	for _, file := range project.Suite().TestFiles() {
		for _, test := range project.Suite().Tests(file) {
			beyond[locator.Site{File: test.Call.File.Path, Line: test.Call.Line()}] = true
		}
	}
	for _, site := range project.Reach(changes) {
		delete(beyond, site)
	}
	return beyond
}

// repairedEarlier reports whether a test that passes owes that to the repair branch. The caller holds the lock.
func (s *Session) repairedEarlier(t *test) bool {
	return !s.unrepaired[locator.Site{File: t.File, Line: t.Line}] && s.mender.Defines(s.job.RepairedFiles, t.report)
}
