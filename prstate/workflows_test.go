package prstate_test

import (
	"errors"
	"fmt"
	"maps"
	"strings"
	"testing"

	"github.com/darn-dev/darn/internal/config"
	"github.com/darn-dev/darn/internal/fault"
	"github.com/darn-dev/darn/internal/standin"
	"github.com/darn-dev/darn/prstate/event"
	"github.com/darn-dev/darn/prstate/followup"
	"github.com/darn-dev/darn/prstate/hub"
	"github.com/darn-dev/darn/prstate/nightly"
	"github.com/darn-dev/darn/triage/report"
	"github.com/darn-dev/darn/triage/store"
)

const buysFails = "cart.spec.ts|buys|unexpected"

// dispatch runs where the frontend's build does: outside the test repository.
func (w *world) dispatch(reports ...string) string {
	w.Helper()
	said, err := event.Dispatch{Config: must(config.Load(w.TempDir())), Reports: reports, Repo: "acme/tests", Hub: w.hub()}.Send(w.Context())
	w.check(err)
	return said
}

func TestDispatchToComment(t *testing.T) {
	t.Parallel()
	for name, variables := range map[string]func(*world) map[string]string{
		"Drone": func(w *world) map[string]string {
			return map[string]string{"DRONE_REPO": "acme/shop", "DRONE_PULL_REQUEST": "1", "DRONE_COMMIT_SHA": w.head}
		},
		"Actions": func(w *world) map[string]string {
			return map[string]string{"GITHUB_REPOSITORY": "acme/shop", "GITHUB_SHA": strings.Repeat("c", 40),
				"GITHUB_EVENT_PATH": w.file("event.json", object{"pull_request": object{"number": 1, "head": object{"sha": w.head}}})}
		},
		"a push": func(w *world) map[string]string {
			return map[string]string{"DRONE_REPO": "acme/shop", "DRONE_COMMIT_SHA": w.head}
		},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			maps.Copy(w.env, variables(w))
			w.has(w.dispatch(w.file("r.json", jsonReport(buysFails))), "Sent frontend-smoke-failed to acme/tests for acme/shop#1")
			w.options.PR, w.options.Specs, w.options.EventFile = "", nil, w.file("event.json", string(must(w.tests.Dispatches()[0].EventFile())))
			s := w.prepare()
			w.equal("tests", wanted(s.job), "[tests/cart.spec.ts:3 buys]")
			s.mend("buy", "purchase").publish()
			w.has(w.comment(), "Already repaired")
		})
	}
}

func TestDispatchSaysWhyItSendsNothingAndKeepsWithinTheLimit(t *testing.T) {
	w := newWorld(t)
	maps.Copy(w.env, map[string]string{"DRONE_REPO": "acme/shop", "DRONE_COMMIT_SHA": strings.Repeat("c", 40)})
	red := w.file("r.json", jsonReport(buysFails))
	w.has(w.dispatch(), "Sent nothing", "no report")
	w.has(w.dispatch(red+".missing"), "Sent nothing", "no report")
	w.has(w.dispatch(w.file("r.json", jsonReport("cart.spec.ts|blinks|flaky"))), "Sent nothing", "no test failed")
	w.has(w.dispatch(red), "Sent nothing", "not for an open pull request")
	w.env["DRONE_COMMIT_SHA"] = w.head
	w.shop.Edit(1, func(pull *standin.Issue) { pull.Labels = nil })
	w.has(w.dispatch(red), "Sent nothing", "no label", "deploy-qa")
	w.equal("writes", w.github.Writes(), "[]")

	w.shop.Edit(1, func(pull *standin.Issue) { pull.Labels = []string{"deploy-qa"} })
	must(w.tests.Commit("main", "Add an example", map[string]string{"an/example/darn.yaml": "smoke: x\n"}))
	var many []string
	for i := range 2000 {
		many = append(many, fmt.Sprintf("cart.spec.ts|<test> %d|unexpected", i))
	}
	w.dispatch(w.file("r.json", jsonReport(many...)))
	w.equal("specs", string(w.tests.Dispatches()[0].Payload["specs"]), `[{"file":"cart.spec.ts"}]`)
}

func TestDispatchReadsTheSettingsOfTheSuiteThatItIsGiven(t *testing.T) {
	w := newWorld(t)
	maps.Copy(w.env, map[string]string{"DRONE_REPO": "acme/shop", "DRONE_COMMIT_SHA": w.head})
	must(w.tests.Commit("main", "Add a suite", map[string]string{"apps/e2e/darn.yml": "environments: {preview: {url: 'http://preview.invalid'}}\n"}))
	dispatch := event.Dispatch{Config: w.options.Config, Reports: []string{w.file("r.json", jsonReport(buysFails))}, Repo: "acme/tests", Hub: w.hub()}
	for folder, want := range map[string]string{"./apps/e2e/": "on preview", ".": "on qa", "apps": "acme/tests/apps has no darn.yaml", "app/e2e": "has no folder"} {
		dispatch.Suite = folder
		w.has(fmt.Sprint(dispatch.Send(t.Context())), want)
	}
}

func (w *world) tryNightly(shards ...string) (nightly.Result, error) {
	var paths []string
	for _, shard := range shards {
		paths = append(paths, w.file("shard.json", shard))
	}
	run := must(report.Read(w.Context(), report.Options{Dir: w.dir}, paths...))
	return nightly.Update(w.Context(), w.client(), hub.Repo{Owner: "acme", Name: "tests"}, run, w.getenv)
}

func (w *world) nightly(shards ...string) string {
	w.Helper()
	result, err := w.tryNightly(shards...)
	w.check(err)
	return fmt.Sprint(result.Issue, result.Heal)
}

func TestTheNightlyIssueHealsEachSetOnceAndClosesWhenGreen(t *testing.T) {
	w := newWorld(t)
	w.useToken(standin.Token{Login: "github-actions[bot]"})
	buys, opens, green := jsonReport(buysFails), jsonReport("home.spec.ts|opens @smoke|unexpected"), jsonReport("home.spec.ts|fine|expected")
	w.equal("green", w.nightly(green), "0 false")
	w.env["GITHUB_RUN_ID"], w.env["GITHUB_RUN_ATTEMPT"] = "1", "1"
	w.equal("red", w.nightly(buys, green), "1 true")
	w.env["GITHUB_RUN_ATTEMPT"] = "2"
	w.equal("retried", w.nightly(buys, green), "1 true")
	w.env["GITHUB_RUN_ID"] = "2"
	w.equal("the same", w.nightly(green, buys), "1 false")
	w.equal("more", w.nightly(buys, opens), "1 true")
	issue := w.tests.Issues()[0]
	w.has(fmt.Sprint(issue.Labels, issue.Title, issue.Body), "[auto-heal]", "2 failing tests", "actions/runs/2", "`tests/home.spec.ts › opens @smoke [chromium]`", "Timeout")
	w.equal("as before", w.nightly(buys), "1 false")

	for _, unfinished := range []string{jsonReport(), strings.Replace(green, `"rootDir"`, `"shard":{"current":1,"total":2},"rootDir"`, 1)} {
		_, err := w.tryNightly(unfinished)
		w.equal("refused, and closed", []bool{errors.Is(err, fault.ErrInput), w.tests.Issues()[0].Closed}, "[true false]")
	}
	w.equal("green again", w.nightly(green), "0 false")
	w.equal("closed", w.tests.Issues()[0].Closed, true)
	w.equal("red again", w.nightly(buys), "2 true")
}

func TestAnIssueBecomesAPullRequestOrAnAnalysis(t *testing.T) {
	w := newWorld(t)
	must(w.tests.Commit("main", "Add the site", map[string]string{"site/nav.html": "<nav>\n<a>COTACT US</a>\n"}))
	w.nightly(jsonReport(buysFails))
	w.options.PR, w.options.Specs, w.options.Issue = "", nil, 1
	s := w.prepare()
	w.equal("tests", wanted(s.job), "[tests/cart.spec.ts:3 buys]")
	s.regress(store.Proposal{Locator: "getByRole('link', { name: 'CONTACT US' })", Observed: `a link named "COTACT US"`}).publish()
	w.has(w.tests.Issues()[0].Comments[0].Body, "fault of the website", "Likely fix: in `site/nav.html:2`, change `COTACT US` to `CONTACT US`")
	w.equal("branches", must(w.tests.Git("branch")), "* main")

	w.nightly(jsonReport(buysFails, "cart.spec.ts|pays|unexpected"))
	links := w.prepare().mend("buy", "purchase").publish()
	w.prepare().mend("buy", "purchase").publish()
	issues := w.tests.Issues()
	w.equal("issues, comments and branch", []any{len(issues), len(issues[0].Comments), issues[1].Branch}, "[2 2 darn/issue-1]")
	w.has(issues[0].Comments[1].Body, links.PullRequest)
}

func TestOnlyIssuesFromDarnOrFromWritersAreActedOn(t *testing.T) {
	w := newWorld(t)
	w.options.PR, w.options.Specs, w.options.NoPublish = "", nil, true
	open := func(author, body string) {
		w.options.Issue = must(w.tests.Open(standin.Issue{Author: author, Body: body})).Number
	}
	for _, author := range []string{"stranger", "other-app[bot]"} {
		open(author, "tests/home.spec.ts fails")
		w.refuses(fault.ErrInput, "no write access")
	}
	open("stranger", hub.Marker("nightly")+"\ntests/home.spec.ts")
	w.refuses(fault.ErrInput, "no write access")
	w.equal("a forged issue is not reused", w.nightly(jsonReport(buysFails)), "4 true")

	w.tests.AddWriter("colleague")
	open("colleague", "Something fails")
	w.refuses(fault.ErrInput, "names no spec")
	open("colleague", "`tests/home.spec.ts:14` fails")
	w.equal("tests", wanted(w.prepare().job), "[tests/home.spec.ts:0]")
}

func (w *world) followup(pr, eventFile string) {
	w.Helper()
	w.check(followup.Run(w.Context(), followup.Options{
		Config: w.options.Config, StateDir: w.options.StateDir, PR: pr, EventFile: eventFile, Hub: w.hub(), Say: w.say,
	}))
}

func TestAMergedRepairRestartsTheFrontendsBuildsOnce(t *testing.T) {
	w := newWorld(t)
	drone := w.withDrone()
	drone.AddBuild(standin.Build{Repo: w.shop, SHA: w.head, Status: "failure"})
	w.shop.AddRun(standin.Run{Workflow: 1, SHA: w.head, Failed: true})
	w.shop.AddRun(standin.Run{Workflow: 2, SHA: w.head})
	w.prepare().mend("buy", "purchase").publish()
	closed := w.file("event.json", object{"action": "closed", "pull_request": object{"number": 1}, "repository": object{"full_name": "acme/tests"}})
	restarts := func() []int { return []int{len(drone.Builds()) - 1, w.shop.Runs()[0].Reruns, w.shop.Runs()[1].Reruns} }
	w.followup("", closed)
	w.equal("before the merge", restarts(), "[0 0 0]")
	w.check(w.tests.Merge(1, true))
	w.followup("", "")
	w.equal("on a schedule", restarts(), "[0 0 0]")
	w.followup("", closed)
	w.followup("1", "")
	w.equal("after it", restarts(), "[1 1 0]")
	w.has(w.said, "Restarted the failed jobs", "as build 2", "no failed build")
	w.check(w.shop.Merge(1, true))
	w.followup("", "")
	w.has(w.said, "no bridges")
}

func TestAnAbandonedFrontendPRIsToldOnItsRepair(t *testing.T) {
	w := newWorld(t)
	w.prepare().mend("buy", "purchase").publish()
	w.shop.Edit(1, func(pull *standin.Issue) { pull.Closed = true })
	w.followup("acme/shop#1", "")
	w.followup("", w.file("event.json", `{"schedule": "0 * * * *"}`))
	repair := w.tests.Issues()[0]
	w.equal("comments, and closed", []any{len(repair.Comments), repair.Closed}, "[1 false]")
	w.has(repair.Comments[0].Body, "acme/shop#1 was closed without being merged")
}

func TestAMergedFrontendPRHasItsBridgesRemoved(t *testing.T) {
	w := newWorld(t)
	w.prepare().mend("buy", "purchase").publish()
	const bridged = "export const buy = (page) => page.getByTestId('purchase').or(/* acme/shop#1 */ page.getByTestId('buy'));\n" +
		"export const pay = (page) => page.getByTestId('new').or(/* acme/shop#12 */ page.getByTestId('pay'));\n"
	must(w.tests.Commit(repairBranch, "Bridge", map[string]string{"pages/cart.ts": bridged}))
	w.check(errors.Join(w.tests.Merge(1, false), w.shop.Merge(1, true)))
	w.options.Config.Lint = "! grep -F \"('purchase');\""
	w.has(followup.Run(t.Context(), followup.Options{Config: w.options.Config, StateDir: w.options.StateDir, Hub: w.hub(), Say: w.say}), "linter refuses pages/cart.ts")
	w.options.Config.Lint, w.options.Config.Format = "", "perl -pi -e 's/;$//'"
	w.github.Inject(standin.Interruption(1, false))
	w.has(followup.Run(t.Context(), followup.Options{Config: w.options.Config, StateDir: w.options.StateDir, Hub: w.hub(), Say: w.say}), "502")
	w.github.Recover()
	w.followup("", "")
	w.followup("acme/shop#1", "")
	issues := w.tests.Issues()
	w.equal("PRs", []any{len(issues), issues[1].Draft, issues[1].Title}, "[2 true Remove the bridges for acme/shop#1]")
	w.has(must(w.tests.Git("show", issues[1].Branch+":pages/cart.ts")), "page.getByTestId('purchase')\n", "acme/shop#12")
}
