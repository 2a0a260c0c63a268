package main

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/darn-dev/darn/internal/standin"
	"github.com/darn-dev/darn/internal/testkit"
)

const (
	repairWorkflow  = "workflows/darn-repair.yml"
	nightlyWorkflow = "workflows/darn-nightly.yml"
)

// recordMain runs the workflow's own job, and uploads the baseline as that would.
func (s story) recordMain() {
	s.inOrder(s.expect(0, s.step(nightlyWorkflow, "darn record"), nil), "Recorded 5 tests")
	const file = "darn-baseline.json.gz"
	s.tests.AddRun(standin.Run{SHA: s.git("rev-parse", "main"), Branch: "main", Event: "push", Artifacts: []standin.Artifact{
		{Name: "darn-baseline", Files: map[string]string{file: testkit.ReadFile(s.t, s.dir, file)}},
	}})
	s.check(os.Remove(filepath.Join(s.dir, file)))
}

func TestFromADispatchToADraftPRInOneRunAndInShards(t *testing.T) {
	const branch = "darn/acme/shop/pr-1"
	s := newStory(t, shopSuite, nil)
	s.recordMain()
	head, repair := s.openRedesign("redesign"), s.step(repairWorkflow, "darn --auto")

	s.inOrder(s.expect(1, repair, s.dispatch(head, "buys", "pays", "opens", "subscribes", "buys a gift")), "Using the baseline that CI recorded")
	s.equal("verdicts", s.verdicts(), "possible_regression; fixed: buys, buys a gift; regression: pays; review: subscribes; passing: opens")
	s.equal("patch", s.patch(branch), `+++ b/pages.js
+exports.buy = (page) => page.getByTestId('purchase');
+exports.wrap = (page) => page.getByTestId('gift-wrap');
`)
	s.equal("the user's tree", testkit.Git(t, s.dir, "status", "--porcelain", "--untracked-files=no"), "")
	pull, tip := s.tests.Issues()[0], s.git("rev-parse", branch)
	s.equal("the PR", []any{pull.Draft, pull.Branch}, []any{true, branch})
	s.inOrder(pull.Body, "Left for people", "pays", "subscribes", "getByTestId('buy')", "getByTestId('purchase')")
	s.inOrder(s.comment(s.shop, 1), "Possible regression", "pays", "src/pay.html", "Needs review", "subscribes",
		"Already repaired", pull.URL, "buys a gift", "Not reproduced", "opens", head)

	// A second run finds the work done.
	again := s.dispatch(head, "buys")
	s.expect(0, repair, again)
	s.equal("verdicts", s.verdicts(), "already_repaired; already: buys")
	s.equal("PRs and commit", []any{len(s.tests.Issues()), s.git("rev-parse", branch)}, []any{1, tip})
	s.inOrder(s.comment(s.shop, 1), "Already repaired", pull.URL, "buys")

	s.equal("the patch of two shards and a merge", s.repairInShards(), s.patch(branch))

	s.qa.Close()
	writes := s.github.Writes()
	s.expect(3, repair, again)
	s.equal("verdicts", s.verdicts(), "environment_error")
	s.equal("writes", s.github.Writes(), writes)
}

// repairInShards answers a second frontend PR with the sharded workflow. Both shards meet the rot of one definition.
func (s story) repairInShards() (patch string) {
	s.run(s.dir, testkit.Step{Run: "darn init ci --yes --repair-shards 2"}, nil)
	values := s.dispatch(s.openRedesign("redesign-again"), "buys", "pays", "buys a gift")
	writes, merge := s.github.Writes(), s.step(repairWorkflow, "darn merge")
	s.check(os.Mkdir(filepath.Join(s.temp, "findings"), 0o700))
	for _, shard := range []string{"1", "2"} {
		values["matrix.shard"] = shard
		s.expect(0, s.step(repairWorkflow, "--shard"), values)
		name := "shard-" + shard + ".json"
		s.check(os.Rename(filepath.Join(s.temp, name), filepath.Join(s.temp, "findings", name)))
	}
	s.equal("the shards' writes", s.github.Writes(), writes)

	s.inOrder(s.expect(1, merge, nil), "Joined 2 shards, with 3 tests\nProving 2 edits")
	s.equal("verdicts", s.verdicts(), "possible_regression; fixed: buys, buys a gift; regression: pays")
	s.inOrder(s.comment(s.shop, 2), "Possible regression", "pays", "Already repaired", s.tests.Issues()[1].URL)
	return s.patch("darn/acme/shop/pr-2")
}

func TestABridgeIsProvedOnBothDeployments(t *testing.T) {
	suite := map[string]string{"playwright.config.js": shopSuite["playwright.config.js"], "shop.spec.js": `const { test, expect } = require('@playwright/test');
test('buys', async ({ page, baseURL }) => {
  await page.goto('/cart');
  await page.getByRole('button', { name: 'Add to cart' }).click();
  await expect(page.getByRole('status')).toHaveText('Added');
  if (require('fs').readFileSync(__filename, 'utf8').includes('acme/' + 'shop#1')) require('fs').appendFileSync(process.env.PROOFS, baseURL + '\n');
});
`}
	s := newStory(t, suite, nil)
	s.openRedesign("redesign")
	s.expect(0, byHand("darn --auto acme/shop#1 --bridge --baseline-url "+s.main.URL), map[string]string{"PROOFS": filepath.Join(s.temp, "proofs")})
	s.equal("verdicts", s.verdicts(), "repaired; fixed: buys")
	s.inOrder(s.patch("darn/acme/shop/pr-1"), "'Add to bag' }).or(/* acme/shop#1 */ page.getByRole('button', { name: 'Add to cart' })).click()")
	s.equal("where the bridge passed", testkit.ReadFile(t, s.temp, "proofs"), s.main.URL+"\n"+s.qa.URL+"\n")
	s.inOrder(s.tests.Issues()[0].Body, "either PR can merge first")
}

func TestANightsTyposBecomeAPullRequestAndAnAnalysis(t *testing.T) {
	suite := map[string]string{"playwright.config.js": shopSuite["playwright.config.js"], "shop.spec.js": `const { test, expect } = require('@playwright/test');
test('offers help', async ({ page }) => {
  await page.goto('/help');
  await page.getByRole('link', { name: 'COTACT US' }).click();
  await expect(page).toHaveURL(/buy/);
});
test('tells its story', async ({ page }) => {
  await page.goto('/team');
  await page.getByRole('link', { name: 'OUR HISTORY' }).click();
  await expect(page).toHaveURL(/buy/);
});
`}
	s := newStory(t, suite, map[string]string{"team": `<a href="/buy">OUR HISTROY</a>`})
	s.expect(1, s.step(nightlyWorkflow, "playwright test"), map[string]string{"matrix.shard": "1"})
	s.check(os.Rename(filepath.Join(s.temp, "report"), filepath.Join(s.temp, "reports")))
	s.expect(0, s.step(nightlyWorkflow, "darn nightly"), nil)
	s.expect(1, s.step(nightlyWorkflow, "darn --auto --issue"), map[string]string{"needs.report.outputs.issue": "1"})

	s.equal("verdicts", s.verdicts(), "possible_regression; fixed: offers help; regression: tells its story")
	s.equal("patch", s.patch("darn/issue-1"), "+++ b/shop.spec.js\n+  await page.getByRole('link', { name: 'CONTACT US' }).click();\n")
	s.inOrder(s.comment(s.tests, 1), "a fault of the website", "HISTROY", "Already repaired", s.tests.Issues()[1].URL, "offers help")
}
