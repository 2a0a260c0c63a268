package write

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/darn-dev/darn/internal/fault"
	"github.com/darn-dev/darn/triage/analyze/catalogue"
	"github.com/darn-dev/darn/triage/health"
)

// Goal is the test that is wanted.
type Goal struct {
	Text  string // what it should check
	Name  string // the words for its file's name; Text by default
	Page  string // the path that the model is shown first; "/" by default
	Route string // on which it has to act or check
	Tag   string // which it has to carry
	Like  string // the spec that it follows and sits beside; by default the nearest in subject
	File  string // where it goes; by default a new file beside Like
}

// ForGap asks for a test of a route that is untested or partly tested. One that gaps does not list counts as untested.
func ForGap(gaps health.Gaps, route string) (Goal, error) {
	if !strings.HasPrefix(route, "/") {
		return Goal{}, fault.Input("--gap takes a route, and %q does not start with /\nSee the routes with darn gaps", route)
	}
	route = path.Clean(route)
	goal := Goal{Text: "Test the page " + route + ": use its main feature, and check the result.", Name: cmp.Or(strings.Trim(route, "/"), "home"), Page: route, Route: route}
	if at := strings.IndexAny(route, ":*[{"); at >= 0 {
		goal.Page = path.Dir(route[:at] + "x") // from where a record can be opened
	}
	at := slices.IndexFunc(gaps.Routes, func(gap health.Gap) bool { return gap.Route == route })
	if at < 0 {
		return goal, nil
	}
	gap := gaps.Routes[at]
	// With the app's source or a baseline, darn gaps may know of more that is missing than the tests alone show.
	gap.Missing = cmp.Or(gap.Missing, "its tests may leave a form or a change of data untried")
	if goal.Text += " Its risk: " + gap.RiskReason + "."; len(gap.Tests) > 0 {
		goal.Text, goal.Like = goal.Text+" So far, "+gap.Missing+".", gap.Tests[0].File
	}
	return goal, nil
}

// ForScenario asks for a test of a catalogue's scenario, with the tag by which coverage finds it.
func ForScenario(scenarios []catalogue.Scenario, id string) (Goal, error) {
	for _, s := range scenarios {
		if s.ID != "" && strings.EqualFold(s.ID, strings.TrimPrefix(id, "@")) {
			return Goal{Text: fmt.Sprintf("Test this scenario of %s: %s", cmp.Or(s.Domain, "the app"), s.Title), Name: s.ID + " " + s.Title, Tag: "@" + s.ID}, nil
		}
	}
	return Goal{}, fault.Input("the catalogue has no scenario with the id %q\ndarn analyze lists those without a test", id)
}

// ForSuggestion asks for a new test that does what darn quality suggests at FILE:LINE.
func ForSuggestion(suite *health.Suite, at string) (Goal, error) {
	colon := strings.LastIndex(at, ":")
	line, err := strconv.Atoi(at[colon+1:])
	if colon < 1 || err != nil {
		return Goal{}, fault.Input("--suggestion takes FILE:LINE, and not %q\nSee the suggestions with darn quality", at)
	}
	name := path.Clean(strings.ReplaceAll(at[:colon], `\`, "/"))
	for _, file := range suite.Quality().Files {
		for _, s := range file.Suggestions {
			if file.File == name && s.Line == line {
				return Goal{
					Text: fmt.Sprintf("A review of the test %q says: %s\nThat test stays as it is. Write a new one that makes up for this.", s.Test, s.Text),
					Name: s.Test + " " + s.Rule, Page: firstPage(suite, name, s.Test), Like: name,
				}, nil
			}
		}
	}
	return Goal{}, fault.Input("darn quality makes no suggestion at %s:%d\nRun it to see the files and lines", name, line)
}

func firstPage(suite *health.Suite, file, title string) string {
	for _, spec := range suite.Specs {
		for _, test := range spec.Tests {
			for _, step := range test.Steps {
				if spec.File == file && test.Title == title && len(step.Paths) > 0 && isPath(step.Paths[0]) && !strings.ContainsAny(step.Paths[0], "{*:") {
					return step.Paths[0]
				}
			}
		}
	}
	return ""
}

func isPath(text string) bool {
	return strings.HasPrefix(text, "/") && !strings.HasPrefix(text, "//") && !strings.ContainsAny(text, "\\ \t\r\n")
}
