package main

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/darn-dev/darn/internal/standin/model"
	"github.com/darn-dev/darn/internal/testkit"
	"github.com/darn-dev/darn/triage"
	"github.com/darn-dev/darn/triage/analyze"
	"github.com/darn-dev/darn/triage/approvals"
	"github.com/darn-dev/darn/triage/store"
)

// till is a one-page shop whose release has renamed two test ids alike, and raised its price.
type till struct{ dir, oldURL, newURL string }

const tillPage = `exports.add = (page) => page.getByTestId('btn-add');
exports.pay = (page) => page.getByTestId('btn-pay');
`

func newTill(t *testing.T, files map[string]string) till {
	serve := func(prefix string, price int) string {
		site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			fmt.Fprintf(w, `<!doctype html><main><button data-testid="%[1]s-add" onclick="out.value = 'Added'">Add socks</button>
<button data-testid="%[1]s-pay" onclick="out.value = 'Paid'">Pay now</button><output id="out"></output><p id="price">%d euros</p></main>`, prefix, price)
		}))
		t.Cleanup(site.Close)
		return site.URL
	}
	all := map[string]string{"till.js": tillPage, "pay.spec.js": `const { test, expect } = require('@playwright/test');
const { add, pay } = require('./till');
test('pays', async ({ page }) => {
  await page.goto('/');
  await add(page).click();
  await pay(page).click();
  await expect(page.locator('output')).toHaveText('Paid');
});
`, "playwright.config.js": `module.exports = {
  workers: 1, expect: { timeout: 500 }, use: { actionTimeout: 1500, launchOptions: { executablePath: process.env.CHROMIUM_PATH } },
  globalSetup: require('fs').existsSync('setup.js') ? './setup.js' : undefined,
};`}
	maps.Copy(all, files)
	return till{testkit.Suite(t, all, testkit.PlaywrightCurrent), serve("btn", 12), serve("ant", 14)}
}

func TestConsoleKeysOnTheRealEngine(t *testing.T) {
	shop := newTill(t, map[string]string{"price.spec.js": `const { test, expect } = require('@playwright/test');
test('shows the price', async ({ page }) => {
  await page.goto('/');
  await expect(page.locator('#price')).toHaveText('12 euros');
});
`})
	stateHome := t.TempDir()
	env := append(consoleEnv(t), "XDG_STATE_HOME="+stateHome, "CHROMIUM_PATH="+testkit.Chromium(t), "BROWSER=true",
		`EDITOR=f() { text=$(sed s/12/14/ "$1"); echo "$text" > "$1"; }; f`)
	args := []string{"--url", shop.newURL, "--baseline-url", shop.oldURL}

	kim, darn := onScreen(t, shop.dir, env, testkit.Darn(t), args...)
	kim.Await("● ready", "F 2 alike", "0 of 3 decided")
	if screen := kim.Screen(); strings.Contains(screen, "fixed") {
		t.Errorf("a test is fixed before anyone has accepted its repair:\n%s", screen)
	}
	kim.Type("Fy")
	kim.Await("2 of 3 decided", "fixed")
	kim.Type("u")
	kim.Await("Undone", "0 of 3 decided")
	kim.Type("Fy")
	kim.Await("2 of 3 decided", "● ready")

	kim.Type("R")
	kim.Await("there is no display")
	kim.Type("\x1b")
	kim.Await("2 of 3 decided")
	kim.Type("t")
	kim.Await("trace viewer is at")
	address := regexp.MustCompile(`http://127\.0\.0\.1:\d+`).FindString(kim.Screen())
	viewer, err := http.Get(address)
	if err != nil || viewer.Body.Close() != nil || !strings.Contains(viewer.Request.URL.RawQuery, "trace.zip") {
		t.Fatalf("the viewer at %s gives %+v, %v", address, viewer, err)
	}
	kim.Type("\x1b")
	eventually(t, "the viewer stops", func() bool {
		answer, err := http.Get(address)
		return err != nil || answer.Body.Close() != nil
	})

	kim.Type("/price\re")
	kim.Await("run again")
	if err := darn.Process.Kill(); err != nil {
		t.Fatal(err)
	}
	_ = darn.Wait()

	written := queueNewTest(t, stateHome, shop.dir)
	kim, darn = onScreen(t, shop.dir, env, testkit.Darn(t), args...)
	kim.Await("● ready", "2 of 2 decided", "fixed")
	kim.Type("6")
	kim.Await(written.File)
	kim.Type("a")
	kim.Await("Nothing waits for approval")
	kim.Type("p")
	kim.Await("2 repairs accepted and proved", "Edits")
	kim.Type("\ry")
	kim.Await("Finished")
	kim.Type("q")
	wantExit(t, darn, 0)
	wantParts(t, "the patch", testkit.Git(t, shop.dir, "diff"), "getByTestId('ant-add')", "getByTestId('ant-pay')", "toHaveText('14 euros')")
	if status := testkit.Git(t, shop.dir, "status", "--short"); status != " M price.spec.js\n M till.js\n?? "+written.File {
		t.Errorf("the tree holds:\n%s", status)
	}
}

// queueNewTest leaves a patch for approval, as darn write would.
func queueNewTest(t *testing.T, stateHome, dir string) store.Edit {
	edit := store.Edit{File: "new.spec.js", New: "require('@playwright/test').test('is new', () => {});\n"}
	db, err := store.Open(stateHome + "/darn")
	if err != nil {
		t.Fatal(err)
	}
	patch := store.Proposal{ID: "new", Kind: store.NewTest, Proof: store.Proved, Candidates: []store.Candidate{{Edits: []store.Edit{edit}}}}
	_, err = approvals.Queue{Store: db, Suite: analyze.SuiteName(t.Context(), dir)}.Add(patch, approvals.Origin{})
	if err := errors.Join(err, db.Close()); err != nil {
		t.Fatal(err)
	}
	return edit
}

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !holds(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("waited in vain until %s", what)
		}
	}
}

// attended is a session as the console runs it.
type attended struct {
	*wired
	t *testing.T
}

func (shop till) attend(t *testing.T, withModel bool) attended {
	t.Setenv("CHROMIUM_PATH", testkit.Chromium(t))
	flags := &runFlags{dir: shop.dir, noModel: !withModel}
	flags.intake.StateDir, flags.intake.URL, flags.intake.BaselineURL = t.TempDir(), shop.newURL, shop.oldURL
	ctx, stop := context.WithCancel(context.Background())
	w, err := flags.wire(ctx, true)
	if err != nil {
		t.Fatal(err)
	}
	ended := make(chan error, 1)
	go func() { ended <- w.Run(ctx) }()
	t.Cleanup(func() {
		stop()
		if err := errors.Join(<-ended, w.Close()); err != nil {
			t.Error(err)
		}
	})
	s := attended{w, t}
	s.until("both repairs are proved", func(add, pay store.Proposal) bool { return add.Proof == store.Proved && pay.Proof == store.Proved })
	return s
}

func (s attended) until(what string, holds func(add, pay store.Proposal) bool) {
	s.t.Helper()
	eventually(s.t, what, func() bool {
		state := s.State()
		s.check(state.Err)
		return len(state.Proposals) == 2 && holds(state.Proposals[0], state.Proposals[1])
	})
}

func (s attended) check(err error) {
	s.t.Helper()
	if err != nil {
		s.t.Fatal(err)
	}
}

// acceptWhileHeld has ana accept a locator of her own for the second break, and waits for its proof with her page still open.
func (s attended) acceptWhileHeld() triage.HeldPage {
	id := s.State().Proposals[1].ID
	page, err := s.Hold(s.t.Context(), id)
	s.check(err)
	hers, err := page.Propose(s.t.Context(), "getByText('Pay now')", "ana")
	s.check(errors.Join(err, s.Decide(triage.Decision{Proposals: []string{id}, Status: store.Accepted, Candidate: &hers, Author: "ana"})))
	s.until("her locator is proved", func(_, pay store.Proposal) bool { return pay.Chosen == hers && pay.Proof == store.Proved })
	return page
}

func TestAttendedSession(t *testing.T) {
	// Only the live page can say what the XPath matches.
	const byPath, byNothing = "locator('xpath=//button[2]')", "getByRole('button', { name: 'Check out' })"
	adviser := model.Start(model.Options{}, func(question model.Request) model.Reply {
		if strings.Contains(question.User, "broken locator: getByTestId('btn-add')") {
			return model.Advice("rot", true, "The test id was renamed.", "page.getByTestId(\"ant-add\")", "evaluate(() => 1)")
		}
		return model.Advice("rot", true, "The test id was renamed.", byPath, byNothing)
	})
	defer adviser.Close()
	for _, pair := range adviser.Env() {
		name, value, _ := strings.Cut(pair, "=")
		t.Setenv(name, value)
	}
	s := newTill(t, nil).attend(t, true)

	t.Log("the model's locators are tried on the live page")
	s.until("they are candidates", func(_, pay store.Proposal) bool { return pay.ModelNote != "" && len(pay.Unchecked) == 0 })
	add, pay := s.State().Proposals[0], s.State().Proposals[1]
	matches := map[string]int{}
	for _, c := range slices.Concat(add.Candidates, pay.Candidates) {
		if c.Source == store.FromModel || c.Seconded {
			matches[c.Locator] = c.Matches
		}
	}
	if want := map[string]int{"getByTestId('ant-add')": 1, byPath: 1, byNothing: 0}; !maps.Equal(matches, want) {
		t.Errorf("the model's locators match %v, want %v", matches, want)
	}

	t.Log("a held page does not hold up a proof")
	page := s.acceptWhileHeld()
	if found, err := page.Try(t.Context(), "getByRole('button')"); len(found) != 2 {
		t.Errorf("after the proof the held page has %d buttons: %v", len(found), err)
	}
	page.Close()

	t.Log("each person undoes their own decisions")
	decide := func(author string, p store.Proposal, status store.Status) {
		s.check(s.Decide(triage.Decision{Proposals: []string{p.ID}, Status: status, Author: author}))
	}
	stands := func(want ...store.Status) {
		t.Helper()
		if now := s.State().Proposals; now[0].Status != want[0] || now[1].Status != want[1] {
			t.Errorf("the breaks are %s and %s, want %s", now[0].Status, now[1].Status, want)
		}
	}
	decide("kim", add, store.Rejected)
	s.check(s.Undo("ana"))
	stands(store.Rejected, store.Pending)
	decide("ana", add, store.Skipped)
	if err := s.Undo("kim"); err == nil || !strings.Contains(err.Error(), "ana has decided") {
		t.Errorf("kim's undo over ana's decision gives %v", err)
	}
	stands(store.Skipped, store.Pending)
	if can := s.State().CanUndo; !slices.Equal(can, []string{"ana"}) {
		t.Errorf("%q can undo, want ana alone", can)
	}
}

func TestAHeldPageGivesWayInASuiteThatCannotRunTwice(t *testing.T) {
	s := newTill(t, map[string]string{"setup.js": `const fs = require('fs');
module.exports = () => {
  fs.mkdirSync('taken');
  return () => fs.rmdirSync('taken');
};`}).attend(t, false)
	if _, err := s.acceptWhileHeld().Try(t.Context(), "getByRole('button')"); err == nil || !strings.Contains(err.Error(), "let go") {
		t.Errorf("the held page answers with %v", err)
	}
}
