package e2e

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io/fs"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/darn-dev/darn/internal/testkit"
	"github.com/darn-dev/darn/triage"
)

type files = map[string]string

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// The two versions of a site. A page writes what differs as [[before|after]].
const (
	before = "$1"
	after  = "$2"
)

var differs = regexp.MustCompile(`(?s)\[\[(.*?)\|(.*?)\]\]`)

// send posts to the site, and says on the page that it has.
const send = `<script>async function send(what, body) {
  const answer = await fetch('/api/' + what, { method: 'POST', body: JSON.stringify(body ?? {}) });
  document.querySelector('output').textContent = answer.ok ? 'Done' : 'Something went wrong';
}</script>`

// serve runs a version of a site. A request goes to first, if any, and on to the pages unless that has answered it.
func serve(t *testing.T, pages files, version string, first func(http.ResponseWriter, *http.Request) bool) *httptest.Server {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		page, found := pages[r.URL.Path]
		switch {
		case first != nil && first(w, r):
		case found:
			w.Header().Set("Content-Type", "text/html; charset=utf-8")
			_, _ = fmt.Fprintf(w, "<!doctype html><title>Shop</title>%s<main>%s<output></output></main>", send, differs.ReplaceAllString(page, version))
		case strings.HasPrefix(r.URL.Path, "/api/"):
			_, _ = fmt.Fprint(w, "{}")
		default:
			http.NotFound(w, r)
		}
	}))
	t.Cleanup(server.Close)
	return server
}

// playwrightConfig has short timeouts, and marks its browsers with the state folder.
func playwrightConfig(more string) string {
	return `export default {
  testDir: './tests', timeout: 15_000, expect: { timeout: 1200 }, workers: 1, reporter: 'html',
  use: {
    baseURL: 'http://localhost:1', actionTimeout: 1200,
    launchOptions: { executablePath: process.env.CHROMIUM_PATH, args: ['--suite=' + process.env.XDG_STATE_HOME, '--disable-background-networking'] },
  },
  ` + more + `
};
`
}

func spec(tests string) string { return "import { test, expect } from '@playwright/test';\n" + tests }

// world is a suite, and the folders in which darn keeps things.
type world struct {
	dir, state, temp, binary string
	env                      []string
}

func newWorld(t *testing.T, dir string) *world {
	w := withoutBrowser(t, dir)
	w.env = append(w.env, "CHROMIUM_PATH="+testkit.Chromium(t))
	return w
}

func withoutBrowser(t *testing.T, dir string) *world {
	temp, err := os.MkdirTemp("", "e2e") // a socket's path has to be short
	check(t, err)
	t.Cleanup(func() { _ = os.RemoveAll(temp) })
	w := &world{dir: dir, state: t.TempDir(), temp: temp, binary: testkit.Darn(t)}
	w.env = slices.DeleteFunc(os.Environ(), regexp.MustCompile(`^(DARN_|OPENAI_|AZURE_|GITHUB_|GH_|CI=)`).MatchString)
	w.env = append(w.env, "XDG_STATE_HOME="+w.state, "TMPDIR="+temp, "CHROMIUM_PATH=/no/such/browser")
	return w
}

func suiteOf(t *testing.T, sources ...files) *world { return newWorld(t, repository(t, sources...)) }

func repository(t *testing.T, sources ...files) string {
	all := files{"playwright.config.ts": playwrightConfig("")}
	for _, source := range sources {
		maps.Copy(all, source)
	}
	return testkit.Suite(t, all, testkit.PlaywrightCurrent)
}

// run is one process of darn.
type run struct {
	triage.Summary
	cmd            *exec.Cmd
	summaryFile    string
	stdout, stderr bytes.Buffer
}

func (w *world) start(t *testing.T, args ...string) *run {
	r := &run{summaryFile: filepath.Join(t.TempDir(), "summary.json")}
	if args[0] != "record" {
		args = append([]string{"--auto", "--no-publish", "--summary", r.summaryFile}, args...)
	}
	r.cmd = exec.CommandContext(t.Context(), w.binary, args...)
	r.cmd.Dir, r.cmd.Env, r.cmd.Stdout, r.cmd.Stderr = w.dir, w.env, &r.stdout, &r.stderr
	check(t, r.cmd.Start())
	return r
}

// wait fails the test unless darn exits with this code and, under --auto, writes a summary.
func (r *run) wait(t *testing.T, code int) *run {
	t.Helper()
	_ = r.cmd.Wait()
	t.Logf("darn %s\n%s%s", strings.Join(r.cmd.Args[1:], " "), &r.stderr, &r.stdout)
	if got := r.cmd.ProcessState.ExitCode(); got != code {
		t.Fatalf("exit code %d, want %d", got, code)
	}
	if r.cmd.Args[1] == "--auto" && code >= 0 {
		text, err := os.ReadFile(r.summaryFile)
		check(t, err)
		check(t, json.Unmarshal(text, &r.Summary))
	}
	return r
}

func (w *world) darn(t *testing.T, code int, args ...string) *run {
	t.Helper()
	return w.start(t, args...).wait(t, code)
}

// The lists of a summary.
const (
	fixed      = "fixed"
	regression = "regressions"
	review     = "needs_review"
	flaky      = "flaky"
	passes     = "not_reproduced"
)

func (r *run) lists() map[string][]triage.Entry {
	return map[string][]triage.Entry{fixed: r.Fixed, regression: r.Regressions, review: r.NeedsReview, flaky: r.Flaky, passes: r.NotReproduced}
}

// judged checks that the summary holds exactly these titles, each in its list.
func (r *run) judged(t *testing.T, want map[string]string) {
	t.Helper()
	seen := map[string]bool{}
	for list, entries := range r.lists() {
		for _, entry := range entries {
			if seen[entry.Title] = true; want[entry.Title] != list {
				t.Errorf("%q is in %s, want %q: %s", entry.Title, list, want[entry.Title], entry.Reason)
			}
		}
	}
	for title, list := range want {
		if !seen[title] {
			t.Errorf("%q is in no list, want %s", title, list)
		}
	}
}

func (r *run) entry(title string) triage.Entry {
	for _, entries := range r.lists() {
		if at := slices.IndexFunc(entries, func(e triage.Entry) bool { return e.Title == title }); at >= 0 {
			return entries[at]
		}
	}
	return triage.Entry{}
}

func holds(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is missing from:\n%s", part, text)
		}
	}
}

// changed checks what git status lists.
func (w *world) changed(t *testing.T, want ...string) {
	t.Helper()
	var got []string
	for line := range strings.SplitSeq(testkit.Git(t, w.dir, "status", "--porcelain", "--untracked-files=all"), "\n") {
		if line != "" {
			got = append(got, line[3:])
		}
	}
	if slices.Sort(got); !slices.Equal(got, slices.Sorted(slices.Values(want))) {
		t.Errorf("changed files: %q, want %q\n%s", got, want, testkit.Git(t, w.dir, "diff"))
	}
}

// contents returns the files under a folder.
func contents(t *testing.T, dir string) files {
	all := files{}
	check(t, filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() {
			all[path] = testkit.ReadFile(t, path, "")
		}
		return err
	}))
	return all
}

// processes returns the command lines of the suite's browsers and of Playwright's runner.
func (w *world) processes() (found []string) {
	out, _ := exec.Command("ps", "-A", "-ww", "-o", "args=").Output()
	for line := range strings.Lines(string(out)) {
		if strings.Contains(line, w.state) {
			found = append(found, line)
		}
	}
	return found
}

func (w *world) noBrowserIsLeft(t *testing.T) {
	t.Helper()
	for deadline := time.Now().Add(20 * time.Second); len(w.processes()) > 0; time.Sleep(100 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("still running:\n%s", w.processes())
		}
	}
}

// The smallest case of rot. testdata/basket-v1.json.gz is its baseline, as the first version of the format has it.
var (
	basketPages = files{"/": `<h1>Basket</h1><button id="[[order|place-order]]" onclick="send('order')">Order now</button>`}
	basket      = files{
		"pages/basket.ts": "export const order = (page) => page.locator('#order');\n",
		"tests/basket.spec.ts": spec(`import { order } from '../pages/basket';
test('orders', async ({ page }) => {
  await page.goto('/');
  await order(page).click();
  await expect(page.locator('output')).toHaveText('Done');
});
`),
	}
)

const mendedBasket = "export const order = (page) => page.getByRole('button', { name: 'Order now' });\n"

func basketArgs(t *testing.T, site *httptest.Server, more ...string) []string {
	return append([]string{"--url", site.URL, "--baseline", filepath.Join(testkit.Root(t), "internal/e2e/testdata/basket-v1.json.gz")}, more...)
}
