package e2e

import (
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/darn-dev/darn/internal/testkit"
	"github.com/darn-dev/darn/triage"
)

func TestAnEnvironmentFailureJudgesNoTest(t *testing.T) {
	down := httptest.NewServer(nil)
	down.Close()
	failingAfter := func(path string) string {
		var dead atomic.Bool
		return serve(t, basketPages, before, func(w http.ResponseWriter, r *http.Request) bool {
			if dead.CompareAndSwap(false, r.URL.Path == path); dead.Load() {
				w.WriteHeader(http.StatusInternalServerError)
			}
			return dead.Load()
		}).URL
	}
	up, otherPassword := serve(t, basketPages, before, nil).URL, serve(t, accountPages, before, signIn("another")).URL
	for _, c := range []struct {
		name, url, says string
		suite           files
		browser         bool
	}{
		{name: "site down", url: down.URL, says: "does not answer"},
		{name: "5xx everywhere", url: failingAfter("/"), says: "500"},
		{name: "site dies in mid-run", url: failingAfter("/api/order"), browser: true, says: "500"},
		{name: "no browser", url: up, says: "browser did not start"},
		{name: "wrong password", url: otherPassword, browser: true, says: "login fails", suite: files{"tests/basket.spec.ts": spec(loginTest)}},
		{name: "global setup", url: up, says: "the database is locked", suite: files{
			"playwright.config.ts": playwrightConfig("globalSetup: './seed.ts',"),
			"seed.ts":              "export default () => { throw new Error('the database is locked'); };\n",
		}},
		{name: "runner killed", url: up, says: "ended in mid-run", suite: files{
			"tests/basket.spec.ts": spec("test('runs out of memory', () => { process.kill(process.ppid, 'SIGKILL'); });\n"),
		}},
	} {
		t.Run(c.name, func(t *testing.T) {
			open := withoutBrowser
			if c.browser {
				open = newWorld
			}
			w := open(t, repository(t, basket, c.suite))

			r := w.darn(t, 3, "--url", c.url)

			if r.Outcome != triage.EnvironmentError || r.EnvironmentError == nil {
				t.Fatalf("the outcome is %s", r.Outcome)
			}
			holds(t, *r.EnvironmentError, c.says, "No test was judged")
			r.judged(t, nil)
			w.changed(t)
		})
	}
}

func TestBadInputNamesItsCause(t *testing.T) {
	site := serve(t, basketPages, after, nil)
	for _, c := range []struct {
		name, args, remove, says string
		suite                    files
	}{
		{name: "no project", remove: "playwright.config.ts", says: "no Playwright project"},
		{name: "not installed", remove: "node_modules", says: "not installed"},
		{name: "unknown spec", args: "--spec tests/nope.spec.ts", says: "nope.spec.ts"},
		{name: "no test at the line", args: "--spec tests/basket.spec.ts:1", says: "tests/basket.spec.ts:1"},
		{name: "malformed URL", args: "--baseline-url qa.example", says: "http://"},
		{name: "malformed diff", args: "--fe-diff pages/basket.ts", says: "not a unified diff"},
		{name: "malformed baseline", args: "--baseline pages/basket.ts", says: "not a baseline"},
		{name: "malformed config", suite: files{"darn.yaml": "prefer: [role\n"}, says: "darn.yaml"},
		{name: "misspelt key", suite: files{"darn.yaml": "prefre: [role]\n"}, says: "prefer"},
		{name: "updating snapshots", args: "-- -u", says: "changes expected values"},
		{name: "unknown Playwright flag", args: "-- --frobnicate", says: "--frobnicate"},
		{name: "spec that does not load", suite: files{"tests/other.spec.ts": "import './missing';\n"}, says: "missing"},
		{name: "config that does not load", suite: files{"playwright.config.ts": "throw new Error('set QA_USER');\n"}, says: "set QA_USER"},
	} {
		t.Run(c.name, func(t *testing.T) {
			w := withoutBrowser(t, repository(t, basket, c.suite))
			if c.remove != "" {
				check(t, os.Remove(filepath.Join(w.dir, c.remove)))
			}

			r := w.darn(t, 2, append([]string{"--url", site.URL}, strings.Fields(c.args)...)...)

			if r.Outcome != triage.Failed {
				t.Errorf("the outcome is %s", r.Outcome)
			}
			holds(t, r.Error, c.says, "\n")
			holds(t, r.stderr.String(), c.says)
			holds(t, testkit.ReadFile(t, r.summaryFile, ""), `"fixed": []`)
		})
	}
}
