package tui

import (
	"context"
	"fmt"
	"slices"

	"github.com/darn-dev/darn/internal/plain"
)

// PullRequest is an open frontend PR with failing checks.
type PullRequest struct {
	Ref     string // owner/repo#123
	Title   string
	Author  string
	URL     string
	Failing []string // the names of its failing checks
}

// Pick asks what to triage. It returns a pull request's Ref, or "" for the local suite; ok is false if the person quit.
// The local suite can be chosen while list is still running, and when it fails.
func Pick(ctx context.Context, viewer Viewer, list func(context.Context) ([]PullRequest, error)) (ref string, ok bool, err error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	p := newPicker(newShell(ctx, viewer), list)
	err = p.run()
	return p.ref, p.chosen, err
}

type picker struct {
	*shell
	view   *tableView
	note   string
	ref    string
	chosen bool
}

func newPicker(s *shell, list func(context.Context) ([]PullRequest, error)) *picker {
	p := &picker{shell: s, view: newTableView(s, Board{Name: "What to triage"}), note: "Looking for pull requests with failing checks…"}
	s.page = p
	p.view.extra = func(row *Row) []action {
		return []action{on("enter", "triage it", func() {
			p.ref, p.chosen = row.Key, true
			s.quit()
		}).as("triage").unless(row == nil, "Nothing is selected.")}
	}
	p.offer(nil)
	p.view.working = true
	s.background(func() step {
		pulls, err := list(s.ctx)
		return func() {
			p.view.working = false
			p.note = plain.Count(len(pulls), "open pull request") + " with failing checks."
			if err != nil {
				p.note = "Pull requests could not be listed."
				s.report("", err)
			}
			p.offer(pulls)
		}
	})
	return p
}

func (p *picker) offer(pulls []PullRequest) {
	table := Table{Columns: []string{"Where", "Title", "Author", "Failing checks"}, Rows: []Row{
		{Cells: []string{"local suite", "Run this folder's tests", "", ""}},
	}}
	for _, pull := range pulls {
		failing := slices.Compact(slices.Sorted(slices.Values(pull.Failing)))
		checks := ""
		if len(failing) > 0 {
			checks = failing[0]
		}
		if len(failing) > 1 {
			checks += fmt.Sprintf(" +%d", len(failing)-1)
		}
		table.Rows = append(table.Rows, Row{Key: pull.Ref, Tone: Bad, Link: pull.URL, Cells: []string{pull.Ref, pull.Title, pull.Author, checks}})
	}
	p.view.set(table, measure(table))
}

func (p *picker) header(int) []string { return []string{p.banner("Mend a Playwright suite", "")} }
func (p *picker) status() string      { return p.st.Dim(p.note) }
func (p *picker) current() screen     { return p.view }
func (p *picker) common() []action    { return nil }
