package report

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/darn-dev/darn/triage/store"
)

// Merge joins shards, and reports of one run in several formats, so that each test appears once.
func Merge(parts ...*Report) *Report {
	merged := &Report{}
	total := 0
	for _, part := range parts {
		total += len(part.Tests)
	}
	merged.Tests = make([]Test, 0, total)
	index := make(map[mergeKey][]int, total)
	var lastPart []int // for each merged test, the part that last mentioned it

	// Logs come last, as they name tests least exactly.
	parts = slices.Clone(parts)
	slices.SortStableFunc(parts, func(a, b *Report) int { return cmp.Compare(a.logs(), b.logs()) })
	for n, part := range parts {
		merged.addHeader(part)
		for i := range part.Tests {
			test := &part.Tests[i]
			key := keyOf(test)
			match := -1
			for _, at := range index[key] {
				known := &merged.Tests[at]
				// Within one file only Playwright's repeats are the same test: Mocha allows equal titles.
				exact := known.File == test.File && slices.Equal(known.TitlePath, test.TitlePath)
				if exact && (lastPart[at] != n || test.Framework == Playwright) {
					match = at
					break
				}
				if match < 0 && lastPart[at] != n && known.resembles(test) {
					match = at
				}
			}
			if match >= 0 {
				merged.Tests[match].absorb(test)
				lastPart[match] = n
				continue
			}
			index[key] = append(index[key], len(merged.Tests))
			merged.Tests, lastPart = append(merged.Tests, *test), append(lastPart, n)
		}
	}
	return merged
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

type mergeKey struct{ project, file, title string }

func keyOf(t *Test) mergeKey {
	title, _, _ := strings.Cut(strings.Join(t.TitlePath, " "), " @")
	return mergeKey{t.Project, path.Base(cmp.Or(t.declaredIn, t.File)), title}
}

// resembles reports whether a test from another format is this one, under a path that starts elsewhere
// or with its tags printed after the title.
func (t *Test) resembles(other *Test) bool {
	mine, theirs := strings.Join(t.TitlePath, " "), strings.Join(other.TitlePath, " ")
	if mine != theirs && (!other.fromLog() || t.fromLog() || !strings.HasPrefix(theirs, mine+" @")) {
		return false
	}
	if other.fromLog() && t.declaredIn != "" {
		return SameFile(t.declaredIn, other.File)
	}
	return t.File == other.File || !(t.InSuite && other.InSuite) && t.format != other.format && SameFile(t.File, other.File)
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
