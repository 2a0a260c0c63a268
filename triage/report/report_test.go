package report

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/darn-dev/darn/internal/fault"
	"github.com/darn-dev/darn/internal/testkit"
)

// The fixtures are the real reports of testdata/suite, written by testdata/generate.sh.
var (
	versions    = []string{"1.45.3", "1.66.1"}
	inSuite     = Options{Dir: "testdata/suite"}
	suiteCounts = Counts{Passed: 2, Failed: 6, Flaky: 1, Skipped: 1, DidNotRun: 2}
)

const cartSpec = "tests/cart (new)/cart.spec.js"

func suiteFailures() []string {
	return []string{
		`failed [setup] tests/login.setup.js: signs in`,
		`failed [shop] ` + cartSpec + `: cart > counts <items> & "more"`,
		`failed [shop] ` + cartSpec + `: cart > has a total`,
		`failed [shop] ` + cartSpec + `: cart > should have failed`,
		`failed [shop] ` + cartSpec + `: in order > first`,
		`failed [shop] tests/pay.spec.js: pays`,
		`flaky [shop] ` + cartSpec + `: cart > passes on retry`,
	}
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func equal[T any](t testing.TB, what string, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%s:\n got %#v\nwant %#v", what, got, want)
	}
}

func fixture(t testing.TB, name string) string { return testkit.ReadFile(t, "testdata", name) }

func mustRead(t testing.TB, opts Options, paths ...string) *Report {
	t.Helper()
	r, err := Read(t.Context(), opts, paths...)
	must(t, err)
	return r
}

func fromText(t testing.TB, opts Options, text string) *Report {
	t.Helper()
	r, err := ReadBytes(t.Context(), opts, "download", []byte(text))
	must(t, err)
	return r
}

func names(tests []Test) []string {
	var all []string
	for _, test := range tests {
		all = append(all, fmt.Sprintf("%s [%s] %s: %s", test.Status, test.Project, test.File, strings.Join(test.TitlePath, " > ")))
	}
	slices.Sort(all)
	return all
}

func titled(t testing.TB, r *Report, title string) Test {
	t.Helper()
	at := slices.IndexFunc(r.Tests, func(test Test) bool { return test.Title == title })
	if at < 0 {
		t.Fatalf("no test %q in %q", title, names(r.Tests))
	}
	return r.Tests[at]
}

func refused(t testing.TB, err error, want string) {
	t.Helper()
	if !errors.Is(err, fault.ErrInput) || !strings.Contains(err.Error(), want) {
		t.Errorf("got %v, want an input error with %q", err, want)
	}
}

func zipped(t testing.TB, files map[string]string) string {
	var packed bytes.Buffer
	archive := zip.NewWriter(&packed)
	for _, name := range slices.Sorted(maps.Keys(files)) {
		entry, err := archive.Create(name)
		must(t, err)
		_, err = entry.Write([]byte(files[name]))
		must(t, err)
	}
	must(t, archive.Close())
	return packed.String()
}

func filesUnder(t testing.TB, dir string) map[string]string {
	files := map[string]string{}
	must(t, fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			files[name] = testkit.ReadFile(t, dir, name)
		}
		return err
	}))
	return files
}

func TestEveryPlaywrightFormatTellsTheSameStory(t *testing.T) {
	for _, version := range versions {
		for _, name := range []string{"report.json", "html", "junit.xml", "junit-retries.xml", "list.log", "line.log", "dot.log", "github.log"} {
			t.Run(version+"/"+name, func(t *testing.T) {
				r := mustRead(t, inSuite, filepath.Join("testdata", version, name))
				must(t, r.Check())
				counts, failures := suiteCounts, suiteFailures()
				if name == "junit.xml" || name == "junit-retries.xml" && version == "1.45.3" { // these hide retries
					counts.Passed, counts.Flaky, failures = 3, 0, failures[:6]
				}
				if strings.HasSuffix(name, ".log") { // a log knows only where a test was declared
					failures[2] = "failed [shop] tests/shared.js: cart > has a total"
					slices.Sort(failures)
				}
				equal(t, "counts", r.Counts(), counts)
				equal(t, "failures", names(r.Failures()), failures)

				pays := titled(t, r, "pays")
				equal(t, "line", pays.Line, 5)
				equal(t, "locator from the second error", ParseError(pays.Error).Locator, "getByRole('button', { name: 'Pay now' })")
				counting := titled(t, r, `counts <items> & "more"`)
				equal(t, "attempts", counting.Attempts, 2)
				equal(t, "summary", ParseError(counting.Error).Summary(), "expect(received).toBe(expected) // Object.is equality: expected 2, received 1")
				for _, test := range r.Tests {
					if strings.Contains(test.Error, "\x1b") || strings.Contains(test.Error, "Retry #") || !test.InSuite || test.Framework != Playwright {
						t.Errorf("%+v", test)
					}
				}
			})
		}
	}
}

func TestDetailOfStructuredReports(t *testing.T) {
	for _, name := range []string{"report.json", "html"} {
		r := mustRead(t, inSuite, "testdata/1.66.1/"+name)
		opens := titled(t, r, "opens")
		equal(t, "tags", opens.Tags, []string{"cart"})
		equal(t, "annotations", opens.Annotations, []Annotation{{"scenario", "CART-1"}})
		equal(t, "steps", titled(t, r, `counts <items> & "more"`).Steps, []Step{{Title: "add two items"}, {Title: "read the count", Failed: true}})
		equal(t, "an expected failure", titled(t, r, "fails as expected").Status, Passed)
		equal(t, "line of a test from a helper", titled(t, r, "has a total").Line, 0)
		equal(t, "blocked", names(r.Blocked()), []string{
			"did-not-run [admin] tests/admin.spec.js: lists users", "did-not-run [shop] " + cartSpec + ": in order > second",
		})
		if r.Started.IsZero() {
			t.Error("no start time")
		}
	}
}

func TestEvidenceComesOutOfAnArtifact(t *testing.T) {
	r := fromText(t, Options{Screenshots: true}, zipped(t, filesUnder(t, "testdata/1.66.1/html")))
	pays := titled(t, r, "pays")
	equal(t, "snapshot", pays.Snapshot, "- generic [active] [ref=e1]:\n  - heading \"Checkout\" [level=1] [ref=e2]\n  - button \"Place order\" [ref=e3]")
	equal(t, "screenshot", bytes.HasPrefix(pays.Screenshot, []byte("\x89PNG")), true)
}

func TestAttachmentsAreNotReadFromElsewhere(t *testing.T) {
	elsewhere := t.TempDir()
	testkit.WriteFiles(t, elsewhere, map[string]string{"pay-pays-shop/error-context.md": "# Page snapshot\n\n```yaml\n- text: private\n```"})
	text := strings.ReplaceAll(fixture(t, "1.66.1/report.json"), "/ci/shop/test-results", elsewhere)
	equal(t, "outside the suite", titled(t, fromText(t, inSuite, text), "pays").Snapshot, "")
	equal(t, "inside it", titled(t, fromText(t, Options{Dir: elsewhere}, text), "pays").Snapshot, "- text: private")
}

func TestOneRunInManyFormatsCountsOnce(t *testing.T) {
	files := filesUnder(t, "testdata/1.66.1")
	maps.DeleteFunc(files, func(name, _ string) bool { return strings.HasPrefix(name, "load-error") })
	files["package.json"], files["notes.txt"], files["broken.json"] = `{"name": "x"}`, "3 failed", `{"a": `
	files["node_modules/x/junit.xml"] = fixture(t, "cypress/junit.xml")
	dir := t.TempDir()
	testkit.WriteFiles(t, dir, files)
	for _, opts := range []Options{inSuite, {}} {
		for _, r := range []*Report{mustRead(t, opts, dir), fromText(t, opts, zipped(t, map[string]string{"inner.zip": zipped(t, files)}))} {
			must(t, r.Check())
			equal(t, "counts", r.Counts(), suiteCounts)
			equal(t, "sources", len(r.Sources), 8)
		}
	}
}

func TestLoadErrorsAndEmptyReportsAreNeverGreen(t *testing.T) {
	for _, version := range versions {
		refused(t, mustRead(t, inSuite, "testdata/"+version+"/load-error.json").Check(), "Cannot find module 'not-installed'")
		refused(t, mustRead(t, inSuite, "testdata/"+version+"/load-error.log").Check(), "Cannot find module 'not-installed'")
		refused(t, mustRead(t, inSuite, "testdata/"+version+"/load-error.xml").Check(), "is empty")
	}
	green := `{"results": {"tests": [{"name": "a", "status": "passed"}]}}`
	must(t, fromText(t, Options{}, green).Check())
	for text, want := range map[string]string{
		`{"results": {"tool": {"name": "playwright"}, "tests": []}}`:                                      "exit code",
		`{"results": {"tests": [{"name": "a", "status": "skipped"}]}}`:                                    "no test that ran",
		zipped(t, map[string]string{"a.json": green, "b.json": ""}):                                       "b.json is empty",
		jsonOf(`"errors": [{"message": "global setup failed"}],`, "expected"):                             "global setup failed",
		jsonOf(`"errors": [{"message": "Timed out waiting 60s for the test suite to run"}],`, "expected"): "did not finish",
	} {
		refused(t, fromText(t, Options{}, text).Check(), want)
	}
}

func jsonOf(extra, status string) string {
	return `{"config": {}, ` + extra + `"suites": [{"file": "a.spec.ts", "specs": [{"title": "a \ud83d", "tests": [{"status": "` + status + `"}]}]}]}`
}

func TestMaxFailuresIsNoLoadError(t *testing.T) {
	r := fromText(t, Options{}, jsonOf(`"errors": [{"message": "\u001b[31mTesting stopped early after 1 maximum allowed failures.\u001b[39m"}],`, "unexpected"))
	must(t, r.Check())
	equal(t, "stopped", r.Stopped, "Testing stopped early after 1 maximum allowed failures")
}

func TestAFailureIsNeverMergedAway(t *testing.T) {
	red, green := fromText(t, Options{}, jsonOf("", "unexpected")), fromText(t, Options{}, jsonOf("", "expected"))
	equal(t, "red first", Merge(red, green).Counts(), Counts{Failed: 1})
	equal(t, "green first", Merge(green, red).Counts(), Counts{Failed: 1})
	namesake := fromText(t, Options{}, strings.Replace(jsonOf("", "expected"), "a.spec", "admin/a.spec", 1))
	equal(t, "a namesake in another shard", Merge(red, namesake).Counts(), Counts{Failed: 1, Passed: 1})
}

func TestStepsLeaveOutWhatWasTyped(t *testing.T) {
	r := fromText(t, Options{}, jsonOf("", `unexpected", "results": [{"error": "no", "steps": [{"title": "Fill \"hunter2\" getByLabel('PIN')"}]}], "x": "`))
	equal(t, "steps", r.Tests[0].Steps, []Step{{Title: "Fill [redacted] getByLabel('PIN')"}})
}

func TestCypressTestsMayShareAName(t *testing.T) {
	twice := `{"results": [{"file": "a.cy.js", "tests": [{"title": "a", "pass": true}, {"title": "a", "fail": true}]}]}`
	equal(t, "counts", fromText(t, Options{}, zipped(t, map[string]string{"a.json": twice, "copy.json": twice})).Counts(), Counts{Passed: 1, Failed: 1})
}

func TestBrokenInputIsRefused(t *testing.T) {
	half := func(name string) string { text := fixture(t, name); return text[:len(text)/2] }
	nested := fixture(t, "1.66.1/report.json")
	for range 4 {
		nested = zipped(t, map[string]string{"a.zip": nested})
	}
	var bomb bytes.Buffer
	archive := zip.NewWriter(&bomb)
	_, err := archive.CreateRaw(&zip.FileHeader{Name: "a.json", UncompressedSize64: 5 << 30})
	must(t, errors.Join(err, archive.Close()))

	for text, want := range map[string]string{
		"":                             "holds no test report",
		`{"hello": "world"}`:           "holds no test report",
		`{"results": [1, 2]}`:          "holds no test report",
		"<html></html>":                "holds no test report",
		"eslint\n  3 failed\n":         "holds no test report",
		half("1.66.1/report.json"):     "cut short",
		half("1.66.1/junit.xml"):       "cut short",
		half("1.66.1/html/index.html"): "cut short",
		nested[:len(nested)/2]:         "cut short",
		nested:                         "limit of 3 zips",
		bomb.String():                  "limit of 4 GiB",
		jsonOf("", "new-kind"):         `unknown status "new-kind"`,
		`{"suites": [` + strings.Repeat(`{"suites": [`, 200) + strings.Repeat("]}", 201):                     "nested more than 100",
		strings.Repeat("<testsuite>", 200) + strings.Repeat("</testsuite>", 200):                             "nested more than 100",
		zipped(t, map[string]string{"1.json": jsonOf("", "expected"), "2.json": half("1.66.1/report.json")}): "2.json",
	} {
		_, err := ReadBytes(t.Context(), Options{}, "download", []byte(text))
		refused(t, err, want)
		equal(t, "ErrNotReport", errors.Is(err, ErrNotReport), want == "holds no test report")
	}

	huge := filepath.Join(t.TempDir(), "huge.json")
	must(t, errors.Join(os.WriteFile(huge, nil, 0o600), os.Truncate(huge, MaxFileBytes+1)))
	_, err = Read(t.Context(), Options{}, huge)
	refused(t, err, "limit of 512 MiB")
	_, err = Read(t.Context(), Options{}, "missing.json")
	refused(t, err, "missing.json")
}

func TestCypressReportsOfSeveralSpecs(t *testing.T) {
	r := mustRead(t, Options{}, "testdata/cypress")
	equal(t, "tests", names(r.Tests), []string{
		"did-not-run [] cypress/e2e/search.cy.js: search > filters > by price",
		"failed [] cypress/e2e/login.cy.js: login > rejects a wrong password",
		`failed [] cypress/e2e/search.cy.js: search > filters > "before each" hook`,
		"passed [] cypress/e2e/login.cy.js: login > signs in",
		"passed [] cypress/e2e/profile.cy.js: profile > signs in",
		"passed [] cypress/e2e/search.cy.js: search > finds a product",
		"skipped [] cypress/e2e/login.cy.js: login > remembers me",
		"skipped [] cypress/e2e/search.cy.js: search > suggests",
	})
	equal(t, "sources", len(r.Sources), 2)
	for _, test := range r.Failures() {
		equal(t, "framework", test.Framework, Cypress)
		equal(t, "error once", strings.Count(test.Error, "Timed out retrying"), 1)
	}
}

func TestCTRFAsPlaywrightsReporterWritesIt(t *testing.T) {
	r := fromText(t, inSuite, `{"results": {"tool": {"name": "playwright"}, "summary": {"tests": 99, "failed": 0}, "tests": [
		{"name": "pays", "status": "failed", "retries": 1, "suite": "shop > pay.spec.js", "filePath": "D:\\a\\shop\\tests\\pay.spec.js", "message": "\u001b[31mno\u001b[39m"},
		{"name": "has a total", "status": "passed", "flaky": true, "suite": "cart (new)/cart.spec.js > cart", "filePath": "/ci/tests/shared.js"},
		{"name": "minimal", "status": "pending", "duration": 0}]}}`)
	equal(t, "tests", names(r.Tests), []string{
		"did-not-run [] : minimal", "failed [shop] tests/pay.spec.js: pays", "flaky [] " + cartSpec + ": cart > has a total",
	})
	equal(t, "error", r.Tests[0].Error, "no")
}

func TestWrittenCTRFReadsBack(t *testing.T) {
	r := mustRead(t, inSuite, "testdata/1.66.1/report.json", "testdata/cypress")
	var written strings.Builder
	must(t, r.WriteCTRF(&written))
	again := fromText(t, inSuite, written.String())
	equal(t, "tests", names(again.Tests), names(r.Tests))
	equal(t, "error", titled(t, again, "pays").Error, titled(t, r, "pays").Error)
	equal(t, "framework", titled(t, again, "suggests").Framework, Cypress)
	if want := `"message": "locator.click: Test timeout of 4000ms exceeded at getByRole('button', { name: 'Pay now' })"`; !strings.Contains(written.String(), want) {
		t.Errorf("no summary in %s", &written)
	}

	written.Reset()
	must(t, mustRead(t, inSuite, "testdata/1.66.1/load-error.json", "testdata/cypress").WriteCTRF(&written))
	refused(t, fromText(t, inSuite, written.String()).Check(), "not-installed")
}

func TestResolve(t *testing.T) {
	dir := t.TempDir()
	testkit.WriteFiles(t, dir, map[string]string{
		"e2e/login.spec.ts": "", "e2e/admin/login.spec.ts": "", "e2e/pay.spec.ts": "", "old/pay.spec.ts": "", "node_modules/x/lib.spec.ts": "",
	})
	suite := NewSuite(dir)
	for written, want := range map[string]string{
		"login.spec.ts":                       "e2e/login.spec.ts",
		`admin\login.spec.ts`:                 "e2e/admin/login.spec.ts",
		`D:\a\repo\e2e\admin\login.spec.ts`:   "e2e/admin/login.spec.ts",
		"/home/runner/work/r/e2e/pay.spec.ts": "e2e/pay.spec.ts",
		"../e2e/pay.spec.ts":                  "e2e/pay.spec.ts",
		"pay.spec.ts":                         "",
		"shop/login.spec.ts":                  "",
		"gin.spec.ts":                         "",
		"lib.spec.ts":                         "",
		"../../etc/passwd":                    "",
	} {
		got, ok := suite.Resolve(written)
		equal(t, written, got, want)
		equal(t, written, ok, want != "")
	}
	tests := []Test{{TestRef: named("pay.spec.ts", 0, "", []string{"a"})}, {TestRef: named("login.spec.ts", 0, "", []string{"b"})}}
	suite.place(tests)
	equal(t, "a tie settled by the report's other files", tests[0].File, "e2e/pay.spec.ts")
}
