package main

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/darn-dev/darn/internal/standin"
	"github.com/darn-dev/darn/internal/testkit"
	"github.com/darn-dev/darn/triage/analyze"
)

// analyzeJob runs programs as a CI job would, but with none of this machine's CI variables or state.
type analyzeJob struct {
	t   *testing.T
	dir string
	env []string
}

func (j analyzeJob) run(program string, args ...string) (stdout, stderr string, exit int) {
	j.t.Helper()
	cmd := exec.CommandContext(j.t.Context(), program, args...)
	cmd.Env = slices.DeleteFunc(os.Environ(), func(variable string) bool {
		return slices.ContainsFunc([]string{"GITHUB_", "DRONE_", "DARN_", "OPENAI_"}, func(prefix string) bool { return strings.HasPrefix(variable, prefix) })
	})
	var out, errs strings.Builder
	cmd.Dir, cmd.Stdout, cmd.Stderr = j.dir, &out, &errs
	cmd.Env = append(append(cmd.Env, "XDG_STATE_HOME="+j.t.TempDir()), j.env...)
	if err := cmd.Run(); cmd.ProcessState == nil {
		j.t.Fatal(err)
	}
	return out.String(), errs.String(), cmd.ProcessState.ExitCode()
}

var analyzedSuite = map[string]string{
	"playwright.config.js": `module.exports = {
  testDir: 'tests', workers: 1, reporter: [['html', { open: 'never' }]], expect: { timeout: 700 },
  use: { baseURL: process.env.SHOP, actionTimeout: 1500, screenshot: 'only-on-failure', launchOptions: { executablePath: process.env.CHROMIUM_PATH } },
};`,
	"scenarios.yaml": "Cart:\n  - {id: CART-1, title: Show the total}\n  - {id: CART-2, title: Apply a coupon}\n",
	"tests/shop.spec.js": `const { test, expect } = require('@playwright/test');

test('total', { tag: '@CART-1' }, async ({ page }) => {
  await page.goto('/');
  await page.getByLabel('Password').fill('typed-in-the-test');
  await expect(page.getByTestId('total')).toHaveText('$42');
});

test('pay', async ({ page }) => {
  await page.goto('/');
  await page.locator('#pay').click();
  await expect(page.getByRole('status')).toHaveText('Paid');
});

test.describe(() => {
  test.describe.configure({ retries: 1 });
  test('stock', async ({ request }) => {
    expect(await (await request.get('/stock')).text()).toBe('ready');
  });
});
`,
}

func TestAnalyzeFollowsRealRunsOverTime(t *testing.T) {
	var broken atomic.Bool
	var stockCalls atomic.Int32
	var shop *httptest.Server
	pages := http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		total, button := "$42", "pay"
		if broken.Load() && strings.HasSuffix(shop.URL, r.Host) {
			total, button = "$41", "checkout-pay"
		}
		switch {
		case r.URL.Path != "/stock":
			fmt.Fprintf(w, `<!DOCTYPE html><label>Password <input type="password"></label><p data-testid="total">%s</p>
				<button id="%s" onclick="this.nextSibling.textContent = 'Paid'">Pay</button><p role="status"></p>`, total, button)
		case stockCalls.Add(1) == 2:
			fmt.Fprint(w, "warming up")
		default:
			fmt.Fprint(w, "ready")
		}
	})
	shop = httptest.NewServer(pages)
	defer shop.Close()
	baseline := httptest.NewServer(pages)
	defer baseline.Close()
	github := standin.NewGitHub(t.TempDir())
	defer github.Close()
	frontend, err := github.AddRepo("acme/shop")
	if err != nil {
		t.Fatal(err)
	}
	darn, stepSummary := testkit.Darn(t), filepath.Join(t.TempDir(), "summary.md")
	job := analyzeJob{t: t, dir: testkit.Suite(t, analyzedSuite, testkit.PlaywrightCurrent)}
	for name, value := range github.Env() {
		job.env = append(job.env, name+"="+value)
	}
	job.env = append(job.env, "SHOP="+shop.URL, "CHROMIUM_PATH="+testkit.Chromium(t), "GITHUB_STEP_SUMMARY="+stepSummary)

	playwright := func() { job.run("node", "node_modules/@playwright/test/cli.js", "test") }
	expect := func(version string, wantExit int, want string, flags ...string) (a analyze.Analysis) {
		t.Helper()
		stdout, stderr, exit := job.run(darn, append([]string{"analyze", "playwright-report", "--json", "--history", ".history", "--env", "qa",
			"--deployment-version", version, "--catalogue", "scenarios.yaml", "--bugs-in", "acme/shop", "--report-url", "https://reports.example/7"}, flags...)...)
		if err := json.Unmarshal([]byte(stdout), &a); err != nil {
			t.Fatal(err, stderr)
		}
		var found []string
		for _, failure := range a.Results.Failures {
			found = append(found, fmt.Sprint(failure.Title, "=", failure.Class))
		}
		slices.Sort(found)
		for _, alert := range a.Alerts {
			found = append(found, fmt.Sprint(alert.Kind, ":", len(alert.Tests)))
		}
		if got := strings.Join(found, " "); got != want || exit != wantExit {
			t.Fatalf("version %s: exit %d with %q, want %d with %q\n%s%s", version, exit, got, wantExit, want, stderr, stdout)
		}
		return a
	}

	playwright()
	if green := expect("1", 0, ""); green.Coverage.Percent != 50 {
		t.Errorf("coverage: %+v", green.Coverage)
	}

	broken.Store(true)
	playwright()
	const redFindings = "pay=undecided stock=flaky total=product_bug newly_failing:2"
	red := expect("2", 1, redFindings)
	if suspect := red.Alerts[0].Suspect.String(); suspect != "version 1 → 2" || len(red.Flakes) != 1 || red.Flakes[0].Title != "stock" {
		t.Errorf("suspect %q, flakes %+v", suspect, red.Flakes)
	}
	if again := expect("2", 1, redFindings); !again.Repeated || len(github.Writes()) != 1 {
		t.Errorf("the same run again: repeated %v, writes %v", again.Repeated, github.Writes())
	}
	issue := frontend.Issues()[0].Body
	for text, wanted := range map[string]bool{
		"shop.spec.js › total": true, "**failed**": true, `Received: "$41"`: true, "(<https://reports.example/7/data/": true, "typed-in-the-test": false,
	} {
		if strings.Contains(issue, text) != wanted {
			t.Errorf("%q should be %v in the issue:\n%s", text, wanted, issue)
		}
	}

	probed := expect("2", 1, "pay=script_error stock=flaky total=product_bug newly_failing:2", "--url", shop.URL, "--baseline-url", baseline.URL)
	if queue := probed.Approvals; len(queue) != 1 || !queue[0].Proved || queue[0].Old.Matches != "none" || queue[0].New.Matches != "one" || len(frontend.Issues()) != 1 {
		t.Errorf("queue %+v, issues %+v", queue, frontend.Issues())
	}

	shop.Close()
	playwright()
	if outage := expect("2", 3, "pay=environment stock=environment total=environment outage:1"); len(outage.Approvals) != 1 {
		t.Errorf("the queue after an outage: %+v", outage.Approvals)
	}

	if summary := testkit.ReadFile(t, "", stepSummary); !strings.Contains(summary, "### Alerts") {
		t.Errorf("step summary:\n%s", summary)
	}
	if status := testkit.Git(t, job.dir, "status", "--porcelain"); status != "" {
		t.Errorf("left in the tree:\n%s", status)
	}
}

func TestAnalyzeExitCodes(t *testing.T) {
	darn, job := testkit.Darn(t), analyzeJob{t: t, dir: t.TempDir()}
	testkit.WriteFiles(t, job.dir, map[string]string{
		"green.json":  `{"results": {"tests": [{"name": "a", "status": "passed"}]}}`,
		"empty.json":  `{"results": {"tests": []}}`,
		"outage.json": `{"suites": [], "errors": [{"message": "Error: connect ECONNREFUSED 10.0.0.1:443"}]}`,
	})
	for _, c := range []struct {
		args string
		exit int
		want string
	}{
		{"green.json --ctrf out/merged.json", 0, "1 test in 1 report: 1 passed"},
		{"out/merged.json --markdown", 0, "## 1 test"},
		{"green.json --json", 0, `"approvals": []`},
		{"", 2, "no report was given"},
		{"empty.json", 2, "is empty"},
		{"green.json empty.json", 2, "empty.json is empty"},
		{"outage.json", 3, "ECONNREFUSED"},
		{"green.json --catalogue none.csv", 2, "guard, skipped"},
		{"green.json --threshold 75", 2, "from 0 to 1"},
		{"green.json --window 0", 2, "--window cannot be 0"},
		{"green.json --url qa", 2, "not a usable URL"},
		{"green.json --bugs-in shop", 2, "owner/name"},
		{"green.json --history green.json", 2, "Pass a folder"},
	} {
		stdout, stderr, exit := job.run(darn, append([]string{"analyze"}, strings.Fields(c.args)...)...)
		if exit != c.exit || !strings.Contains(stdout+stderr, c.want) {
			t.Errorf("darn analyze %s: exit %d, want %d and %q\n%s%s", c.args, exit, c.exit, c.want, stdout, stderr)
		}
	}
}
