package tui

import (
	"fmt"
	"slices"
	"strings"

	"github.com/darn-dev/darn/internal/plain"
	"github.com/darn-dev/darn/triage"
	"github.com/darn-dev/darn/triage/store"
	"github.com/darn-dev/darn/tui/layout"
)

// TestName is a test's title and place.
func TestName(test store.TestRef) string { return testTitle(test) + " (" + testPlace(test) + ")" }

func testTitle(test store.TestRef) string {
	if len(test.TitlePath) > 0 {
		return strings.Join(test.TitlePath, " › ")
	}
	return test.Title
}

func testPlace(test store.TestRef) string {
	place := test.File
	if test.Line > 0 {
		place += fmt.Sprintf(":%d", test.Line)
	}
	if test.Project != "" {
		place += " [" + test.Project + "]"
	}
	return place
}

func stageTone(stage triage.Stage) Tone {
	switch stage {
	case triage.StageProved, triage.StageFixed, triage.StageAlreadyRepaired:
		return Good
	case triage.StageReview, triage.StageFlaky:
		return Warn
	case triage.StageRegression:
		return Bad
	}
	return Neutral
}

func (c *console) newTestsView() *tableView {
	view := newTableView(c.shell, Board{Name: "Tests"})
	view.extra = func(row *Row) []action {
		var ids []string
		if row != nil {
			if i := slices.IndexFunc(c.state.Tests, func(t triage.TestState) bool { return t.Key() == row.Key }); i >= 0 {
				ids = c.state.Tests[i].Proposals
			}
		}
		return []action{on("enter", "go to this test's breaks", func() {
			c.breaks.goTo(ids)
			c.show(0)
		}).as("its breaks").unless(len(ids) == 0, "No break has been found in this test.")}
	}
	return view
}

func (c *console) fillTests() {
	table := Table{Columns: []string{"Stage", "Test", "Where"}, Empty: "No tests yet."}
	for i := range c.state.Tests {
		test := &c.state.Tests[i]
		table.Rows = append(table.Rows, Row{
			Key: test.Key(), Tone: stageTone(test.Stage),
			Cells:  []string{string(test.Stage), testTitle(test.TestRef), testPlace(test.TestRef)},
			Detail: func() []Section { return c.testDetail(test) },
		})
	}
	c.tests.set(table, measure(table))
}

func (c *console) testDetail(test *triage.TestState) []Section {
	var chain strings.Builder
	for i, id := range test.Proposals {
		if p := c.byID[id]; p != nil {
			fmt.Fprintf(&chain, "%d. %s (%s, %s)\n", i+1, p.Locator, p.Site, standingOf(p).word)
		}
	}
	return []Section{
		{Text: testTitle(test.TestRef) + "\n" + testPlace(test.TestRef)},
		{Title: "Why: " + string(test.Stage), Text: test.Reason},
		{Title: "Breaks, in the order met", Text: chain.String()},
	}
}

// testLines show the tests filling in, for the panes beside the breaks.
func (c *console) testLines(width, height int) (lines []string) {
	for _, test := range c.state.Tests[:min(len(c.state.Tests), max(height, 0))] {
		tone := stageTone(test.Stage)
		glyph := tone.glyph(c.st)
		if test.Stage == triage.StageProbing || test.Stage == triage.StageProving || test.Stage == triage.StageBaseline {
			glyph = c.spin()
		}
		lines = append(lines, layout.Spread(glyph+" "+c.st.Text(test.Title), tone.ink(c.st)(string(test.Stage)), width))
	}
	return lines
}

// testTally counts the tests by how they stand.
func (c *console) testTally() string {
	var tones [Bad + 1]int
	for i := range c.state.Tests {
		tones[stageTone(c.state.Tests[i].Stage)]++
	}
	line := c.st.Dim(plain.Count(len(c.state.Tests), "test"))
	for tone := Good; tone <= Bad; tone++ {
		if tones[tone] > 0 {
			line += " " + tone.glyph(c.st) + tone.ink(c.st)(fmt.Sprint(tones[tone]))
		}
	}
	return line
}
