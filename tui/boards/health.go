package boards

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/darn-dev/darn/triage/health"
	"github.com/darn-dev/darn/triage/health/flows"
	"github.com/darn-dev/darn/triage/health/routes"
	"github.com/darn-dev/darn/tui"
)

// Health is a reading of the suite's source. Both functions are called in the background.
type Health struct {
	Suite  func() (*health.Suite, error)
	Routes func() ([]routes.Route, error)
}

// Boards returns the views of the suite's health.
func (h Health) Boards() []tui.Board {
	board := func(name string, fill func(*health.Suite) (tui.Table, error)) tui.Board {
		return tui.Board{Name: name, Load: func(context.Context) (tui.Table, error) {
			suite, err := h.Suite()
			if err != nil {
				return tui.Table{}, err
			}
			table, err := fill(suite)
			if table.Empty = "No Playwright test was found in this folder."; len(suite.Problems) > 0 {
				table.Summary += fmt.Sprintf("\nFiles not wholly read: %d. %s", len(suite.Problems), suite.Problems[0].Reason)
			}
			return table, err
		}}
	}
	return []tui.Board{board("Gaps", h.gaps), board("Quality", quality), board("Flows", journeys)}
}

func testLine(test health.TestRef) string {
	return fmt.Sprintf("%s (%s:%d)", test.Title, test.File, test.Line)
}

func (h Health) gaps(suite *health.Suite) (tui.Table, error) {
	known, err := h.Routes()
	if err != nil {
		return tui.Table{}, err
	}
	gaps, counts := suite.Gaps(known), map[health.Coverage]int{}
	tones := map[health.Coverage]tui.Tone{health.Tested: tui.Good, health.PartlyTested: tui.Warn, health.Untested: tui.Bad}
	table := tui.Table{Columns: []string{"Risk", "Route", "Coverage", "Tests"}}
	for _, gap := range gaps.Routes {
		counts[gap.Coverage]++
		table.Rows = append(table.Rows, tui.Row{
			Key: gap.Route, Tone: tones[gap.Coverage], Cells: []string{string(gap.Risk), gap.Route, string(gap.Coverage), fmt.Sprint(len(gap.Tests))},
			Detail: detail(tui.Section{Text: gap.Route + ", known from " + gap.From}, tui.Section{Title: "Risk: " + string(gap.Risk), Text: gap.RiskReason},
				tui.Section{Title: "Missing", Text: gap.Missing}, tui.Section{Title: "Tests", Text: lines(gap.Tests, testLine)}),
		})
	}
	table.Summary = fmt.Sprintf("Routes: %d untested, %d partly tested, %d tested.", counts[health.Untested], counts[health.PartlyTested], counts[health.Tested])
	if !gaps.Complete {
		table.Summary = "Only routes that tests open. For all, start with --app or --sitemap."
	}
	return table, nil
}

func quality(suite *health.Suite) (tui.Table, error) {
	found, grades := suite.Quality(), map[string]int{}
	brittle := map[string][]health.Brittle{}
	for _, link := range found.Brittle {
		for i, test := range link.Tests {
			if !slices.ContainsFunc(link.Tests[:i], func(earlier health.TestRef) bool { return earlier.File == test.File }) {
				brittle[test.File] = append(brittle[test.File], link)
			}
		}
	}
	tones := map[string]tui.Tone{"A": tui.Good, "B": tui.Good, "C": tui.Warn, "D": tui.Bad}
	table := tui.Table{Columns: []string{"Grade", "File", "Score", "Tests", "Brittle"}}
	for _, file := range found.Files {
		grades[file.Grade]++
		scores := file.Scores
		table.Rows = append(table.Rows, tui.Row{
			Key: file.File, Tone: tones[file.Grade],
			Cells: []string{file.Grade, file.File, fmt.Sprint(file.Score), fmt.Sprint(file.Tests), fmt.Sprint(len(brittle[file.File]))},
			Detail: detail(
				tui.Section{Text: fmt.Sprintf("Of 100: journey %d, assertions %d, interaction %d, edge cases %d", scores.Journey, scores.Assertions, scores.Interaction, scores.Edges)},
				tui.Section{Title: "Suggestions", Text: lines(file.Suggestions, func(s health.Suggestion) string { return fmt.Sprintf("Line %d: %s", s.Line, s.Text) })},
				tui.Section{Title: "Brittle locators", Text: lines(brittle[file.File], func(b health.Brittle) string { return fmt.Sprintf("%s: %s %s", b.Site, b.Source, b.Reason) })}),
		})
	}
	table.Summary = fmt.Sprintf("Files: %d A, %d B, %d C, %d D. Brittle locators: %d.", grades["A"], grades["B"], grades["C"], grades["D"], len(found.Brittle))
	return table, nil
}

func journeys(suite *health.Suite) (tui.Table, error) {
	table := tui.Table{Summary: "darn flows writes these as Markdown, with diagrams.", Columns: []string{"Flow", "Spec", "Steps"}}
	for _, page := range flows.Pages(suite) {
		for _, flow := range page.Flows {
			steps := make([]string, len(flow.Steps))
			for i, step := range flow.Steps {
				steps[i] = fmt.Sprintf("%d. %s", i+1, step)
			}
			table.Rows = append(table.Rows, tui.Row{
				Key: page.Spec + "\n" + flow.Title, Cells: []string{flow.Title, page.Spec, fmt.Sprint(len(steps))},
				Detail: detail(tui.Section{Text: flow.Summary}, tui.Section{Title: "Before", Text: strings.Join(flow.Setup, "\n")},
					tui.Section{Title: "Steps", Text: strings.Join(steps, "\n")}),
			})
		}
	}
	return table, nil
}
