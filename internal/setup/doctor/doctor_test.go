package doctor

import (
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/darn-dev/darn/internal/fault"
	"github.com/darn-dev/darn/internal/standin"
	modelstandin "github.com/darn-dev/darn/internal/standin/model"
	"github.com/darn-dev/darn/internal/testkit"
)

const playwrightConfig = `export default { globalSetup: './setup.js', use: { launchOptions: { executablePath: process.env.CHROMIUM_PATH,
  args: ['--disable-background-networking', '--disable-component-update', '--disable-sync', '--disable-quic'] } } };`

const spec = `import { test } from '@playwright/test';
test('pays @smoke', async ({ page }) => {
  await page.goto('https://shop.example.com/');
  await page.goto('https://login.example.com/');
});`

// clinic is a suite whose site, GitHub and model are all in order.
type clinic struct {
	dir    string
	github *standin.GitHub
}

func newClinic(t *testing.T, version, packageJSON string, reply modelstandin.Reply) clinic {
	t.Helper()
	t.Setenv("CHROMIUM_PATH", testkit.Chromium(t))
	t.Setenv("XDG_STATE_HOME", t.TempDir())
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/pr-500" {
			w.WriteHeader(http.StatusBadGateway)
		}
	}))
	t.Cleanup(site.Close)
	c := clinic{github: standin.NewGitHub(t.TempDir())}
	t.Cleanup(c.github.Close)
	for name, value := range c.github.Env() {
		t.Setenv(name, value)
	}
	model := modelstandin.Start(modelstandin.Options{}, modelstandin.InTurn(reply))
	t.Cleanup(model.Close)
	for _, entry := range model.Env() {
		name, value, _ := strings.Cut(entry, "=")
		t.Setenv(name, value)
	}
	c.dir = testkit.Suite(t, map[string]string{
		"package.json": packageJSON, "playwright.config.ts": playwrightConfig, "a.spec.ts": spec,
		"setup.js": "throw new Error('the global setup ran')",
		"darn.yaml": fmt.Sprintf("frontend: acme/shop\nsmoke: '@smoke'\nthird_party: [https://login.example.com]\n"+
			"environments: {qa: {url: '%s/pr-{pr}'}}", site.URL),
	}, version)
	for _, name := range []string{"acme/shop", "acme/tests"} {
		repo, err := c.github.AddRepo(name)
		if err == nil {
			_, err = repo.Commit(standin.DefaultBranch, "Start", map[string]string{"a": ""})
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	testkit.Git(t, c.dir, "remote", "add", "origin", c.github.URL+"/acme/tests.git")
	return c
}

func (c clinic) useToken(t *testing.T, token standin.Token) {
	c.github.AddToken("ghp_anotherTokenOfTheLocalGitHub", token)
	t.Setenv("GH_ENTERPRISE_TOKEN", "ghp_anotherTokenOfTheLocalGitHub")
}

// expect takes each wanted finding as "status subject: part of the detail".
func (c clinic) expect(t *testing.T, pr int, wantErr error, wanted ...string) {
	t.Helper()
	var findings []Finding
	var table strings.Builder
	err := Examine(t.Context(), c.dir, pr, func(f Finding) {
		findings = append(findings, f)
		f.Print(&table)
	})
	if !errors.Is(err, wantErr) {
		t.Errorf("got %v, want %v", err, wantErr)
	}
	for _, want := range wanted {
		head, part, _ := strings.Cut(want, ": ")
		if !slices.ContainsFunc(findings, func(f Finding) bool {
			return string(f.Status)+" "+f.Subject == head && strings.Contains(f.Detail, part)
		}) {
			t.Errorf("no finding %q", want)
		}
	}
	if status := testkit.Git(t, c.dir, "status", "--porcelain", "--ignored"); status != "!! node_modules" || len(c.github.Writes()) > 0 {
		t.Errorf("it left %q and wrote %v", status, c.github.Writes())
	}
	t.Log("\n" + table.String())
}

func TestAHealthySetUp(t *testing.T) {
	for version, packageJSON := range map[string]string{testkit.PlaywrightCurrent: "{}", testkit.PlaywrightOldest: `{"type": "module"}`} {
		t.Run(version, func(t *testing.T) {
			c := newClinic(t, version, packageJSON, modelstandin.JSON(map[string]bool{"ok": true}))
			c.useToken(t, standin.Token{Login: standin.DefaultUser, Scopes: "repo"})
			c.expect(t, 7, nil, "ok Node: v", "ok Playwright: tests: 1", "ok Browser: chromium", "ok Env qa: /pr-7 answers 200",
				"ok GitHub: acme/tests", "ok GitHub: acme/shop", "ok Model: answers", "warn Env qa: no baseline", "warn Origins: a.spec.ts:3 names https://shop.example.com\nUse a relative path")
		})
	}
}

func TestEachFailureHasItsRemedy(t *testing.T) {
	c := newClinic(t, testkit.PlaywrightCurrent, "{}", modelstandin.OutOfQuota())
	t.Setenv("CHROMIUM_PATH", c.dir+"/no-browser")
	t.Setenv("DARN_SMOKE", "@smoek")
	c.useToken(t, standin.Token{Login: standin.DefaultUser, Repos: []string{"acme/tests"}, Permissions: map[string]string{"metadata": "read", "contents": "write"}})
	c.expect(t, 500, fault.ErrEnvironment, "FAIL Smoke tests: Correct smoke", "FAIL Browser: playwright install", "FAIL Env qa: 502",
		"FAIL GitHub: pull_requests: write to open the repair PR", "warn GitHub: to fetch the recorded baseline", "FAIL GitHub: in acme/shop: GitHub answered 404", "FAIL Model: quota")

	t.Setenv("DARN_NO_MODEL", "1")
	t.Setenv("PATH", gitOnly(t))
	c.expect(t, 0, fault.ErrEnvironment, "FAIL Node: Install Node.js", "skip Env qa: --pr", "skip Model: ")
}

// gitOnly is a folder for PATH that holds git and nothing else.
func gitOnly(t *testing.T) string {
	dir := t.TempDir()
	git, err := exec.LookPath("git")
	if err = errors.Join(err, os.Symlink(git, filepath.Join(dir, "git"))); err != nil {
		t.Fatal(err)
	}
	return dir
}
