package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/darn-dev/darn/internal/testkit"
	"github.com/darn-dev/darn/triage"
	"github.com/darn-dev/darn/triage/approvals"
	"github.com/darn-dev/darn/triage/harden"
	"github.com/darn-dev/darn/triage/store"
)

// cartSuite is a suite, with a queue of its own, and the one page that it tests.
type cartSuite struct {
	analyzeJob
	url string
}

func newCartSuite(t *testing.T, page string, files map[string]string) cartSuite {
	shop := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "<!doctype html>"+page) }))
	t.Cleanup(shop.Close)
	all := map[string]string{"playwright.config.js": `module.exports = {
  testDir: 'tests', workers: 1, expect: { timeout: 700 }, use: { actionTimeout: 1500, launchOptions: { executablePath: process.env.CHROMIUM_PATH } },
};`}
	maps.Copy(all, files)
	dir := testkit.Suite(t, all, testkit.PlaywrightCurrent)
	return cartSuite{analyzeJob{t, dir, []string{"XDG_STATE_HOME=" + t.TempDir(), "CHROMIUM_PATH=" + testkit.Chromium(t)}}, shop.URL}
}

// darn runs a command that has to exit as given, and returns what it printed. With a result, that is read from its JSON.
func (s cartSuite) darn(exit int, result any, args ...string) string {
	s.t.Helper()
	if result != nil {
		args = append(args, "--json")
	}
	stdout, stderr, code := s.run(testkit.Darn(s.t), args...)
	if code != exit {
		s.t.Fatalf("darn %q exits with %d, want %d:\n%s%s", args, code, exit, stdout, stderr)
	}
	if result != nil {
		if err := json.Unmarshal([]byte(stdout), result); err != nil {
			s.t.Fatalf("%v in:\n%s", err, stdout)
		}
	}
	return stdout + stderr
}

func (s cartSuite) waiting() []approvals.Approval {
	s.t.Helper()
	var queue struct{ Approvals []approvals.Approval }
	s.darn(0, &queue, "approvals")
	return queue.Approvals
}

func (s cartSuite) isUntouched() {
	s.t.Helper()
	if status := testkit.Git(s.t, s.dir, "status", "--porcelain"); status != "" {
		s.t.Errorf("the tree has changed:\n%s", status)
	}
}

func (s cartSuite) says(text string, parts ...string) {
	s.t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			s.t.Errorf("no %q in:\n%s", part, text)
		}
	}
}

func TestHardenQueuesProvedLocatorsAndApprovalsAppliesThem(t *testing.T) {
	const pageObject = `exports.Cart = class {
  constructor(page) {
    this.pay = page.locator('.btn-primary');
    this.total = page.locator('.css-1x9k2ab');
    this.note = page.locator('.note');
    this.next = page.locator('.step');
    this.help = page.locator('.links > a').nth(1);
  }
};
`
	s := newCartSuite(t, `<main><h2 class="note">Free shipping</h2><p class="css-1x9k2ab" data-testid="total">$42</p>
<button class="btn-primary" onclick="document.querySelector('p').textContent = 'Paid'">Pay now</button>
<button class="step" onclick="this.textContent = 'Finish'">Continue</button>
<div class="links"><a href="#terms">Terms</a> <a href="#help">Help</a></div></main>`, map[string]string{
		"pages/cart.js": pageObject,
		"tests/cart.spec.js": `const { test, expect } = require('@playwright/test');
const { Cart } = require('../pages/cart');

test('pays', async ({ page }) => {
  const cart = new Cart(page);
  await page.goto('/');
  await expect(cart.note).toBeVisible();
  await expect(cart.note).toHaveText('Free shipping');
  await cart.next.click();
  await cart.next.click();
  await cart.pay.click();
  await expect(cart.total).toHaveText('Paid');
  await cart.help.click();
});
`})
	s.says(s.darn(2, nil, "quality", "--harden"), "Pass --url")

	var quality struct{ Hardened harden.Result }
	output := s.darn(0, &quality, "quality", "--harden", "--url", s.url)
	s.isUntouched()
	ids := map[string]string{}
	for _, a := range s.waiting() {
		if ids[a.New.Locator] = a.ID; !a.Proved || a.Old.Stability != "low" || a.New.Stability != "high" || a.Old.Matches != "one" {
			t.Errorf("queued %+v", a)
		}
	}
	// The note may not be found by the text that is checked, nor the step by a name that holds for one of its two uses.
	pay, total, note, help := ids["getByRole('button', { name: 'Pay now' })"], ids["getByTestId('total')"], ids["getByRole('heading')"], ids["getByRole('link', { name: 'Help' })"]
	if left := quality.Hardened.Left; len(ids) != 4 || pay == "" || total == "" || note == "" || help == "" || len(left) != 1 || !strings.Contains(left[0].Reason, "finds other elements") {
		t.Fatal(output)
	}
	s.says(s.darn(0, nil, "approvals", "show", pay[:6]), "stability low (styling or structure)", "+getByRole('button', { name: 'Pay now' })")

	s.darn(0, nil, "approvals", "reject", note)
	if output := s.darn(0, nil, "approvals", "accept", pay); strings.Contains(output, "Prov") {
		t.Errorf("a proved patch of an unchanged file was proved again:\n%s", output)
	}
	testkit.WriteFiles(t, s.dir, map[string]string{"pages/cart.js": "// The cart.\n\n" + testkit.ReadFile(t, s.dir, "pages/cart.js")})
	s.says(s.darn(0, nil, "approvals", "accept", "--all"), total+" at pages/cart.js:6: Proved on the files as they are now")
	want := "// The cart.\n\n" + strings.NewReplacer("locator('.btn-primary')", "getByRole('button', { name: 'Pay now' })", "locator('.css-1x9k2ab')", "getByTestId('total')",
		"locator('.links > a').nth(1)", "getByRole('link', { name: 'Help' })").Replace(pageObject)
	if got := testkit.ReadFile(t, s.dir, "pages/cart.js"); got != want || len(s.waiting()) != 0 {
		t.Errorf("the page object reads:\n%s\nand %+v waits", got, s.waiting())
	}
	s.says(s.darn(2, nil, "approvals", "accept", pay), "no waiting patch")
	s.says(s.darn(2, nil, "approvals", "reject"), "or else --all")
}

// The console's session holds the lock on the folder that accepting a patch has to edit.
func TestTheConsoleAcceptsAPatchDuringItsSession(t *testing.T) {
	const spec = "require('@playwright/test').test('adds', () => {});\n"
	flags := &runFlags{noModel: true, dir: testkit.Suite(t, map[string]string{"playwright.config.js": "module.exports = {};", "a.spec.js": spec}, testkit.PlaywrightCurrent)}
	flags.intake.StateDir = t.TempDir()
	ctx, stop := context.WithTimeout(t.Context(), time.Minute)
	defer stop()
	w, err := flags.wire(ctx, true)
	if err != nil {
		t.Fatal(err)
	}
	ended := make(chan error, 1)
	go func() { ended <- w.Run(ctx) }()
	for w.State().Phase == triage.Preparing {
		time.Sleep(20 * time.Millisecond)
	}
	written := store.Proposal{ID: "p", Kind: store.NewTest, Proof: store.Proved, Candidates: []store.Candidate{{Edits: []store.Edit{{File: "b.spec.js", New: spec}}}}}
	_, unqueued := approvals.Queue{Store: w.store, Suite: "suite"}.Add(written, approvals.Origin{})
	_, unsettled := w.settleQueued(ctx, "suite", "p", true)
	stop()
	if err := errors.Join(unqueued, unsettled, <-ended, w.Close()); err != nil {
		t.Fatal(err)
	}
	if got := testkit.ReadFile(t, flags.dir, "b.spec.js"); got != spec {
		t.Errorf("the new spec reads %q", got)
	}
}
