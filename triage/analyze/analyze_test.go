package analyze

import (
	"errors"
	"fmt"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/darn-dev/darn/internal/config"
	"github.com/darn-dev/darn/internal/fault"
	"github.com/darn-dev/darn/internal/testkit"
	"github.com/darn-dev/darn/triage/report"
	"github.com/darn-dev/darn/triage/store"
)

const (
	wrongTotal = "Error: expect(locator).toHaveText(expected) failed\n\nLocator: getByTestId('total')\nExpected: \"$42\"\nReceived: \"$41\"\n\n" +
		"Call log:\n  - waiting for getByTestId('total')\n    9 × locator resolved to <b>$41</b>"
	noButton = "TimeoutError: locator.click: Timeout 500ms exceeded.\nCall log:\n  - waiting for getByRole('button', { name: 'Pay now' })"
	siteDown = "Error: page.goto: net::ERR_CONNECTION_REFUSED at https://qa.example.com/cart"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func equal[T any](t testing.TB, what string, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%s:\n got %+v\nwant %+v", what, got, want)
	}
}

// timeline feeds one series its runs, an hour and a commit apart.
type timeline struct {
	Analyzer
	t    testing.TB
	run  store.Run
	runs int
}

func newTimeline(t testing.TB) *timeline {
	s, err := store.Open(t.TempDir())
	must(t, err)
	t.Cleanup(func() { must(t, s.Close()) })
	return &timeline{
		t: t, Analyzer: Analyzer{Store: s, Settings: config.Default().Analyze},
		run: store.Run{Series: store.Series{Suite: "acme/tests", Branch: "main", Environment: "qa"}},
	}
}

func (l *timeline) advance(tests []report.Test) *report.Report {
	l.runs++
	l.run.Commit = fmt.Sprintf("%07d", l.runs)
	return &report.Report{Tests: tests, Started: time.Date(2026, 3, 2, l.runs, 0, 0, 0, time.UTC)}
}

func (l *timeline) analyze(r *report.Report) *Analysis { return l.Analyze(l.t.Context(), l.run, r) }

func (l *timeline) next(tests ...report.Test) *Analysis {
	l.t.Helper()
	analysis := l.analyze(l.advance(tests))
	must(l.t, analysis.failed)
	return analysis
}

// passing makes a test from "file title".
func passing(name string) report.Test {
	file, title, _ := strings.Cut(name, " ")
	return report.Test{
		TestRef: store.TestRef{File: "tests/" + file + ".spec.ts", Title: title, TitlePath: []string{title}},
		Status:  report.Passed, Attempts: 1, Framework: report.Playwright, InSuite: true,
	}
}

func failing(name, message string) report.Test {
	test := passing(name)
	test.Status, test.Error = report.Failed, message
	return test
}

func alertsOf(a *Analysis) []string {
	var all []string
	for _, alert := range a.Alerts {
		text := string(alert.Kind)
		for _, test := range alert.Tests {
			text += " " + test.Title
		}
		all = append(all, text)
	}
	return all
}

func TestTheReportDecidesOnlyWhatItStates(t *testing.T) {
	value := func(expected, received, code string) string {
		return fmt.Sprintf("Error: expect(received).toBe(expected)\n\nExpected: %s\nReceived: %s\n\n> 3 | %s", expected, received, code)
	}
	for _, c := range []struct {
		want            store.Class
		error, snapshot string
	}{
		{store.ProductBug, wrongTotal, ""},
		{store.ProductBug, value("200", "500", "expect(response.status()).toBe(200)"), ""},
		{store.ProductBug, value("200", "503", "expect(stock).toBe(200)"), ""},
		{store.ProductBug, value(`"saved"`, `"ECONNREFUSED"`, ""), ""},
		{store.ProductBug, noButton + "\n  - locator resolved to <button disabled>\n  - element is not enabled", ""},
		{store.ProductBug, noButton, `- heading "Internal Server Error" [level=1]`},
		{store.ProductBug, "AssertionError: Timed out retrying after 4000ms: expected '<li>' to have text 'a'", ""},
		{store.ScriptError, "ReferenceError: cart is not defined", ""},
		{store.ScriptError, "TypeError: page.clik is not a function", ""},
		{store.ScriptError, "Expected to fail, but passed.", ""},
		{store.Environment, siteDown, ""},
		{store.Environment, "Error: browserType.launch: Executable doesn't exist at /x", ""},
		{store.Environment, noButton, `- heading "502 Bad Gateway" [level=1]`},
		{store.Environment, value("200", "503", "expect(response.status()).toBe(200)"), ""},
		{store.Undecided, noButton, ""},
		{store.Undecided, "Error: strict mode violation: getByText('ECONNRESET') resolved to 2 elements:", ""},
		{store.Undecided, value("true", "false", "expect(await button.isVisible()).toBe(true)"), ""},
		{store.Undecided, "Error: expect(locator).toHaveCount(expected)\n\nLocator: locator('li')\nExpected: 2\nReceived: 0\n\nCall log:\n  - 4 × locator resolved to 0 elements", ""},
		{store.Undecided, "Error: expect(page).toHaveScreenshot(expected)\n\n  61 pixels are different.", ""},
		{store.Undecided, "Error: page.evaluate: TypeError: window.cart.add is not a function", ""},
		{store.Undecided, "TypeError: Cannot read properties of undefined (reading 'id')", ""},
		{store.Undecided, "Error: page.goto: net::ERR_TOO_MANY_REDIRECTS at https://qa.example.com/", ""},
		{store.Undecided, "AssertionError: Timed out retrying after 4000ms: Expected to find element: `.a`, but never found it.", ""},
		{store.Undecided, "Test timeout of 30000ms exceeded.", ""},
		{store.Undecided, "", ""},
	} {
		got, _ := fromReport(&report.Test{Status: report.Failed, Snapshot: c.snapshot}, report.ParseError(c.error))
		equal(t, c.error+c.snapshot, got, c.want)
	}
}

func TestFailuresWithOneCauseFormOneGroup(t *testing.T) {
	a := newTimeline(t).next(
		failing("a one", noButton), failing("b two", strings.ReplaceAll(noButton, "click", "hover")),
		failing("a three", wrongTotal), failing("b four", strings.ReplaceAll(wrongTotal, "$41", "$40")),
		failing("a five", "Test timeout of 30000ms exceeded."), failing("a six", "Test timeout of 30000ms exceeded."),
		failing("a seven", siteDown), failing("b eight", siteDown+"/other"),
	)
	var groups []string
	for _, group := range a.Results.Groups {
		groups = append(groups, fmt.Sprint(group.Class, len(group.Tests)))
	}
	equal(t, "groups", groups, []string{"product_bug2", "undecided2", "undecided1", "undecided1", "environment2"})
	equal(t, "alerts of a first run", alertsOf(a), nil)
	equal(t, "outcome", a.Err(), fault.ErrNeedsPerson)
}

func TestOneFailingAnalysisStopsNoOther(t *testing.T) {
	l := newTimeline(t)
	l.next(passing("a one"))
	l.Settings.Catalogue, l.URL, l.Healer = "missing.yaml", "https://qa.example.com", &healer{err: errors.New("the browser crashed")}
	statuses := func(a *Analysis) (all string) {
		for _, activity := range a.Activity {
			all += activity.Analysis + ":" + activity.Status + " "
		}
		return all
	}
	a := l.analyze(l.advance([]report.Test{failing("a one", noButton)}))
	equal(t, "activity", statuses(a), "results:done guard:done flakes:done coverage:failed healer:failed ")
	equal(t, "alerts", alertsOf(a), []string{"newly_failing one"})
	if err := a.Err(); !strings.Contains(err.Error(), "the browser crashed") || !strings.Contains(err.Error(), "missing.yaml") {
		t.Errorf("got %v", err)
	}

	must(t, l.Store.Close())
	a = l.analyze(l.advance([]report.Test{failing("a one", wrongTotal)}))
	equal(t, "without a store", a.Results.ByClass, map[store.Class]int{store.ProductBug: 1})
	equal(t, "is a failure", strings.Contains(a.Err().Error(), "store the run"), true)
}

func TestAGreenRunWithAnErrorOutsideItsTestsIsNotGreen(t *testing.T) {
	l := newTimeline(t)
	r := l.advance([]report.Test{passing("a one")})
	r.Errors = []string{"Error: teardown broke"}
	a := l.analyze(r)
	equal(t, "an input error", errors.Is(a.Err(), fault.ErrInput), true)
	equal(t, "in the step summary", strings.Contains(a.Markdown(), "teardown broke"), true)
}

func TestCoverage(t *testing.T) {
	l := newTimeline(t)
	l.Dir = t.TempDir()
	l.Settings.Catalogue = filepath.Join(l.Dir, "scenarios.csv")
	testkit.WriteFiles(t, l.Dir, map[string]string{
		"scenarios.csv":   "id,title,domain\nCART-1,Add,Cart\nCART-2,Remove,Cart\nCART-3,Empty,Cart\nPAY-1,Card,Pay\nPAY-2,Refund,Pay\nPAY-3,Invoice,Pay\n",
		"tests/b.spec.ts": "test('[PAY-1] by card', () => {});",
	})
	tagged, noted, off := passing("a adds"), failing("a removes", wrongTotal), passing("a PAY-2 refunds")
	tagged.Tags, noted.Annotations, off.Status = []string{"cart-1"}, []report.Annotation{{Type: "scenario", Description: "CART-2, CART-30"}}, report.Skipped
	others := []report.Test{tagged, noted, off, passing("a invoice")}

	want := []DomainCoverage{{"Cart", Share{3, 2, 66.7}}, {"Pay", Share{3, 1, 33.3}}}
	coverage := l.next(append(others, passing("b [PAY-1] by card"))...).Coverage
	equal(t, "domains", coverage.Domains, want)
	var next []string
	for _, gap := range coverage.Gaps {
		next = append(next, gap.Next)
	}
	equal(t, "next steps", next, []string{
		"Write a test, and tag it @CART-3",
		"Enable its test, which is skipped: tests/a.spec.ts › PAY-2 refunds",
		"Add the tag @PAY-3 to the test of the same name: tests/a.spec.ts › invoice",
	})
	equal(t, "a partial run", l.next(others...).Coverage.Domains, want)
	testkit.WriteFiles(t, l.Dir, map[string]string{"tests/b.spec.ts": ""})
	equal(t, "a removed test", l.next(others...).Coverage.Covered, 2)
}

func TestTheSameRunTwiceChangesNothingThatTheViewsShow(t *testing.T) {
	l := newTimeline(t)
	views := Views{l.Store, l.run.Suite}
	l.play("PRP", failing("a one", noButton))
	r := l.advance([]report.Test{failing("a one", wrongTotal)})
	first := l.analyze(r)
	shown := func() []any {
		runs, err1 := views.Runs(10)
		alerts, err2 := views.Alerts(runs[0])
		results, err3 := views.Results(runs[0])
		flakes, err4 := views.Flakes(l.run.Series)
		activity, err5 := views.Activity(10)
		must(t, errors.Join(err1, err2, err3, err4, err5))
		equal(t, "sizes", []int{len(runs), len(alerts), len(results.Groups), len(flakes), len(activity)}, []int{4, 1, 1, 1, 20})
		return []any{runs, alerts, results, flakes, activity}
	}
	before := shown()
	l.run.Key = "a later job"
	second := l.analyze(r)
	equal(t, "repeated", [2]bool{first.Repeated, second.Repeated}, [2]bool{false, true})
	equal(t, "alerts", second.Alerts, first.Alerts)
	equal(t, "views", shown(), before)
}

func TestUntrustedTextStaysText(t *testing.T) {
	t.Setenv("QA_PASSWORD", "correct-horse")
	l, bugs := newTimeline(t), &filer{}
	l.Bugs, l.run.Branch = bugs, "@team"
	a := l.next(failing("a \x1b[2J`x`\n::error::correct-horse <img src=x>", strings.ReplaceAll(wrongTotal, "$41", "```correct-horse")))
	for name, text := range map[string]string{"text": a.Text(), "Markdown": a.Markdown(), "issue": (*bugs)[0].Title + (*bugs)[0].Body} {
		for _, unwanted := range []string{"\x1b", "\n::error", "correct-horse"} {
			if strings.Contains(text, unwanted) {
				t.Errorf("%q in the %s:\n%s", unwanted, name, text)
			}
		}
		if name != "text" && (strings.Contains(text, " @team") || !strings.Contains(text, "<img src=x> ``")) {
			t.Errorf("live Markdown in the %s:\n%s", name, text)
		}
	}
}

func TestRunFromCI(t *testing.T) {
	from := func(variables map[string]string) store.Run {
		return RunFromCI(func(name string) string { return variables[name] })
	}
	equal(t, "Actions", from(map[string]string{
		"GITHUB_RUN_ID": "7", "GITHUB_RUN_ATTEMPT": "2", "GITHUB_REPOSITORY": "acme/tests", "GITHUB_HEAD_REF": "topic", "GITHUB_REF_NAME": "3/merge", "GITHUB_SHA": "abc",
	}), store.Run{Series: store.Series{Branch: "topic"}, Key: "github-7-2", Commit: "abc", Link: "https://github.com/acme/tests/actions/runs/7"})
	equal(t, "Drone", from(map[string]string{
		"DRONE_BUILD_NUMBER": "7", "DRONE_BRANCH": "main", "DRONE_SOURCE_BRANCH": "topic", "DRONE_COMMIT_SHA": "abc", "DRONE_DEPLOY_TO": "qa",
	}), store.Run{Series: store.Series{Branch: "topic", Environment: "qa"}, Key: "drone-7", Commit: "abc"})
}

func TestEveryCloneHasTheSameSuiteName(t *testing.T) {
	for _, remote := range []string{"git@github.com:Acme/tests.git", "https://x:token@github.com/acme/tests"} {
		dir := testkit.Repo(t, map[string]string{"e2e/a.ts": ""})
		testkit.Git(t, dir, "remote", "add", "origin", remote)
		equal(t, remote, SuiteName(t.Context(), filepath.Join(dir, "e2e")), "acme/tests/e2e")
	}
}
