package rig

import (
	"context"
	"fmt"
	"slices"

	"github.com/darn-dev/darn/probe"
	"github.com/darn-dev/darn/probe/locator"
	"github.com/darn-dev/darn/probe/page"
	"github.com/darn-dev/darn/triage/store"
)

// Edits returns the edits of the proposals' chosen candidates.
func Edits(proposals ...store.Proposal) (all []store.Edit) {
	for _, p := range proposals {
		all = append(all, p.Choice().Edits...)
	}
	return all
}

// Clash reports whether two sets of edits cannot both be made.
func Clash(some, others []store.Edit) bool {
	return slices.ContainsFunc(some, func(a store.Edit) bool {
		return slices.ContainsFunc(others, func(b store.Edit) bool {
			return a.File == b.File && (a.Start == b.Start || a.Start < b.End && b.Start < a.End)
		})
	})
}

// Select returns the tests that are declared at the sites or named by the refs, with the rest of their serial groups.
// Call it first with no edit in the tree, as it lists the suite once.
func (r *Rig) Select(ctx context.Context, sites []locator.Site, refs []store.TestRef) ([]probe.Test, error) {
	if r.listed == nil {
		suite, err := r.suite()
		if err != nil {
			return nil, err
		}
		if r.listed, err = suite.List(ctx, r.URL, probe.WithoutFilters(r.Args)); err != nil {
			return nil, err
		}
	}
	declared := map[locator.Site]bool{}
	for _, site := range sites {
		// A test that a helper declares has no line.
		declared[locator.Site{File: site.File, Line: site.Line}], declared[locator.Site{File: site.File}] = true, true
	}
	chosen := map[string]bool{}
	for _, t := range r.listed {
		if declared[locator.Site{File: t.File, Line: t.Line}] || among(refs, t) {
			chosen[t.ID], chosen["group "+t.Group] = true, t.Group != ""
		}
	}
	return slices.DeleteFunc(slices.Clone(r.listed), func(t probe.Test) bool { return !chosen[t.ID] && !chosen["group "+t.Group] }), nil
}

func among(refs []store.TestRef, t probe.Test) bool {
	return slices.ContainsFunc(refs, func(ref store.TestRef) bool {
		return ref.File == t.File && ref.Project == t.Project && slices.Equal(ref.TitlePath, t.Titles)
	})
}

// Prove runs plain Playwright on the proposals' edits, and returns the reason for each that does not stand. One stands
// if a test of its own is green, and none that passed turns red. The edits beside them are in the tree but not judged.
// When a set fails, it is halved until the fault is found, so that one bad edit does not take the others with it.
func (r *Rig) Prove(ctx context.Context, proposals, beside []store.Proposal) (refusals map[string]string, err error) {
	refusals = map[string]string{}
	var standing []store.Proposal
	var sift func(some []store.Proposal) error
	sift = func(some []store.Proposal) error {
		refusal, err := r.try(ctx, some, slices.Concat(standing, beside))
		switch {
		case err != nil:
		case refusal == "":
			standing = append(standing, some...)
		case len(some) == 1:
			refusals[some[0].ID] = refusal
		default:
			if err = sift(some[:len(some)/2]); err == nil {
				err = sift(some[len(some)/2:])
			}
		}
		return err
	}
	if len(proposals) > 0 {
		err = sift(proposals)
	}
	return refusals, err
}

func (r *Rig) try(ctx context.Context, proposals, beside []store.Proposal) (refusal string, err error) {
	var own []store.TestRef
	for _, p := range proposals {
		own = append(own, p.Tests...)
	}
	tests, err := r.Select(ctx, r.Source.Reach(Edits(proposals...)), own)
	if err != nil {
		return "", err
	}
	var results map[string]probe.Result
	// A proposal that is beside itself gives identical edits, which count once.
	refusal, err = r.With(ctx, Edits(slices.Concat(proposals, beside)...), func() (err error) {
		results, err = r.plainly(ctx, tests)
		return err
	})
	if refusal != "" || err != nil {
		return refusal, err
	}
	for _, p := range proposals {
		its := slices.DeleteFunc(slices.Clone(tests), func(t probe.Test) bool { return !among(p.Tests, t) })
		if len(its) == 0 {
			return "None of its tests is in the suite any more.", nil
		}
		if !slices.ContainsFunc(its, func(t probe.Test) bool { return results[t.ID].Green() }) {
			return fmt.Sprintf("With this edit %s fails: %s", title(its[0]), r.Failure(results[its[0].ID])), nil
		}
	}
	return r.broken(ctx, tests, results)
}

// plainly runs tests with no hook. A plain run cannot be stopped from leaving the deployment, so a test that is not known
// to stay there first has to pass under watch.
func (r *Rig) plainly(ctx context.Context, tests []probe.Test) (map[string]probe.Result, error) {
	results := map[string]probe.Result{}
	for _, steps := range []Steps{Unseen, nil} {
		due := withGroups(tests, func(t probe.Test) bool { return r.confined[t.ID] == (steps == nil) })
		due = slices.DeleteFunc(due, func(t probe.Test) bool { return steps == nil && !r.confined[t.ID] })
		outcome, err := r.Run(ctx, due, steps)
		if err != nil {
			return nil, err
		}
		for _, t := range due {
			results[t.ID] = outcome.First(t)
		}
	}
	return results, nil
}

func withGroups(tests []probe.Test, wanted func(probe.Test) bool) []probe.Test {
	groups := map[string]bool{}
	for _, t := range tests {
		groups[t.Group] = groups[t.Group] || t.Group != "" && wanted(t)
	}
	return slices.DeleteFunc(slices.Clone(tests), func(t probe.Test) bool { return !wanted(t) && !groups[t.Group] })
}

// Unedited runs tests under watch with no edit in the tree, and remembers how they end.
func (r *Rig) Unedited(ctx context.Context, tests []probe.Test, steps Steps) (*probe.Outcome, error) {
	outcome, err := r.Run(ctx, tests, steps)
	if err != nil {
		return nil, err
	}
	for _, t := range tests {
		r.unedited[t.ID] = outcome.First(t)
	}
	return outcome, nil
}

// broken names a test that passes without the edits and not with them.
func (r *Rig) broken(ctx context.Context, tests []probe.Test, results map[string]probe.Result) (string, error) {
	red := func(t probe.Test) bool { return !results[t.ID].Green() && results[t.ID].Expected != "skipped" }
	unknown := withGroups(tests, func(t probe.Test) bool {
		_, known := r.unedited[t.ID]
		return red(t) && !known
	})
	if _, err := r.Unedited(ctx, unknown, Unseen); err != nil {
		return "", err
	}
	for _, t := range tests {
		if red(t) && r.unedited[t.ID].Green() {
			return fmt.Sprintf("With this edit %s, which passed, fails: %s", title(t), r.Failure(results[t.ID])), nil
		}
	}
	return "", nil
}

func title(t probe.Test) string { return page.Quote(t.Titles[len(t.Titles)-1]) }

// Trial is how a new spec did.
type Trial struct {
	Tests   []probe.Test
	Result  probe.Result // of the first test that is not green, or else of the last
	Failure string       // empty if all are green in a plain run
}

// TryFile runs a new spec under watch and, if it passes, plainly.
func (r *Rig) TryFile(ctx context.Context, edit store.Edit, steps Steps) (trial Trial, err error) {
	refusal, err := r.With(ctx, []store.Edit{edit}, func() error {
		for _, steps := range []Steps{steps, nil} {
			outcome, err := r.RunFile(ctx, edit.File, steps)
			if err != nil {
				return err
			}
			if trial.Tests = outcome.Tests; len(trial.Tests) == 0 {
				trial.Failure = "Playwright finds no test in it."
				return nil
			}
			for _, t := range trial.Tests {
				if trial.Result = outcome.First(t); !trial.Result.Green() {
					trial.Failure = fmt.Sprintf("%s fails: %s", title(t), r.Failure(trial.Result))
					return nil
				}
			}
		}
		return nil
	})
	trial.Failure += refusal
	return trial, err
}
