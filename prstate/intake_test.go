package prstate_test

import (
	"errors"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding/unicode"

	"github.com/darn-dev/darn/internal/config"
	"github.com/darn-dev/darn/internal/fault"
	"github.com/darn-dev/darn/internal/standin"
	"github.com/darn-dev/darn/internal/testkit"
	"github.com/darn-dev/darn/prstate"
)

// refuses checks that the preflight stops with this kind of fault and these words.
func (w *world) refuses(kind error, parts ...string) {
	w.Helper()
	_, err := w.tryPrepare()
	if !errors.Is(err, kind) {
		w.Fatalf("got %v, want %v with %q", err, kind, parts)
	}
	w.has(err, parts...)
}

func utf16(text string) string {
	return must(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(strings.ReplaceAll(text, "\n", "\r\n")))
}

func TestALocalJobNeedsNoGitAndNoToken(t *testing.T) {
	t.Parallel()
	w, dir := &world{T: t}, t.TempDir()
	testkit.WriteFiles(t, dir, map[string]string{"tests/cart.spec.ts": "", "tests/(shop)/home.spec.ts": "", "tests/util.ts": "", "a/twin.spec.ts": "", "b/twin.spec.ts": ""})
	outside := w.file("outside.spec.ts", "")
	w.check(os.Symlink(outside, filepath.Join(dir, "link.spec.ts")))
	local := prstate.Options{Config: must(config.Load(dir)), Getenv: w.getenv}
	w.options = local
	job := w.prepare().job
	w.equal("the suite", []any{job.Tests, job.OnlyListed, job.Dir}, []any{"[]", false, dir})

	w.options.Specs = []string{"cart.spec.ts:12:5", filepath.Join(dir, "tests/cart.spec.ts"), `tests\(shop)\home.spec.ts`, "./tests/"}
	w.options.DiffFile = w.file("fe.diff", utf16("-a\n+é\n"))
	job = w.prepare().job
	w.equal("specs", wanted(job), "[tests/cart.spec.ts:12 tests/cart.spec.ts:0 tests/(shop)/home.spec.ts:0 tests/(shop)/home.spec.ts:0 tests/cart.spec.ts:0]")
	w.equal("the diff", string(job.Diff), "-a\n+é\n")
	for _, spec := range []string{"missing.spec.ts", "twin.spec.ts", outside, "../cart.spec.ts", "link.spec.ts", "--config=x", ""} {
		w.options.Specs = []string{spec}
		w.refuses(fault.ErrInput, "the spec")
	}

	w.options = local
	w.options.Reports = []string{w.file("r.json", jsonReport("cart.spec.ts|buys|unexpected", "cart.spec.ts|blinks|flaky", "cart.spec.ts|fine|expected", "gone.spec.ts|old|unexpected"))}
	job = w.prepare().job
	w.equal("reported", []any{wanted(job), job.HandOver[0].Title}, "[[tests/cart.spec.ts:3 buys tests/cart.spec.ts:3 blinks] old]")
	w.has(job.Tests[0].Error, "waiting for")
	w.options.Reports = []string{w.file("r.json", jsonReport("cart.spec.ts|fine|expected"))}
	job = w.prepare().job
	w.equal("a green report", []any{job.Tests, job.OnlyListed}, "[[] true]")
	w.options.Reports = []string{w.file("r.json", jsonReport())}
	w.refuses(fault.ErrInput, "empty")

	for want, change := range map[string]func(*prstate.Options){
		"unknown environment": func(o *prstate.Options) { o.Env = "qa" },
		"not a usable URL":    func(o *prstate.Options) { o.URL = "qa.example.com" },
		"--bridge":            func(o *prstate.Options) { o.Bridge = true },
		"frontend's diff":     func(o *prstate.Options) { o.DiffFile = dir },
	} {
		w.options = local
		change(&w.options)
		w.refuses(fault.ErrInput, want)
	}
}

func TestEventsAreCheckedStrictly(t *testing.T) {
	w := newWorld(t)
	w.options.PR, w.options.Specs, w.options.NoPublish = "", nil, true
	dispatched := func(change object) {
		payload := object{"environment": "qa", "repository": "acme/shop", "pr": 1, "sha": w.head, "url": w.github.URL,
			"specs": []any{"cart.spec.ts:3", object{"file": "cypress/a.cy.js", "title": "old", "framework": "cypress"}}}
		maps.Copy(payload, change)
		w.options.EventFile = w.file("event.json", object{"action": "frontend-smoke-failed", "client_payload": payload})
	}
	dispatched(object{"pr": "1"})
	job := w.prepare().job
	w.equal("the job", []any{job.URL, wanted(job), job.Title}, []any{w.site.URL, "[tests/cart.spec.ts:3]", "acme/shop#1: Redesign the cart"})
	w.has(job.HandOver[0].Reason, "Cypress", "Playwright only")

	for want, change := range map[string]object{
		"not in darn.yaml": {"environment": "production"}, "environment is missing": {"environment": ""},
		"not the frontend": {"repository": "other/shop"}, "not of the form": {"repository": "acme/shop; id"},
		"not the number": {"pr": -1}, "not a GitHub event": {"pr": "1 && id"}, "not a full commit": {"sha": "main"},
		"not a path inside": {"specs": []string{"../../x.spec.ts"}}, "no one file": {"specs": []string{"other.spec.ts"}},
	} {
		dispatched(change)
		w.refuses(fault.ErrInput, want)
	}
	dispatched(object{"sha": strings.Repeat("a", 40)})
	w.refuses(prstate.ErrMoved, "has moved on")

	w.options.EventFile = w.file("event.json", utf16(`{"inputs": {"pr": "1", "environment": "", "specs": "cart.spec.ts:3, tests/home.spec.ts cart.spec.ts"}}`))
	w.equal("a manual run", wanted(w.prepare().job), "[tests/cart.spec.ts:3 tests/home.spec.ts:0 tests/cart.spec.ts:0]")
	w.options.EventFile = w.file("event.json", `{"inputs": {"pr": "1"}}`)
	job = w.prepare().job
	w.equal("with no specs", []any{job.Tests, job.OnlyListed}, "[[] false]")
}

func TestFailuresComeFromArtifactsThenLogsAndFromDrone(t *testing.T) {
	w := newWorld(t)
	w.options.Specs, w.options.NoPublish = nil, true
	failures := func() error {
		_, err := must(prstate.New(t.Context(), w.options)).Failures(t.Context(), w.say)
		return err
	}
	w.check(failures())
	w.shop.AddRun(standin.Run{Workflow: 1, SHA: w.head, Failed: true, Log: "eslint: 3 problems\n"})
	w.has(failures(), "found no test report")

	report := standin.Artifact{Name: "playwright-report", Files: map[string]string{"results.json": jsonReport("cart.spec.ts|buys|unexpected")}}
	bundle := standin.Artifact{Name: "bundle", Files: map[string]string{"index.html": "<p>"}}
	w.shop.AddRun(standin.Run{Workflow: 2, SHA: w.head, Failed: true, Log: failedLog, Artifacts: []standin.Artifact{bundle, report}})
	w.equal("from the artifact", wanted(w.prepare().job), "[tests/cart.spec.ts:3 buys]")

	report.Expired = true
	w.shop.AddRun(standin.Run{Workflow: 2, SHA: w.head, Failed: true, Log: failedLog, Artifacts: []standin.Artifact{report}})
	w.equal("from the log", wanted(w.prepare().job), "[tests/cart.spec.ts:3 buys from the log]")

	w.shop.AddRun(standin.Run{Workflow: 2, SHA: w.head})
	w.withDrone().AddBuild(standin.Build{Repo: w.shop, SHA: w.head, Status: "failure", Log: strings.ReplaceAll(failedLog, "the log", "Drone")})
	w.shop.AddStatus(standin.Status{SHA: w.head, Context: "elsewhere", State: "failure", URL: w.site.URL + "/acme/shop/1"})
	w.equal("from Drone", wanted(w.prepare().job), "[tests/cart.spec.ts:3 buys from Drone]")
	w.has(w.said, "cannot reach the failed build behind elsewhere")
	w.env["DRONE_TOKEN"] = "wrong"
	w.has(failures(), "401", "DRONE_TOKEN")
}

func TestTheEnvironmentItsLabelAndItsSite(t *testing.T) {
	w := newWorld(t)
	w.options.NoPublish, w.options.Bridge = true, true
	w.options.Config.Environments["preview"] = config.Environment{URL: w.site.URL + "/pr-{pr}", Label: "preview"}
	job := w.prepare().job
	w.equal("by label", []string{job.URL, job.BridgeFor}, []string{w.site.URL, "acme/shop#1"})
	w.equal("the origin", w.prepare().flow.Origin(), prstate.Origin{PR: "acme/shop#1", SHA: w.head, Env: "qa", Site: w.site.Listener.Addr().String()})
	w.options.SHA = strings.Repeat("a", 40)
	w.refuses(prstate.ErrMoved, "has moved on")
	w.options.SHA, w.options.Env = "", "preview"
	w.refuses(fault.ErrEnvironment, `does not carry the label "preview"`)
	w.shop.Edit(1, func(pull *standin.Issue) { pull.Labels = append(pull.Labels, "preview") })
	w.equal("by name", w.prepare().job.URL, w.site.URL+"/pr-1")
	w.options.Env = ""
	w.refuses(fault.ErrInput, "Pass --env")

	w.options.URL = w.github.URL + "/gateway"
	w.github.Inject(standin.Fault{Match: "/gateway", Status: 503})
	w.refuses(fault.ErrEnvironment, "does not answer: 503")
	w.options.URL = strings.Replace(w.site.URL, "//", "//user:hunter2@", 1)
	w.site.Close()
	w.refuses(fault.ErrEnvironment, "does not answer", "!hunter2")
	w.options.PR = "acme/shop#9"
	w.refuses(fault.ErrInput, "404")
}

func TestTheDeployedCommitIsAwaitedForABoundedTime(t *testing.T) {
	w := newWorld(t)
	w.options.NoPublish, w.options.Config.Limits.DeployWait = true, 25*time.Second
	other := strings.Repeat("b", 40)
	w.shop.AddDeployment(standin.Deployment{Environment: "qa", SHA: w.head, State: "inactive"})
	w.shop.AddDeployment(standin.Deployment{Environment: "qa", SHA: other, State: "success"})
	w.shop.AddDeployment(standin.Deployment{Environment: "production", SHA: w.head, State: "success"})
	w.refuses(fault.ErrEnvironment, "not deployed within 25s", "bbbbbbb")
	w.equal("waits", w.slept, "[10s 10s 5s]")
	asked := slices.DeleteFunc(w.github.Exchanges(), func(e standin.Exchange) bool { return !strings.Contains(e.URL, "/deployments/3/") })
	w.equal("questions about another site's deployment", len(asked), 1)

	// GitHub knows this one by another name, and by its address.
	w.onSleep = func() {
		w.shop.AddDeployment(standin.Deployment{Environment: "QA site", SHA: w.head, State: "success", URL: w.site.URL + "/"})
	}
	w.prepare()

	w.setEnvironment(func(env *config.Environment) { env.VersionURL = w.site.URL + "/version" })
	w.serveVersion(other)
	w.refuses(fault.ErrEnvironment, "the version URL names bbbbbbb")
	w.onSleep = func() { w.serveVersion(w.head[:7]) }
	w.prepare()
	w.has(w.said, "!cannot be known")

	w.serveVersion(other)
	w.onSleep = func() { must(w.shop.Commit("redesign", "More", map[string]string{"more": ""})) }
	w.refuses(prstate.ErrMoved, "has moved on")
}

func TestAnotherPullRequestsPreviewIsNotThisOnes(t *testing.T) {
	w := newWorld(t)
	w.options.NoPublish = true
	w.setEnvironment(func(env *config.Environment) { env.URL += "/{pr}" })
	w.shop.AddDeployment(standin.Deployment{Environment: "qa", SHA: w.head, Ref: "redesign", State: "success"})
	w.shop.AddDeployment(standin.Deployment{Environment: "qa", SHA: strings.Repeat("b", 40), Ref: "other", State: "success", URL: w.site.URL + "/2"})
	w.prepare()
	w.has(w.said, "!Waiting", "!cannot be known")
}

func TestOnlyATrustedBaselineIsFetched(t *testing.T) {
	w := newWorld(t)
	w.options.NoPublish = true
	record := func(content string, run standin.Run, expired bool) {
		run.Artifacts = []standin.Artifact{{Name: "darn-baseline", Files: map[string]string{"baseline.json": content}, Expired: expired}}
		w.tests.AddRun(run)
	}
	main := standin.Run{Branch: "main", Event: "push"}
	w.equal("with none recorded", w.prepare().job.Baseline, "")
	record("older", main, false)
	record("trusted", main, false)
	record("expired", main, true)
	record("a fork's", standin.Run{Branch: "main", Event: "push", FromFork: true}, false)
	record("a branch's", standin.Run{Branch: "topic", Event: "push"}, false)
	record("a pull request's", standin.Run{Branch: "main", Event: "pull_request_target"}, false)
	w.equal("fetched", string(must(os.ReadFile(w.prepare().job.Baseline))), "trusted")
	w.options.BaselineURL = w.site.URL
	w.equal("with one given", w.prepare().job.Baseline, "")
}
