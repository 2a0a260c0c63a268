// Package boards turns what darn knows about a suite into the console's tables: its history and its health.
package boards

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/darn-dev/darn/triage/analyze"
	"github.com/darn-dev/darn/triage/store"
	"github.com/darn-dev/darn/tui"
)

// History is what darn analyze has stored about a suite.
type History struct {
	// Views is called in the background, as naming the suite asks git.
	Views func() analyze.Views
	// Settle accepts or rejects a queued patch, and says what it did.
	Settle func(ctx context.Context, id string, accept bool) (string, error)
}

const (
	mostRuns  = 100
	trendRuns = 30
	noRuns    = "No run is stored for this suite. After a test run, store its report with: darn analyze REPORT"
)

// Boards returns the views of the history.
func (h History) Boards() []tui.Board {
	settle := func(accept bool) func(context.Context, string) (string, error) {
		return func(ctx context.Context, id string) (string, error) { return h.Settle(ctx, id, accept) }
	}
	board := func(name string, fill func(analyze.Views, []store.Run) (tui.Table, error), verbs ...tui.Verb) tui.Board {
		return tui.Board{Name: name, Verbs: verbs, Load: func(context.Context) (tui.Table, error) {
			views := h.Views()
			latest, err := views.Runs(mostRuns)
			if err != nil {
				return tui.Table{}, err
			}
			return fill(views, latest)
		}}
	}
	return []tui.Board{
		board("Runs", runs), board("Flaky", flakes), board("Coverage", coverage),
		board("Approvals", queue, tui.Verb{Key: "a", Name: "accept", Do: settle(true)}, tui.Verb{Key: "r", Name: "reject", Do: settle(false)}),
		board("Activity", activity),
	}
}

func detail(sections ...tui.Section) func() []tui.Section {
	return func() []tui.Section { return sections }
}

func when(moment time.Time) string { return moment.Local().Format("Jan _2 15:04") }

func seriesName(series store.Series) string {
	return strings.TrimSpace(series.Branch + " " + series.Environment)
}

func runs(views analyze.Views, latest []store.Run) (tui.Table, error) {
	table := tui.Table{Summary: trend(latest), Columns: []string{"Started", "Where", "Commit", "Passed", "Failed", "Flaky", "Alerts"}, Empty: noRuns}
	for _, run := range latest {
		results, resultsErr := views.Results(run)
		alerts, alertsErr := views.Alerts(run)
		if err := errors.Join(resultsErr, alertsErr); err != nil {
			return tui.Table{}, err
		}
		results.Counts = run.Counts // these outlive pruning
		tone := tui.Good
		if run.Failed > 0 {
			tone = tui.Bad
		} else if run.Flaky > 0 || run.Partial || run.DidNotRun > 0 {
			tone = tui.Warn
		}
		table.Rows = append(table.Rows, tui.Row{
			Key: fmt.Sprint(run.ID), Tone: tone, Link: run.Link,
			Cells: []string{when(run.Started), seriesName(run.Series), fmt.Sprintf("%.7s", run.Commit),
				fmt.Sprint(run.Passed), fmt.Sprint(run.Failed), fmt.Sprint(run.Flaky), fmt.Sprint(len(alerts))},
			Detail: detail(tui.Section{Text: (&analyze.Analysis{Run: run, Results: results, Alerts: alerts}).Text()}),
		})
	}
	return table, nil
}

// trend draws the failures of the latest run's series, oldest first. Other series cannot be compared with it.
func trend(latest []store.Run) string {
	if len(latest) == 0 {
		return ""
	}
	var failed []int
	for _, run := range latest {
		if run.Series == latest[0].Series && len(failed) < trendRuns {
			failed = append(failed, run.Failed)
		}
	}
	slices.Reverse(failed)
	bars, most, line := []rune("·▁▂▃▄▅▆▇█"), max(slices.Max(failed), 1), ""
	for _, n := range failed {
		line += string(bars[(n*(len(bars)-1)+most-1)/most])
	}
	return fmt.Sprintf("Failures in %s: %s (now %d, at most %d)", cmp.Or(seriesName(latest[0].Series), "the latest runs"), line, latest[0].Failed, slices.Max(failed))
}

func seriesOf(latest []store.Run) (all []store.Series) {
	for _, run := range latest {
		if !slices.Contains(all, run.Series) {
			all = append(all, run.Series)
		}
	}
	return all
}

var marks = map[store.TestStatus]string{store.TestPassed: "✓", store.TestFailed: "✗", store.TestFlaky: "↻"}

func flakes(views analyze.Views, latest []store.Run) (tui.Table, error) {
	table := tui.Table{Columns: []string{"Score", "Latest", "Test", "Where"}, Empty: "No test has been flaky in its latest runs."}
	if len(latest) == 0 {
		table.Empty = noRuns
	}
	for _, series := range seriesOf(latest) {
		found, err := views.Flakes(series)
		if err != nil {
			return tui.Table{}, err
		}
		for _, flake := range found {
			tone, verdict, results := tui.Warn, "Worth watching.", ""
			if flake.Unstable {
				tone, verdict = tui.Bad, "Unstable."
			}
			for _, result := range flake.Results {
				results += marks[result]
			}
			sections := []tui.Section{
				{Text: tui.TestName(flake.TestRef)},
				{Title: "Stability", Text: fmt.Sprintf("%s It scores %.2f of 1 on %s, oldest first (↻ passed on a retry).", verdict, flake.Score, results)},
			}
			if flake.Locator != nil {
				sections = append(sections, tui.Section{Title: "Unstable locator",
					Text: flake.Locator.Locator + "\nWhen it failed, the page had " + strings.Join(flake.Locator.Seen, ", ")})
			}
			table.Rows = append(table.Rows, tui.Row{Key: seriesName(series) + flake.Key(), Tone: tone, Detail: detail(sections...),
				Cells: []string{fmt.Sprintf("%.2f", flake.Score), results, flake.Title, seriesName(series)}})
		}
	}
	return table, nil
}

func coverage(views analyze.Views, latest []store.Run) (tui.Table, error) {
	table := tui.Table{Columns: []string{"Domain", "", "Scenarios with a test"},
		Empty: "No coverage has been measured. Measure it with: darn analyze REPORT --catalogue FILE"}
	for _, series := range seriesOf(latest) {
		measured, err := views.Coverage(series)
		if err != nil {
			return tui.Table{}, err
		}
		if measured.Scenarios == 0 {
			continue
		}
		table.Summary = fmt.Sprintf("%s of the scenarios have a test in %s.", measured.Share, cmp.Or(seriesName(series), "the latest run"))
		for _, domain := range measured.Domains {
			tone, sections := tui.Good, []tui.Section{{Text: domain.Domain + ": " + domain.String()}}
			for _, gap := range measured.Gaps {
				if strings.EqualFold(gap.Domain, domain.Domain) {
					tone, sections = tui.Warn, append(sections, tui.Section{Title: "No test: " + gap.ID, Text: gap.Title + "\n" + gap.Next})
				}
			}
			const width = 20
			filled := domain.Covered * width / max(domain.Scenarios, 1)
			table.Rows = append(table.Rows, tui.Row{Key: domain.Domain, Tone: tone, Detail: detail(sections...),
				Cells: []string{domain.Domain, strings.Repeat("█", filled) + strings.Repeat("░", width-filled), domain.String()}})
		}
		break
	}
	return table, nil
}

func queue(views analyze.Views, _ []store.Run) (tui.Table, error) {
	waiting, err := views.Approvals()
	if err != nil {
		return tui.Table{}, err
	}
	table := tui.Table{Columns: []string{"Kind", "Where", "Change", "Confidence"},
		Empty: "Nothing waits for approval. Patches come from darn analyze --url, darn quality --harden and darn write."}
	for _, approval := range waiting {
		tone, proof := tui.Warn, "It is not proved."
		if approval.Proved {
			proof = "It is proved."
		}
		if approval.Verdict == store.Regression {
			tone = tui.Bad
		} else if approval.Proved && approval.Verdict != store.Doubtful {
			tone = tui.Good
		}
		sections := []tui.Section{
			{Text: strings.TrimSpace(approval.Reason + " " + proof + " " + approval.ProofNote)},
			{Title: "Objections", Text: strings.Join(approval.Objections, "\n")},
			{Title: "Source diff", Text: tui.EditDiff(approval.Edits), Diff: true},
		}
		change := approval.Reason
		if approval.Kind != store.NewTest {
			change = approval.New.Locator
			sections = append(sections, tui.Section{Title: "Uniqueness and stability", Text: fmt.Sprintf("Old: %s\nNew: %s", approval.Old, approval.New)})
		}
		sections = append(sections, tui.Section{Title: "Tests", Text: lines(approval.Tests, tui.TestName)})
		table.Rows = append(table.Rows, tui.Row{Key: approval.ID, Tone: tone, Detail: detail(sections...),
			Cells: []string{approval.KindName(), approval.Site.String(), change, fmt.Sprintf("%.0f%%", 100*approval.Confidence)}})
	}
	return table, nil
}

func activity(views analyze.Views, _ []store.Run) (tui.Table, error) {
	all, err := views.Activity(mostRuns)
	table := tui.Table{Columns: []string{"Started", "Analysis", "Status", "Took", "Output"}, Empty: noRuns}
	for _, a := range all {
		table.Rows = append(table.Rows, tui.Row{
			Key: fmt.Sprint(a.Run, a.Analysis), Tone: map[string]tui.Tone{analyze.Done: tui.Good, analyze.Failed: tui.Bad}[a.Status],
			Cells:  []string{when(a.Started), a.Analysis, a.Status, max(a.Duration, time.Millisecond).Round(time.Millisecond).String(), a.Summary},
			Detail: detail(tui.Section{Title: "Output of " + a.Analysis, Text: a.Summary}),
		})
	}
	return table, err
}

func lines[T any](items []T, line func(T) string) string {
	var text strings.Builder
	for _, item := range items {
		text.WriteString(line(item) + "\n")
	}
	return text.String()
}
