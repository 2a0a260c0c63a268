package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"time"
)

// timeouts says which of its two sets of timeouts a suite runs with.
type timeouts bool

const (
	shortTimeouts   timeouts = true
	defaultTimeouts timeouts = false
)

func (s *stage) suiteEnv(t timeouts, withModel bool) []string {
	env := append(cleanEnv(withModel), "CHROMIUM_PATH="+s.chromium)
	if t == shortTimeouts {
		env = append(env, "FAST=1")
	}
	return env
}

// testResult is how one test ended under plain Playwright.
type testResult struct {
	green  bool
	place  string // file:line, from the top of the suite
	errors string
}

type plainRun struct {
	tests map[string]testResult // by title
	took  time.Duration
}

// reportSuite is the part of Playwright's JSON report that is needed. The judge shares no parser with what it judges.
type reportSuite struct {
	Suites []reportSuite
	Specs  []struct {
		Title, File string
		Line        int
		Tests       []struct {
			Status  string
			Results []struct{ Errors []struct{ Message string } }
		}
	}
}

// run runs these tests with no hook loaded.
func (s *stage) run(ctx context.Context, url string, t timeouts, tests []labelledTest, args ...string) (plainRun, error) {
	run := plainRun{tests: map[string]testResult{}}
	if len(tests) == 0 {
		return run, nil
	}
	args = append([]string{"node_modules/@playwright/test/cli.js", "test", "--reporter=json"}, args...)
	if len(tests) < len(s.tests) {
		// An edit may move a test to another line, but not give it another title.
		var titles []string
		for _, test := range tests {
			titles = append(titles, regexp.QuoteMeta(test.Title))
		}
		args = append(args, "--grep", " ("+strings.Join(titles, "|")+")( @|$)")
	}
	file := filepath.Join(s.scratch, "report.json")
	env := append(s.suiteEnv(t, false), "BASE_URL="+url, "PLAYWRIGHT_JSON_OUTPUT_NAME="+file)
	began := time.Now()
	output, exit := command(ctx, s.suite, env, "node", args...).CombinedOutput()
	run.took = time.Since(began)

	var report struct {
		reportSuite
		Config struct{ RootDir string }
	}
	if err := errors.Join(ctx.Err(), readJSON(file, &report)); err != nil {
		return run, fmt.Errorf("Playwright gave no report (%v): %w\n%s", exit, err, output)
	}
	suite, err := filepath.EvalSymlinks(s.suite)
	if err != nil {
		return run, err
	}
	root, err := filepath.Rel(suite, report.Config.RootDir)
	report.collect(root, run.tests)
	return run, errors.Join(err, os.Remove(file))
}

func (r reportSuite) collect(root string, into map[string]testResult) {
	for _, inner := range r.Suites {
		inner.collect(root, into)
	}
	for _, spec := range r.Specs {
		result := testResult{green: true, place: fmt.Sprintf("%s:%d", filepath.Join(root, spec.File), spec.Line)}
		for _, test := range spec.Tests {
			result.green = result.green && test.Status == "expected"
			for _, attempt := range test.Results {
				for _, failure := range attempt.Errors {
					result.errors += failure.Message + "\n"
				}
			}
		}
		into[spec.Title] = result
	}
}

// greenRun runs tests of the unedited suite on the old app, where they have to pass.
func (s *stage) greenRun(ctx context.Context, t timeouts, tests []labelledTest) (plainRun, error) {
	run, err := s.run(ctx, s.oldURL, t, tests)
	if err != nil {
		return run, err
	}
	for _, test := range tests {
		if result := run.tests[test.Title]; !result.green {
			return run, fmt.Errorf("%q is not green on the old app\n%s", test.Title, result.errors)
		}
	}
	return run, nil
}

// checkOldApp makes one green run of the whole suite for each state of the case and version of Playwright.
func (s *stage) checkOldApp(ctx context.Context) error {
	fingerprint, err := s.fingerprint()
	if err != nil {
		return err
	}
	stamp := filepath.Join(filepath.Dir(s.cache.Dir), "bench", fmt.Sprintf("green-%s-%s-%s", s.name, s.playwright, fingerprint))
	if _, err := os.Stat(stamp); err == nil {
		return nil
	}
	if _, err := s.greenRun(ctx, shortTimeouts, s.tests); err != nil {
		return err
	}
	return writeFile(stamp, "")
}
