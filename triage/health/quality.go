package health

import (
	"cmp"
	"math"
	"regexp"
	"slices"

	"github.com/darn-dev/darn/probe/locator"
	"github.com/darn-dev/darn/triage/source/syntax"
)

// Quality is the result of darn quality.
type Quality struct {
	Files    []FileQuality `json:"files"` // worst first
	Brittle  []Brittle     `json:"brittle"`
	Problems []Problem     `json:"problems"`
}

// FileQuality is one spec's grade.
type FileQuality struct {
	File        string       `json:"file"`
	Grade       string       `json:"grade"`
	Score       int          `json:"score"`
	Tests       int          `json:"tests"`
	Scores      Scores       `json:"scores"`
	Suggestions []Suggestion `json:"suggestions"`
}

// Scores are the parts of a grade, each from 0 to 100.
type Scores struct {
	Journey     int `json:"journey"`
	Assertions  int `json:"assertions"`
	Interaction int `json:"interaction"`
	Edges       int `json:"edges"`
}

// Quality grades each spec, and finds the brittle locators that its tests use.
func (s *Suite) Quality() Quality {
	specs := slices.DeleteFunc(slices.Clone(s.Specs), func(spec Spec) bool { return spec.Setup })
	files := make([]FileQuality, len(specs))
	syntax.Each(len(specs), func(i int) { files[i] = grade(specs[i]) })
	slices.SortStableFunc(files, func(a, b FileQuality) int { return a.Score - b.Score })
	return Quality{Files: files, Brittle: s.brittle(), Problems: s.Problems}
}

func grade(spec Spec) FileQuality {
	result := FileQuality{File: spec.File, Tests: len(spec.Tests)}
	var profiles []profile
	running, edges := 0, 0
	for _, test := range spec.Tests {
		p := profileOf(test)
		if profiles = append(profiles, p); test.Skipped {
			continue
		}
		running++
		result.Scores.Journey += p.journey()
		result.Scores.Assertions += p.assertions()
		result.Scores.Interaction += p.interaction()
		if p.edge {
			edges++
		}
	}
	scores := &result.Scores
	if running > 0 {
		scores.Journey, scores.Assertions, scores.Interaction = scores.Journey/running, scores.Assertions/running, scores.Interaction/running
	}
	if edges > 0 {
		// The first such test counts most, and one in three is all that is asked.
		scores.Edges = min(100, 40+180*edges/running)
	}
	result.Score = int(math.Round(float64(35*scores.Journey+25*scores.Assertions+20*scores.Interaction+20*scores.Edges) / 100))
	result.Grade = string("DDCBAA"[result.Score/20])
	result.Suggestions = suggest(profiles, edges > 0)
	return result
}

// The strengths of an assertion, from 0 to 100.
const (
	onlyLoads  = 20 // a heading, title or address, with nothing done
	onlyExists = 35 // an element is there or not, whatever it holds
	meaningful = 60 // from here on an assertion can tell a working feature from a broken one
	exact      = 85
)

var (
	presenceMatchers = syntax.Set("toBeVisible toBeAttached toBeInViewport toBeHidden toBeTruthy toBeFalsy toBeDefined toBeOK")
	digit            = regexp.MustCompile(`[\d{]`)
)

func (s Step) readsHeading() bool {
	return s.Check.Matcher == "toHaveTitle" || element{chain: s.Locator}.role() == "heading"
}

// strength says how much an assertion proves, given whether the test has done anything before it.
func strength(step Step, acted bool) int {
	check := step.Check
	var text *locator.Text
	for _, link := range step.Locator {
		text = cmp.Or(wording(link), text)
	}
	heading := step.readsHeading()
	switch {
	case check.Echo && check.Matcher == "toHaveValue":
		return onlyExists
	case check.Echo, heading && !acted:
		return onlyLoads
	case step.Kind == Wait && check.Absence:
		return onlyExists // a spinner, as a rule
	case check.Matcher == "toHaveURL" || heading || check.Snapshot && !presenceMatchers[check.Matcher]:
		return meaningful + 5
	case !presenceMatchers[check.Matcher] && !check.Absence && !check.Negated:
		return exact
	case !presenceMatchers[check.Matcher] && !check.Absence, check.Absence && acted:
		return meaningful
	case text != nil && (acted || digit.MatchString(text.Value)):
		return meaningful + 10
	}
	return onlyExists
}

// profile is what matters about one test. Steps of hooks and fixtures are not its own, and earn it nothing.
type profile struct {
	Test
	actions    []Step
	checks     []Step // those that can fail the test
	best       int    // the strength of the strongest
	strong     int    // how many are meaningful
	stages     int    // how often an action is followed by a meaningful check
	unchecked  *Step  // the last action, if no check follows
	lastSubmit locator.Site
	pages      int
	confirms   bool // it looks again after a reload, or asks the API
	edge       bool
}

var (
	edgeTitle = newVocabulary(`errors? invalid empty fails? failed failure failing wrong incorrect missing denied den(y|ies) reject(s|ed)? refuses? unauthori[sz]ed forbidden
		cannot can't not no nothing without expired? already exceeds? too.(long|many|short|large) required validat\w+ offline timeout 40\d 50\d
		unknown blank malformed locked locks visitors? anonymous prevents? blocks cancels?`)
	edgeClaim = newVocabulary(`errors? invalid required failed incorrect denied forbidden unauthori[sz]ed disabled 40[0-9] 50[0-4] not.found no.(matching|results) valid must`)
)

func profileOf(test Test) profile {
	p := profile{Test: test}
	acted, pending, revisited, edge := false, false, false, false
	for _, step := range test.Steps {
		p.pages += min(1, len(step.Paths))
		edge = edge || step.Fails
		switch {
		case step.Setup:
		case step.Kind == Reload || step.Kind == Visit || step.Kind == Request && step.Value == "get" && acted:
			revisited = acted
		case step.acts():
			p.actions = append(p.actions, step)
			acted, pending, p.unchecked = true, true, &step
			if step.Submits {
				p.lastSubmit = step.Site
			}
		case step.verifies():
			p.checks, p.unchecked = append(p.checks, step), nil
			edge = edge || !step.Check.Absence && !step.Check.Negated && edgeClaim.in(step.Sentence)
			level := strength(step, acted)
			if p.best = max(p.best, level); level >= meaningful {
				p.strong++
				p.confirms = p.confirms || revisited
				if pending {
					p.stages, pending = p.stages+1, false
				}
			}
		}
	}
	p.edge = p.best > onlyLoads && (edge || edgeTitle.in(test.Title))
	return p
}

func points(earned bool, points int) int {
	if earned {
		return points
	}
	return 0
}

// journey rewards arriving, acting, checking the outcome and going on from there.
func (p profile) journey() int {
	return 15 + points(len(p.actions) > 0, 25) + points(p.strong > 0, 20) + points(p.stages > 0 && p.unchecked == nil, 20) +
		points(p.stages > 1 || p.stages > 0 && (p.pages > 1 || p.confirms), 20)
}

func (p profile) assertions() int {
	sleeps := slices.ContainsFunc(p.Steps, func(step Step) bool { return step.Kind == Sleep })
	return max(0, p.best+points(p.strong > 1, 15)-points(sleeps, 15))
}

func (p profile) interaction() int {
	varied := slices.ContainsFunc(p.actions, func(step Step) bool { return step.Kind != p.actions[0].Kind })
	return []int{0, 40, 60, 75, 85}[min(len(p.actions), 4)] + points(varied, 15)
}
