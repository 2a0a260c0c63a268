package analyze

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/darn-dev/darn/internal/plain"
	"github.com/darn-dev/darn/triage/report"
	"github.com/darn-dev/darn/triage/store"
)

// Flake is a test whose stability score is below 1.
type Flake struct {
	store.TestRef
	Score    float64          `json:"score"`
	Unstable bool             `json:"unstable"` // the score is below the threshold
	Results  []report.Status  `json:"results"`  // oldest first
	Locator  *UnstableLocator `json:"unstable_locator,omitempty"`
}

func (p *pass) flakes(context.Context) (string, error) {
	if p.histories == nil {
		return "", notStored
	}
	runs := map[int64]store.Run{p.Run.ID: p.Run}
	for _, run := range p.earlier {
		runs[run.ID] = run
	}
	failures := map[string]*Failure{}
	for _, failure := range p.failures {
		failures[failure.Key()] = failure
	}
	unstable := 0
	for key, history := range p.histories {
		results := history.Results[max(len(history.Results)-p.Settings.Window, 0):]
		score := stability(results, runs)
		// A test that has not run for as long as evidence is kept has most likely been removed.
		if score == 1 || runs[results[len(results)-1].Run].Started.Before(p.keptSince(p.Run.Started)) {
			continue
		}
		flake := Flake{TestRef: history.TestRef, Score: math.Round(score*100) / 100, Unstable: score < p.Settings.Threshold}
		for _, result := range results {
			flake.Results = append(flake.Results, result.Status)
		}
		if flake.Unstable {
			unstable++
			snapshots, err := p.Store.Snapshots(p.Run, store.History{KnownTest: history.KnownTest, Results: results})
			if err != nil {
				return "", err
			}
			flake.Locator = unstableLocator(snapshots)
			if failure := failures[key]; failure != nil {
				failure.reconsider(results)
			}
		}
		p.Flakes = append(p.Flakes, flake)
	}
	slices.SortFunc(p.Flakes, func(a, b Flake) int {
		return cmp.Or(cmp.Compare(a.Score, b.Score), strings.Compare(a.Key(), b.Key()))
	})
	return fmt.Sprintf("%d unstable of %s", unstable, plain.Count(len(p.histories), "test")), nil
}

// stability is the share of results that can be relied on. A pass on a retry cannot, and neither can each streak
// of failures in a test that goes back and forth. One streak alone is a test that broke: it counts only if it
// came and went with no new commit or version to explain that.
func stability(results []store.PastResult, runs map[int64]store.Run) float64 {
	retried, streaks, unexplained := 0, 0, 0
	for i, result := range results {
		failed, afterFailure := result.Status == report.Failed, i > 0 && results[i-1].Status == report.Failed
		if result.Status == report.Flaky {
			retried++
		}
		if failed && !afterFailure {
			streaks++
		}
		if !failed && afterFailure && results[0].Status != report.Failed {
			if now, then := runs[result.Run], runs[results[i-1].Run]; now.Commit == then.Commit && now.Version == then.Version {
				unexplained = 1
			}
		}
	}
	if streaks == 1 {
		streaks = unexplained
	}
	if retried+streaks == 0 {
		return 1
	}
	return float64(len(results)-retried-streaks) / float64(len(results))
}

// reconsider calls an unstable test's failure flaky if the same failure has gone away before. Any other failure,
// or one that has lasted, keeps its class: an unstable test can meet a real bug too.
func (f *Failure) reconsider(results []store.PastResult) {
	earlier := results[:len(results)-1]
	if f.Status != report.Failed || f.Class == store.Environment || len(earlier) == 0 || earlier[len(earlier)-1].Status == report.Failed {
		return
	}
	if slices.ContainsFunc(earlier, func(result store.PastResult) bool { return result.Cause == f.Cause }) {
		f.Class, f.Basis, f.Reason = store.Flake, ByHistory, "the same failure has come and gone in its latest runs"
	}
}
