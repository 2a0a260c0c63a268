package triage

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/darn-dev/darn/internal/plain"
	"github.com/darn-dev/darn/internal/secret"
	"github.com/darn-dev/darn/internal/site"
	"github.com/darn-dev/darn/probe"
	"github.com/darn-dev/darn/probe/locator"
	"github.com/darn-dev/darn/probe/page"
	"github.com/darn-dev/darn/triage/mend"
	"github.com/darn-dev/darn/triage/report"
	"github.com/darn-dev/darn/triage/store"
	"github.com/darn-dev/darn/triage/workspace"
)

// trial is a set of edits, and the tests that have to be green with them.
type trial struct {
	proposals []store.Proposal
	keys      map[*test]string   // the edits that bear on each test, as text
	bearing   map[*test][]string // their proposals
}

func (t trial) edits() (all []store.Edit) {
	for _, p := range t.proposals {
		all = append(all, p.Choice().Edits...)
	}
	return all
}

// prove runs the user's Playwright, with no hook, on the edited source. An edit survives only if a test that it
// repairs is green and none that passed turns red. Taking one back changes the set, which is then proved again.
func (s *Session) prove(ctx context.Context) error {
	for {
		s.bridge()
		next := s.plan()
		unproved := s.selection(func(t *test) bool {
			key, tried := next.keys[t]
			_, known := t.proofs[key]
			return tried && !known
		})
		if unproved = s.fenced(unproved); len(unproved) > 0 {
			if ran, err := s.runTrial(ctx, next, unproved); err != nil {
				return err
			} else if !ran {
				continue
			}
		}
		if s.judge(next) {
			return nil
		}
	}
}

// plan picks the edits that complete some test. One that leaves all its tests red cannot be proved.
func (s *Session) plan() trial {
	next := trial{keys: map[*test]string{}, bearing: map[*test][]string{}}
	s.with(func() {
		active := map[string]store.Proposal{}
		for _, p := range s.mender.Active() {
			if !s.finishing || p.Status == store.Accepted {
				active[p.ID] = p
			}
		}
		useful := map[string]bool{}
		var complete []*test
		for _, t := range s.tests {
			needs := s.needs(t)
			if t.result.Green() && t.report.Trespass == "" && !slices.ContainsFunc(needs, func(id string) bool { return active[id].ID == "" }) {
				complete = append(complete, t)
				for _, id := range needs {
					useful[id] = true
				}
			}
		}
		next.proposals = slices.DeleteFunc(s.mender.Active(), func(p store.Proposal) bool { return !useful[p.ID] })
		for _, t := range complete {
			bearing := slices.DeleteFunc(slices.Concat(s.needs(t), s.touches(t, next.proposals)), func(id string) bool { return !useful[id] })
			slices.Sort(bearing)
			next.bearing[t] = slices.Compact(bearing)
			key := ""
			for _, id := range next.bearing[t] {
				p := active[id]
				key += fmt.Sprint(p.Choice().Edits)
			}
			if key != "" || t.wasRed {
				next.keys[t] = key
			}
		}
	})
	return next
}

// touches returns the proposals whose edits bear on a test. One that is meant to fail ran unwatched, so there the
// source has to say. The caller holds the lock.
func (s *Session) touches(t *test, among []store.Proposal) (ids []string) {
	if t.result.Expected != "failed" {
		return s.mender.Touches(t.report)
	}
	for _, p := range among {
		key := fmt.Sprint(p.Choice().Edits)
		if _, known := s.reach[key]; !known {
			s.reach[key] = s.mender.Source.Reach(p.Choice().Edits)
		}
		if slices.Contains(s.reach[key], locator.Site{File: t.File, Line: t.Line}) {
			ids = append(ids, p.ID)
		}
	}
	return ids
}

// fenced leaves out the tests that would take a run without hooks to another deployment: those that were stopped for
// it, those after one in its serial group, and all of them if it is a teardown, which Playwright would add.
func (s *Session) fenced(tests []probe.Test) (kept []probe.Test) {
	s.with(func() {
		if slices.ContainsFunc(s.tests, func(t *test) bool { return t.Support && t.report.Trespass != "" && !s.blocks(t) }) {
			return
		}
		stopped := map[string]bool{}
		for _, t := range tests {
			if s.byID[t.ID].report.Trespass != "" {
				stopped[t.Group] = t.Group != ""
			} else if !stopped[t.Group] {
				kept = append(kept, t)
			}
		}
	})
	return kept
}

func (s *Session) gates() workspace.Gates {
	c := s.options.Config
	return workspace.Gates{Format: c.Format, Lint: c.Lint, Env: secret.ChildEnv(c.PassEnv)}
}

func (s *Session) setProof(id string, proof store.Proof, note string) {
	_ = s.mender.Update(id, func(p *store.Proposal) error {
		p.Proof, p.ProofNote = proof, s.options.Redactor.String(note)
		return nil
	})
}

func (s *Session) runTrial(ctx context.Context, next trial, tests []probe.Test) (ran bool, err error) {
	s.enter(Proving, "Proving %s with plain Playwright, on %s", plain.Count(len(next.proposals), "edit"), plain.Count(len(tests), "test"))
	for _, p := range next.proposals {
		if p.Proof != store.Proved {
			s.setProof(p.ID, store.Proving, "")
		}
	}
	return s.try(ctx, next.proposals, func() error { return s.runPlainly(ctx, next, tests) })
}

// try calls run with edits in the tree. If they clash, or the repository's linter refuses them, it disproves at least
// one instead.
func (s *Session) try(ctx context.Context, proposals []store.Proposal, run func() error) (ran bool, err error) {
	for i, p := range proposals {
		if at := slices.IndexFunc(proposals[:i], func(earlier store.Proposal) bool { return mend.Clash(earlier, p) }); at >= 0 {
			s.disprove(p, fmt.Sprintf("The edit overlaps the one at %s.", proposals[at].Site))
			return false, nil
		}
	}
	refused, err := s.tree.Try(ctx, trial{proposals: proposals}.edits(), s.gates(), run)
	if err != nil || len(refused) == 0 {
		return err == nil, err
	}
	var blamed []store.Proposal
	var output string
	for _, p := range proposals {
		if at := slices.IndexFunc(p.Choice().Edits, func(e store.Edit) bool { return refused[e.File] != "" }); at >= 0 {
			blamed, output = append(blamed, p), refused[p.Choice().Edits[at].File]
		}
	}
	// The linter refuses files. Each edit is tried alone, so that a sound one does not pay for its neighbour.
	soundAlone := true
	for i := 0; i < len(blamed) && len(blamed) > 1; i++ {
		sound, err := s.try(ctx, blamed[i:i+1], func() error { return nil })
		if err != nil {
			return false, err
		}
		soundAlone = soundAlone && sound
	}
	if soundAlone {
		s.disprove(blamed[len(blamed)-1], "The repository's linter refuses the edit: "+plain.Clip(plain.Line(output), 300))
	}
	return false, nil
}

func (s *Session) runPlainly(ctx context.Context, next trial, tests []probe.Test) error {
	addresses := []string{s.job.URL}
	if s.options.Bridge && s.job.BaselineURL != "" {
		addresses = []string{s.job.BaselineURL, s.job.URL}
	}
	results := map[string]probe.Result{}
	for _, address := range addresses {
		outcome, err := s.suite.Run(ctx, probe.Run{URL: address, Tests: tests, Args: s.options.Args, Started: s.mark(StageProving)})
		if err != nil {
			return err
		}
		for _, t := range tests {
			// A test that was never green on the baseline cannot be asked to be so now.
			if earlier, ran := results[t.ID]; (!ran || earlier.Green()) && (address == s.job.URL || s.greenOnBaseline(t)) {
				results[t.ID] = outcome.First(t)
			}
		}
	}
	red := false
	s.change("", func() {
		for _, t := range s.tests {
			t.stage = StageProbed
			if result, ran := results[t.ID]; ran {
				t.proofs[next.keys[t]], red = result, red || !result.Green()
			}
		}
	})
	if red {
		return site.Check(ctx, s.job.URL)
	}
	return nil
}

func (s *Session) greenOnBaseline(t probe.Test) (green bool) {
	s.with(func() { green = s.know(t).report.Baseline })
	return green
}

// judge marks the edits of a trial. It reports whether they all stand.
func (s *Session) judge(tried trial) bool {
	if now := s.plan(); fmt.Sprint(now.edits()) != fmt.Sprint(tried.edits()) {
		return false // a decision or the linter came in between
	}
	proved, notes, broken := map[string]bool{}, map[string]string{}, map[string]string{}
	s.with(func() {
		for _, t := range s.tests {
			key, inTrial := tried.keys[t]
			result, needs := t.proofs[key], s.needs(t)
			for _, id := range tried.bearing[t] {
				switch title := page.Quote(mend.Ref(t.Test).Title); {
				case !inTrial:
				case result.Green():
					proved[id] = proved[id] || slices.Contains(needs, id)
				case len(needs) == 0 && result.Ran():
					broken[id] = fmt.Sprintf("With this edit %s, which passed, fails: %s", title, failure(result))
				case notes[id] == "" || result.Ran():
					notes[id] = fmt.Sprintf("In a plain run %s still fails: %s", title, failure(result))
				}
			}
		}
	})
	var applied []string
	for _, p := range tried.proposals {
		switch {
		case broken[p.ID] != "":
			s.disprove(p, broken[p.ID])
		case !proved[p.ID]:
			s.disprove(p, notes[p.ID])
		default:
			applied = append(applied, p.ID)
		}
	}
	if len(applied) < len(tried.proposals) {
		return false
	}
	for _, p := range s.mender.Active() {
		switch {
		case slices.Contains(applied, p.ID) && p.Proof != store.Proved:
			s.setProof(p.ID, store.Proved, "")
		case !slices.Contains(applied, p.ID) && (p.Status == store.Accepted || !s.isFinishing()):
			s.setProof(p.ID, store.Unproved, "No test that needs this edit is green yet, so it cannot be proved.")
		}
	}
	s.change("", func() {
		s.applied = applied
		for _, t := range s.tests {
			key, inTrial := tried.keys[t]
			t.proof, t.inProof = t.proofs[key], inTrial
		}
	})
	return true
}

func (s *Session) isFinishing() (finishing bool) {
	s.with(func() { finishing = s.finishing })
	return finishing
}

func failure(result probe.Result) string {
	if !result.Ran() {
		return "it did not run."
	}
	if result.Status == "passed" {
		return "it passes, though it is marked as failing."
	}
	return strings.TrimRight(report.ParseError(result.Error()).Summary(), ".:") + "."
}

// disprove takes an edit back. darn then tries its next locator for the same element, within the limit of attempts.
func (s *Session) disprove(p store.Proposal, note string) {
	_ = s.mender.Update(p.ID, func(p *store.Proposal) error {
		next := p.Chosen + 1
		if p.Author == "" && next < min(len(p.Candidates), s.options.Config.Limits.Attempts) && p.Candidates[next].Source == store.FromDarn &&
			len(p.Candidates[next].Objections) == 0 && len(p.Candidates[next].Edits) > 0 {
			p.Chosen, p.Proof = next, store.Unproved
		} else {
			p.Proof, p.ProofNote = store.Disproved, s.options.Redactor.String(note)
		}
		return nil
	})
}

// bridge rewrites as new.or(old) each edit that is not known to work on the baseline too.
func (s *Session) bridge() {
	for _, p := range s.mender.Active() {
		c := p.Choice()
		if !s.options.Bridge || c.Bridged || c.OnBaseline != nil && *c.OnBaseline {
			continue
		}
		rewrite, err := s.mender.Source.Bridge(c.Use, c.Span[0], c.Span[1], c.With, s.job.BridgeFor)
		if err != nil {
			s.notify(fmt.Sprintf("The locator at %s cannot be bridged: %v", p.Site, err))
			continue
		}
		_ = s.mender.Update(p.ID, func(p *store.Proposal) error {
			p.Candidates = slices.Clone(p.Candidates)
			p.Choice().Edits, p.Choice().Bridged = rewrite.Edits, true
			return nil
		})
	}
}
