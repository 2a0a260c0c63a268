package prstate_test

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/darn-dev/darn/internal/config"
	"github.com/darn-dev/darn/internal/standin"
	"github.com/darn-dev/darn/internal/testkit"
	"github.com/darn-dev/darn/prstate"
	"github.com/darn-dev/darn/prstate/hub"
	"github.com/darn-dev/darn/triage"
	"github.com/darn-dev/darn/triage/store"
)

const (
	repairBranch = "darn/acme/shop/pr-1"
	cartPage     = "export const buy = (page) => page.getByTestId('buy');\n\n\n\n\nexport const pay = (page) => page.getByTestId('pay');\n"
	darnYAML     = "frontend: acme/shop\nenvironments:\n  qa:\n    url: %s\n    label: deploy-qa\n"
)

func TestMain(m *testing.M) {
	// The user's own git settings, such as signing, stay out of the tests.
	if os.Setenv("GIT_CONFIG_GLOBAL", os.DevNull) != nil || os.Setenv("GIT_CONFIG_NOSYSTEM", "1") != nil {
		os.Exit(1)
	}
	os.Exit(m.Run())
}

// world is a frontend with one open PR, a test repository with a clone, and a site.
type world struct {
	*testing.T
	github      *standin.GitHub
	shop, tests *standin.Repo
	head        string // of acme/shop#1
	dir         string // the user's clone
	site        *httptest.Server
	env         map[string]string
	options     prstate.Options

	mutex   sync.Mutex
	version string // what the site serves at /version
	slept   []time.Duration
	onSleep func()
	said    []string
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func newWorld(t *testing.T) *world {
	t.Helper()
	t.Parallel()
	description := loadDescription(t)
	w := &world{T: t, github: standin.NewGitHub(t.TempDir()), dir: filepath.Join(t.TempDir(), "clone")}
	w.site = httptest.NewServer(http.HandlerFunc(func(reply http.ResponseWriter, _ *http.Request) {
		w.mutex.Lock()
		defer w.mutex.Unlock()
		_, _ = fmt.Fprintf(reply, `{"commit": %q}`, w.version)
	}))
	t.Cleanup(func() {
		w.site.Close()
		w.github.Close()
		conformToOpenAPI(t, description, w.github.Exchanges())
	})
	w.shop, w.tests = must(w.github.AddRepo("acme/shop")), must(w.github.AddRepo("acme/tests"))
	must(w.shop.Commit("main", "Start", map[string]string{"cart.html": "<button data-testid=buy>\n"}))
	w.head = must(w.shop.Commit("redesign", "Rename", map[string]string{"cart.html": "<button data-testid=purchase>\n"}))
	must(w.shop.Open(standin.Issue{Title: "Redesign the cart", Branch: "redesign", Labels: []string{"Deploy-QA"}}))
	must(w.tests.Commit("main", "Start", map[string]string{
		"darn.yaml": fmt.Sprintf(darnYAML, w.site.URL), ".gitignore": ".env\n.auth/\nnode_modules/\ntest-results/\n",
		"pages/cart.ts": cartPage, "tests/cart.spec.ts": "// buys\n", "tests/home.spec.ts": "// opens\n",
	}))
	w.check(w.tests.Clone(w.dir))
	w.env = w.github.Env()
	w.options = prstate.Options{
		Config: must(config.Load(w.dir)), StateDir: t.TempDir(), PR: "acme/shop#1", Specs: []string{"tests/cart.spec.ts"}, Getenv: w.getenv, Sleep: w.sleep,
	}
	return w
}

func (w *world) getenv(name string) string { return w.env[name] }

func (w *world) hub() hub.Options { return hub.Options{Getenv: w.getenv, Sleep: w.sleep} }

func (w *world) sleep(_ context.Context, d time.Duration) error {
	if w.slept = append(w.slept, d); w.onSleep != nil {
		w.onSleep()
	}
	return nil
}

func (w *world) say(line string) { w.said = append(w.said, line) }

func (w *world) serveVersion(version string) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	w.version = version
}

func (w *world) setEnvironment(change func(*config.Environment)) {
	env := w.options.Config.Environments["qa"]
	change(&env)
	w.options.Config.Environments["qa"] = env
}

func (w *world) check(err error) {
	w.Helper()
	if err != nil {
		w.Fatal(err)
	}
}

func (w *world) equal(what string, got, want any) {
	w.Helper()
	if fmt.Sprint(got) != fmt.Sprint(want) {
		w.Errorf("%s: got %v, want %v", what, got, want)
	}
}

// has checks that text holds the parts in order. One that starts with ! must be nowhere in it.
func (w *world) has(text any, parts ...string) {
	w.Helper()
	whole := fmt.Sprint(text)
	rest := whole
	for _, part := range parts {
		var found bool
		if unwanted, negated := strings.CutPrefix(part, "!"); negated && strings.Contains(whole, unwanted) {
			w.Errorf("%q should not be in:\n%.3000s", unwanted, whole)
		} else if negated {
			continue
		} else if _, rest, found = strings.Cut(rest, part); !found {
			w.Fatalf("%q is missing or out of order in:\n%.3000s", part, whole)
		}
	}
}

func (w *world) file(name string, content any) string {
	text, ok := content.(string)
	if !ok {
		text = string(must(json.Marshal(content)))
	}
	dir := w.TempDir()
	testkit.WriteFiles(w, dir, map[string]string{name: text})
	return filepath.Join(dir, name)
}

// session is a prepared flow, with the test in the engine's place.
type session struct {
	*world
	flow    *prstate.Flow
	job     triage.Job
	summary triage.Summary
	files   []string
}

func (w *world) tryPrepare() (*session, error) {
	flow, err := prstate.New(w.Context(), w.options)
	if err != nil {
		return nil, err
	}
	w.Cleanup(func() { w.check(flow.Close()) })
	job, err := flow.Prepare(w.Context(), w.say)
	return &session{world: w, flow: flow, job: job, summary: triage.NewSummary()}, err
}

func (w *world) prepare() *session {
	w.Helper()
	s, err := w.tryPrepare()
	w.check(err)
	return s
}

func testID(id string) string { return "getByTestId('" + id + "')" }

func entry(title, reason string, proposals ...string) triage.Entry {
	return triage.Entry{TestRef: store.TestRef{File: "tests/cart.spec.ts", Title: title, TitlePath: []string{title}}, Reason: reason, Proposals: proposals}
}

func editOf(from, to string) store.Edit {
	return store.Edit{File: "pages/cart.ts", Line: 1, Old: testID(from), New: testID(to)}
}

// mend renames a test id, as the engine would: unless an earlier run has, or a person has refused it.
func (s *session) mend(from, to string) *session {
	edit := editOf(from, to)
	switch text := testkit.ReadFile(s, s.job.Dir, edit.File); {
	case !strings.Contains(text, edit.Old):
		s.summary.AlreadyRepaired = append(s.summary.AlreadyRepaired, entry(from, "An earlier commit mends it."))
	case s.job.Refused != nil && s.job.Refused(edit):
		s.summary.NeedsReview = append(s.summary.NeedsReview, entry(from, "A person refused this edit."))
	default:
		testkit.WriteFiles(s, s.job.Dir, map[string]string{edit.File: strings.Replace(text, edit.Old, edit.New, 1)})
		s.files = []string{edit.File}
		s.summary.Fixed = append(s.summary.Fixed, entry(from, "The test id changed.", from))
		s.summary.Proposals = append(s.summary.Proposals, store.Proposal{
			ID: from, Locator: edit.Old, Verdict: store.Rot, Status: store.Accepted, Proof: store.Proved,
			Candidates: []store.Candidate{{Locator: edit.New, Confidence: 0.97, Evidence: []string{"The diff renames it."}, Edits: []store.Edit{edit}}},
		})
	}
	return s
}

func (s *session) regress(p store.Proposal) *session {
	p.ID, p.Verdict = fmt.Sprint("regression", len(s.summary.Proposals)), store.Regression
	s.summary.Proposals = append(s.summary.Proposals, p)
	s.summary.Regressions = append(s.summary.Regressions, entry("pays", "The Pay button is gone.", p.ID))
	return s
}

func (s *session) tryPublish() (triage.Links, error) {
	if s.summary.EnvironmentError == nil {
		s.summary.Conclude()
	}
	texts, err := s.flow.Draft(s.Context(), s.summary)
	s.check(err)
	return s.flow.Publish(s.Context(), s.summary, s.files, texts)
}

func (s *session) publish() triage.Links {
	s.Helper()
	links, err := s.tryPublish()
	s.check(err)
	s.check(s.flow.Close())
	return links
}

// comment returns the one comment on the frontend PR.
func (w *world) comment() string {
	w.Helper()
	comments := w.shop.Issues()[0].Comments
	if len(comments) != 1 {
		w.Fatalf("the frontend PR has %d comments", len(comments))
	}
	return comments[0].Body
}

func (w *world) onBranch(file string) string { return must(w.tests.Git("show", repairBranch+":"+file)) }

func (w *world) commits() []string {
	return strings.Split(must(w.tests.Git("log", "--format=%s", "--topo-order", "--reverse", "main.."+repairBranch)), "\n")
}

func (w *world) tip() string { return must(w.tests.Git("rev-parse", repairBranch)) }

func (w *world) useToken(token standin.Token) {
	w.github.AddToken("another-token", token)
	w.env["GH_TOKEN"] = "another-token"
}

func (w *world) withDrone() *standin.Drone {
	drone := standin.NewDrone()
	w.Cleanup(drone.Close)
	maps.Copy(w.env, drone.Env())
	return drone
}

type object = map[string]any

// jsonReport is Playwright's JSON report of tests, each given as "file|title|status".
func jsonReport(tests ...string) string {
	var suites []object
	for _, test := range tests {
		parts := strings.Split(test, "|")
		results := []object{{"status": "passed"}}
		if parts[2] != "expected" {
			results = []object{{"status": "failed", "errors": []object{{"message": "locator.click: Timeout 5000ms exceeded.\nCall log:\n  - waiting for " + testID("buy")}}}}
		}
		suites = append(suites, object{"title": parts[0], "file": parts[0], "specs": []object{{
			"title": parts[1], "file": parts[0], "line": 3,
			"tests": []object{{"projectName": "chromium", "expectedStatus": "passed", "status": parts[2], "results": results}},
		}}})
	}
	return string(must(json.Marshal(object{"config": object{"rootDir": "/ci/tests"}, "suites": append([]object{}, suites...), "errors": []object{}})))
}

const failedLog = `Running 2 tests using 1 worker

  ✘  1 [chromium] › tests/cart.spec.ts:3:5 › buys from the log (5.0s)
  ✓  2 [chromium] › tests/home.spec.ts:3:5 › opens (1.0s)

  1) [chromium] › tests/cart.spec.ts:3:5 › buys from the log ───────────────────────

    TimeoutError: locator.click: Timeout 5000ms exceeded.

  1 failed
    [chromium] › tests/cart.spec.ts:3:5 › buys from the log ────────────────────────
  1 passed (6.0s)
`

func wanted(job triage.Job) (names []string) {
	for _, test := range job.Tests {
		names = append(names, strings.TrimSpace(fmt.Sprintf("%s:%d %s", test.File, test.Line, test.Title)))
	}
	return names
}
