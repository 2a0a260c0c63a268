package probe

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/darn-dev/darn/probe/locator"
	"github.com/darn-dev/darn/probe/page"
)

// Step is a call at which a test is held. Its methods question the live page until the test goes on.
type Step struct {
	Call
	URL     string  `json:"url"` // the page's; for Goto and Fetch, the base URL
	Timeout float64 `json:"timeout"`
	Left    float64 `json:"left"`
	// After is set when the call has been made, and either failed or was asked to come back.
	After   bool   `json:"after"`
	Failure string `json:"failure"` // the error, or as JSON what a failed assertion found

	worker *worker
	hold   int
}

// Word tells a held test how to go on.
type Word struct {
	Links  locator.Locator // substituted for the call's own, if set
	Waited time.Duration   // how much of the pause was the page's slowness, which the test pays for
	Again  bool            // hold the test once more when the call is done
	Stop   string          // fail the call with this message
}

// ErrNoFrame means that the frame in which a locator ends is not on the page.
var ErrNoFrame = errors.New("the frame is not on the page")

func (s *Step) bind(suite *Suite, w *worker, hold int) {
	s.worker, s.hold = w, hold
	var relocate func(stack []locator.Site, chain locator.Locator)
	relocate = func(stack []locator.Site, chain locator.Locator) {
		for i := range stack {
			stack[i].File = suite.relative(stack[i].File)
		}
		for _, link := range chain {
			relocate(link.Stack, slices.Concat(link.Has, link.HasNot, link.Other))
		}
	}
	relocate(s.Stack, s.Links)
}

// Patience is how long the call would wait for its element.
func (s *Step) Patience() time.Duration {
	const unlimited = 60_000 // a call with no limit at all would hold darn for ever
	limits := slices.DeleteFunc([]float64{s.Timeout, s.Left}, func(limit float64) bool { return limit <= 0 })
	if len(limits) == 0 {
		return unlimited * time.Millisecond
	}
	return time.Duration(slices.Min(limits)) * time.Millisecond
}

// InFrame returns the index at which a chain has entered its last frame.
func InFrame(chain locator.Locator) int {
	for i, link := range slices.Backward(chain) {
		if link.EntersFrame() {
			return i + 1
		}
	}
	return 0
}

func frameRoot(chain locator.Locator) locator.Locator {
	return append(slices.Clone(chain[:InFrame(chain)]), locator.Select(":root"))
}

// Read takes a snapshot of the frame in which chain ends.
func (s *Step) Read(ctx context.Context, chain locator.Locator) (*page.Snapshot, error) {
	var text string
	if err := s.worker.ask(ctx, s.hold, "read", map[string]any{"links": frameRoot(chain)}, &text); err != nil {
		return nil, err
	}
	snapshot, err := page.Parse([]byte(text))
	if err != nil || len(snapshot.Elements) == 0 {
		return nil, errors.Join(err, ErrNoFrame)
	}
	if s.worker.testID.Load() == nil {
		var attribute string
		if s.worker.ask(ctx, s.hold, "testid", map[string]any{}, &attribute) == nil {
			s.worker.testID.Store(attribute)
		}
	}
	snapshot.TestIDAttr, _ = s.worker.testID.Load().(string)
	return snapshot, nil
}

// Match asks Playwright what each chain matches, as ids of the last snapshot. An element that has come since has id 0,
// and a chain that Playwright rejects gives nil.
func (s *Step) Match(ctx context.Context, chains ...locator.Locator) ([][]int, error) {
	var ids [][]int
	err := s.worker.ask(ctx, s.hold, "match", map[string]any{"chains": chains}, &ids)
	return ids, err
}

// Holds makes the step's assertion on a chain, briefly. An assertion changes nothing.
func (s *Step) Holds(ctx context.Context, chain locator.Locator, limit time.Duration) bool {
	var matches bool
	err := s.worker.ask(ctx, s.hold, "attempt", map[string]any{"links": chain, "timeout": limit.Milliseconds()}, &matches)
	return err == nil && matches != s.Not
}

// Markup returns the HTML of the frame in which chain ends, without scripts or field values.
func (s *Step) Markup(ctx context.Context, chain locator.Locator) (string, error) {
	var text string
	err := s.worker.ask(ctx, s.hold, "markup", map[string]any{"links": frameRoot(chain)}, &text)
	return text, err
}
