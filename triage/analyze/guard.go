package analyze

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"os/exec"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/darn-dev/darn/internal/plain"
	"github.com/darn-dev/darn/internal/secret"
	"github.com/darn-dev/darn/triage/report"
	"github.com/darn-dev/darn/triage/store"
)

// AlertKind says what has changed for the worse.
type AlertKind string

// The kinds of alert.
const (
	NewlyFailing  AlertKind = "newly_failing"
	NewTestFails  AlertKind = "new_test_failing"
	DomainFailing AlertKind = "domain_failing"
	Outage        AlertKind = "outage" // tests that passed, and now fail because of the environment
)

// severalTests is how many tests of a domain have to fail together.
const severalTests = 3

// Alert is a change for the worse since the preceding run.
type Alert struct {
	Kind    AlertKind       `json:"kind"`
	Message string          `json:"message"`
	Domain  string          `json:"domain,omitempty"`
	Tests   []store.TestRef `json:"tests"`
	// Before and After count only the tests that ran now, so that a partial run compares like with like.
	Before  store.Counts `json:"before"`
	After   store.Counts `json:"after"`
	Suspect *Suspect     `json:"suspect"` // nil for an outage
}

// Suspect is what changed between the last good run and this one.
type Suspect struct {
	GoodCommit  string   `json:"good_commit"`
	Commit      string   `json:"commit"`
	Commits     []string `json:"commits"` // hash and subject, newest first, where the suite's repository has them
	GoodVersion string   `json:"good_version"`
	Version     string   `json:"version"`
}

func (s *Suspect) String() string {
	var changes []string
	if s.Commit != s.GoodCommit && s.Commit != "" {
		if changes = append(changes, "commit "+short(s.Commit)); s.GoodCommit != "" {
			changes[0] = "commits " + short(s.GoodCommit) + ".." + short(s.Commit)
		}
	}
	if s.Version != s.GoodVersion && s.Version != "" {
		changes = append(changes, "version "+cmp.Or(s.GoodVersion, "unknown")+" → "+s.Version)
	}
	return cmp.Or(strings.Join(changes, ", "), "no known change of commit or version")
}

var commitHash = regexp.MustCompile(`^[0-9a-fA-F]{7,64}$`)

func short(commit string) string {
	if commitHash.MatchString(commit) {
		return commit[:min(len(commit), 10)]
	}
	return commit
}

// previous is a test's last telling result before this run. Each test has its own, as a run may leave tests out.
func (p *pass) previous(test store.TestRef) (store.PastResult, bool) {
	for _, result := range slices.Backward(p.histories[test.Key()].Results) {
		if result.Run != p.Run.ID {
			return result, true
		}
	}
	return store.PastResult{}, false
}

func (p *pass) guard(ctx context.Context) (string, error) {
	switch {
	case p.histories == nil:
		return "", notStored
	case len(p.earlier) == 0:
		return "", skipped("this is the first run of its branch and environment")
	}
	var before, after store.Counts
	for i := range p.report.Tests {
		if test := &p.report.Tests[i]; test.Attempts > 0 {
			last, _ := p.previous(test.TestRef)
			before.Add(last.Status, 1)
			after.Add(test.Status, 1)
		}
	}
	changes := p.changes(before.Total() > 0)
	raise := func(kind AlertKind, tests []store.TestRef, good int64, message string) *Alert {
		alert := Alert{Kind: kind, Message: message, Tests: tests, Before: before, After: after}
		if kind != Outage {
			alert.Suspect = p.suspect(ctx, good)
		}
		p.Alerts = append(p.Alerts, alert)
		return &p.Alerts[len(p.Alerts)-1]
	}
	for _, good := range slices.Sorted(maps.Keys(changes.broken)) {
		tests := changes.broken[good]
		raise(NewlyFailing, tests, good, plain.Count(len(tests), "test")+" passed before and failed now")
	}
	if tests := changes.added; len(tests) > 0 {
		raise(NewTestFails, tests, p.earlier[0].ID, plain.Count(len(tests), "new test")+" failed on the first run")
	}
	var raised [][]store.TestRef
	for _, domain := range slices.Sorted(maps.Keys(changes.failing)) {
		tests := changes.failing[domain]
		same := func(other []store.TestRef) bool {
			return slices.EqualFunc(tests, other, func(a, b store.TestRef) bool { return a.Key() == b.Key() })
		}
		if good, worse := changes.worsened[domain]; worse && distinct(tests) >= severalTests && !slices.ContainsFunc(raised, same) {
			raised = append(raised, tests)
			raise(DomainFailing, tests, good, fmt.Sprintf("%d tests of %s failed together", len(tests), domain)).Domain = domain
		}
	}
	if tests := changes.cutOff; len(tests) > 0 {
		raise(Outage, tests, 0, plain.Count(len(tests), "test")+" passed before and failed now because of the environment")
	}
	return plain.Count(len(p.Alerts), "alert"), nil
}

type changes struct {
	broken   map[int64][]store.TestRef // by the run in which they last passed
	added    []store.TestRef
	cutOff   []store.TestRef
	failing  map[string][]store.TestRef // by domain, new failures and old
	worsened map[string]int64           // the domains with a new failure, and a run from before it
}

func (p *pass) changes(overlaps bool) changes {
	c := changes{broken: map[int64][]store.TestRef{}, failing: map[string][]store.TestRef{}, worsened: map[string]int64{}}
	// A run of other tests on the same commit is another part of the suite, not a batch of new tests.
	last := p.earlier[0]
	knowsSuite := sawWholeSuite(p.earlier) && (overlaps || last.Commit != p.Run.Commit)
	for _, failure := range p.failures {
		if failure.Status != report.Failed {
			continue
		}
		previous, seen := p.previous(failure.TestRef)
		passed := seen && previous.Status != report.Failed
		// The other analyses change classes meanwhile, so this one asks the report again.
		if environmentFault(failure.cause, failure.test.Snapshot) != "" {
			if passed {
				c.cutOff = append(c.cutOff, failure.TestRef)
			}
			continue
		}
		isNew := !seen && knowsSuite
		if passed {
			c.broken[previous.Run] = append(c.broken[previous.Run], failure.TestRef)
		} else if isNew {
			c.added = append(c.added, failure.TestRef)
		}
		for _, domain := range domainsOf(failure.test) {
			c.failing[domain] = append(c.failing[domain], failure.TestRef)
			if passed || isNew {
				c.worsened[domain] = cmp.Or(c.worsened[domain], previous.Run, last.ID)
			}
		}
	}
	return c
}

// sawWholeSuite reports whether the runs, together, named every test: only then is an unknown test a new one.
func sawWholeSuite(runs []store.Run) bool {
	shards := map[int]map[int]bool{}
	for _, run := range runs {
		if run.Partial {
			continue
		}
		if len(run.Shards) == 0 {
			return true
		}
		for _, shard := range run.Shards {
			var index, total int
			if _, err := fmt.Sscanf(shard, "%d/%d", &index, &total); err != nil {
				continue
			}
			if shards[total] == nil {
				shards[total] = map[int]bool{}
			}
			if shards[total][index] = true; len(shards[total]) == total {
				return true
			}
		}
	}
	return false
}

// Tags and folders that say how or when tests run, and not what they are about.
var notADomain = regexp.MustCompile(`(?i)^(?:\.|/|tests?|specs?|e2e|integration|src|playwright|cypress|features|smoke|sanity|regression|nightly|slow|fast|flaky|critical|p\d)$`)

// domainsOf returns a test's tags and its folder or, where the suite has no folders, its spec.
func domainsOf(test *report.Test) []string {
	place := path.Dir(test.File)
	if notADomain.MatchString(path.Base(place)) {
		place = test.File
	}
	var domains []string
	for _, tag := range test.Tags {
		if !notADomain.MatchString(tag) {
			domains = append(domains, "@"+tag)
		}
	}
	if place != "" {
		domains = append(domains, place)
	}
	return domains
}

// distinct counts a test once, however many projects run it.
func distinct(tests []store.TestRef) int {
	keys := map[string]bool{}
	for _, test := range tests {
		test.Project = ""
		keys[test.Key()] = true
	}
	return len(keys)
}

func (p *pass) suspect(ctx context.Context, goodRun int64) *Suspect {
	good := p.earlier[max(slices.IndexFunc(p.earlier, func(run store.Run) bool { return run.ID == goodRun }), 0)]
	s := &Suspect{GoodCommit: good.Commit, Commit: p.Run.Commit, GoodVersion: good.Version, Version: p.Run.Version, Commits: []string{}}
	if p.Dir == "" || s.GoodCommit == s.Commit || !commitHash.MatchString(s.GoodCommit) || !commitHash.MatchString(s.Commit) {
		return s
	}
	log := exec.CommandContext(ctx, "git", "log", "--max-count=20", "--format=%h %s", s.GoodCommit+".."+s.Commit, "--")
	log.Dir, log.Env = p.Dir, secret.ChildEnv(nil)
	// A shallow clone, or another repository's commits, leave just the range.
	if out, err := log.Output(); err == nil && len(out) > 0 {
		s.Commits = strings.Split(strings.TrimSpace(string(out)), "\n")
	}
	return s
}
