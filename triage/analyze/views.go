package analyze

import (
	"encoding/json"

	"github.com/darn-dev/darn/triage/approvals"
	"github.com/darn-dev/darn/triage/store"
)

// Views answers the console's questions about one suite. It reads what Analyze has stored and computes nothing anew,
// so that each answer fits in a frame.
type Views struct {
	Store *store.Store
	Suite string
}

// Runs returns the latest runs on all branches and environments, newest first. Their counts are the trend.
func (v Views) Runs(limit int) ([]store.Run, error) { return v.Store.Runs(v.Suite, limit) }

// Results returns a run's failures. They are empty once pruned.
func (v Views) Results(run store.Run) (Results, error) {
	return decode[Results](v.Store.Output(run.ID, ResultsAnalysis))
}

// Alerts returns the alerts that a run raised.
func (v Views) Alerts(run store.Run) ([]Alert, error) {
	return decode[[]Alert](v.Store.Output(run.ID, GuardAnalysis))
}

// Flakes returns the flaky tests of a series as of its latest run, the least stable first.
func (v Views) Flakes(series store.Series) ([]Flake, error) {
	return decode[[]Flake](v.Store.LatestOutput(series, FlakesAnalysis))
}

// Coverage returns the latest coverage that was measured in a series.
func (v Views) Coverage(series store.Series) (Coverage, error) {
	return decode[Coverage](v.Store.LatestOutput(series, CoverageAnalysis))
}

// Approvals returns the patches that wait for a person.
func (v Views) Approvals() ([]approvals.Approval, error) {
	return approvals.Queue{Store: v.Store, Suite: v.Suite}.List()
}

// Activity returns the analyses of the latest runs, newest run first.
func (v Views) Activity(runs int) ([]store.Activity, error) { return v.Store.Activity(v.Suite, runs) }

func decode[T any](output []byte, err error) (T, error) {
	var value T
	if output != nil && err == nil {
		err = json.Unmarshal(output, &value)
	}
	return value, err
}
