package texts

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/darn-dev/darn/internal/plain"
	"github.com/darn-dev/darn/prstate/branch"
	"github.com/darn-dev/darn/triage"
	"github.com/darn-dev/darn/triage/store"
)

// Repairs returns the locators that a run mended, in the form in which its commit records them.
func (w Writer) Repairs(summary triage.Summary) []branch.Repair {
	var repairs []branch.Repair
	described := map[string]bool{}
	for _, p := range summary.Proposals {
		var tests []string
		for _, entry := range summary.Fixed {
			if slices.Contains(entry.Proposals, p.ID) {
				tests = append(tests, w.clean(TestName(entry.TestRef), 300))
			}
		}
		choice := p.Choice()
		if p.Status != store.Accepted || choice == nil || len(choice.Edits) == 0 || p.Proof != store.Proved && len(tests) == 0 {
			continue
		}
		described[p.ID] = true
		repair := branch.Repair{
			Before: p.Locator, After: choice.Locator, Confidence: choice.Confidence, Evidence: w.cleanAll(choice.Evidence), Tests: tests,
			OnBaseline: choice.OnBaseline, Bridged: choice.Bridged, Author: p.Author, Override: p.Override,
			ModelNote: w.clean(p.ModelNote, 500), Suspects: p.Suspects,
		}
		// A chain holds the values that the test ran with, which need not be in its source.
		repair.Before, repair.After = w.clean(repair.Before, 1000), w.clean(repair.After, 1000)
		for _, edit := range choice.Edits {
			repair.Edits = append(repair.Edits, branch.Edit{File: edit.File, Line: edit.Line, Old: edit.Old, New: edit.New})
		}
		repairs = append(repairs, repair)
	}
	for _, entry := range summary.Fixed {
		if !slices.ContainsFunc(entry.Proposals, func(id string) bool { return described[id] }) {
			repairs = w.addChanges(repairs, entry)
		}
	}
	return repairs
}

// addChanges describes a fixed test that came without proposals.
func (w Writer) addChanges(repairs []branch.Repair, entry triage.Entry) []branch.Repair {
	for _, change := range entry.Changes {
		edit := branch.Edit{File: change.File, Line: change.Line, Old: change.Old, New: change.New}
		i := slices.IndexFunc(repairs, func(r branch.Repair) bool { return slices.Contains(r.Edits, edit) })
		if i < 0 {
			i, repairs = len(repairs), append(repairs, branch.Repair{
				Edits: []branch.Edit{edit}, Before: change.Old, After: change.New, Confidence: change.Confidence, Evidence: w.cleanAll(change.Evidence),
			})
		}
		repairs[i].Tests = append(repairs[i].Tests, w.clean(TestName(entry.TestRef), 300))
	}
	return repairs
}

func (w Writer) cleanAll(values []string) []string {
	cleaned := make([]string, min(len(values), 6))
	for i := range cleaned {
		cleaned[i] = w.clean(values[i], 500)
	}
	return cleaned
}

// Title is the repair PR's. It holds no count, as later runs add to the PR.
func (w Writer) Title() string { return "Mend locators for " + w.Subject }

// CommitMessage holds no text from tests or pages, where a tag such as @smoke would mention someone.
func (w Writer) CommitMessage(repairs []branch.Repair) string {
	message := fmt.Sprintf("Mend %s for %s\n\nThe elements are the same and are addressed differently. Playwright\npassed with these edits on the first attempt.\n",
		plain.Count(len(repairs), "locator"), w.Subject)
	if w.Commit != "" {
		message += "\nJudged at frontend commit " + w.Commit + ".\n"
	}
	return message
}

// Body describes every repair on the branch, and what this run left for people.
func (w Writer) Body(summary triage.Summary, repairs []branch.Repair) string {
	top := fmt.Sprintf("darn mended %s for %s. Each edit was proved by a plain Playwright run that passed on the first attempt.\n\n",
		plain.Count(len(repairs), "locator"), w.Subject)
	if slices.ContainsFunc(repairs, func(r branch.Repair) bool { return r.OnBaseline != nil && !*r.OnBaseline && !r.Bridged }) && !w.Issue {
		top += "> **Mind the order.** Some of the new locators need the frontend PR, so merging this first turns the tests of " +
			"the frontend's main branch red. Merge the two together, or have darn write locators that fit both with `--bridge`.\n\n"
	}
	items := make([]string, len(repairs))
	for i, repair := range inSourceOrder(repairs) {
		items[i] = w.repair(repair)
	}
	return page(top, []section{
		{heading: "Left for people", items: slices.Concat(w.left("Possible regression", summary.Regressions), w.left("Needs review", summary.NeedsReview))},
		{heading: "Repairs", items: items},
	}, "---\n\n"+w.judged()+"\nLater runs keep the commits that you add, and do not repeat an edit that you revert. Closing this PR rejects all its edits.\n")
}

// inSourceOrder is the order of the diff, beside which the description is read.
func inSourceOrder(repairs []branch.Repair) []branch.Repair {
	first := func(r branch.Repair) branch.Edit { return append(slices.Clip(r.Edits), branch.Edit{})[0] }
	return slices.SortedStableFunc(slices.Values(repairs), func(a, b branch.Repair) int {
		return cmp.Or(cmp.Compare(first(a).File, first(b).File), first(a).Line-first(b).Line)
	})
}

func (w Writer) repair(r branch.Repair) string {
	var places []string
	for _, edit := range r.Edits {
		places = append(places, fmt.Sprintf("%s:%d", edit.File, edit.Line))
	}
	text := "#### " + few(places, 3, w.code, ", ") + "\n\n" +
		plain.Fence("diff", "- "+plain.Line(w.clean(r.Before, 600))+"\n+ "+plain.Line(w.clean(r.After, 600))) + "\n" +
		bullet("Confidence that it is the same element", percent(r.Confidence))
	for _, evidence := range r.Evidence[:min(6, len(r.Evidence))] {
		text += "  - " + w.prose(strings.TrimSuffix(evidence, ".")) + "\n"
	}
	text += bullet("Mends", few(r.Tests, 8, w.code, ", ")) + bullet("On the baseline", onBaseline(r)) + bullet("Model", w.prose(r.ModelNote))
	if r.Author != "" && r.Override {
		text += bullet("Chosen against darn's advice by", w.code(r.Author))
	} else {
		text += bullet("Accepted by", w.code(r.Author))
	}
	return text + bullet("Checks of absence that still use the old locator, and so cannot fail", few(r.Suspects, 8, w.code, ", ")) + "\n"
}

func onBaseline(r branch.Repair) string {
	switch {
	case r.Bridged:
		return "bridged, so either PR can merge first"
	case r.OnBaseline == nil:
		return "not checked"
	case *r.OnBaseline:
		return "also green"
	}
	return "fails, as it needs the changed frontend"
}

func (w Writer) left(kind string, entries []triage.Entry) []string {
	lines := make([]string, len(entries))
	for i, entry := range entries {
		lines[i] = fmt.Sprintf("- **%s** in %s: %s\n", kind, w.code(TestName(entry.TestRef)), w.prose(entry.Reason))
	}
	return lines
}

// Unbridged is the body of the PR that removes the bridges for a merged frontend PR.
func Unbridged(frontend string) string {
	return frontend + " is merged, so the locators that were bridged for it can drop their old half. " +
		"The half that stays was proved when the bridge was written; darn has not run the tests again for this change.\n\n" +
		"Merge this once every environment that the suite runs on has that change.\n"
}
