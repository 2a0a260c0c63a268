// Package flows describes a suite's tests in Markdown and Mermaid, for people who do not read code.
package flows

import (
	"fmt"
	"net/url"
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/darn-dev/darn/internal/plain"
	"github.com/darn-dev/darn/triage/health"
	"github.com/darn-dev/darn/triage/source/syntax"
)

// The names of the generated files, and the line by which darn knows them for its own.
const (
	IndexFile = "FLOWS.md"
	suffix    = ".flow.md"
	marker    = "<!-- Written by darn flows. Change the tests and run it again; edits here are overwritten. -->"
)

// Page is one Markdown file. It holds no line numbers or dates, so it changes only when the tests do.
type Page struct {
	File     string `json:"file"`
	Spec     string `json:"spec,omitempty"`
	Title    string `json:"title"`
	Flows    []Flow `json:"flows,omitempty"`
	Status   Status `json:"status"`
	Markdown string `json:"-"`
}

// Flow is one test.
type Flow struct {
	Title   string   `json:"title"`
	Summary string   `json:"summary"`
	Setup   []string `json:"setup"`
	Steps   []string `json:"steps"`
	Mermaid string   `json:"mermaid"`
}

// Pages describes each spec, and ends with the index.
func Pages(suite *health.Suite) []Page {
	specs := slices.DeleteFunc(slices.Clone(suite.Specs), func(spec health.Spec) bool { return spec.Setup })
	stems := map[string]int{}
	for _, spec := range specs {
		stems[stem(spec.File)]++
	}
	pages := make([]Page, len(specs))
	syntax.Each(len(specs), func(i int) {
		name := specs[i].File
		if stems[stem(name)] == 1 {
			name = stem(name)
		}
		pages[i] = pageOf(specs[i], name+suffix)
	})
	return append(pages, index(pages))
}

// stem drops .spec.ts and the like.
func stem(file string) string {
	return strings.TrimSuffix(strings.TrimSuffix(strings.TrimSuffix(file, path.Ext(file)), ".spec"), ".test")
}

func pageOf(spec health.Spec, file string) Page {
	title := capitalize(strings.NewReplacer("-", " ", "_", " ").Replace(strings.TrimSuffix(path.Base(stem(spec.File)), ".e2e")))
	page := Page{File: file, Spec: spec.File, Title: title}
	var out strings.Builder
	fmt.Fprintf(&out, "%s\n\n# %s\n\nWhat the tests in %s do.\n", marker, plain.Prose(title), link(path.Base(spec.File), path.Base(spec.File)))
	for _, test := range spec.Tests {
		flow := flowOf(test)
		page.Flows = append(page.Flows, flow)
		fmt.Fprintf(&out, "\n## %s\n\n%s\n\n", plain.Prose(flow.Title), plain.Prose(flow.Summary))
		if len(flow.Setup) > 0 {
			fmt.Fprintf(&out, "Beforehand: %s.\n\n", plain.Prose(strings.Join(flow.Setup, "; ")))
		}
		for i, step := range flow.Steps {
			fmt.Fprintf(&out, "%d. %s.\n", i+1, plain.Prose(step))
		}
		if len(flow.Steps) > 0 {
			out.WriteByte('\n')
		}
		out.WriteString("```mermaid\n" + flow.Mermaid + "```\n")
	}
	page.Markdown = out.String()
	return page
}

func flowOf(test health.Test) Flow {
	flow := Flow{Title: capitalize(strings.Join(append(slices.Clone(test.Groups), test.Title), " › ")), Setup: []string{}, Steps: []string{}}
	var drawn []health.Step
	section := ""
	for _, step := range test.Steps {
		switch {
		case step.Kind == health.Sleep, step.Setup && step.Check != nil:
		case step.Setup:
			if flow.Setup = append(flow.Setup, lower(step.Sentence)); step.Kind == health.Visit {
				drawn = []health.Step{step}
			}
		default:
			if step.Conditional {
				step.Sentence = "If it applies, " + lower(step.Sentence)
			}
			if len(flow.Steps) == 0 && step.Kind == health.Visit {
				drawn = nil // it leaves the page that the set-up opened at once
			}
			sentence := step.Sentence
			if step.Section != section && step.Section != "" {
				sentence = capitalize(step.Section) + ": " + lower(sentence)
			}
			flow.Steps, drawn, section = append(flow.Steps, sentence), append(drawn, step), step.Section
		}
	}
	flow.Summary, flow.Mermaid = summary(test, drawn), diagram(flow.Title, drawn)
	return flow
}

// summary says where a test starts, how much it does and what it expects in the end.
func summary(test health.Test, steps []health.Step) string {
	start, outcome, actions := "", "", 0
	for _, step := range steps {
		switch step.Kind {
		case health.Visit:
			if start == "" {
				start = "starts at " + strings.TrimPrefix(step.Sentence, "Open ") + " and "
			}
		case health.Verify, health.Wait:
			if step.Check != nil && !step.Conditional {
				outcome = asOutcome(step.Sentence)
			}
		case health.Mock:
		default:
			actions++
		}
	}
	text := "The user " + start + "takes " + plain.Count(actions, "step") + "."
	switch {
	case test.CallsOnlyAPI():
		text = "The test sends " + plain.Count(actions, "request") + " to the API."
	case actions == 0:
		text = "The user " + start + "only looks."
	}
	if outcome == "" {
		text += " Nothing is checked."
	} else {
		text += " In the end, " + outcome + "."
	}
	if test.Skipped {
		return "This test is switched off. " + text
	}
	return text
}

func asOutcome(check string) string {
	if page, ok := strings.CutPrefix(check, "Arrive at "); ok {
		return "the browser is at " + page
	}
	return strings.TrimPrefix(strings.TrimPrefix(check, "Check that "), "Wait until ")
}

func index(pages []Page) Page {
	var out strings.Builder
	total := 0
	for _, page := range pages {
		total += len(page.Flows)
	}
	fmt.Fprintf(&out, "%s\n\n# What the tests cover\n\n%s in %s. In the diagrams, a rounded box is a page, a square one an action and a six-sided one a check.\n",
		marker, plain.Count(total, "flow"), plain.Count(len(pages), "file"))
	for _, page := range pages {
		fmt.Fprintf(&out, "\n## %s\n\n", link(page.Title, page.File))
		for _, flow := range page.Flows {
			fmt.Fprintf(&out, "- %s\n", plain.Prose(flow.Title))
		}
	}
	return Page{File: IndexFile, Title: "What the tests cover", Markdown: out.String()}
}

func link(text, file string) string {
	parts := strings.Split(file, "/")
	for i, part := range parts {
		parts[i] = strings.ReplaceAll(url.QueryEscape(part), "+", "%20")
	}
	return "[" + plain.Prose(text) + "](" + strings.Join(parts, "/") + ")"
}

func capitalize(text string) string { return mapFirst(text, unicode.ToUpper) }

func lower(text string) string { return mapFirst(text, unicode.ToLower) }

func mapFirst(text string, change func(rune) rune) string {
	runes := []rune(plain.Line(text))
	if len(runes) == 0 {
		return "Untitled"
	}
	runes[0] = change(runes[0])
	return string(runes)
}
