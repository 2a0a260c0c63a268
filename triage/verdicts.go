package triage

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/darn-dev/darn/internal/fault"
	"github.com/darn-dev/darn/internal/plain"
	"github.com/darn-dev/darn/triage/mend"
	"github.com/darn-dev/darn/triage/report"
	"github.com/darn-dev/darn/triage/store"
	"github.com/darn-dev/darn/triage/verdict"
)

// State returns all that a front end shows.
func (s *Session) State() State {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.state == nil {
		s.state = s.buildState()
	}
	return *s.state
}

func (s *Session) buildState() *State {
	state := &State{
		Title: s.job.Title, URL: s.options.Redactor.String(s.job.URL), Dir: s.job.Dir, Phase: s.phase, Err: s.err, Notices: s.notices,
		CanUndo: slices.Collect(maps.Keys(s.undo)), CanPublish: s.options.Publisher != nil, Links: s.links,
	}
	if s.mender == nil {
		return state
	}
	usage := s.mender.Model.Usage()
	state.ModelCalls, state.ModelTokens, state.Proposals = usage.Calls, usage.Tokens(), s.mender.Proposals()
	proposals := make(map[string]store.Proposal, len(state.Proposals))
	for _, p := range state.Proposals {
		proposals[p.ID] = p
	}
	for _, t := range s.tests {
		stage, reason := s.verdictOn(t, proposals)
		if s.isTriaged(t, stage) {
			ids := slices.Concat(s.needs(t), t.proposals()[len(t.report.Needed):])
			state.Tests = append(state.Tests, s.awaitingPerson(TestState{mend.Ref(t.Test), stage, s.options.Redactor.String(reason), ids}, proposals))
		}
	}
	for _, entry := range s.job.HandOver {
		state.Tests = append(state.Tests, TestState{TestRef: entry.TestRef, Stage: StageReview, Reason: entry.Reason})
	}
	return state
}

// isTriaged leaves out the tests that only ran for the sake of others, unless there is news of them.
func (s *Session) isTriaged(t *test, stage Stage) bool {
	switch {
	case t.result.Expected == "skipped" && (s.wholeSuite() || t.swept):
		return t.report.Baseline // it ran there, so it skips itself over something on the page
	case t.wanted:
		return true
	case t.bystander:
		return stage == StageFixed || len(t.report.Withheld) > 0 || t.runs == 0 && stage == StageReview
	}
	return len(t.proposals()) > 0 || stage == StageRegression || stage == StageReview && t.result.Ran()
}

// verdictOn says where a test stands. A test's verdict is how it ends: rot can hide a bug further on.
func (s *Session) verdictOn(t *test, proposals map[string]store.Proposal) (Stage, string) {
	needs := s.needs(t)
	switch {
	case t.stage != StageProbed:
		return t.stage, ""
	case t.runs == 0 && t.bystander:
		return StageReview, "The time limit was reached before this test, which an edit reaches, was probed."
	case t.runs == 0:
		return StageReview, "The time limit was reached before this test was probed."
	case t.report.Trespass != "":
		return StageReview, t.report.Trespass
	case t.result.Expected == "skipped":
		return StageReview, "The test is skipped here, and a skipped test is not a repaired one."
	case !t.result.Ran():
		return StageReview, "The test could not run, as a setup or serial test before it failed."
	case !t.result.Green() && t.unconfirmed:
		_, reason := s.verdictOnRed(t, proposals)
		return StageReview, strings.TrimSuffix(reason, ".") + ", but the time limit came before a second run."
	case !t.result.Green():
		return s.verdictOnRed(t, proposals)
	case len(needs) > 0 || t.wasRed:
		return s.verdictOnRepaired(t, needs, proposals)
	case t.flaky:
		return StageFlaky, "The test failed, then passed unchanged."
	case s.repairedEarlier(t):
		return StageAlreadyRepaired, "The test passes with an earlier commit on the repair branch."
	}
	return StageNotReproduced, "The test passes here unchanged."
}

func (s *Session) verdictOnRed(t *test, proposals map[string]store.Proposal) (Stage, string) {
	if p, stopped := proposals[t.report.Stop]; stopped {
		switch {
		case p.Status == store.MarkedRegression:
			return StageRegression, marked(p)
		case p.Status == store.Rejected:
			return StageReview, p.Author + " rejected the proposed locator."
		case p.Verdict == store.Regression && s.job.BaselineURL != "" && !t.report.Baseline:
			return StageReview, strings.TrimSuffix(p.Reason, ".") + ", but the test fails on the baseline too."
		case p.Verdict == store.Regression:
			return StageRegression, p.Reason
		}
		return StageReview, p.Reason
	}
	switch shared := s.mender.Touches(t.report); {
	case t.result.Status == "passed":
		return StageReview, "The test is marked as failing, and passes."
	case t.crashed():
		return StageReview, "The browser or its connection fails in this test: " + failure(t.result)
	case len(shared) > 0 && len(t.report.Needed) == 0 && len(t.report.Trouble) == 0:
		return StageReview, fmt.Sprintf("The test asks about the broken locator at %s without waiting for it, and fails: %s", proposals[shared[0]].Site, failure(t.result))
	}
	if t.report.Missed != "" && len(t.report.Trouble) == 0 {
		return StageReview, fmt.Sprintf("The test asks about %s, which matches nothing, and fails: %s", t.report.Missed, failure(t.result))
	}
	cause := report.ParseError(t.result.Error())
	text := "the test fails, and no locator explains it: " + strings.TrimSuffix(cause.Summary(), ".")
	if len(t.report.Trouble) > 0 {
		return StageRegression, verdict.Sentence(text + ", and " + t.report.Trouble[0])
	}
	// An error in the test's own code is a regression only if the same code is green on the baseline.
	if t.report.Baseline || s.job.BaselineURL == "" && strings.Contains(t.result.Error(), "expect(") {
		return StageRegression, verdict.Sentence(text)
	}
	return StageReview, verdict.Sentence(text)
}

func marked(p store.Proposal) string {
	return fmt.Sprintf("%s marked this as a regression. %s", p.Author, p.Reason)
}

func (s *Session) verdictOnRepaired(t *test, needs []string, proposals map[string]store.Proposal) (Stage, string) {
	stage, reason := StageFixed, "A person edited the test."
	// The reason is that of the test's own first break, and not of the login before it.
	first := max(0, slices.IndexFunc(needs, func(id string) bool { return slices.Contains(t.report.Needed, id) }))
	for i, id := range needs {
		p := proposals[id]
		own := slices.Contains(t.report.Withheld, id)
		switch {
		case p.Status == store.MarkedRegression:
			return StageRegression, marked(p)
		case p.Verdict == store.Regression && own && !p.Override:
			return StageRegression, p.Reason
		case stage == StageReview:
		case p.Status == store.Rejected || p.Status == store.Skipped:
			stage, reason = StageReview, fmt.Sprintf("%s %s the proposed locator at %s.", p.Author, p.Status, p.Site)
		case p.Verdict != store.Rot && p.Status != store.Accepted && own:
			stage, reason = StageReview, p.Reason
		case p.Verdict != store.Rot && p.Status != store.Accepted:
			stage, reason = StageReview, fmt.Sprintf("The edit at %s is held back. %s", p.Site, cmp.Or(p.ProofNote, p.Reason))
		case p.Proof == store.Disproved:
			stage, reason = StageReview, p.ProofNote
		case !slices.Contains(s.applied, id) && s.finishing:
			stage, reason = StageReview, fmt.Sprintf("Nobody has accepted the edit at %s.", p.Site)
		case !slices.Contains(s.applied, id):
			stage, reason = StageProbed, p.Reason
		case i == first && len(needs) > 1:
			reason = fmt.Sprintf("%s, and %s changed as well.", strings.TrimSuffix(p.Reason, "."), plain.Count(len(needs)-1, "other locator"))
		case i == first:
			reason = p.Reason
		}
	}
	switch {
	case stage == StageFixed && !t.inProof:
		return StageProbed, reason
	case stage == StageFixed && !t.proof.Green():
		return StageReview, "The test passed under watch, but not in a plain run with the edits: " + failure(t.proof)
	}
	return stage, reason
}

// Summary is the session's result as it stands.
func (s *Session) Summary() Summary {
	state := s.State()
	if state.Err != nil {
		return SummaryOf(state.Err)
	}
	summary := NewSummary()
	summary.ModelCalls, summary.ModelTokens = state.ModelCalls, state.ModelTokens
	for _, shard := range s.options.Merge {
		summary.ModelCalls, summary.ModelTokens = summary.ModelCalls+shard.ModelCalls, summary.ModelTokens+shard.ModelTokens
	}
	if state.Links.PullRequest != "" {
		summary.PullRequestURL = &state.Links.PullRequest
	}
	var applied []string
	s.with(func() { applied = s.applied })
	changes := map[string][]Change{}
	for _, p := range state.Proposals {
		if slices.Contains(applied, p.ID) {
			if p.Status == store.Pending && !s.options.Attended {
				p.Status = store.Accepted
			}
			for _, edit := range p.Choice().Edits {
				changes[p.ID] = append(changes[p.ID], Change{edit.File, edit.Line, edit.Old, edit.New, p.Choice().Confidence, append([]string{}, p.Choice().Evidence...)})
			}
		}
		summary.Proposals, summary.EvidencePage = append(summary.Proposals, s.storable(p)), s.evidencePage()
	}
	lists := map[Stage]*[]Entry{
		StageFixed: &summary.Fixed, StageRegression: &summary.Regressions, StageFlaky: &summary.Flaky,
		StageNotReproduced: &summary.NotReproduced, StageAlreadyRepaired: &summary.AlreadyRepaired,
	}
	for _, t := range state.Tests {
		entry := Entry{TestRef: t.TestRef, Reason: cmp.Or(t.Reason, "The test was not judged."), Changes: []Change{}, Proposals: append([]string{}, t.Proposals...)}
		entry.TitlePath = append([]string{}, t.TitlePath...)
		for _, id := range t.Proposals {
			if t.Stage == StageFixed {
				entry.Changes = append(entry.Changes, changes[id]...)
			}
		}
		list := cmp.Or(lists[t.Stage], &summary.NeedsReview)
		*list = append(*list, entry)
	}
	summary.Conclude()
	return summary
}

// SummaryOf is the summary of a run that judged no test.
func SummaryOf(err error) Summary {
	summary := NewSummary()
	summary.Outcome, summary.Error = Failed, err.Error()
	if errors.Is(err, fault.ErrEnvironment) {
		summary.Outcome, summary.EnvironmentError = EnvironmentError, &summary.Error
	}
	return summary
}
