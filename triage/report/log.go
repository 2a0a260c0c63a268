package report

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/darn-dev/darn/triage/store"
)

const logFormat = "Playwright log"

var (
	runStart     = regexp.MustCompile(`^Running (\d+) tests? using \d+ workers?(?:, shard (\d+) of (\d+))?`)
	listMark     = regexp.MustCompile(`^ {1,3}(✓|✘|ok|x|-) +(?:\d+ )?`)
	lineCounter  = regexp.MustCompile(`^\[\d+/\d+\] (?:\(retries\) )?`)
	blockNumber  = regexp.MustCompile(`^  \d+\) `)
	closingCount = regexp.MustCompile(`^  (\d+) (failed|interrupted|flaky|skipped|did not run|passed|errors? (?:was|were) not a part of any test)(?:$| \(|, see)`)
	thrownError  = regexp.MustCompile(`^\w*Error\b.*: `)
	// What marks an error as Playwright's own in a log where no test started.
	runnerError = regexp.MustCompile(`^   at \S.*\.[cm]?[jt]sx?:\d+$|^Error: No tests found|^Error: .*config\.webServer|^SyntaxError: .*\.(spec|test)\.[cm]?[jt]sx?`)
)

var (
	markStatus    = map[string]Status{"✓": Passed, "ok": Passed, "✘": Failed, "x": Failed, "-": Skipped}
	closingStatus = map[string]Status{
		"failed": Failed, "flaky": Flaky, "interrupted": DidNotRun, "skipped": Skipped, "did not run": DidNotRun, "passed": Passed,
	}
)

// logRun is what the list, line, dot or github reporter has printed of one run.
type logRun struct {
	shard   string
	started bool
	tests   []*logTest
	byName  map[heading]*logTest
	blocks  []*logBlock
	closing map[string]int // "failed" → 3; a second reporter repeats these
	listed  int            // entries in the closing lists
	errors  []string
	stops   []string

	block   *logBlock // the failure being read
	listing Status    // the closing list being read
}

type logTest struct {
	heading
	marked   Status // by the raw results, which ignore test.fail()
	listed   Status // by the closing lists
	attempts int
	duration time.Duration
	block    []string
}

type logBlock struct {
	heading
	lines []string
}

// parseLog reads Playwright's console output, or returns nil if the log has none.
func parseLog(log string) *Report {
	lines := consoleLines(log)
	runs := []*logRun{newLogRun()}
	for i, line := range lines {
		run := runs[len(runs)-1]
		if start := runStart.FindStringSubmatch(line); start != nil {
			if run.started || len(run.closing) > 0 {
				run = newLogRun()
				runs = append(runs, run)
			}
			run.started = true
			if start[2] != "" {
				run.shard = start[2] + "/" + start[3]
			}
		} else if !run.readLine(line) && len(run.errors) < 100 && thrownError.MatchString(line) {
			run.errors = append(run.errors, errorAt(lines[i:]))
		}
	}
	part := newPart(logFormat)
	runs = slices.DeleteFunc(runs, func(run *logRun) bool { return !run.isPlaywright() })
	for _, run := range runs {
		run.addTo(part)
	}
	if len(runs) > 0 {
		return part
	}
	for i, line := range lines {
		if !runnerError.MatchString(line) {
			continue
		}
		for start := i; start >= max(i-40, 0); start-- {
			if thrownError.MatchString(lines[start]) {
				part.addError(errorAt(lines[start:]))
				return part
			}
		}
	}
	return nil
}

// errorAt takes an error's lines, up to its first stack frame.
func errorAt(lines []string) string {
	lines = lines[:min(len(lines), 30)]
	if end := slices.IndexFunc(lines, func(line string) bool { return strings.HasPrefix(line, "    at ") }); end >= 0 {
		lines = lines[:end+1]
	}
	return strings.Join(lines, "\n")
}

func newLogRun() *logRun { return &logRun{byName: map[heading]*logTest{}, closing: map[string]int{}} }

// isPlaywright keeps another tool's "3 failed" from being taken for a run.
func (r *logRun) isPlaywright() bool {
	return r.started || len(r.tests) > 0 || len(r.blocks) > 0
}

func (r *logRun) test(name heading) *logTest {
	test := r.byName[name]
	if test == nil {
		test = &logTest{heading: name}
		r.byName[name], r.tests = test, append(r.tests, test)
	}
	return test
}

// readLine reports whether the line is part of a result.
func (r *logRun) readLine(line string) bool {
	if line == "" || strings.HasPrefix(line, "    ") {
		if r.block != nil {
			r.block.lines = append(r.block.lines, line)
		} else if r.listing != "" {
			if name, ok := parseHeading(trimRule(line)); ok {
				r.listed++
				test := r.test(name)
				test.listed = store.Worse(test.listed, r.listing)
			}
		}
		return true
	}
	r.block = nil
	if count := closingCount.FindStringSubmatch(line); count != nil {
		r.listing = closingStatus[count[2]]
		if r.listing == "" {
			count[2] = "errors"
		}
		r.closing[count[2]] = number(count[1])
		return true
	}
	if stop := stoppedEarly.FindString(line); stop != "" {
		r.stops = append(r.stops, stop)
		return true
	}
	if prefix := blockNumber.FindString(line); prefix != "" {
		name, ok := parseHeading(trimRule(line[len(prefix):]))
		if ok {
			r.block, r.listing = &logBlock{heading: name}, ""
			r.blocks = append(r.blocks, r.block)
		}
		return ok
	}
	if mark := listMark.FindStringSubmatch(line); mark != nil {
		return r.readProgress(line[len(mark[0]):], markStatus[mark[1]])
	}
	if prefix := lineCounter.FindString(line); prefix != "" {
		return r.readProgress(line[len(prefix):], "")
	}
	return false
}

// readProgress notes one attempt. The line reporter gives no result.
func (r *logRun) readProgress(text string, result Status) bool {
	var duration time.Duration
	if rest, note := cutNote(text); result == Passed || result == Failed {
		if parsed, err := time.ParseDuration(note); err == nil {
			text, duration = rest, parsed
		}
	}
	attempt := 1
	if rest, note := cutNote(text); strings.HasPrefix(note, "retry #") {
		text, attempt = rest, number(note[len("retry #"):])+1
	}
	name, ok := parseHeading(text)
	if !ok {
		return false
	}
	test := r.test(name)
	test.attempts, test.duration = max(test.attempts, attempt), test.duration+duration
	switch {
	case result == Passed && test.marked == Failed && attempt > 1:
		test.marked = Flaky
	case result == Skipped && attempt > 1:
		test.marked = store.Worse(test.marked, DidNotRun) // a test that was meant to be skipped is not retried
	case result != "":
		test.marked = store.Worse(test.marked, result)
	}
	return true
}

// cutNote splits off a last part in brackets.
func cutNote(text string) (rest, note string) {
	at := strings.LastIndex(text, " (")
	if at < 0 || !strings.HasSuffix(text, ")") {
		return text, ""
	}
	return text[:at], text[at+2 : len(text)-1]
}

// attachBlocks gives each failure its error. A block's heading may go on with the step that failed.
func (r *logRun) attachBlocks() {
	for _, block := range r.blocks {
		name := block.heading
		for depth := 0; r.byName[name] == nil; depth++ {
			cut := strings.LastIndex(name.titles, separator)
			if cut < 0 || depth > maxSuiteDepth {
				name = block.heading
				break
			}
			name.titles = name.titles[:cut]
		}
		test := r.test(name)
		test.block = append(test.block, block.lines...)
		if test.marked != Flaky {
			test.marked = Failed
		}
	}
}

func (r *logRun) addTo(part *Report) {
	r.attachBlocks()
	var told, seen Counts
	for word, n := range r.closing {
		told.Add(closingStatus[word], n)
	}
	for _, logged := range r.tests {
		status := r.statusOf(logged, told)
		if status == "" {
			continue
		}
		test := Test{
			TestRef:   named(logged.file, logged.line, logged.project, strings.Split(logged.titles, separator)),
			Framework: Playwright, Status: status, Duration: logged.duration,
		}
		if status != Skipped && status != DidNotRun {
			test.Attempts = max(logged.attempts, 1)
		}
		if test.wentWrong() {
			test.readBlock(logged.block)
		}
		if status == Flaky {
			test.Attempts = max(test.Attempts, 2)
		}
		seen.Add(status, 1)
		part.Tests = append(part.Tests, test)
	}
	idle := max(told.Skipped+told.DidNotRun-seen.Skipped-seen.DidNotRun, 0)
	blocked := min(idle, max(told.DidNotRun-seen.DidNotRun, 0))
	part.Unlisted.Add(Passed, max(told.Passed-seen.Passed, 0))
	part.Unlisted.Add(DidNotRun, blocked)
	part.Unlisted.Add(Skipped, idle-blocked)
	part.Sources[0].Shard = r.shard
	r.addTrouble(part, told)
}

// statusOf returns "" for a test that the log names without saying how it ended.
func (r *logRun) statusOf(test *logTest, told Counts) Status {
	switch {
	case test.listed != "":
		return test.listed
	case len(r.closing) == 0:
		return test.marked
	case test.marked == Skipped && told.Skipped == 0:
		return DidNotRun
	case test.marked == Skipped || test.marked == DidNotRun:
		return test.marked
	case len(test.block) > 0:
		return test.marked // its failure was printed, though the closing list was lost
	case test.marked != "" || told.Skipped+told.DidNotRun == 0:
		return Passed
	}
	return ""
}

func (r *logRun) addTrouble(part *Report, told Counts) {
	switch {
	case len(r.stops) > 0:
		part.Stopped = r.stops[0]
	case r.closing["interrupted"] > 0:
		part.Stopped = interrupted
	case len(r.closing) == 0:
		part.Stopped = "the log ends before Playwright's closing summary"
	}
	// Playwright leaves its count of errors out when no test ran.
	if r.closing["errors"] > len(r.stops) || told.Passed+told.Failed+told.Flaky == 0 && len(r.tests) == 0 && len(r.errors) > 0 {
		last := "Playwright reported an error that was not part of any test"
		if len(r.errors) > 0 {
			last = r.errors[len(r.errors)-1]
		}
		part.addError(last)
	}
	if r.listed < told.Failed+told.Flaky {
		part.addError(fmt.Sprintf("the log counts %d failed or flaky tests but names %d: it is cut short, or was not saved as UTF-8",
			told.Failed+told.Flaky, r.listed))
	}
}

// number reads digits that a pattern has matched. An absurd number is capped, so that sums cannot overflow.
func number(digits string) int {
	n, _ := strconv.Atoi(digits)
	return min(max(n, 0), 1<<30)
}
