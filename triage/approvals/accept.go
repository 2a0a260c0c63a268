package approvals

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/darn-dev/darn/internal/fault"
	"github.com/darn-dev/darn/triage/rig"
	"github.com/darn-dev/darn/triage/store"
	"github.com/darn-dev/darn/triage/verdict"
)

// Accept applies patches to the working tree. One that is not proved, or whose file has changed, is first planned and
// proved again: at options.URL, or else where it was found. One that does not stand stays in the queue, and says why.
func (q Queue) Accept(ctx context.Context, options rig.Options, author string, ids ...string) (outcomes []Outcome, err error) {
	proposals, err := q.Find(ids...)
	if err != nil {
		return nil, err
	}
	var deployments []string
	batches := map[string][]string{}
	for _, p := range proposals {
		address := cmp.Or(options.URL, p.Queued.URL)
		if batches[address] == nil {
			deployments = append(deployments, address)
		}
		batches[address] = append(batches[address], p.ID)
	}
	for _, options.URL = range deployments {
		r, err := rig.Open(ctx, options)
		if err != nil {
			return outcomes, err
		}
		a := acceptance{Queue: q, rig: r, author: author}
		err = errors.Join(a.run(ctx, batches[options.URL]), r.Close())
		if outcomes = append(outcomes, a.outcomes...); errors.Is(err, fault.ErrEnvironment) {
			return outcomes, fmt.Errorf("%w\nThe patch still waits. To prove it on another deployment, pass --url to darn approvals accept", err)
		} else if err != nil {
			return outcomes, err
		}
	}
	return outcomes, nil
}

// acceptance is the patches of one deployment, on their way into the tree.
type acceptance struct {
	Queue
	rig      *rig.Rig
	author   string
	outcomes []Outcome
}

func (a *acceptance) run(ctx context.Context, ids []string) error {
	// Another process may have decided while this one waited for the folder.
	asked, err := a.Find(ids...)
	if err != nil {
		return err
	}
	refusals := map[string]string{}
	var planned []store.Proposal
	for _, p := range asked {
		switch p, err := replan(a.rig.Source, p); {
		case err != nil:
			refusals[p.ID] = verdict.Sentence(err.Error())
		case rig.Clash(rig.Edits(p), rig.Edits(planned...)):
			refusals[p.ID] = "Another of these patches changes the same code."
		default:
			planned = append(planned, p)
		}
	}
	if err := a.prove(ctx, planned, refusals); err != nil {
		return err
	}
	planned = slices.DeleteFunc(planned, func(p store.Proposal) bool { return refusals[p.ID] != "" })
	refusal, err := a.rig.Keep(ctx, rig.Edits(planned...))
	if err != nil {
		return err
	}
	for _, p := range asked {
		if why := cmp.Or(refusals[p.ID], refusal); why != "" {
			p.Proof, p.ProofNote = store.Disproved, why
			err = errors.Join(err, a.Store.SaveProposal(p))
			a.outcomes = append(a.outcomes, Outcome{p.ID, p.Site, store.Pending, "Not applied. " + why})
			continue
		}
		p = planned[slices.IndexFunc(planned, func(other store.Proposal) bool { return other.ID == p.ID })]
		note := "Applied."
		if isSkippedTest(p) {
			note = "Applied, as a skipped test."
		} else if p.Proof != store.Proved {
			note, p.Proof, p.ProofNote = "Proved on the files as they are now, and applied.", store.Proved, ""
		}
		outcome, failed := a.decide(p, store.Accepted, a.author, note)
		a.outcomes, err = append(a.outcomes, outcome), errors.Join(err, failed)
	}
	return err
}

func isSkippedTest(p store.Proposal) bool {
	return p.Kind == store.NewTest && p.Verdict == store.Doubtful
}

// prove adds to the refusals those of the planned patches that are not proved and cannot be.
func (a *acceptance) prove(ctx context.Context, planned []store.Proposal, refusals map[string]string) error {
	var proved, unproved []store.Proposal
	for _, p := range planned {
		switch {
		case p.Proof == store.Proved:
			proved = append(proved, p)
		case p.Kind != store.NewTest:
			unproved = append(unproved, p)
		default:
			a.rig.Say("Trying " + p.Site.File + " with plain Playwright")
			trial, err := a.rig.TryFile(ctx, p.Choice().Edits[0], rig.Unseen)
			if err != nil {
				return err
			}
			// All that a skipped test has to show is that the suite loads with it, and skips it.
			if !isSkippedTest(p) || trial.Result.Status != "skipped" {
				refusals[p.ID] = trial.Failure
			}
		}
	}
	if len(unproved) == 0 {
		return nil
	}
	beside, err := a.companions(unproved, planned)
	if err != nil {
		return err
	}
	a.rig.Say("Proving with plain Playwright on " + a.rig.URL)
	// A new spec is left out, as it has no part in these tests.
	proved = slices.DeleteFunc(proved, func(p store.Proposal) bool { return p.Kind == store.NewTest })
	refused, err := a.rig.Prove(ctx, unproved, slices.Concat(proved, beside))
	maps.Copy(refusals, refused)
	return err
}

// companions are the waiting repairs that the same tests need. A test with three broken locators is green only with all
// three edits, and a person has to be able to accept them one at a time.
func (a *acceptance) companions(unproved, planned []store.Proposal) (found []store.Proposal, err error) {
	waiting, err := a.waiting()
	for _, p := range waiting {
		shared := slices.ContainsFunc(unproved, func(other store.Proposal) bool {
			return other.Kind == store.BrokenLocator && slices.ContainsFunc(other.Tests, func(t store.TestRef) bool {
				return slices.ContainsFunc(p.Tests, func(own store.TestRef) bool { return own.Key() == t.Key() })
			})
		})
		if p.Kind != store.BrokenLocator || !shared {
			continue
		}
		if p, err := replan(a.rig.Source, p); err == nil && (holds(planned, p) || !rig.Clash(rig.Edits(p), rig.Edits(slices.Concat(planned, found)...))) {
			found = append(found, p)
		}
	}
	return found, err
}
