package prstate_test

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/darn-dev/darn/internal/secret"
	"github.com/darn-dev/darn/internal/standin"
	"github.com/darn-dev/darn/internal/testkit"
	"github.com/darn-dev/darn/prstate"
	"github.com/darn-dev/darn/triage"
	"github.com/darn-dev/darn/triage/store"
)

func TestARepairBecomesADraftAndLaterRunsAddToIt(t *testing.T) {
	w := newWorld(t)
	s := w.prepare().mend("buy", "purchase")
	s.summary.Proposals[0].Candidates[0].OnBaseline = new(false)
	w.has(string(s.job.Diff), "-<button data-testid=buy>", "+<button data-testid=purchase>")
	links := s.publish()

	pull := w.tests.Issues()[0]
	w.equal("the PR", []any{pull.Draft, pull.Branch, pull.Title, pull.URL}, []any{true, repairBranch, "Mend locators for acme/shop#1", links.PullRequest})
	w.has(pull.Body, "--bridge", "pages/cart.ts:1", "- "+testID("buy"), "+ "+testID("purchase"), "97%", "The diff renames it", "tests/cart.spec.ts › buy", "On the baseline: fails")
	w.has(w.comment(), "## Already repaired", links.PullRequest, w.head, "could not confirm", "!regression")
	w.equal("the user's tree", testkit.Git(t, w.dir, "status", "--porcelain")+testkit.Git(t, w.dir, "branch"), "* main")
	w.equal("worktrees left", strings.Count(testkit.Git(t, w.dir, "worktree", "list"), "\n"), 0)

	s = w.prepare().mend("buy", "purchase")
	w.equal("repaired files", s.job.RepairedFiles, "[pages/cart.ts]")
	w.equal("their text before", s.job.Unrepaired["pages/cart.ts"], cartPage)
	before := len(w.github.Writes())
	w.equal("links", s.publish(), links)
	w.has(w.github.Writes()[before:], "PATCH /repos/acme/shop/issues/comments", "!POST", "!pulls")
	w.has(w.comment(), "## Already repaired", "An earlier run", links.PullRequest)

	w.tests.Edit(1, func(pull *standin.Issue) {
		pull.Title, pull.Body = "Our title", "Our note\r\n"+pull.Body+"\r\nOur list"
	})
	w.prepare().mend("pay", "checkout").publish()
	pull = w.tests.Issues()[0]
	w.has(pull.Title+pull.Body, "Our title", "Our note", "2 locators", testID("purchase"), testID("checkout"), "Our list")
	w.equal("PRs and commits", []int{len(w.tests.Issues()), len(w.commits())}, "[1 2]")
}

func TestMixedResultsShowTheWorstFirst(t *testing.T) {
	w := newWorld(t)
	w.shop.AddDeployment(standin.Deployment{Environment: "qa", SHA: w.head, State: "success"})
	s := w.prepare().mend("buy", "purchase").regress(store.Proposal{
		Step: "click", Locator: testID("pay"), Expected: "a Pay button", Observed: "no such button",
		Hunk: &store.Hunk{File: "cart.html", Line: 7, Text: "-<button>Pay</button>"},
	})
	s.summary.NeedsReview = append(s.summary.NeedsReview, entry("ships", "Two candidates fit."))
	s.summary.Flaky = append(s.summary.Flaky, entry("blinks", ""))
	s.publish()
	w.has(w.comment(), "## Possible regression", "The Pay button is gone.", "`click` on", "a Pay button", "no such button", "Suspect line: `cart.html:7`",
		"-<button>Pay</button>", "## Needs review", "Two candidates fit.", "## Already repaired", "## Not reproduced", "flaky", w.head+", which is deployed", "!elsewhere")
	w.has(w.tests.Issues()[0].Body, "## Left for people", "Possible regression", "Needs review", "!--bridge")
}

func TestVerdictsWithoutARepairOpenNoPR(t *testing.T) {
	w := newWorld(t)
	w.prepare().regress(store.Proposal{Step: "click"}).publish()
	w.has(w.comment(), "## Possible regression", "the cause may lie elsewhere", "could not confirm", "!Suspect")

	s := w.prepare()
	s.summary.NotReproduced = append(s.summary.NotReproduced, entry("buys", ""))
	s.publish()
	w.has(w.comment(), "## Not reproduced", "!regression")

	s = w.prepare()
	s.summary.Outcome, s.summary.EnvironmentError = triage.EnvironmentError, new("the browser did not start")
	w.equal("links", s.publish(), triage.Links{})
	w.equal("writes", len(w.github.Writes()), 2)
	w.equal("branches", must(w.tests.Git("branch")), "* main")
}

func TestNoPublishWorksInTheUsersTreeAndWritesNothing(t *testing.T) {
	w := newWorld(t)
	w.options.NoPublish = true
	s := w.prepare().mend("buy", "purchase")
	w.equal("the job", []any{s.job.Dir, s.flow.CanPublish(), s.publish()}, []any{w.options.Config.Root, false, triage.Links{}})
	w.equal("writes", w.github.Writes(), "[]")
}

func TestAnInterruptionAtAnyWriteIsFinishedByARerun(t *testing.T) {
	t.Parallel()
	// A first run pushes, opens the PR and comments. A later one pushes, and edits both.
	for _, runs := range []int{1, 2} {
		for write := range 3 {
			for _, applied := range []bool{false, true} {
				t.Run(fmt.Sprintf("run %d write %d applied %t", runs, write, applied), func(t *testing.T) {
					w := newWorld(t)
					if runs == 2 {
						w.prepare().mend("pay", "checkout").publish()
					}
					s := w.prepare().mend("buy", "purchase")
					w.github.Inject(standin.Interruption(write, applied))
					if _, err := s.tryPublish(); err == nil {
						t.Fatal("the interruption went unnoticed")
					}
					w.github.Recover()
					if runs == 1 { // another process, where the later run tries again in the same one
						w.check(s.flow.Close())
						s = w.prepare().mend("buy", "purchase")
					}
					links := s.publish()
					w.equal("PRs and commits", []int{len(w.tests.Issues()), len(w.commits())}, []int{1, runs})
					w.has(w.tests.Issues()[0].Body, "+ "+testID("purchase"), "97%")
					w.has(w.comment(), "## Already repaired", links.PullRequest, "› buy")
				})
			}
		}
	}
}

func TestPeoplesCommitsSurviveAndAMovedBaseIsMergedIntoAShallowClone(t *testing.T) {
	w := newWorld(t)
	w.prepare().mend("buy", "purchase").publish()
	theirs := must(w.tests.Commit(repairBranch, "Add a note", map[string]string{"NOTE": "theirs"}))
	must(w.tests.Commit("main", "Add a spec", map[string]string{"tests/new.spec.ts": "// new"}))
	// As actions/checkout leaves it.
	w.options.Dir = filepath.Join(t.TempDir(), "shallow")
	testkit.Git(t, w.dir, "clone", "--depth=1", "file://"+w.tests.Dir, w.options.Dir)
	testkit.Git(t, w.options.Dir, "remote", "set-url", "origin", w.tests.URL())
	testkit.Git(t, w.options.Dir, "config", "http."+w.github.URL+"/.extraheader", "AUTHORIZATION: basic c3RhbGU6c3RhbGU=")

	w.prepare().mend("pay", "checkout").publish()
	must(w.tests.Git("merge-base", "--is-ancestor", theirs, repairBranch))
	w.equal("files", w.onBranch("NOTE")+w.onBranch("tests/new.spec.ts"), "theirs// new")
	w.has(w.commits(), "Mend 1 locator", "Add a note", "Merge main", "Mend 1 locator")
}

func TestAConflictGoesToReview(t *testing.T) {
	w := newWorld(t)
	w.prepare().mend("buy", "purchase").publish()
	must(w.tests.Commit("main", "Rename", map[string]string{"pages/cart.ts": strings.Replace(cartPage, "'buy'", "'order'", 1)}))
	tip := w.tip()
	s := w.prepare()
	w.equal("the job", []any{len(s.job.Tests), s.job.OnlyListed, len(s.job.HandOver)}, "[0 true 1]")
	s.summary.NeedsReview = s.job.HandOver
	s.publish()
	w.has(w.comment(), "## Needs review", "conflicts with main in pages/cart.ts")
	w.equal("the branch", w.tip(), tip)
}

func TestARevertedEditIsNotMadeAgain(t *testing.T) {
	w := newWorld(t)
	w.prepare().mend("buy", "purchase").mend("pay", "checkout").publish()
	// One edit is undone by hand, and the other only formatted.
	must(w.tests.Commit(repairBranch, "Tidy up", map[string]string{"pages/cart.ts": strings.Replace(cartPage, "('pay')", "(\n\"checkout\",\n)", 1)}))
	s := w.prepare()
	w.equal("refused", []bool{
		s.job.Refused(editOf("buy", "purchase")), s.job.Refused(store.Edit{File: "pages/cart.ts", Old: "'buy'", New: "'other'"}),
		s.job.Refused(editOf("pay", "checkout")), s.job.Refused(store.Edit{File: "pages/other.ts", Old: testID("buy")}),
	}, "[true true false false]")
	s.mend("buy", "purchase").publish()
	w.has(w.tests.Issues()[0].Body, "1 locator", "A person refused this edit", testID("checkout"), "!"+testID("purchase"))
}

func TestDarnMayReplaceItsOwnEdit(t *testing.T) {
	w := newWorld(t)
	w.prepare().mend("buy", "purchase").publish()
	w.prepare().mend("purchase", "order").publish()
	w.equal("refused", w.prepare().job.Refused(editOf("buy", "purchase")), false)
}

func TestAFinishedRepairPRIsFollowedByANewOne(t *testing.T) {
	t.Parallel()
	for _, how := range []string{"merged", "squashed", "closed"} {
		for _, deleted := range []bool{false, true} {
			t.Run(fmt.Sprintf("%s deleted %t", how, deleted), func(t *testing.T) {
				w := newWorld(t)
				first := w.prepare().mend("buy", "purchase").publish()
				if how == "closed" {
					w.tests.Edit(1, func(pull *standin.Issue) { pull.Closed = true })
				} else {
					w.check(w.tests.Merge(1, how == "squashed"))
				}
				old := w.tip()
				if deleted {
					must(w.tests.Git("branch", "-D", repairBranch))
				}
				w.prepare().mend("buy", "purchase").publish()
				w.equal("PRs", len(w.tests.Issues()), 1)
				if how == "closed" {
					w.has(w.comment(), "## Needs review", "refused")
				} else {
					w.has(w.comment(), "## Already repaired", first.PullRequest)
				}

				w.prepare().mend("pay", "checkout").publish()
				w.has(w.tests.Issues()[1].Body, testID("checkout"), "!"+testID("purchase"))
				w.has(must(w.tests.Git("diff", "-U0", "main..."+repairBranch)), "+export const pay", "!+export const buy")
				if !deleted {
					must(w.tests.Git("merge-base", "--is-ancestor", old, repairBranch))
				}
			})
		}
	}
}

func TestARepairPRClosedDuringTheRunStopsThePush(t *testing.T) {
	w := newWorld(t)
	w.prepare().mend("buy", "purchase").publish()
	s := w.prepare().mend("pay", "checkout")
	w.tests.Edit(1, func(pull *standin.Issue) { pull.Closed = true })
	_, err := s.tryPublish()
	w.has(err, "merged or closed while darn worked")
	w.equal("commits", len(w.commits()), 1)
}

func TestAPushThatSomeoneGotAheadOf(t *testing.T) {
	w := newWorld(t)
	s := w.prepare().mend("buy", "purchase")
	must(w.tests.Commit(repairBranch, "Add a note", map[string]string{"NOTE": "theirs"}))
	s.publish()
	w.has(w.onBranch("NOTE")+w.onBranch("pages/cart.ts"), "theirs", "purchase")

	s = w.prepare().mend("pay", "checkout")
	theirs := must(w.tests.Commit(repairBranch, "Comment", map[string]string{"pages/cart.ts": "// theirs\n" + w.onBranch("pages/cart.ts") + "\n"}))
	_, err := s.tryPublish()
	w.has(err, "someone changed pages/cart.ts", "Run darn again")
	w.equal("the branch", w.tip(), theirs)
	w.check(s.flow.Close())
	w.has(testkit.Git(t, w.dir, "show", "refs/darn/saved/"+repairBranch+":pages/cart.ts"), "checkout")
}

func TestARefusedPushStillReportsARegression(t *testing.T) {
	w := newWorld(t)
	s := w.prepare().mend("buy", "purchase").regress(store.Proposal{})
	hook := filepath.Join(w.tests.Dir, "hooks", "pre-receive")
	w.check(errors.Join(os.MkdirAll(filepath.Dir(hook), 0o700), os.WriteFile(hook, []byte("#!/bin/sh\necho 'GH013: rule violations found'; exit 1\n"), 0o700)))
	_, err := s.tryPublish()
	w.has(err, "GH013", "branch rule")
	w.has(w.comment(), "## Possible regression", "could not publish")
}

func TestNothingIsPublishedForACommitThatIsNoLongerThere(t *testing.T) {
	w := newWorld(t)
	w.shop.AddDeployment(standin.Deployment{Environment: "qa", SHA: w.head, State: "success"})
	s := w.prepare().mend("buy", "purchase").regress(store.Proposal{})
	for _, step := range []struct {
		change func()
		want   string
	}{
		{func() {
			w.shop.AddDeployment(standin.Deployment{Environment: "qa", SHA: strings.Repeat("a", 40), State: "success"})
		}, "the deployment changed"},
		{func() { must(w.shop.Commit("redesign", "More", map[string]string{"more": ""})) }, "has moved on"},
	} {
		step.change()
		_, err := s.tryPublish()
		w.has(err, step.want)
		w.equal("moved, and writes", []any{errors.Is(err, prstate.ErrMoved), w.github.Writes()}, "[true []]")
	}
}

func TestIgnoredFilesReachTheWorktreeAndAreNeverStaged(t *testing.T) {
	w := newWorld(t)
	testkit.WriteFiles(t, w.dir, map[string]string{
		".env": "A=1", ".env.ci": "B=2", "playwright/.auth/user.json": "{}", "node_modules/dep/index.js": "dep", "test-results/old": "", "pages/cart.ts": "uncommitted",
	})
	w.check(errors.Join(os.Mkdir(filepath.Join(w.dir, "node_modules/@acme"), 0o700), os.Symlink("../../pages", filepath.Join(w.dir, "node_modules/@acme/pages"))))
	s := w.prepare().mend("buy", "purchase")
	read := func(name string) string { return testkit.ReadFile(t, s.job.Dir, name) }
	w.equal("carried", read(".env")+read(".env.ci")+read("playwright/.auth/user.json")+read("node_modules/dep/index.js"), "A=1B=2{}dep")
	w.has(read("node_modules/@acme/pages/cart.ts"), "purchase")
	testkit.WriteFiles(t, s.job.Dir, map[string]string{"playwright/.auth/user.json": "renewed", "tests/home.spec.ts": "stray", "stray": ""})

	for _, file := range []string{".env", ".env.ci", "../outside"} {
		_, err := s.flow.Publish(t.Context(), s.summary, []string{file}, triage.Publication{})
		w.has(err, "will not commit")
	}
	_, busy := w.tryPrepare()
	w.has(busy, "another darn is working")
	s.publish()
	w.equal("committed", must(w.tests.Git("diff", "--name-only", "main", repairBranch)), "pages/cart.ts")
	w.equal("the user's files", testkit.ReadFile(t, w.dir, "playwright/.auth/user.json")+testkit.ReadFile(t, w.dir, "pages/cart.ts")+
		testkit.ReadFile(t, w.dir, "node_modules/dep/index.js"), "{}uncommitteddep")
}

func TestPlaywrightLoadsTheWorktreesOwnSuite(t *testing.T) {
	w := newWorld(t)
	must(w.tests.Commit("main", "Write a test", map[string]string{
		"package.json": "{}", "playwright.config.ts": "export default { testDir: 'tests' };",
		"tests/cart.spec.ts": "import { test } from '@playwright/test';\ntest('only on origin', () => {});\n",
	}))
	w.check(os.Symlink(testkit.Playwright(t, testkit.PlaywrightCurrent), filepath.Join(w.dir, "node_modules")))
	list := exec.CommandContext(t.Context(), "node_modules/.bin/playwright", "test", "--list")
	list.Dir = w.prepare().job.Dir
	out, err := list.CombinedOutput()
	w.has(string(out), "cart.spec.ts:2:", "only on origin")
	w.check(err)
}

func TestASuiteInAFolderOfTheRepository(t *testing.T) {
	w := newWorld(t)
	must(w.tests.Commit("main", "Add e2e", map[string]string{"e2e/pages/cart.ts": cartPage, "e2e/tests/cart.spec.ts": ""}))
	testkit.Git(t, w.dir, "pull", "--quiet", w.tests.Dir, "main")
	w.options.Dir = filepath.Join(w.dir, "e2e")
	w.prepare().mend("buy", "purchase").publish()
	w.equal("committed", must(w.tests.Git("diff", "--name-only", "main", repairBranch)), "e2e/pages/cart.ts")
	job := w.prepare().job
	w.equal("the next job", []any{job.RepairedFiles, job.Refused(editOf("buy", "purchase"))}, "[[pages/cart.ts] false]")
}

func TestHostileAndHugeTextStaysTextWithinTheLimit(t *testing.T) {
	w := newWorld(t)
	w.options.Redactor = new(secret.Redactor)
	w.options.Redactor.Add("hunter2_pass")
	w.env["GITHUB_OUTPUT"], w.env["GITHUB_STEP_SUMMARY"] = w.file("output", "earlier=1\n"), w.file("summary", "")
	const hostile = "@everyone fixes #1 <!-- darn:end --> ``` | \x1b[2J hunter2_pass\n::error::boom"
	s := w.prepare().mend("buy", "purchase")
	s.summary.Fixed[0].TitlePath, s.summary.Proposals[0].Candidates[0].Evidence = []string{hostile}, []string{hostile}
	for range 400 {
		s.regress(store.Proposal{Observed: hostile + strings.Repeat("日本", 500), Hunk: &store.Hunk{File: "a", Text: hostile}})
	}
	s.summary.NeedsReview = append(s.summary.NeedsReview, entry("last", hostile))
	links := s.publish()
	w.has(w.comment(), "`@everyone` fixes `#1` &lt;!--", "more did not fit", "## Needs review", "## Already repaired", links.PullRequest, w.head)
	s.summary.PullRequestURL = &links.PullRequest
	w.check(s.flow.ReportToActions(s.summary))
	for _, text := range []string{w.comment(), w.tests.Issues()[0].Body, string(must(os.ReadFile(w.env["GITHUB_STEP_SUMMARY"])))} {
		w.has(text, "Possible regression", "!hunter2", "!\x1b", "!\n::")
		w.equal("fits, with every fence closed", []bool{len(text) < 60000, strings.Count(text, "\n````")%2 == 0}, "[true true]")
	}
	w.has(must(w.tests.Git("log", "-1", "--format=%B", repairBranch)), "!@everyone")
	w.equal("outputs", string(must(os.ReadFile(w.env["GITHUB_OUTPUT"]))),
		"earlier=1\nfixed=1\nneeds_review=1\noutcome=possible_regression\npull_request_url="+links.PullRequest+"\nregressions=400\n")
}
