package main

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/darn-dev/darn/internal/plain"
	"github.com/darn-dev/darn/triage/store"
)

// fixAndRerun times a healer that needs no time to think and is never wrong: it runs the test, is handed the answer
// for the step that failed, and runs it again. Where it takes more than one answer to get past a step, only the first
// failure there is charged.
func (s *stage) fixAndRerun(ctx context.Context, test labelledTest, answers []store.Edit) (took time.Duration, runs int, err error) {
	var applied []store.Edit
	left, charged := slices.Clone(answers), map[string]bool{}
	for {
		if err := s.rewrite(ctx, applied); err != nil {
			return 0, 0, err
		}
		run, err := s.run(ctx, s.newURL, defaultTimeouts, []labelledTest{test})
		if err != nil {
			return 0, 0, err
		}
		result := run.tests[test.Title]
		if result.green {
			return took + run.took, runs + 1, nil
		}
		if len(left) == 0 {
			return 0, 0, fmt.Errorf("%q is red with the whole reference patch\n%s", test.Title, result.errors)
		}
		failure := readFailure(result.errors, applied)
		if step := fmt.Sprint(failure.stack); !charged[step] {
			charged[step] = true
			took, runs = took+run.took, runs+1
		}
		slices.SortStableFunc(left, func(a, b store.Edit) int { return cmp.Compare(failure.bearing(b), failure.bearing(a)) })
		applied, left = append(applied, left[0]), left[1:]
	}
}

// failure is where a test failed, and on what.
type failure struct {
	stack    []frame
	locators string // as Playwright printed them
}

// frame is a line of the unedited suite.
type frame struct {
	file string // without its folder, as Playwright prints paths in several ways
	line int
}

var (
	stackFrame  = regexp.MustCompile(`(?m)^\s+at .*?([^\s(/\\]+):(\d+):\d+\)?$`)
	locatorLine = regexp.MustCompile(`(?m)(Locator:|waiting for) .*$`)
	word        = regexp.MustCompile(`[\pL\pN_-]+`)
)

func readFailure(errors string, applied []store.Edit) failure {
	errors = plain.Text(errors)
	f := failure{locators: strings.Join(locatorLine.FindAllString(errors, -1), "\n")}
	applied = slices.SortedFunc(slices.Values(applied), func(a, b store.Edit) int { return cmp.Compare(a.Line, b.Line) })
	for _, found := range stackFrame.FindAllStringSubmatch(errors, -1) {
		line, _ := strconv.Atoi(found[2])
		for _, edit := range applied {
			if path.Base(edit.File) == found[1] && edit.Line < line {
				line = max(edit.Line, line-strings.Count(edit.New, "\n")+strings.Count(edit.Old, "\n"))
			}
		}
		f.stack = append(f.stack, frame{found[1], line})
	}
	return f
}

// bearing guesses how much an answer has to do with the failure. A wrong guess costs the benchmark time, but is not
// charged to the loop.
func (f failure) bearing(answer store.Edit) (score float64) {
	if slices.Contains(f.stack, frame{path.Base(answer.File), answer.Line}) {
		score = 0.75
	}
	printed, kept := word.FindAllString(f.locators, -1), word.FindAllString(answer.New, -1)
	old := word.FindAllString(answer.Old, -1)
	removed := slices.DeleteFunc(slices.Clone(old), func(w string) bool { return slices.Contains(kept, w) })
	return score + shareAmong(removed, printed) + shareAmong(old, printed)
}

func shareAmong(words, among []string) (share float64) {
	for _, w := range words {
		if slices.Contains(among, w) {
			share += 1 / float64(len(words))
		}
	}
	return share
}
