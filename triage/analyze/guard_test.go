package analyze

import (
	"errors"
	"testing"
	"time"

	"github.com/darn-dev/darn/internal/fault"
	"github.com/darn-dev/darn/internal/testkit"
	"github.com/darn-dev/darn/triage/report"
	"github.com/darn-dev/darn/triage/store"
)

func TestGuard(t *testing.T) {
	l := newTimeline(t)
	l.run.Version = "1.0"
	must(t, l.next(passing("cart/a one"), passing("cart/a two"), passing("cart/b three"), passing("pay four")).Err())

	l.run.Version = "1.1"
	a := l.next(failing("cart/a one", wrongTotal), passing("cart/a two"), passing("cart/b three"), failing("pay five", noButton))
	equal(t, "alerts", alertsOf(a), []string{"newly_failing one", "new_test_failing five"})
	equal(t, "counts", [2]store.Counts{a.Alerts[0].Before, a.Alerts[0].After}, [2]store.Counts{{Passed: 3}, {Passed: 2, Failed: 2}})
	equal(t, "suspect", a.Alerts[0].Suspect.String(), "commits 0000001..0000002, version 1.0 → 1.1")

	equal(t, "still broken", alertsOf(l.next(failing("cart/a one", wrongTotal))), nil)

	a = l.next(failing("cart/a one", siteDown), failing("cart/a two", siteDown), failing("cart/b three", siteDown))
	equal(t, "an outage", alertsOf(a), []string{"outage two three"})
	equal(t, "its outcome", errors.Is(a.Err(), fault.ErrEnvironment), true)

	a = l.next(failing("cart/a one", wrongTotal), failing("cart/a two", wrongTotal), failing("cart/b three", wrongTotal), failing("pay four", wrongTotal))
	equal(t, "after partial runs and an outage", alertsOf(a), []string{"newly_failing four", "newly_failing two three", "domain_failing one two three"})
	equal(t, "domain", a.Alerts[2].Domain, "tests/cart")

	l.run.Environment = "staging"
	equal(t, "another environment's first run", alertsOf(l.next(failing("cart/a two", wrongTotal))), nil)
}

func TestSuspectCommitsComeFromTheRepository(t *testing.T) {
	l := newTimeline(t)
	l.Dir = testkit.Repo(t, nil)
	var a *Analysis
	for _, test := range []report.Test{passing("a one"), failing("a one", wrongTotal)} {
		testkit.Git(t, l.Dir, "commit", "--allow-empty", "-m", "Make it "+string(test.Status))
		r := l.advance([]report.Test{test})
		l.run.Commit = testkit.Git(t, l.Dir, "rev-parse", "HEAD")
		a = l.analyze(r)
	}
	equal(t, "commits", a.Alerts[0].Suspect.Commits, []string{l.run.Commit[:7] + " Make it failed"})
}

func TestShardsAnalysedOneByOne(t *testing.T) {
	for _, key := range []string{"build-1", ""} {
		l := newTimeline(t)
		l.run.Key = key
		first := l.advance([]report.Test{passing("setup login"), passing("a one")})
		second := &report.Report{Tests: []report.Test{passing("setup login"), failing("b two", wrongTotal)}, Started: first.Started.Add(time.Second)}
		first.Sources, second.Sources = []report.Source{{Shard: "1/2"}}, []report.Source{{Shard: "2/2"}}
		l.analyze(first)
		a := l.analyze(second)
		equal(t, "the second shard of the first run", alertsOf(a), nil)
		if key != "" {
			equal(t, "counts of the joined run", a.Run.Counts, store.Counts{Passed: 2, Failed: 1})
		}
		equal(t, "once all shards are known", alertsOf(l.next(passing("a one"), failing("b three", wrongTotal))), []string{"new_test_failing three"})
	}
}

func TestALogThatNamesNoPassesMakesNoTestNew(t *testing.T) {
	l := newTimeline(t)
	dots := l.advance(nil)
	dots.Unlisted.Passed = 9
	l.analyze(dots)
	equal(t, "alerts", alertsOf(l.next(failing("a one", wrongTotal))), nil)
}

func TestAnOlderRunThatArrivesLateKeepsItsPlace(t *testing.T) {
	l := newTimeline(t)
	red := l.advance([]report.Test{failing("a one", wrongTotal)})
	l.next(passing("a one"))
	equal(t, "the late run", alertsOf(l.analyze(red)), nil)
	equal(t, "the next one", alertsOf(l.next(failing("a one", wrongTotal))), []string{"newly_failing one"})
}
