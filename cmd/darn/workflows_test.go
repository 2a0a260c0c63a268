package main

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"

	"github.com/darn-dev/darn/internal/standin"
	"github.com/darn-dev/darn/internal/testkit"
)

// pipeline is a test repository that darn init has set up, and a runner for its workflows' own scripts.
type pipeline struct {
	t           *testing.T
	dir, temp   string
	github      *standin.GitHub
	tests, shop *standin.Repo
}

func newPipeline(t *testing.T) pipeline {
	dir := testkit.Suite(t, map[string]string{
		"playwright.config.ts": "export default { fullyParallel: true, use: { baseURL: process.env.SHOP_URL } };",
		"shop.spec.ts": `import { test, expect } from '@playwright/test';
test('is aimed at main', ({ baseURL }) => expect(baseURL).toBe('http://main.invalid'));
test('logs in', () => expect(process.env.QA_PASSWORD === 'correct horse').toBe(true));`,
	}, testkit.PlaywrightOldest)
	return setUpPipeline(t, dir, "http://main.invalid", "http://pr-{pr}.invalid", "--shards 2")
}

func setUpPipeline(t *testing.T, dir, mainURL, qaURL, ciFlags string) pipeline {
	p := pipeline{t: t, dir: dir, temp: t.TempDir(), github: standin.NewGitHub(t.TempDir())}
	t.Cleanup(p.github.Close)
	for name, repo := range map[string]**standin.Repo{"acme/tests": &p.tests, "acme/shop": &p.shop} {
		var err error
		*repo, err = p.github.AddRepo(name)
		p.check(err)
	}
	testkit.Git(t, p.dir, "remote", "add", "origin", p.tests.URL())
	p.run(p.dir, testkit.Step{Run: `darn init --yes --frontend acme/shop --env main --url "$MAIN"
darn init --yes --env qa --url "$QA" --label deploy-qa
darn init ci --yes $FLAGS
git add --all && git commit --quiet --message "Set up darn"`}, map[string]string{"MAIN": mainURL, "QA": qaURL, "FLAGS": ciFlags})
	testkit.Git(t, p.dir, "push", "--quiet", p.tests.Dir, "main")
	return p
}

func (p pipeline) check(err error) {
	p.t.Helper()
	if err != nil {
		p.t.Fatal(err)
	}
}

func (p pipeline) step(file, part string) testkit.Step {
	return testkit.FindStep(p.t, testkit.ReadFile(p.t, p.dir, ".github/"+file), part)
}

// try gives a step no token but the one that its workflow hands it.
func (p pipeline) try(dir string, step testkit.Step, extra map[string]string) (string, error) {
	values := p.github.Env()
	maps.Copy(values, map[string]string{
		"GH_TOKEN": "", "GITHUB_TOKEN": "", "GH_ENTERPRISE_TOKEN": "", "GITHUB_REPOSITORY": "acme/tests", "steps.app.outputs.token": standin.DefaultToken,
		"RUNNER_TEMP": p.temp, "XDG_STATE_HOME": p.temp, "GITHUB_EVENT_PATH": "", "GITHUB_OUTPUT": filepath.Join(p.temp, "output"),
		"GITHUB_STEP_SUMMARY": filepath.Join(p.temp, "summary"),
	})
	maps.Copy(values, extra)
	out, err := step.Command(p.t, dir, values).CombinedOutput()
	return string(out), err
}

func (p pipeline) run(dir string, step testkit.Step, extra map[string]string) string {
	p.t.Helper()
	out, err := p.try(dir, step, extra)
	if err != nil {
		p.t.Fatalf("%s: %v\n%s", step.Run, err, out)
	}
	return out
}

// night runs the shards, and moves their reports to where the next job downloads them. It returns the job's outputs.
func (p pipeline) night(password string) string {
	p.check(os.RemoveAll(filepath.Join(p.temp, "reports")))
	testkit.WriteFiles(p.t, p.temp, map[string]string{"output": "", "reports/.keep": ""})
	for _, shard := range []string{"1", "2"} {
		out, _ := p.try(p.dir, p.step("workflows/darn-nightly.yml", "playwright test"), map[string]string{"matrix.shard": shard, "secrets.QA_PASSWORD": password})
		if err := os.Rename(filepath.Join(p.temp, "report"), filepath.Join(p.temp, "reports", "darn-report-"+shard)); err != nil {
			p.t.Fatalf("%v\n%s", err, out)
		}
	}
	p.run(p.dir, p.step("workflows/darn-nightly.yml", "darn nightly"), nil)
	return testkit.ReadFile(p.t, p.temp, "output")
}

func TestTheGeneratedWorkflowsRun(t *testing.T) {
	p := newPipeline(t)
	analyze := p.step("workflows/darn-nightly.yml", "darn analyze")

	if outputs := p.night("correct horse"); !strings.Contains(outputs, "false") || len(p.tests.Issues()) != 0 {
		t.Errorf("a green night gave %q and %v", outputs, p.tests.Issues())
	}
	p.run(p.dir, analyze, map[string]string{"XDG_STATE_HOME": t.TempDir()})
	if outputs, issues := p.night("wrong"), p.tests.Issues(); !strings.Contains(outputs, "true") || len(issues) != 1 || !strings.Contains(issues[0].Body, "logs in") {
		t.Errorf("a red night gave %q and %v", outputs, issues)
	}
	// Only the cached folder reaches the next run's machine.
	if out, _ := p.try(p.dir, analyze, map[string]string{"XDG_STATE_HOME": t.TempDir()}); !strings.Contains(out, "1 test passed before and failed now") {
		t.Errorf("the analysis has no alert from the history:\n%s", out)
	}

	// The frontend's build fails with the same report.
	_, err := p.shop.Commit("main", "Start", map[string]string{"app.js": "old"})
	p.check(err)
	sha, err := p.shop.Commit("redesign", "Redesign", map[string]string{"app.js": "new"})
	p.check(err)
	pull, err := p.shop.Open(standin.Issue{Title: "Redesign", Branch: "redesign", Labels: []string{"deploy-qa"}})
	p.check(err)
	p.shop.AddRun(standin.Run{SHA: sha, Branch: "redesign", Failed: true})
	frontend := t.TempDir()
	p.check(os.Rename(filepath.Join(p.temp, "reports"), filepath.Join(frontend, "playwright-report")))
	p.run(frontend, p.step("darn/frontend-actions.yml", "darn dispatch"), map[string]string{"GITHUB_REPOSITORY": "acme/shop", "GITHUB_SHA": sha})
	var drone []struct{ Commands []string }
	p.check(yaml.Unmarshal([]byte(testkit.ReadFile(t, p.dir, ".github/darn/frontend-drone.yml")), &drone))
	p.run(frontend, testkit.Step{Run: drone[0].Commands[1]}, map[string]string{"DRONE_REPO": "acme/shop", "DRONE_COMMIT_SHA": sha, "GH_TOKEN": standin.DefaultToken})
	sent := p.tests.Dispatches()
	if len(sent) != 2 {
		t.Fatalf("got %d events, want one from each pipeline", len(sent))
	}
	repair := testkit.ReadFile(t, p.dir, ".github/workflows/darn-repair.yml")
	if !strings.Contains(repair, "types: ["+sent[0].Type+"]") || string(sent[0].Payload["environment"]) != `"qa"` ||
		!strings.Contains(repair, "client_payload.pr ") || string(sent[0].Payload["pr"]) != fmt.Sprint(pull.Number) {
		t.Errorf("the repair workflow does not expect %s", sent[0])
	}

	// Its repair is merged.
	branch := fmt.Sprintf("darn/acme/shop/pr-%d", pull.Number)
	_, err = p.tests.Commit(branch, "Repair", map[string]string{"pages.ts": ""})
	p.check(err)
	mend, err := p.tests.Open(standin.Issue{Title: "Repair", Branch: branch})
	p.check(err)
	p.check(p.tests.Merge(mend.Number, true))
	event, err := json.Marshal(map[string]any{
		"action": "closed", "pull_request": map[string]int{"number": mend.Number}, "repository": map[string]string{"full_name": "acme/tests"},
	})
	p.check(err)
	testkit.WriteFiles(t, p.temp, map[string]string{"event.json": string(event)})
	out := p.run(p.dir, p.step("workflows/darn-followup.yml", "darn followup"), map[string]string{"GITHUB_EVENT_PATH": filepath.Join(p.temp, "event.json")})
	if p.shop.Runs()[0].Reruns != 1 {
		t.Errorf("the frontend's run was not restarted:\n%s", out)
	}
}
