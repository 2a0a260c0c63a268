package analyze

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/darn-dev/darn/internal/fault"
	"github.com/darn-dev/darn/internal/plain"
	"github.com/darn-dev/darn/triage"
	"github.com/darn-dev/darn/triage/approvals"
	"github.com/darn-dev/darn/triage/report"
	"github.com/darn-dev/darn/triage/source"
	"github.com/darn-dev/darn/triage/store"
)

func (p *pass) heal(ctx context.Context) (string, error) {
	summary, err := p.probe(ctx)
	// The queue is shown whatever became of this run's probe.
	waiting, listErr := p.queue().List()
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
		return "", skipped(plain.Count(len(wanted), "test") + " could be probed: pass --url")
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
	return fmt.Sprintf("probed %s, queued %s", plain.Count(len(wanted), "test"), plain.Count(queued, "repair")), err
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

func (p *pass) queue() approvals.Queue { return approvals.Queue{Store: p.Store, Suite: p.Run.Suite} }

// enqueue leaves each proposal that has a patch for a person to approve.
func (p *pass) enqueue(proposals []store.Proposal) (queued int, err error) {
	for _, proposal := range proposals {
		if proposal.Verdict == store.Regression || proposal.Proof == store.Disproved {
			// An older patch must not stay on offer for what is now a bug.
			err = errors.Join(err, p.queue().Withdraw(proposal.ID))
			continue
		}
		added, failed := p.queue().Add(proposal, approvals.Origin{Dir: p.Dir, URL: p.URL, OldMatches: p.oldMatches(proposal)})
		if err = errors.Join(err, failed); added {
			queued++
		}
	}
	return queued, err
}

// oldMatches is what the report said of the old locator. A test's report covers only the first of its broken locators.
func (p *pass) oldMatches(proposal store.Proposal) string {
	broken, _ := source.ParseLocator(proposal.Locator) // what cannot be parsed equals nothing
	for _, failure := range p.failures {
		switch reported, err := source.ParseLocator(failure.Locator); {
		case err != nil || reported.String() != broken.String():
		case failure.cause.Missing:
			return approvals.HowMany(0)
		case failure.cause.Several:
			return approvals.HowMany(2)
		default:
			return approvals.HowMany(1)
		}
	}
	return ""
}
