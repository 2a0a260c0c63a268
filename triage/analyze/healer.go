package analyze

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/darn-dev/darn/internal/fault"
	"github.com/darn-dev/darn/triage"
	"github.com/darn-dev/darn/triage/report"
	"github.com/darn-dev/darn/triage/store"
)

func (p *pass) heal(ctx context.Context) (string, error) {
	summary, err := p.probe(ctx)
	// The queue is shown whatever became of this run's probe.
	waiting, listErr := Approvals(p.Store, p.Run.Suite)
	if listErr != nil {
		return "", listErr
	}
	p.Approvals = waiting
	return summary, err
}

func (p *pass) probe(ctx context.Context) (string, error) {
	wanted := p.wanted()
	switch {
	case len(wanted) == 0:
		return "", skipped("no test of this suite needs the probe")
	case p.URL == "":
		return "", skipped(count(len(wanted), "test") + " could be probed: pass --url")
	case p.Healer == nil:
		return "", errors.New("no probe is connected")
	}
	summary, err := p.Healer.Heal(ctx, p.URL, wanted)
	switch {
	case err != nil:
		return "", err
	case summary.EnvironmentError != nil:
		return "", fault.Environment("%s", *summary.EnvironmentError)
	case summary.Outcome == triage.Failed:
		return "", errors.New(summary.Error)
	}
	p.adopt(summary)
	queued, err := p.enqueue(summary.Proposals)
	return fmt.Sprintf("probed %s, queued %s", count(len(wanted), "test"), count(queued, "repair")), err
}

// wanted are the tests whose locators are in question. A wrong value is among them, as a locator can drift to
// another element.
func (p *pass) wanted() []triage.Wanted {
	unstable := map[string]bool{}
	for _, flake := range p.Flakes {
		unstable[flake.Key()] = flake.Locator != nil
	}
	inQuestion := map[*report.Test]bool{}
	for _, f := range p.failures {
		inQuestion[f.test] = f.Status == report.Failed && f.Class != store.Environment && (f.Class == store.Undecided || f.Locator != "")
	}
	var wanted []triage.Wanted
	for i := range p.report.Tests {
		test := &p.report.Tests[i]
		if test.Framework == report.Playwright && test.InSuite && (inQuestion[test] || unstable[test.Key()] && test.Attempts > 0) {
			wanted = append(wanted, triage.Wanted{TestRef: p.original.Tests[i].TestRef, Error: p.original.Tests[i].Error})
		}
	}
	return wanted
}

// adopt puts the probe's verdicts in place of what the report suggested.
func (p *pass) adopt(summary triage.Summary) {
	for _, verdict := range []struct {
		class   store.Class
		entries []triage.Entry
	}{
		{store.Flake, slices.Concat(summary.Flaky, summary.NotReproduced)},
		{store.ScriptError, slices.Concat(summary.Fixed, summary.AlreadyRepaired)},
		{store.Undecided, summary.NeedsReview},
		{store.ProductBug, summary.Regressions},
	} {
		for _, entry := range verdict.entries {
			for _, failure := range p.failures {
				if sameTest(p.original.Tests[failure.position].TestRef, entry.TestRef) {
					failure.Class, failure.Reason, failure.Basis = verdict.class, p.redactor.String(entry.Reason), ByProbe
				}
			}
		}
	}
}

// sameTest allows for reports that name no project.
func sameTest(reported, probed store.TestRef) bool {
	return reported.File == probed.File && (reported.Project == probed.Project || reported.Project == "") &&
		(slices.Equal(reported.TitlePath, probed.TitlePath) || reported.Line != 0 && reported.Line == probed.Line && reported.Title == probed.Title)
}

// enqueue leaves each proposal that has a patch for a person to approve, unless one has turned that patch down.
func (p *pass) enqueue(proposals []store.Proposal) (queued int, err error) {
	scope := ApprovalsScope(p.Run.Suite)
	earlier, err := p.Store.Proposals(scope)
	if err != nil {
		return 0, err
	}
	for _, proposal := range proposals {
		at := slices.IndexFunc(earlier, func(e store.Proposal) bool { return e.ID == proposal.ID })
		choice := proposal.Choice()
		if proposal.Verdict == store.Regression || proposal.Proof == store.Disproved {
			// An older patch must not stay on offer for what is now a bug.
			if at >= 0 && waits(earlier[at]) {
				err = errors.Join(err, p.Store.DeleteProposal(scope, proposal.ID))
			}
			continue
		}
		if choice == nil || len(choice.Edits) == 0 || at >= 0 && turnedDown(earlier[at], choice.Locator) {
			continue
		}
		proposal.Scope, proposal.Status, proposal.Author = scope, store.Pending, ""
		err = errors.Join(err, p.Store.SaveProposal(proposal), p.noteMatches(proposal))
		queued++
	}
	return queued, err
}

func turnedDown(p store.Proposal, locator string) bool {
	choice := p.Choice()
	return (p.Status == store.Rejected || p.Status == store.MarkedRegression) && choice != nil && choice.Locator == locator
}
