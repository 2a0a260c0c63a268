package health

import (
	"cmp"
	"slices"
	"strings"

	"github.com/darn-dev/darn/triage/health/routes"
)

// Coverage is how far tests go on a route.
type Coverage string

// The degrees of coverage.
const (
	Untested     Coverage = "untested"
	PartlyTested Coverage = "partly tested"
	Tested       Coverage = "tested"
)

// Risk is how much harm a fault would do.
type Risk string

// The risks.
const (
	High   Risk = "HIGH"
	Medium Risk = "MEDIUM"
	Low    Risk = "LOW"
)

func (r Risk) rank() int { return slices.Index([]Risk{High, Medium, Low}, r) }

// Gaps is the result of darn gaps.
type Gaps struct {
	Routes []Gap `json:"routes"` // what needs a test first, by risk; then the tested ones
	// Complete is false when the only routes known are those that tests visit, so that none can show as untested.
	Complete bool `json:"complete"`
	// Unplaced lists the tests that follow a link and go on without saying where they are. They may cover more.
	Unplaced []TestRef `json:"unplaced"`
	Problems []Problem `json:"problems"`
}

// Gap is one route, crossed with the tests.
type Gap struct {
	Route      string    `json:"route"`
	From       string    `json:"from"` // file:line, "sitemap", "baseline" or "tests"
	Coverage   Coverage  `json:"coverage"`
	Missing    string    `json:"missing,omitempty"`
	Risk       Risk      `json:"risk"`
	RiskReason string    `json:"risk_reason"`
	Tests      []TestRef `json:"tests"`
}

// stay is what one test does on one page.
type stay struct {
	test                             TestRef
	paths                            []string
	opened                           bool // by its address
	acted, entered, submitted, wrote bool
	filled                           bool   // it typed into a field that is no search box
	checked, proved                  bool   // any check, and a meaningful one
	sentTo                           string // where the app took the test, before it did anything
}

// stays splits a test by the pages that it is known to be on.
func stays(file string, test Test) (all []*stay, lost bool) {
	var here, cause *stay // cause is where the last action that awaits its check was made
	for _, step := range test.Steps {
		if len(step.Paths) > 0 && (here == nil || !slices.Equal(step.Paths, here.paths)) {
			if here != nil && step.Check != nil && !here.acted && !here.checked && here.opened {
				here.sentTo = step.Paths[0]
			}
			here = &stay{test: TestRef{file, test.Line, test.Title}, paths: step.Paths, opened: step.Kind == Visit}
			if all = append(all, here); step.Kind == Visit && step.Setup {
				cause = nil
			}
		}
		lost = lost || here == nil && len(all) > 0 && (step.acts() || step.verifies())
		switch {
		case step.Leaves:
			cause, here = here, nil
		case step.acts() && step.Kind != Request && here != nil:
			cause, here.acted = here, true
			here.entered = here.entered || step.Kind == Enter
			here.filled = here.filled || step.fillsForm()
			here.submitted = here.submitted || step.Submits
			here.wrote = here.wrote || step.Submits && writeWords.in(step.Target)
		case step.verifies():
			if cause != nil {
				cause.checked, cause.proved = true, cause.proved || strength(step, true) >= meaningful
			}
			// To have arrived proves the page that led here, and nothing about this one.
			if here != nil && len(step.Paths) == 0 {
				here.checked, here.proved = true, here.proved || strength(step, here.acted) >= meaningful
			}
		}
	}
	return all, lost
}

// Gaps crosses the app's routes with the tests. Pages that tests visit count as routes too.
func (s *Suite) Gaps(known []routes.Route) Gaps {
	known = slices.Concat(known, s.recorded)
	gaps := Gaps{Routes: []Gap{}, Complete: len(known) > 0, Unplaced: []TestRef{}, Problems: s.Problems}
	table := routes.NewTable(known)
	visits := map[*routes.Route][]*stay{}
	for _, spec := range s.Specs {
		for _, test := range spec.Tests {
			if test.Skipped {
				continue
			}
			all, lost := stays(spec.File, test)
			if lost {
				gaps.Unplaced = append(gaps.Unplaced, TestRef{spec.File, test.Line, test.Title})
			}
			for _, stay := range all {
				for _, path := range stay.paths {
					route := table.Add(routes.Route{Path: path, From: "tests", Seen: true})
					visits[route] = append(visits[route], stay)
				}
			}
		}
	}
	for _, route := range table.Routes() {
		gaps.Routes = append(gaps.Routes, gapOf(*route, visits[route]))
	}
	order := []Coverage{Untested, PartlyTested, Tested}
	slices.SortFunc(gaps.Routes, func(a, b Gap) int {
		return cmp.Or(points(a.Coverage == Tested, 1)-points(b.Coverage == Tested, 1), a.Risk.rank()-b.Risk.rank(),
			slices.Index(order, a.Coverage)-slices.Index(order, b.Coverage), cmp.Compare(a.Route, b.Route))
	})
	return gaps
}

// fillsForm reports whether the step types into a field, other than a search box or an editor.
func (s Step) fillsForm() bool {
	return s.Kind == Enter && fieldWords.in(s.Target) && !searchWords.in(s.Target)
}

func gapOf(route routes.Route, visits []*stay) Gap {
	gap := Gap{Route: route.Path, From: route.From, Coverage: PartlyTested, Tests: []TestRef{}}
	some := func(holds func(*stay) bool) bool { return slices.ContainsFunc(visits, holds) }
	for _, visit := range visits {
		gap.Tests = append(gap.Tests, visit.test)
	}
	gap.Tests = slices.Compact(gap.Tests)
	entered := some(func(s *stay) bool { return s.entered })
	route.Form = route.Form || some(func(s *stay) bool { return s.filled })
	for _, visit := range visits {
		if route.Guard == "" && loginPaths.in(humanize(visit.sentTo)) {
			route.Guard = "it sends visitors to " + visit.sentTo
		}
	}
	switch {
	case len(visits) == 0:
		gap.Coverage, gap.Missing = Untested, "no test opens it"
	case !some(func(s *stay) bool { return s.sentTo == "" }):
		gap.Missing = "tests only see it redirect"
	case !some(func(s *stay) bool { return s.checked }):
		gap.Missing = "visited, but nothing on it is checked"
	case route.Form && !some(func(s *stay) bool { return s.submitted }):
		gap.Missing = "no test is seen to submit its form"
	case !some(func(s *stay) bool { return s.proved }):
		gap.Missing = "tests only check that it loads"
	case route.Form && !some(func(s *stay) bool { return s.submitted && s.proved }):
		gap.Missing = "its form is submitted, but the result is not checked"
	case route.Writes != "" && !some(func(s *stay) bool { return s.acted }):
		gap.Missing = "it can change data, but tests only look at it"
	default:
		gap.Coverage = Tested
	}
	if route.Writes == "" && some(func(s *stay) bool { return s.wrote }) {
		route.Writes = "a test saves something on it"
	}
	gap.Risk, gap.RiskReason = riskOf(route, entered)
	return gap
}

var (
	writeWords      = newVocabulary("save create add update delete remove publish invite approve send upload confirm issue void")
	fieldWords      = newVocabulary("field input")
	searchWords     = newVocabulary("search filter find query")
	loginPaths      = newVocabulary("log.?(in|on) sign.?(in|on) auth sso")
	paymentPaths    = newVocabulary("pay payments? checkout billing payouts? cards? refunds? subscriptions? subscribe purchases? wallet transfers? cart")
	permissionPaths = newVocabulary("admin permissions? roles? acl login logout sign.?(in|on|up) register auth oauth sso password 2fa mfa security api.?keys? tokens? invit(e|es|ations?) members?")
	mutationPaths   = newVocabulary("new create add edit update delete remove upload import settings")
)

func riskOf(route routes.Route, entered bool) (Risk, string) {
	var reasons []string
	name := humanize(route.Path)
	for _, sign := range []struct{ kind, word, evidence string }{
		{"payments", paymentPaths.find(name), route.Pays},
		{"permissions", permissionPaths.find(name), route.Guard},
		{"changes data", mutationPaths.find(name), route.Writes},
	} {
		if sign.evidence != "" {
			reasons = append(reasons, sign.kind+": "+sign.evidence)
		} else if sign.word != "" {
			reasons = append(reasons, sign.kind+`: "`+sign.word+`" in its path`)
		}
	}
	switch {
	case len(reasons) > 0:
		return High, strings.Join(reasons, "; ")
	case route.Form || entered:
		return Medium, "it takes input"
	case route.Path == "/":
		return Medium, "it is the entry page"
	case strings.Contains(route.Path, ":"):
		return Medium, "it shows one record"
	}
	return Low, "no sign that it changes anything"
}
