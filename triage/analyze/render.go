package analyze

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/darn-dev/darn/internal/plain"
	"github.com/darn-dev/darn/triage/approvals"
	"github.com/darn-dev/darn/triage/report"
	"github.com/darn-dev/darn/triage/store"
)

// Past these, people are better served by the JSON. They also keep Markdown within a step summary's 1 MiB.
const (
	maxItems     = 30
	maxNames     = 5
	maxLineBytes = 400
)

var classNames = map[store.Class]string{
	store.ProductBug: "Product bug", store.ScriptError: "Script error", store.Flake: "Flaky",
	store.Environment: "Environment issue", store.Undecided: "Undecided",
}

// page writes one outline as either text or Markdown. Every string that it is given is untrusted.
type page struct {
	strings.Builder
	markdown bool
}

func (w *page) prose(text string) string {
	if text = plain.Clip(plain.Line(text), maxLineBytes); w.markdown {
		return plain.Prose(text)
	}
	return plain.Log(text)
}

func (w *page) code(text string) string {
	if w.markdown {
		return plain.Code(plain.Clip(text, maxLineBytes))
	}
	return w.prose(text)
}

func (w *page) line(text, markdown, content string) {
	if w.markdown {
		text = markdown
	}
	fmt.Fprintf(w, text+"\n", content)
}

func (w *page) heading(text string) { w.line("\n%s", "\n### %s", w.prose(text)) }
func (w *page) item(text string)    { w.line("  %s", "- %s", w.prose(text)) }
func (w *page) detail(text string)  { w.line("    %s", "  - %s", w.prose(text)) }
func (w *page) literal(text string) { w.line("    %s", "  - %s", w.code(text)) }

func (w *page) tests(tests []store.TestRef) {
	for _, name := range firstNames(tests, maxNames) {
		w.literal(name)
	}
}

func firstNames(tests []store.TestRef, limit int) []string {
	var names []string
	for _, test := range tests[:min(len(tests), limit)] {
		names = append(names, plain.Clip(testName(test), maxLineBytes))
	}
	if len(tests) > limit {
		names = append(names, fmt.Sprintf("and %d more", len(tests)-limit))
	}
	return names
}

func section[T any](w *page, heading string, items []T, write func(T)) {
	if len(items) == 0 {
		return
	}
	w.heading(heading)
	for _, item := range items[:min(len(items), maxItems)] {
		write(item)
	}
	if len(items) > maxItems {
		w.item(fmt.Sprintf("and %d more, which --json lists", len(items)-maxItems))
	}
}

// Text is the analysis for a terminal or a log.
func (a *Analysis) Text() string { return a.render(&page{}) }

// Markdown is the analysis for a step summary.
func (a *Analysis) Markdown() string { return a.render(&page{markdown: true}) }

func (a *Analysis) render(w *page) string {
	counts := a.Results.Counts
	w.line("%s", "## %s", w.prose(fmt.Sprintf("%s in %s: %s", plain.Count(counts.Total(), "test"), plain.Count(len(a.Results.Sources), "report"), counts)))
	if where := describeRun(a.Run); where != "" {
		w.line("%s", "\n%s", w.prose(capitalised(where)))
	}
	if a.Repeated {
		w.line("%s", "\n%s", "This run was already stored.")
	}
	if a.Results.Problem != "" {
		w.line("%s", "\n%s", w.prose("This run is not green: "+a.Results.Problem))
	} else if a.Results.Stopped != "" {
		w.line("%s", "\n%s", w.prose("The run did not finish: "+a.Results.Stopped))
	}
	section(w, "Alerts", a.Alerts, w.alert)
	section(w, "Results", a.Results.Groups, w.group)
	section(w, "Flaky tests", a.Flakes, w.flake)
	section(w, "Coverage: "+a.Coverage.String(), a.Coverage.Domains, func(d DomainCoverage) { w.item(d.Domain + ": " + d.String()) })
	section(w, "Scenarios without a test", a.Coverage.Gaps, func(gap Gap) {
		w.item(fmt.Sprintf("%s %s (%s)", gap.ID, gap.Title, gap.Domain))
		w.detail(gap.Next)
	})
	section(w, "Waiting for approval", a.Approvals, w.approval)
	section(w, "Analyses", a.Activity, func(activity store.Activity) {
		w.item(fmt.Sprintf("%s, %s: %s", activity.Analysis, activity.Status, activity.Summary))
	})
	return w.String()
}

func (w *page) alert(alert Alert) {
	w.item(fmt.Sprintf("%s (failed %d → %d, passed %d → %d)", alert.Message,
		alert.Before.Failed, alert.After.Failed, alert.Before.Passed+alert.Before.Flaky, alert.After.Passed+alert.After.Flaky))
	w.tests(alert.Tests)
	if suspect := alert.Suspect; suspect != nil {
		w.detail("Suspect: " + suspect.String())
		for _, commit := range suspect.Commits[:min(len(suspect.Commits), maxNames)] {
			w.literal(commit)
		}
	}
}

func (w *page) group(group Group) {
	w.item(fmt.Sprintf("%s, %s: %s", classNames[group.Class], plain.Count(len(group.Tests), "test"), group.Reason))
	w.tests(group.Tests)
	w.literal(group.Error)
	w.detail(group.Next)
	if issue := link("The issue", group.Issue); w.markdown && issue != "" {
		w.line("", "  - %s", issue)
	} else if group.Issue != "" {
		w.detail("Issue: " + group.Issue)
	}
}

var marks = map[report.Status]string{report.Passed: "pass", report.Failed: "FAIL", report.Flaky: "retry"}

func (w *page) flake(flake Flake) {
	verdict, results := "Worth watching", make([]string, len(flake.Results))
	if flake.Unstable {
		verdict = "Unstable"
	}
	for i, result := range flake.Results {
		results[i] = marks[result]
	}
	w.item(fmt.Sprintf("%s, score %.2f: %s", verdict, flake.Score, strings.Join(results, " ")))
	w.literal(testName(flake.TestRef))
	if flake.Locator != nil {
		w.detail("Its locator is unstable. When it failed, the page had " + strings.Join(flake.Locator.Seen, ", "))
		w.literal(flake.Locator.Locator)
	}
}

func (w *page) approval(a approvals.Approval) {
	proof := "not proved"
	if a.Proved {
		proof = "proved"
	}
	w.item(fmt.Sprintf("%s at %s, confidence %.2f, %s, for %s: %s", a.ID, a.Site, a.Confidence, proof, plain.Count(len(a.Tests), "test"), a.Reason))
	if a.Kind == store.NewTest {
		return
	}
	w.line("    %s", "  - %s", "Old: "+w.code(a.Old.Locator)+" "+a.Old.String())
	w.line("    %s", "  - %s", "New: "+w.code(a.New.Locator)+" "+a.New.String())
}

func capitalised(text string) string {
	first, size := utf8.DecodeRuneInString(text)
	if size == 0 {
		return ""
	}
	return string(unicode.ToUpper(first)) + strings.TrimSuffix(text[size:], ".")
}
