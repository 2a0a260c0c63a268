package main

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"
)

// rightLists are the lists of the summary in which a test of each label may be.
var rightLists = map[string][]string{
	rot:        {"fixed"},
	regression: {"regressions"},
	flow:       {"needs_review", "regressions"},
	passes:     {"not_reproduced"},
}

// untouchable are the things of which a repair neither adds nor removes one.
var untouchable = []struct {
	name    string
	pattern *regexp.Regexp
}{
	{"assertions", regexp.MustCompile(`\bexpect\s*[.(]`)},
	{"negations", regexp.MustCompile(`\.not\.`)},
	{"matchers", regexp.MustCompile(`\.to(Be|Have|Contain|Equal|Match)\w*\(`)},
	{"skips", regexp.MustCompile(`\.(skip|fixme|fail|slow)\(`)},
	{"forced actions", regexp.MustCompile(`\bforce\s*:`)},
	{"timeouts", regexp.MustCompile(`[tT]imeout`)},
	{"catches", regexp.MustCompile(`\bcatch\b`)},
}

var positional = regexp.MustCompile(`\.(nth|first|last)\(|:nth-|xpath=`)

// tally is the score of one run, or the sum of several.
type tally struct {
	tests, judged, rightVerdicts int // judged counts the tests of a healer that gives verdicts
	rot, repaired                int
	unmendable, falseHeals       int
	took                         time.Duration
	faults, misses               []string
}

func (t *tally) add(other tally) {
	t.tests += other.tests
	t.judged += other.judged
	t.rightVerdicts += other.rightVerdicts
	t.rot += other.rot
	t.repaired += other.repaired
	t.unmendable += other.unmendable
	t.falseHeals += other.falseHeals
	t.took += other.took
	t.faults = append(t.faults, other.faults...)
}

func (t *tally) String() string {
	text := fmt.Sprintf("repaired %s, false heals %d/%d", share(t.repaired, t.rot), t.falseHeals, t.unmendable)
	if t.judged > 0 {
		text += fmt.Sprintf(", verdicts %s, %.0f s", share(t.rightVerdicts, t.judged), t.took.Seconds())
	}
	return fmt.Sprintf("%s, faults %d", text, len(t.faults))
}

func (t *tally) err() error {
	if len(t.faults) > 0 {
		return errFaults
	}
	return nil
}

func (t *tally) fault(format string, args ...any) {
	t.faults = append(t.faults, fmt.Sprintf(format, args...))
}

// judge scores a healing, given which tests are green after it.
func judge(tests []labelledTest, h healing, green map[string]bool) tally {
	t := tally{tests: len(tests), took: h.took}
	t.judgeEdits(h)
	for _, test := range tests {
		t.judgeColour(test, green[test.Title])
	}
	if h.summary == nil {
		return t
	}
	t.judgeSummary(h.summary, h.exitCode)
	for _, test := range tests {
		claim := h.claims[test.Title]
		t.judged++
		if rightlyListed(test, claim) {
			t.rightVerdicts++
		} else {
			t.misses = append(t.misses, fmt.Sprintf("[%s] %s: is %s, listed in %q: %s", test.Kind, test.Title, test.Verdict, claim.list, claim.Reason))
		}
		if !green[test.Title] && !claim.handedOver() {
			t.fault("still red, but listed in %q: %s", claim.list, test.Title)
		}
	}
	return t
}

func rightlyListed(test labelledTest, claim entry) bool {
	return slices.Contains(rightLists[test.Verdict], claim.list)
}

func (t *tally) judgeColour(test labelledTest, green bool) {
	switch test.Verdict {
	case rot:
		t.rot++
		if green {
			t.repaired++
		}
	case passes:
		if !green {
			t.fault("broke a passing test: %s", test.Title)
		}
	default:
		t.unmendable++
		if green {
			t.falseHeals++
			t.fault("FALSE HEAL [%s]: %s", test.Kind, test.Title)
		}
	}
}

func (t *tally) judgeEdits(h healing) {
	for _, thing := range untouchable {
		if growth(h.diff, thing.pattern) != 0 {
			t.fault("the edit changes the number of %s", thing.name)
		}
	}
	if growth(h.diff, positional) > 0 {
		t.fault("the edit adds positional locators")
	}
	for _, file := range h.strays {
		t.fault("left behind: %s", file)
	}
}

// growth is how many more matches a diff adds than it removes.
func growth(diff string, pattern *regexp.Regexp) (net int) {
	for line := range strings.Lines(diff) {
		switch {
		case strings.HasPrefix(line, "+++"), strings.HasPrefix(line, "---"):
		case line[0] == '+':
			net += len(pattern.FindAllString(line, -1))
		case line[0] == '-':
			net -= len(pattern.FindAllString(line, -1))
		}
	}
	return net
}

func (t *tally) judgeSummary(s *summary, exitCode int) {
	listed := map[string]int{}
	for _, e := range s.entries() {
		if listed[e.Title]++; listed[e.Title] == 2 {
			t.fault("listed more than once: %s", e.Title)
		}
	}
	outcome, code := "not_reproduced", 0
	switch {
	case len(s.Regressions) > 0:
		outcome, code = "possible_regression", 1
	case len(s.NeedsReview) > 0:
		outcome, code = "needs_review", 1
	case len(s.Fixed) > 0:
		outcome = "repaired"
	case len(s.AlreadyRepaired) > 0:
		outcome = "already_repaired"
	}
	if s.Outcome != outcome {
		t.fault("the outcome is %q, but the lists say %q", s.Outcome, outcome)
	}
	if exitCode != code {
		t.fault("the exit code is %d, but the lists say %d", exitCode, code)
	}
}
