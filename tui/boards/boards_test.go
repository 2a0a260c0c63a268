package boards

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/darn-dev/darn/internal/config"
	"github.com/darn-dev/darn/internal/testkit"
	"github.com/darn-dev/darn/probe/locator"
	"github.com/darn-dev/darn/triage/analyze"
	"github.com/darn-dev/darn/triage/approvals"
	"github.com/darn-dev/darn/triage/health"
	"github.com/darn-dev/darn/triage/health/routes"
	"github.com/darn-dev/darn/triage/report"
	"github.com/darn-dev/darn/triage/store"
	"github.com/darn-dev/darn/tui"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// shows loads each board, and looks for texts in its summary, rows and details.
func shows(t *testing.T, boards []tui.Board, want map[string][]string) {
	t.Helper()
	for name, texts := range want {
		table, err := boards[slices.IndexFunc(boards, func(b tui.Board) bool { return b.Name == name })].Load(t.Context())
		check(t, err)
		all := table.Summary + "\n"
		if len(table.Rows) == 0 {
			all += table.Empty
		}
		for _, row := range table.Rows {
			if len(row.Cells) != len(table.Columns) {
				t.Errorf("%s has the row %q under %q", name, row.Cells, table.Columns)
			}
			all += strings.Join(row.Cells, "|") + "\n" + lines(row.Detail(), func(s tui.Section) string { return s.Title + "\n" + s.Text })
		}
		for _, text := range texts {
			if !strings.Contains(all, text) {
				t.Errorf("%s does not show %q:\n%s", name, text, all)
			}
		}
	}
}

func TestHistory(t *testing.T) {
	dir := t.TempDir()
	db, err := store.Open(dir)
	check(t, err)
	defer func() { check(t, db.Close()) }()
	boards := History{
		Views: func() analyze.Views { return analyze.Views{Store: db, Suite: "acme/e2e"} },
		Settle: func(_ context.Context, id string, accept bool) (string, error) {
			return fmt.Sprint(id, " ", accept), nil
		},
	}.Boards()
	shows(t, boards, map[string][]string{
		"Runs": {"darn analyze"}, "Flaky": {"darn analyze"}, "Coverage": {"--catalogue"}, "Approvals": {"Nothing waits"}, "Activity": {"darn analyze"},
	})

	testkit.WriteFiles(t, dir, map[string]string{"scenarios.csv": "id,title,domain\nCART-1,Pay,Cart\nCART-2,Refund,Cart\n"})
	analyzer := analyze.Analyzer{Store: db, Settings: config.Default().Analyze}
	analyzer.Settings.Catalogue = filepath.Join(dir, "scenarios.csv")
	for i, status := range []report.Status{report.Flaky, report.Flaky, report.Passed, report.Failed} {
		test := report.Test{TestRef: store.TestRef{File: "cart.spec.ts", Title: "pays CART-1", TitlePath: []string{"pays CART-1"}}, Status: status, Attempts: 1}
		run := store.Run{Series: store.Series{Suite: "acme/e2e", Branch: "main", Environment: "qa"}, Commit: fmt.Sprintf("abcdef%d000", i)}
		analyzer.Analyze(t.Context(), run, &report.Report{Tests: []report.Test{test}, Started: time.Now().Add(time.Duration(i-9) * time.Hour)})
	}
	for _, p := range []store.Proposal{
		{ID: "patch", Kind: store.BrokenLocator, Site: locator.Site{File: "cart.ts", Line: 3}, Locator: "locator('.pay')", Proof: store.Proved,
			Candidates: []store.Candidate{{Locator: "getByTestId('pay')", Matches: 1, Confidence: 0.9, Edits: []store.Edit{{Old: "old", New: "new"}}}}},
		{ID: "written", Kind: store.NewTest, Reason: "Tests a refund.", Candidates: []store.Candidate{{Edits: []store.Edit{{New: "test(\n)"}}}}},
	} {
		p.Scope, p.Status = approvals.Scope("acme/e2e"), store.Pending
		check(t, db.SaveProposal(p))
	}
	shows(t, boards, map[string][]string{
		"Runs":      {"Failures in main qa: ···█ (now 1", "main qa|abcdef3|0|1|0|1", "Alerts"},
		"Flaky":     {"0.50|↻↻✓✗|pays CART-1", "Unstable."},
		"Coverage":  {"Cart|██████████░░░░░░░░░░|50% (1 of 2)", "No test: CART-2"},
		"Approvals": {"repair|cart.ts:3|getByTestId('pay')|90%", "New: matches one; stability high", "new test|", "+test(\n+)", "It is not proved"},
		"Activity":  {"|guard|done|", "|healer|skipped|"},
	})
	for i, want := range []string{"patch true", "patch false"} {
		if got, _ := boards[3].Verbs[i].Do(t.Context(), "patch"); got != want {
			t.Errorf("%s gives %q", boards[3].Verbs[i].Name, got)
		}
	}
}

func TestHealth(t *testing.T) {
	dir := testkit.Repo(t, map[string]string{
		"playwright.config.ts": "export default {}",
		"sitemap.txt":          "https://shop.example/cart\nhttps://shop.example/checkout\n",
		"tests/cart.spec.ts": `import { test, expect } from '@playwright/test';
test('has a heading', async ({ page }) => {
  await page.goto('/cart');
  await expect(page.locator('div > div:nth-child(2) > h1')).toBeVisible();
});`})
	shows(t, Health{
		Suite:  func() (*health.Suite, error) { return health.Read(dir) },
		Routes: func() ([]routes.Route, error) { return routes.FromSitemap(filepath.Join(dir, "sitemap.txt")) },
	}.Boards(), map[string][]string{
		"Gaps":    {"HIGH|/checkout|untested|0", "/cart|partly tested|1", "has a heading (tests/cart.spec.ts:2)"},
		"Quality": {"D|tests/cart.spec.ts|", "nth-child(2)", "Line "},
		"Flows":   {"as a heading|tests/cart.spec.ts|2", "1. "},
	})
}
