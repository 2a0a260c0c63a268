package setup

import (
	"errors"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"

	"github.com/darn-dev/darn/internal/fault"
	"github.com/darn-dev/darn/internal/testkit"
)

func actionlint(t *testing.T, dir string) {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), "actionlint", "-no-color")
	cmd.Dir = dir
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Errorf("actionlint (make test installs it): %v\n%s", err, out)
	}
}

func TestWorkflowsFitTheRepositoryAndPassActionlint(t *testing.T) {
	for name, c := range map[string]struct {
		files        map[string]string
		options      CIOptions
		wants, lacks []string
	}{
		"no settings": {
			wants: []string{"DARN_URL: \"${{ vars.DARN_URL }}\"", "GH_TOKEN: ${{ github.token }}", "issues: write", "--repo OWNER/TESTS", "darn-dev/darn@main"},
			lacks: []string{"--env"},
		},
		"one owner, released, sharded": {
			files: map[string]string{"package-lock.json": "", ".nvmrc": "22", "darn.yaml": `frontend: acme/shop
environments: {a: {url: "https://{pr}.example.com"}, b: {url: "https://b.example.com", label: b}, main: {url: "https://main.example.com"}}`},
			options: CIOptions{Repository: "acme/tests", Version: "v1.2.3", Shards: 3, RepairShards: 2},
			wants: []string{
				"npm ci", "node-version-file: \".nvmrc\"", "darn-dev/darn@v1.2.3", `repositories: "tests,shop"`, "SHOP_URL: https://main.example.com",
				"QA_PASSWORD: ${{ secrets.QA_PASSWORD }}", `--shard "$SHARD/3"`, `--shard "$SHARD/2"`, "darn merge", "darn record --env main",
			},
			lacks: []string{"github.token"},
		},
		"two owners, previews only": {
			files: map[string]string{"pnpm-lock.yaml": "", "darn.yaml": `frontend: other/shop
environments: {qa: {url: "https://{pr}.example.com", baseline_url: "https://main.example.com"}}`},
			options: CIOptions{Repository: "acme/tests"},
			wants:   []string{"pnpm exec playwright install", "DARN_URL: https://main.example.com", "DARN_APP_PRIVATE_KEY: ${{"},
			lacks:   []string{"create-github-app-token", "--env"},
		},
		"a linted suite in a folder": {
			files:   map[string]string{"e2e/playwright.config.ts": "export default {}", "e2e/darn.yaml": "frontend: acme/shop\nlint: eslint"},
			options: CIOptions{Only: "repair", Repository: "acme/tests"},
			wants:   []string{"--repo acme/tests --suite 'e2e'", "formatted and linted.\n      - uses: actions/setup-node"},
		},
		"a nightly healer in a workspace": {
			files: map[string]string{
				"package.json": `{"packageManager": "yarn@4.1.0"}`, "yarn.lock": "", "e2e/it's.config.ts": "export default {}",
				"e2e/darn.yaml": "playwright_config: it's.config.ts\nenvironments: {qa: {url: 'https://me:hunter2@qa.example.com'}}",
			},
			options: CIOptions{Only: "nightly"},
			wants:   []string{"working-directory: e2e", "corepack enable", `--config 'it'\''s.config.ts'`, "path: e2e/darn-baseline.json.gz"},
			lacks:   []string{"DARN_APP_ID", "hunter2", "repository_dispatch"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			top := suiteWith(t, c.files)
			dir := top
			if c.files["e2e/darn.yaml"] != "" {
				dir = filepath.Join(top, "e2e")
			}
			check(t, InitCI(t.Context(), dir, c.options, silent()))
			written, err := filepath.Glob(filepath.Join(top, ".github", "*", "*"))
			check(t, err)
			var all string
			for _, path := range written {
				text := testkit.ReadFile(t, "", path)
				all += text
				checkFile(t, top, filepath.Base(path), text)
			}
			actionlint(t, top)
			contains(t, all, c.wants...)
			for _, part := range c.lacks {
				if strings.Contains(all, part) {
					t.Errorf("%q is in the workflows", part)
				}
			}
		})
	}
}

// checkFile also puts the frontend's parts where actionlint will find them.
func checkFile(t *testing.T, top, name, text string) {
	if name == "frontend-drone.yml" {
		var steps []struct{ Commands []string }
		check(t, yaml.Unmarshal([]byte(text), &steps))
		contains(t, strings.Join(steps[0].Commands, "\n"), "darn dispatch --report")
		return
	}
	for _, step := range testkit.Steps(t, text) {
		if strings.Contains(step.Run, "${{") {
			t.Errorf("%s pastes an expression into a script: %s", name, step.Run)
		}
		if strings.HasPrefix(step.Uses, "actions/checkout") && step.With["persist-credentials"] != "false" {
			t.Errorf("%s leaves a token in the checkout, where tests can read it", name)
		}
	}
	if name == "frontend-actions.yml" {
		text = "on: pull_request\njobs:\n  smoke:\n    runs-on: ubuntu-latest\n    steps:\n" + text
	}
	testkit.WriteFiles(t, top, map[string]string{".github/workflows/" + name: text})
}

func TestARerunUpdatesOnlyUneditedWorkflows(t *testing.T) {
	const repair, nightly = ".github/workflows/darn-repair.yml", ".github/workflows/darn-nightly.yml"
	dir := suiteWith(t, nil)
	check(t, InitCI(t.Context(), dir, CIOptions{}, silent()))
	edited := strings.Replace(testkit.ReadFile(t, dir, repair), "ubuntu-latest", "self-hosted", 1)
	testkit.WriteFiles(t, dir, map[string]string{repair: edited})

	var out strings.Builder
	check(t, InitCI(t.Context(), dir, CIOptions{Version: "v2.0.0"}, NewDialog(nil, &out)))
	contains(t, out.String(), "kept    "+repair+" (someone has edited it", "updated "+nightly)
	contains(t, testkit.ReadFile(t, dir, nightly), "darn@v2.0.0")
	if testkit.ReadFile(t, dir, repair) != edited {
		t.Error("the edit was lost")
	}
}

func TestBadOptionsWriteNoWorkflow(t *testing.T) {
	dir := suiteWith(t, map[string]string{"darn.yaml": `environments: {qa: {url: "https://{pr}.example.com"}}`})
	for want, options := range map[string]CIOptions{
		"repair or nightly": {Only: "all"}, "1 to 256": {Shards: 257}, "owner/repo": {Repository: "a/b; c"}, "without a pull request": {Environment: "qa"},
	} {
		if err := InitCI(t.Context(), dir, options, silent()); !errors.Is(err, fault.ErrInput) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want bad input that says %q", err, want)
		}
	}
	if status := testkit.Git(t, dir, "status", "--porcelain"); status != "" {
		t.Errorf("left %s", status)
	}
}

func TestOurOwnWorkflowsPassActionlint(t *testing.T) { actionlint(t, testkit.Root(t)) }
