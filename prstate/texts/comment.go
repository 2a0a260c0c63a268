package texts

import (
	"fmt"
	"slices"
	"strings"

	"github.com/darn-dev/darn/internal/plain"
	"github.com/darn-dev/darn/triage"
	"github.com/darn-dev/darn/triage/store"
)

// LinkPlaceholder stands for the repair PR's address, which does not exist while the comment is drafted.
const LinkPlaceholder = "(linked on publishing)"

// Comment is the answer on the frontend PR or the issue, worst part first.
func (w Writer) Comment(summary triage.Summary) string {
	return w.verdicts(summary, "Repair PR: "+LinkPlaceholder)
}

// StepSummary is the same answer for a workflow's page, where a run that judged no test has its say too.
func (w Writer) StepSummary(summary triage.Summary) string {
	text := ""
	if summary.EnvironmentError != nil {
		return "## Environment failure\n\nNo test was judged.\n\n" + plain.Fence("", w.clean(*summary.EnvironmentError, 4000))
	} else if summary.Error != "" || summary.Outcome == triage.Failed {
		text = "## darn could not finish\n\n" + plain.Fence("", w.clean(summary.Error, 4000)) + "\n"
		if tested(summary) == 0 {
			return text
		}
	}
	link := "Nothing was published."
	if summary.PullRequestURL != nil {
		link = "Repair PR: " + *summary.PullRequestURL
	}
	return text + w.verdicts(summary, link)
}

func tested(s triage.Summary) int {
	return len(s.Regressions) + len(s.NeedsReview) + len(s.Fixed) + len(s.AlreadyRepaired) + len(s.NotReproduced) + len(s.Flaky)
}

func (w Writer) verdicts(s triage.Summary, link string) string {
	repaired := section{heading: "Already repaired", items: slices.Concat(w.lines(s.Fixed, ""), w.lines(s.AlreadyRepaired, " (by an earlier run)"))}
	repaired.lead = "These tests failed on outdated locators. The elements are still there, and the tests pass with new locators."
	if len(s.Fixed) == 0 {
		repaired.lead = "An earlier run mended the locators of these tests, and they pass with that repair."
	}
	if w.Commit != "" {
		repaired.lead += " They need no change in this PR."
	}
	repaired.lead += "\n\n" + link
	passing := section{heading: "Not reproduced", lead: "These tests passed unchanged.",
		items: slices.Concat(w.lines(s.NotReproduced, ""), w.lines(s.Flaky, " (flaky: it failed first)"))}
	if tested(s) == 0 {
		passing.lead, passing.items = "", []string{"There was no failing test to look at.\n"}
	}
	return page("", []section{
		{"Possible regression", w.regressionLead(), w.findings(s, s.Regressions, true)},
		{"Needs review", "darn could not settle these by itself, so a person has to look.", w.findings(s, s.NeedsReview, false)},
		repaired, passing,
	}, "---\n\n"+w.judged())
}

func (w Writer) regressionLead() string {
	if w.Issue {
		return "This looks like a fault of the website and not of the tests, so darn changed no code for it."
	}
	return "The page does not do what these tests expect, and no new locator would make that right. darn left them failing."
}

// judged says what the verdicts are about.
func (w Writer) judged() string {
	where := ""
	if w.Environment != "" {
		where = " on " + w.code(w.Environment)
	}
	switch {
	case w.Commit == "":
		return "Tested by darn" + where + ".\n"
	case w.Deployed:
		return fmt.Sprintf("darn judged commit %s, which is deployed%s.\n", w.Commit, where)
	}
	return fmt.Sprintf("darn judged commit %s%s, but could not confirm that this commit is the one deployed.\n", w.Commit, where)
}

func (w Writer) lines(entries []triage.Entry, note string) []string {
	lines := make([]string, len(entries))
	for i, entry := range entries {
		lines[i] = "- " + w.code(TestName(entry.TestRef)) + note + "\n"
	}
	return lines
}

// Culprit returns the proposal at which a test that was not fixed came to a stop, or nil.
func Culprit(summary triage.Summary, entry triage.Entry) *store.Proposal {
	var open *store.Proposal
	for _, id := range slices.Backward(entry.Proposals) {
		i := slices.IndexFunc(summary.Proposals, func(p store.Proposal) bool { return p.ID == id })
		if i < 0 {
			continue
		}
		p := &summary.Proposals[i]
		if p.Status == store.MarkedRegression || p.Verdict == store.Regression && p.Status != store.Accepted {
			return p
		}
		if open == nil && (p.Status != store.Accepted || p.Proof == store.Disproved) {
			open = p
		}
	}
	return open
}

// findings has one item for each cause, however many tests it stops.
func (w Writer) findings(summary triage.Summary, entries []triage.Entry, regression bool) []string {
	type cause struct {
		reason   string
		proposal *store.Proposal
	}
	var order []cause
	tests := map[cause][]string{}
	for _, entry := range entries {
		key := cause{entry.Reason, Culprit(summary, entry)}
		if tests[key] == nil {
			order = append(order, key)
		}
		tests[key] = append(tests[key], TestName(entry.TestRef))
	}
	items := make([]string, len(order))
	for i, key := range order {
		item := "#### " + w.code(tests[key][0]) + "\n\n" + w.prose(key.reason) + "\n\n" + bullet("Also stops", few(tests[key][1:], 5, w.code, ", "))
		if key.proposal != nil {
			item += w.detail(key.proposal, regression)
		}
		items[i] = strings.TrimSpace(item+w.blame(key.proposal, regression)) + "\n\n"
	}
	return items
}

func (w Writer) detail(p *store.Proposal, regression bool) string {
	step := w.code(p.Step)
	if p.Locator != "" {
		step = strings.TrimPrefix(step+" on "+w.code(p.Locator), " on ")
	}
	if p.StepAt.File != "" {
		step += " at " + w.code(fmt.Sprintf("%s:%d", p.StepAt.File, p.StepAt.Line))
	}
	text := bullet("Step", step) + bullet("Page", w.code(p.URL)) + bullet("Expected", w.prose(p.Expected)) + bullet("The page has", w.prose(p.Observed))
	if choice := p.Choice(); choice != nil && !regression {
		text += bullet("Best candidate", fmt.Sprintf("%s (%s)", w.code(choice.Locator), percent(choice.Confidence))) +
			bullet("Against it", few(choice.Objections, 3, w.prose, "; "))
	}
	if p.Status == store.MarkedRegression {
		text += bullet("Marked as a regression by", w.code(p.Author))
	}
	if hint, ok := w.Hints[p.ID]; ok {
		text += bullet("Likely fix", fmt.Sprintf("in %s, change %s to %s", w.code(hint.Place), w.code(hint.Has), w.code(hint.Want)))
	}
	return text + bullet("Model", w.prose(p.ModelNote))
}

// blame points at the PR only where its diff gives cause to.
func (w Writer) blame(p *store.Proposal, regression bool) string {
	if p == nil || p.Hunk == nil {
		if regression && w.Commit != "" {
			return "- darn found no line of this PR's diff that explains it, so the cause may lie elsewhere.\n"
		}
		return ""
	}
	label := "Related change"
	if regression {
		label = "Suspect line"
	}
	return bullet(label, w.code(fmt.Sprintf("%s:%d", p.Hunk.File, p.Hunk.Line))) + "\n" + plain.Fence("diff", w.clean(p.Hunk.Text, 1500))
}

func percent(confidence float64) string { return fmt.Sprintf("%.0f%%", confidence*100) }
