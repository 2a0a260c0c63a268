package report

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/darn-dev/darn/triage/store"
)

// Merge joins shards, and reports of one run in several formats, so that each test appears once.
// A failure is never merged away.
func Merge(parts ...*Report) *Report {
	total := 0
	for _, part := range parts {
		total += len(part.Tests)
	}
	m := merger{
		Report: &Report{Tests: make([]Test, 0, total)},
		exact:  make(map[exactKey]int, total), loose: map[string]map[looseKey][]int{},
	}
	// Logs come last, as they name tests least exactly.
	parts = slices.Clone(parts)
	slices.SortStableFunc(parts, func(a, b *Report) int { return cmp.Compare(a.logs(), b.logs()) })
	for n, part := range parts {
		m.addHeader(part)
		occurrences := map[string]int{}
		for i := range part.Tests {
			test := &part.Tests[i]
			key := exactKey{test: test.Key()}
			// Playwright repeats a test. Mocha allows two tests of one name.
			if test.Framework != Playwright {
				key.occurrence = occurrences[key.test]
				occurrences[key.test]++
			}
			m.add(test, key, n, len(parts) > 1)
		}
	}
	return m.Report
}

type merger struct {
	*Report
	exact    map[exactKey]int
	loose    map[string]map[looseKey][]int // by format
	formats  []string
	lastPart []int // for each test, the part that last mentioned it
}

type exactKey struct {
	test       string
	occurrence int
}

type looseKey struct{ project, file, title string }

func (m *merger) add(test *Test, key exactKey, part int, severalParts bool) {
	at, known := m.exact[key]
	if !known && severalParts {
		at, known = m.findInOtherFormat(test, part)
	}
	if known {
		m.Tests[at].absorb(test)
		m.lastPart[at] = part
		return
	}
	m.exact[key] = len(m.Tests)
	m.Tests, m.lastPart = append(m.Tests, *test), append(m.lastPart, part)
}

// findInOtherFormat finds a test that is named less exactly. Failing that, it notes it as the next to be added.
func (m *merger) findInOtherFormat(test *Test, part int) (at int, found bool) {
	title, _, _ := strings.Cut(strings.Join(test.TitlePath, " "), " @")
	key := looseKey{test.Project, path.Base(cmp.Or(test.declaredIn, test.File)), title}
	for _, format := range m.formats {
		if format == test.format {
			continue
		}
		for _, at := range m.loose[format][key] {
			if m.lastPart[at] != part && m.Tests[at].resembles(test) {
				return at, true
			}
		}
	}
	if m.loose[test.format] == nil {
		m.loose[test.format], m.formats = map[looseKey][]int{}, append(m.formats, test.format)
	}
	m.loose[test.format][key] = append(m.loose[test.format][key], len(m.Tests))
	return 0, false
}

func (r *Report) format() string {
	if len(r.Sources) == 0 {
		return ""
	}
	return r.Sources[0].Format
}

func (r *Report) logs() int {
	if r.format() == logFormat {
		return 1
	}
	return 0
}

func (r *Report) addHeader(part *Report) {
	// Beside a report that names every test, a log's unnamed tests are among them.
	if r.format() == "" || r.format() == logFormat {
		r.Unlisted.Add(Passed, part.Unlisted.Passed)
		r.Unlisted.Add(Skipped, part.Unlisted.Skipped)
		r.Unlisted.Add(DidNotRun, part.Unlisted.DidNotRun)
	}
	r.Sources = append(r.Sources, part.Sources...)
	r.Stopped = cmp.Or(r.Stopped, part.Stopped)
	r.startedBy(part.Started)
	for _, problem := range part.Errors {
		if len(r.Errors) < 100 && !slices.Contains(r.Errors, problem) {
			r.Errors = append(r.Errors, problem)
		}
	}
}

// resembles reports whether a test from another format is this one, under a path that starts elsewhere
// or with its tags printed after the title.
func (t *Test) resembles(other *Test) bool {
	mine, theirs := strings.Join(t.TitlePath, " "), strings.Join(other.TitlePath, " ")
	if mine != theirs && (!other.fromLog() || !strings.HasPrefix(theirs, mine+" @")) {
		return false
	}
	if other.fromLog() && t.declaredIn != "" {
		return SameFile(t.declaredIn, other.File)
	}
	return t.File == other.File || (!t.InSuite || !other.InSuite) && SameFile(t.File, other.File)
}

// absorb adds what another file knows of the same test.
func (t *Test) absorb(other *Test) {
	if other.fromLog() && t.Status == Skipped && other.Status == DidNotRun {
		return // a log marks both alike
	}
	detail, rest := *t, *other
	if store.Worse(t.Status, other.Status) != t.Status {
		detail, rest = rest, detail
	}
	t.Status, t.Attempts, t.Line = detail.Status, max(t.Attempts, other.Attempts), cmp.Or(t.Line, other.Line)
	if t.declaredIn != "" {
		t.Line = 0
	}
	t.Error, t.Snapshot = cmp.Or(detail.Error, rest.Error), cmp.Or(detail.Snapshot, rest.Snapshot)
	if t.wentWrong() && ParseError(t.Error).Locator == "" && ParseError(rest.Error).Locator != "" {
		t.Error = rest.Error // CTRF loses the second error, which names the locator
	}
	t.Steps, t.Attachments = either(detail.Steps, rest.Steps), either(detail.Attachments, rest.Attachments)
	t.Screenshot = either(detail.Screenshot, rest.Screenshot)
	t.Tags, t.Annotations = either(t.Tags, other.Tags), either(t.Annotations, other.Annotations)
}

func either[S ~[]E, E any](first, second S) S {
	if len(first) > 0 {
		return first
	}
	return second
}
