package analyze

import (
	"context"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/darn-dev/darn/triage/analyze/catalogue"
	"github.com/darn-dev/darn/triage/report"
	"github.com/darn-dev/darn/triage/store"
)

// Coverage says which of a catalogue's scenarios have a test. Without a catalogue it is empty.
type Coverage struct {
	Share
	Domains []DomainCoverage `json:"domains"`
	Gaps    []Gap            `json:"uncovered"`
}

// Share is how many scenarios have a test that runs.
type Share struct {
	Scenarios int     `json:"scenarios"`
	Covered   int     `json:"covered"`
	Percent   float64 `json:"percent"`
}

func (s *Share) add(covered bool) {
	if s.Scenarios++; covered {
		s.Covered++
	}
	if s.Percent = math.Round(1000*float64(s.Covered)/float64(s.Scenarios)) / 10; s.Covered < s.Scenarios {
		s.Percent = min(s.Percent, 99.9)
	}
}

func (s Share) String() string {
	return fmt.Sprintf("%v%% (%d of %d)", s.Percent, s.Covered, s.Scenarios)
}

// DomainCoverage is the share of one domain.
type DomainCoverage struct {
	Domain string `json:"domain"`
	Share
}

// Gap is a scenario without a test that runs.
type Gap struct {
	catalogue.Scenario
	Next string `json:"next"`
}

// claim is a test that names a scenario.
type claim struct {
	test    store.TestRef
	skipped bool
}

func (p *pass) coverage(context.Context) (string, error) {
	if p.Settings.Catalogue == "" {
		return "", skipped("there is no catalogue: pass --catalogue")
	}
	scenarios, err := catalogue.Load(p.Settings.Catalogue)
	if err != nil {
		return "", err
	}
	claims := p.claims(scenarios)
	untagged := map[string]store.TestRef{}
	for i := range p.report.Tests {
		untagged[strings.ToLower(p.report.Tests[i].Title)] = p.report.Tests[i].TestRef
	}
	domains := map[string]int{}
	for i, scenario := range scenarios {
		covered := slices.ContainsFunc(claims[i], func(c claim) bool { return !c.skipped })
		key := strings.ToLower(scenario.Domain)
		if _, seen := domains[key]; !seen {
			domains[key] = len(p.Coverage.Domains)
			p.Coverage.Domains = append(p.Coverage.Domains, DomainCoverage{Domain: scenario.Domain})
		}
		p.Coverage.add(covered)
		p.Coverage.Domains[domains[key]].add(covered)
		if covered {
			continue
		}
		gap := Gap{Scenario: scenario, Next: "Write a test, and tag it @" + scenario.ID}
		namesake, found := untagged[strings.ToLower(scenario.Title)]
		switch {
		case len(claims[i]) > 0:
			gap.Next = "Enable its test, which is skipped: " + testName(claims[i][0].test)
		case scenario.ID == "":
			gap.Next = "Give the scenario an id, and write a test with that tag"
		case found:
			gap.Next = "Add the tag @" + scenario.ID + " to the test of the same name: " + testName(namesake)
		}
		p.Coverage.Gaps = append(p.Coverage.Gaps, gap)
	}
	return p.Coverage.String() + " of the scenarios have a test", nil
}

// claims lists the tests of each scenario. Those that this report leaves out count for as long as they seem to exist.
func (p *pass) claims(scenarios []catalogue.Scenario) map[int][]claim {
	index, claims := catalogue.NewIndex(scenarios), map[int][]claim{}
	present, suiteAtHand := map[string]bool{}, false
	for i := range p.report.Tests {
		test := &p.report.Tests[i]
		present[test.Key()], suiteAtHand = true, suiteAtHand || test.InSuite
		for _, at := range index.Named(test.TitlePath, known(test).Labels) {
			claims[at] = append(claims[at], claim{test.TestRef, test.Status == report.Skipped})
		}
	}
	recent := map[int64]bool{p.Run.ID: true}
	for _, run := range p.earlier[:min(len(p.earlier), p.Settings.Window)] {
		recent[run.ID] = true
	}
	sources := map[string]string{}
	for key, history := range p.histories {
		if present[key] || len(history.Results) == 0 {
			continue
		}
		for _, at := range index.Named(history.TitlePath, history.Labels) {
			exists := recent[history.Results[len(history.Results)-1].Run]
			if suiteAtHand {
				source := p.source(sources, history.File)
				exists = strings.Contains(source, strings.ToLower(history.Title)) || exists && source != "" && scenarios[at].ID != "" &&
					strings.Contains(source, strings.ToLower(scenarios[at].ID))
			}
			if exists {
				claims[at] = append(claims[at], claim{test: history.TestRef})
			}
		}
	}
	return claims
}

// source is a spec's text in lower case and without escapes, or "" if the spec is gone.
func (p *pass) source(cache map[string]string, file string) string {
	if _, read := cache[file]; !read && filepath.IsLocal(file) {
		text, _ := os.ReadFile(filepath.Join(p.Dir, file))
		cache[file] = strings.ToLower(strings.ReplaceAll(string(text), `\`, ""))
	}
	return cache[file]
}
