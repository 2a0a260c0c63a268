package triage

import (
	"context"
	"slices"
	"strings"

	"github.com/darn-dev/darn/internal/fault"
	"github.com/darn-dev/darn/probe"
	"github.com/darn-dev/darn/probe/locator"
	"github.com/darn-dev/darn/triage/mend"
	"github.com/darn-dev/darn/triage/report"
	"github.com/darn-dev/darn/triage/store"
)

// test is what the session knows of one test.
type test struct {
	probe.Test
	wanted    bool // it is triaged, and not only run for the sake of others
	bystander bool // it runs because an edit reaches it
	swept     bool // nobody named it: it came with a shard of the whole suite
	reported  report.Cause

	stage       Stage
	recorded    bool // the baseline has had its turn
	scouted     bool // as a bystander it went green through an edit, and so needs a baseline
	runs        int
	failures    int // in a row, with the same locators
	flaky       bool
	unconfirmed bool // time ran out before it could be probed again
	wasRed      bool // before a person edited the source
	result      probe.Result
	report      mend.Report
	proofs      map[string]probe.Result // by the edits that bear on it
	proof       probe.Result            // with the edits that stand
	inProof     bool
}

// chooseTests resolves the job's tests. With none named, the first run itself says which there are.
func (s *Session) chooseTests(ctx context.Context) error {
	if len(s.job.Tests) == 0 {
		return s.takeShard(ctx, nil)
	}
	listed, err := s.suite.List(ctx, s.job.URL, s.options.Args)
	if err != nil {
		return err
	}
	if slices.Equal(probe.WithoutFilters(s.options.Args), s.options.Args) {
		s.listed = listed
	}
	byFile := map[string][]probe.Test{}
	for _, t := range listed {
		byFile[t.File] = append(byFile[t.File], t)
	}
	var missing []Entry
	for _, wanted := range s.job.Tests {
		found := pick(byFile[wanted.File], wanted.TestRef)
		if len(found) == 0 && wanted.Title == "" {
			place := wanted.File
			if wanted.Line > 0 {
				place = locator.Site{File: wanted.File, Line: wanted.Line}.String()
			}
			return fault.Input("the suite has no test at %s\nSee `npx playwright test --list` for those that it has", place)
		}
		if len(found) == 0 {
			missing = append(missing, Entry{TestRef: wanted.TestRef, Reason: "The suite has no test of that name any more, so it could not be run."})
		}
		s.change("", func() {
			for _, t := range found {
				known := s.know(t)
				known.wanted, known.reported = true, report.ParseError(wanted.Error)
			}
		})
	}
	s.change("", func() { s.job.HandOver = append(s.job.HandOver, missing...) })
	s.with(func() { s.completeGroups(listed) })
	return s.takeShard(ctx, listed)
}

// pick returns the tests of one file that a reference means. Titles count before lines, which drift.
func pick(tests []probe.Test, ref store.TestRef) []probe.Test {
	narrow := func(keep func(probe.Test) bool) bool {
		kept := slices.DeleteFunc(slices.Clone(tests), func(t probe.Test) bool { return !keep(t) })
		if len(kept) > 0 {
			tests = kept
		}
		return len(kept) > 0
	}
	narrow(func(t probe.Test) bool { return t.Project == ref.Project })
	switch {
	case ref.Title != "":
		// Some reports join a test's titles, or keep only the last.
		joined := strings.Join(ref.TitlePath, " ")
		if !narrow(func(t probe.Test) bool { return strings.Join(t.Titles, " ") == joined }) &&
			!narrow(func(t probe.Test) bool { return t.Titles[len(t.Titles)-1] == ref.Title }) &&
			!narrow(func(t probe.Test) bool { return strings.HasPrefix(joined, strings.Join(t.Titles, " ")+" @") }) {
			return nil
		}
	case ref.Line > 0:
		// A line inside a test means that test.
		nearest := 0
		for _, t := range tests {
			if t.Line <= ref.Line {
				nearest = max(nearest, t.Line)
			}
		}
		if !narrow(func(t probe.Test) bool { return t.Line == nearest }) {
			return nil
		}
	}
	return tests
}

// know returns the session's record of a test, making one if need be. The caller holds the lock.
func (s *Session) know(t probe.Test) *test {
	known := s.byID[t.ID]
	if known == nil {
		known = &test{Test: t, stage: StageQueued, wanted: s.wholeSuite() && !t.Support, proofs: map[string]probe.Result{}}
		s.byID[t.ID], s.tests = known, append(s.tests, known)
	}
	return known
}

func (s *Session) wholeSuite() bool { return len(s.job.Tests) == 0 && !s.job.OnlyListed }

// completeGroups adds the rest of each serial group, which can only run whole. The caller holds the lock.
func (s *Session) completeGroups(listed []probe.Test) {
	groups := map[string]bool{}
	for _, t := range s.tests {
		groups[t.Group] = t.Group != ""
	}
	order := map[string]int{}
	for i, t := range listed {
		if order[t.ID] = i; groups[t.Group] {
			s.know(t)
		}
	}
	slices.SortStableFunc(s.tests, func(a, b *test) int { return order[a.ID] - order[b.ID] })
}

// selection returns the tests that pass a check, with their serial groups.
func (s *Session) selection(keep func(*test) bool) (selected []probe.Test) {
	s.with(func() {
		chosen := map[string]bool{}
		for _, t := range s.tests {
			if keep(t) {
				chosen[t.ID], chosen["group "+t.Group] = true, t.Group != ""
			}
		}
		for _, t := range s.tests {
			if chosen[t.ID] || chosen["group "+t.Group] {
				selected = append(selected, t.Test)
			}
		}
	})
	return selected
}

// needs returns the proposals without which a test cannot pass: its own, and those of the setup and serial tests
// before it. The caller holds the lock.
func (s *Session) needs(t *test) []string {
	if len(t.Needs) == 0 && t.Group == "" {
		return t.report.Needed
	}
	var all []string
	before := true
	for _, other := range s.tests {
		before = before && other != t
		if len(other.report.Needed) > 0 && (other == t || slices.Contains(t.Needs, other.Project) || before && t.Group != "" && other.Group == t.Group) {
			all = append(all, slices.DeleteFunc(slices.Clone(other.report.Needed), func(id string) bool { return slices.Contains(all, id) })...)
		}
	}
	return all
}

// addBystanders takes in the tests outside the selection that the edits can reach, so that none is broken, or turned
// green over a bug, unseen.
func (s *Session) addBystanders(ctx context.Context) error {
	var edits []store.Edit
	for _, p := range s.mender.Active() {
		edits = append(edits, p.Choice().Edits...)
	}
	// A shard leaves them to the merge.
	if len(edits) == 0 || s.wholeSuite() && len(s.selectingArgs()) == 0 || s.options.Shard.Count > 0 {
		return nil
	}
	if s.listed == nil {
		var err error
		if s.listed, err = s.suite.List(ctx, s.job.URL, probe.WithoutFilters(s.options.Args)); err != nil {
			return err
		}
	}
	reached := map[locator.Site]bool{}
	for _, site := range s.mender.Source.Reach(edits) {
		reached[locator.Site{File: site.File, Line: site.Line}], reached[locator.Site{File: site.File}] = true, true
	}
	s.with(func() {
		for _, t := range s.listed {
			if s.byID[t.ID] == nil && reached[locator.Site{File: t.File, Line: t.Line}] {
				known := s.know(t)
				known.wanted, known.bystander = false, true
			}
		}
		s.completeGroups(s.listed)
	})
	return nil
}

// selectingArgs are the arguments of a run of the whole suite.
func (s *Session) selectingArgs() []string {
	if smoke := s.options.Config.Smoke; smoke != "" && slices.Equal(probe.WithoutFilters(s.options.Args), s.options.Args) {
		return append([]string{"--grep", smoke}, s.options.Args...)
	}
	return s.options.Args
}

func (s *Session) timedOut(t probe.Test, chain locator.Locator) (timedOut bool) {
	s.with(func() {
		cause := s.know(t).reported
		timedOut = cause.Missing && cause.Locator == chain.String()
	})
	return timedOut
}
