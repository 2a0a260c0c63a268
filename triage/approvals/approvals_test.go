package approvals

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/darn-dev/darn/internal/config"
	"github.com/darn-dev/darn/internal/secret"
	"github.com/darn-dev/darn/internal/testkit"
	"github.com/darn-dev/darn/probe/locator"
	"github.com/darn-dev/darn/triage/rig"
	"github.com/darn-dev/darn/triage/source"
	"github.com/darn-dev/darn/triage/store"
)

const spec = "tests/cart.spec.js"

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func newQueue(t *testing.T) Queue {
	db, err := store.Open(t.TempDir())
	must(t, err)
	t.Cleanup(func() { must(t, db.Close()) })
	return Queue{db, "acme/e2e"}
}

// repair queues the change of the selector on one line of the spec, for the test "pays".
func repair(t *testing.T, q Queue, from Origin, id string, line int, old, with string, proof store.Proof) store.Proposal {
	t.Helper()
	use := locator.Locator{locator.Select(old)}
	use[0].Stack = []locator.Site{{File: spec, Line: line, Column: 1}}
	c := store.Candidate{Locator: with, Use: use, Span: [2]int{0, 1}, With: locator.Locator{locator.Select(with)}}
	rewrite, err := source.Open(from.Dir, nil).Plan(use, 0, 1, c.With)
	must(t, err)
	c.Edits = rewrite.Edits
	_, err = q.Add(store.Proposal{ID: id, Kind: store.BrokenLocator, Proof: proof, Candidates: []store.Candidate{c},
		Tests: []store.TestRef{{File: spec, Title: "pays", TitlePath: []string{"pays"}}}}, from)
	must(t, err)
	found, err := q.Find(id)
	must(t, err)
	return found[0]
}

func TestAPatchFollowsItsLocatorThroughEdits(t *testing.T) {
	const one, two, between = "const one = page.locator('.a');\n", "const two = page.locator('.a');\n", "work();\n"
	for name, c := range map[string]struct{ now, want string }{
		"lines above":            {"// x\n\n" + one + between + two, "// x\n\n" + one + between + "const two = page.locator('#b');\n"},
		"its twin has changed":   {"const one = page.locator('#c');\n" + between + two, "const one = page.locator('#c');\n" + between + "const two = page.locator('#b');\n"},
		"a twin on its old line": {"a();\nb();\n" + one + between + two, "a();\nb();\n" + one + between + "const two = page.locator('#b');\n"},
		"other quotes, BOM, CRLF": {"\ufeffconst one = page.locator(\".a\")\r\nwork()\r\nconst two = page.locator(\".a\")\r\n",
			"\ufeffconst one = page.locator(\".a\")\r\nwork()\r\nconst two = page.locator(\"#b\")\r\n"},
		"wrapped":           {one + between + "const second = page\n  .locator('.a');\n", one + between + "const second = page\n  .locator('#b');\n"},
		"deleted":           {one + between, "no longer"},
		"mended by hand":    {one + between + "const two = page.locator('#c');\n", "no longer"},
		"split into copies": {one + between + "const x = page.locator('.a');\nconst y = page.locator('.a');\n", "more than once"},
	} {
		dir := t.TempDir()
		testkit.WriteFiles(t, dir, map[string]string{spec: one + between + two})
		p := repair(t, newQueue(t), Origin{Dir: dir}, "p", 3, ".a", "#b", store.Proved)
		testkit.WriteFiles(t, dir, map[string]string{spec: c.now})
		p, err := replan(source.Open(dir, nil), p)
		if err != nil {
			if !strings.Contains(err.Error(), c.want) {
				t.Errorf("%s: %v", name, err)
			}
			continue
		}
		if got, err := source.ApplyEdits([]byte(c.now), p.Choice().Edits); string(got) != c.want || p.Proof != store.Unproved {
			t.Errorf("%s: %q, %q, %v", name, got, p.Proof, err)
		}
	}
}

func TestWhatWaitsOutlivesPruningAndKeepsNoCredentials(t *testing.T) {
	q, dir := newQueue(t), t.TempDir()
	testkit.WriteFiles(t, dir, map[string]string{spec: "page.locator('.a');\n"})
	p := repair(t, q, Origin{Dir: dir, URL: "https://qa:hunter22@qa.example.com/shop/?token=x", OldMatches: "none"}, "p", 1, ".a", "#b", store.Proved)
	p.Evidence.Screenshot = filepath.Join(q.Store.EvidenceDir("run"), "p.png")
	testkit.WriteFiles(t, q.Store.EvidenceDir("run"), map[string]string{"p.png": ""})
	must(t, q.Store.SaveProposal(p))
	must(t, q.Store.Prune(time.Now().Add(time.Hour)))
	_, err := os.Stat(p.Evidence.Screenshot)
	must(t, err)
	if waiting, _ := q.List(); len(waiting) != 1 || waiting[0].Old.Matches != "none" || p.Queued.URL != "https://qa.example.com/shop/" {
		t.Errorf("%+v waits, for %s", waiting, p.Queued.URL)
	}

	_, err = q.Reject("Sam", "p")
	must(t, err)
	if added, err := q.Add(p, Origin{}); added || err != nil {
		t.Errorf("a rejected patch is queued again: %v", err)
	}
}

func TestOnlyWhatIsProvedIsApplied(t *testing.T) {
	shop := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, `<!doctype html><p id="total">$42</p><p id="tax">$2</p>`)
	}))
	defer shop.Close()
	t.Setenv("CHROMIUM_PATH", testkit.Chromium(t))
	const code = `const { test, expect } = require('@playwright/test');
test('pays', async ({ page }) => {
  await page.goto('/');
  await expect(page.locator('.total')).toHaveText('$42');
  await expect(page.locator('.tax')).toHaveText('$2');
});
`
	dir := testkit.Suite(t, map[string]string{spec: code,
		"playwright.config.js": "module.exports = { expect: { timeout: 700 }, use: { launchOptions: { executablePath: process.env.CHROMIUM_PATH } } };",
	}, testkit.PlaywrightOldest)
	q, from := newQueue(t), Origin{Dir: dir, URL: shop.URL}
	options := rig.Options{Config: config.Default(), StateDir: q.Store.Dir(), Redactor: &secret.Redactor{}, Say: func(string) {}}
	options.Config.Root = dir
	accept := func(id string, status store.Status, want string) {
		t.Helper()
		outcomes, err := q.Accept(t.Context(), options, "Sam", id)
		must(t, err)
		if got := testkit.ReadFile(t, dir, spec); outcomes[0].Status != status || got != want {
			t.Fatalf("%v leaves:\n%s", outcomes, got)
		}
	}

	repair(t, q, from, "total", 4, ".total", "#total", store.Unproved)
	repair(t, q, from, "tax", 5, ".tax", "#total", store.Unproved)
	accept("tax", store.Pending, code)
	if waiting, _ := q.List(); len(waiting) != 2 || !strings.Contains(waiting[1].ProofNote, `received "$42"`) {
		t.Errorf("%+v waits", waiting)
	}

	// The test is green only with both repairs, and just the one that is accepted stays.
	repair(t, q, from, "tax", 5, ".tax", "#tax", store.Unproved)
	accept("total", store.Accepted, strings.Replace(code, ".total", "#total", 1))
}
