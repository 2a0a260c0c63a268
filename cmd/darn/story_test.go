package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/darn-dev/darn/internal/chromium"
	"github.com/darn-dev/darn/internal/standin"
	"github.com/darn-dev/darn/internal/testkit"
	"github.com/darn-dev/darn/triage"
)

// The end-to-end tests share one small shop. Its redesign renames three test ids, rewords a button and drops another.
// One of those ids is in a file that darn may not edit.
var (
	oldShop = map[string]string{
		"buy":  `<button data-testid="buy" onclick="send('order', 'Ordered')">Buy</button>`,
		"wrap": `<button data-testid="wrap" onclick="send('wrapping', 'Wrapped')">Wrap as a gift</button>`,
		"pay":  `<button onclick="send('payment', 'Paid')">Pay</button>`,
		"news": `<button data-testid="news" onclick="send('letter', 'Subscribed')">Subscribe</button>`,
		"cart": `<button onclick="send('cart', 'Added')">Add to cart</button> <button>Share</button>`,
		"help": `<a href="/buy">CONTACT US</a>`,
		"team": `<a href="/buy">OUR HISTORY</a>`,
	}
	redesign = map[string]string{
		"buy":  `<button data-testid="purchase" onclick="send('order', 'Ordered')">Buy</button>`,
		"wrap": `<button data-testid="gift-wrap" onclick="send('wrapping', 'Wrapped')">Wrap as a gift</button>`,
		"pay":  ``,
		"cart": `<button onclick="send('cart', 'Added')">Add to bag</button> <button>Share</button>`,
		"news": `<button data-testid="newsletter" onclick="send('letter', 'Subscribed')">Subscribe</button>`,
	}
	shopSuite = map[string]string{
		"playwright.config.js": `module.exports = { expect: { timeout: 5000 }, workers: 1,
  use: { baseURL: process.env.SHOP_URL, actionTimeout: 1500, launchOptions: { executablePath: process.env.CHROMIUM_PATH } } };`,
		"pages.js": `exports.buy = (page) => page.getByTestId('buy');
exports.wrap = (page) => page.getByTestId('wrap');
exports.pay = (page) => page.getByRole('button', { name: 'Pay' });
`,
		"vendored.js": "exports.news = (page) => page.getByTestId('news');\n",
		"darn.yaml":   "editable: [pages.js, shop.spec.js]\n",
		"shop.spec.js": `const { test, expect } = require('@playwright/test');
const { buy, wrap, pay } = require('./pages');
const { news } = require('./vendored');
async function press(page, path, button, answer) {
  await page.goto(path);
  await button.click();
  await expect(page.getByRole('status')).toHaveText(answer);
}
test('buys', ({ page }) => press(page, '/buy', buy(page), 'Ordered'));
test('pays', ({ page }) => press(page, '/pay', pay(page), 'Paid'));
test('opens', ({ page }) => page.goto('/help'));
test('subscribes', ({ page }) => press(page, '/news', news(page), 'Subscribed'));
test('buys a gift', async ({ page }) => {
  await press(page, '/wrap', wrap(page), 'Wrapped');
  await press(page, '/buy', buy(page), 'Ordered');
});
`,
	}
)

const shopPage = `<!doctype html><title>Shop</title><main><h1>Shop</h1>%s<p role="status"></p></main>
<script>send = (to, answer) => fetch('/' + to, { method: 'POST' }).then(() => document.querySelector('[role=status]').textContent = answer)</script>`

func serveShop(t *testing.T, changes map[string]string) *httptest.Server {
	pages := maps.Clone(oldShop)
	maps.Copy(pages, changes)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_, _ = fmt.Fprintf(w, shopPage, pages[r.URL.Path[1:]])
	}))
	t.Cleanup(server.Close)
	return server
}

// story is a pipeline for that shop, with its main branch and its redesign deployed.
type story struct {
	pipeline
	main, qa *httptest.Server
	browser  string
}

func newStory(t *testing.T, suite, onMain map[string]string) story {
	s := story{main: serveShop(t, onMain), qa: serveShop(t, redesign), browser: testkit.Chromium(t)}
	s.pipeline = setUpPipeline(t, testkit.Suite(t, suite, testkit.PlaywrightCurrent), s.main.URL, s.qa.URL, "")
	return s
}

func sources(pages map[string]string) map[string]string {
	files := map[string]string{}
	for name, text := range pages {
		files["src/"+name+".html"] = text + "\n"
	}
	return files
}

// openRedesign opens a frontend PR from a new branch, and returns its head.
func (s story) openRedesign(branch string) string {
	_, err := s.shop.Commit("main", "Start", sources(oldShop))
	s.check(err)
	head, err := s.shop.Commit(branch, "Redesign", sources(redesign))
	s.check(err)
	_, err = s.shop.Open(standin.Issue{Title: "Redesign", Branch: branch, Labels: []string{"deploy-qa"}})
	s.check(err)
	return head
}

// expect runs a step with a state folder of its own, as on a fresh runner, and checks its exit code.
func (s story) expect(code int, step testkit.Step, values map[string]string) string {
	s.t.Helper()
	all := map[string]string{chromium.Variable: s.browser, "XDG_STATE_HOME": s.t.TempDir(), "OPENAI_API_KEY": "", "AZURE_OPENAI_API_KEY": ""}
	maps.Copy(all, values)
	out, err := s.try(s.dir, step, all)
	got := 0
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		got = exit.ExitCode()
	} else {
		s.check(err)
	}
	if s.t.Logf("$ %s\n%s", step.Run, out); got != code {
		s.t.Fatalf("exit code %d, want %d", got, code)
	}
	return out
}

// byHand is a command as a person with a token runs it.
func byHand(command string) testkit.Step {
	return testkit.Step{Run: command, Env: map[string]string{"GH_TOKEN": standin.DefaultToken}}
}

// verdicts returns the outcome in the last summary, and the titles in each list that has any.
func (s story) verdicts() string {
	var summary triage.Summary
	s.check(json.Unmarshal([]byte(testkit.ReadFile(s.t, s.dir, "repair-summary.json")), &summary))
	parts := []string{string(summary.Outcome)}
	for i, list := range [][]triage.Entry{summary.Fixed, summary.Regressions, summary.NeedsReview, summary.AlreadyRepaired, summary.NotReproduced, summary.Flaky} {
		var titles []string
		for _, entry := range list {
			titles = append(titles, entry.Title)
		}
		if len(list) > 0 {
			parts = append(parts, []string{"fixed", "regression", "review", "already", "passing", "flaky"}[i]+": "+strings.Join(titles, ", "))
		}
	}
	return strings.Join(parts, "; ")
}

func (s story) git(args ...string) string {
	out, err := s.tests.Git(args...)
	s.check(err)
	return out
}

// patch returns the changed lines of a branch of the test repository.
func (s story) patch(branch string) (lines string) {
	for line := range strings.Lines(s.git("diff", "--unified=0", "main", branch) + "\n") {
		if line[0] == '+' {
			lines += line
		}
	}
	return lines
}

// comment returns the one comment on an issue or a pull request.
func (s story) comment(repo *standin.Repo, number int) string {
	s.t.Helper()
	comments := repo.Issues()[number-1].Comments
	if len(comments) != 1 {
		s.t.Fatalf("%s#%d has %d comments", repo.Name, number, len(comments))
	}
	return comments[0].Body
}

func (s story) equal(what string, got, want any) {
	s.t.Helper()
	if fmt.Sprint(got) != fmt.Sprint(want) {
		s.t.Errorf("%s: got\n%v\nwant\n%v", what, got, want)
	}
}

func (s story) inOrder(text string, parts ...string) {
	s.t.Helper()
	rest := text
	for _, part := range parts {
		var found bool
		if _, rest, found = strings.Cut(rest, part); !found {
			s.t.Errorf("%q is missing or out of order in:\n%s", part, text)
			return
		}
	}
}

// dispatch has the frontend's step report these tests as failed, and returns the variables of the workflow that it starts.
func (s story) dispatch(head string, titles ...string) map[string]string {
	log := fmt.Sprintf("Running %d tests using 1 worker\n\n  %[1]d failed\n", len(titles))
	for _, title := range titles {
		log += "    shop.spec.js:1:1 › " + title + "\n"
	}
	frontend := s.t.TempDir()
	testkit.WriteFiles(s.t, frontend, map[string]string{"playwright-report": log})
	s.run(frontend, s.step("darn/frontend-actions.yml", "darn dispatch"), map[string]string{"GITHUB_REPOSITORY": "acme/shop", "GITHUB_SHA": head})
	sent := s.tests.Dispatches()
	event, err := sent[len(sent)-1].EventFile()
	s.check(err)
	testkit.WriteFiles(s.t, frontend, map[string]string{"event.json": string(event)})
	return map[string]string{"GITHUB_EVENT_PATH": filepath.Join(frontend, "event.json")}
}
