package report

import (
	"encoding/json"
	"fmt"
	"regexp"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

func eachLine(text string, change func(n int, line string) string) string {
	lines := strings.Split(text, "\n")
	for n, line := range lines {
		lines[n] = change(n, line)
	}
	return strings.Join(lines, "\n")
}

func prefixed(format string) func(string) string {
	return func(log string) string {
		return eachLine(log, func(n int, line string) string { return fmt.Sprintf(format, n+1, line) })
	}
}

func TestLogsAsCIKeepsThem(t *testing.T) {
	windows := strings.NewReplacer("\n", "\r\n", "✓", "ok", "✘", "x ", "tests/cart (new)/", `tests\cart (new)\`, "tests/", `tests\`)
	for name, change := range map[string]func(string) string{
		"Actions":       prefixed("2026-03-02T10:00:00.%07dZ %s"),
		"gh run view":   prefixed("e2e (1)\tRun tests\t2026-03-02T10:00:00.%07dZ %s"),
		"drone exec":    prefixed("[smoke:%d] %s"),
		"Jenkins":       prefixed("[2026-03-02T10:00:00.%03dZ] %s"),
		"timed Compose": prefixed("2026-03-02T10:00:00.%07dZ tests-1  | %s"),
		"coloured":      func(log string) string { return prefixed("\x1b[3%dm%s\x1b[0m")(log) },
		"Windows":       windows.Replace,
		"among other output": func(log string) string {
			return "+ npm ci\nError: retrying a download\n" + strings.Replace(log, "\n  ✘", "\nconsole noise\n  ✘", 3) + "exit status 1\n"
		},
		"beside another service": func(log string) string {
			return eachLine(log, func(_ int, line string) string { return "app  |   GET /\ntests  | " + line })
		},
		"Drone's API": func(log string) string {
			var lines []map[string]any
			for n, line := range strings.SplitAfter(log, "\n") {
				lines = append(lines, map[string]any{"pos": n, "out": line, "time": n / 10})
			}
			encoded, err := json.Marshal(lines)
			must(t, err)
			return string(encoded)
		},
	} {
		for _, reporter := range []string{"list", "line", "dot"} {
			t.Run(name+"/"+reporter, func(t *testing.T) {
				log := fixture(t, "1.66.1/"+reporter+".log")
				want, got := fromText(t, inSuite, log), fromText(t, inSuite, change(log))
				must(t, got.Check())
				equal(t, "counts", got.Counts(), suiteCounts)
				equal(t, "tests", names(got.Tests), names(want.Tests))
				equal(t, "cause", ParseError(titled(t, got, "pays").Error), ParseError(titled(t, want, "pays").Error))
			})
		}
	}
}

func TestGitHubReporterInAJobLog(t *testing.T) {
	// The runner prints a command's message decoded, with a timestamp on the first line only.
	command := regexp.MustCompile(`^::(\w+) .*?::`)
	log := eachLine(fixture(t, "1.66.1/list.log")+fixture(t, "1.66.1/github.log"), func(_ int, line string) string {
		return "2026-03-02T10:00:00.0000000Z " + workflowEscapes.Replace(command.ReplaceAllString(line, "##[$1]"))
	})
	r := fromText(t, inSuite, log)
	must(t, r.Check())
	equal(t, "counts", r.Counts(), suiteCounts)
}

func TestReportsAsPeopleSaveThem(t *testing.T) {
	utf16 := func(text string) string {
		text = strings.Replace(text, `encoding="UTF-8"`, `encoding="UTF-16"`, 1)
		encoded, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
		must(t, err)
		return encoded
	}
	for _, name := range []string{"1.66.1/report.json", "1.66.1/junit.xml", "1.66.1/list.log", "1.66.1/html/index.html", "cypress/junit.xml"} {
		text := fixture(t, name)
		want := fromText(t, inSuite, text)
		saved := []string{"\uFEFF" + text, utf16(text), strings.ReplaceAll(text, "\n", "\r\n")}
		if !strings.HasSuffix(name, ".html") {
			saved = append(saved, "\n> shop@1.0.0 test\n> playwright test\n\n"+text+"\nnpm error code 1\n")
		}
		for n, variant := range saved {
			equal(t, fmt.Sprint(name, " variant ", n), names(fromText(t, inSuite, variant).Tests), names(want.Tests))
		}
	}
}

func TestDeclaredTagsLeaveTheTitle(t *testing.T) {
	equal(t, "tags", titled(t, mustRead(t, inSuite, "testdata/1.66.1/list.log"), "opens").Tags, []string{"cart"})
}

func TestDamagedLogsAreNeverGreen(t *testing.T) {
	log := fixture(t, "1.66.1/list.log")
	before, _, _ := strings.Cut(log, "  ✘  12")
	killed := fromText(t, inSuite, before)
	equal(t, "a killed run's flake", titled(t, killed, "passes on retry").Status, Flaky)
	equal(t, "a killed run's failure", titled(t, killed, "signs in").Status, Failed)

	const start = "Running 2 tests using 1 worker\n\n  ✓  1 a.spec.ts:1:1 › a (1ms)\n"
	for text, want := range map[string]string{
		start: "ends before Playwright's closing summary",
		strings.ReplaceAll(log, "›", "ΓÇ║"): "counts 7 failed or flaky tests but names 0",
		"Error: No tests found\n":           "No tests found",
		start + "Error: teardown broke\n\n  1 passed (1s)\n  1 error was not a part of any test, see above for details\n": "teardown broke",
		"Error: Timed out waiting 60000ms from config.webServer.\n":                                                       "config.webServer",
	} {
		refused(t, fromText(t, Options{}, text).Check(), want)
	}
}

func TestSeveralRunsInOneLog(t *testing.T) {
	r := fromText(t, Options{}, `Running 3 tests using 1 worker, shard 1 of 2
··F
  1) a.spec.ts:1:1 › a (fast) ───

    Error: no

Testing stopped early after 1 maximum allowed failures.

  1 failed
    a.spec.ts:1:1 › a (fast) ───
  2 passed (1.0s)
  1 error was not a part of any test, see above for details
Running 3 tests using 1 worker, shard 2 of 2
···
  3 passed (1.0s)
`)
	must(t, r.Check())
	equal(t, "counts", r.Counts(), Counts{Passed: 5, Failed: 1})
	equal(t, "failures", names(r.Failures()), []string{"failed [] a.spec.ts: a (fast)"})
}

func FuzzLog(f *testing.F) {
	for _, name := range []string{"list", "line", "dot", "github", "load-error"} {
		f.Add(fixture(f, "1.66.1/"+name+".log"))
	}
	f.Add("[a:1] Running 1 test using 1 worker\n[a:2]   1 failed\n[a:3]     [p] › a.ts:1:1 › t @x\n")
	f.Fuzz(func(t *testing.T, log string) {
		part := parseLog(log)
		if part == nil {
			return
		}
		r := Merge(part)
		if r.Counts().Total() < len(r.Tests) {
			t.Errorf("%v for %d tests", r.Counts(), len(r.Tests))
		}
		for _, test := range r.Tests {
			if test.Status == "" || len(test.TitlePath) == 0 || strings.Contains(test.Title+ParseError(test.Error).Summary(), "\x1b") {
				t.Errorf("%+v", test)
			}
		}
		if r.Check() == nil && r.Counts().Total() == 0 {
			t.Error("an empty log is green")
		}
	})
}
