package store

import (
	"database/sql"
	"encoding/json"
	"slices"
	"strings"
	"time"
)

const selectRuns = `SELECT runs.id, suite, branch, environment, key, started, commit_sha, version, link, shards, partial,
	passed, failed, flaky, skipped, did_not_run, duration FROM runs JOIN series ON series.id = runs.series`

const newestFirst = ` ORDER BY started DESC, runs.id DESC LIMIT ?`

func scanRun(rows *sql.Rows, r *Run) error {
	var shards string
	var milliseconds int64
	err := rows.Scan(&r.ID, &r.Suite, &r.Branch, &r.Environment, &r.Key, (*millis)(&r.Started), &r.Commit, &r.Version, &r.Link,
		&shards, &r.Partial, &r.Passed, &r.Failed, &r.Flaky, &r.Skipped, &r.DidNotRun, &milliseconds)
	r.Shards, r.Duration = strings.Fields(shards), time.Duration(milliseconds)*time.Millisecond
	return err
}

// Runs returns a suite's latest runs on all branches and environments, newest first.
func (s *Store) Runs(suite string, limit int) ([]Run, error) {
	return collect(s.db, scanRun, selectRuns+` WHERE suite = ?`+newestFirst, suite, limit)
}

// RunsBefore returns the runs of the same series that started before this one, newest first. A negative limit is none.
func (s *Store) RunsBefore(run Run, limit int) ([]Run, error) {
	return collect(s.db, scanRun, selectRuns+` WHERE runs.series = (SELECT series FROM runs WHERE id = ?)
		AND (started, runs.id) < (?, ?)`+newestFirst, run.ID, run.Started.UnixMilli(), run.ID, limit)
}

// Histories returns, by key, each test that the series had up to this run, with at most depth results that say
// something about the test itself: skips and failures of the environment are left out.
func (s *Store) Histories(run Run, depth int) (map[string]History, error) {
	type row struct {
		key     string
		history History
	}
	rows, err := collect(s.db, func(rows *sql.Rows, r *row) error {
		var body, results sql.RawBytes
		if err := rows.Scan(&r.key, &body, &results); err != nil {
			return err
		}
		if err := json.Unmarshal(body, &r.history.KnownTest); err != nil {
			return err
		}
		return json.Unmarshal(results, &r.history.Results)
	}, `SELECT key, body, (
			SELECT json_group_array(json_object('Run', run, 'Status', status, 'Class', class, 'Cause', cause) ORDER BY started, run)
			FROM (SELECT * FROM results WHERE test = tests.id AND (started, run) <= (?2, ?1)
				AND status IN ('passed', 'failed', 'flaky') AND (class != 'environment' OR status != 'failed')
				ORDER BY started DESC, run DESC LIMIT ?3))
		FROM tests WHERE series = (SELECT series FROM runs WHERE id = ?1)
		AND EXISTS (SELECT 1 FROM results WHERE test = tests.id AND (started, run) <= (?2, ?1))`,
		run.ID, run.Started.UnixMilli(), depth)
	histories := make(map[string]History, len(rows))
	for _, r := range rows {
		histories[r.key] = r.history
	}
	return histories, err
}

// Snapshots returns those of a test's results that have one, oldest first. run names the series.
func (s *Store) Snapshots(run Run, history History) ([]Snapshot, error) {
	var all []Snapshot
	for _, result := range history.Results {
		if result.Status == TestPassed {
			continue
		}
		found, err := collect(s.db, func(rows *sql.Rows, shot *Snapshot) error {
			return rows.Scan(&shot.Run, &shot.Locator, &shot.Error, &shot.Page)
		}, `SELECT run, locator, error, page FROM snapshots WHERE run = ? AND test =
			(SELECT id FROM tests WHERE key = ? AND series = (SELECT series FROM runs WHERE id = ?))`, result.Run, history.Key(), run.ID)
		if err != nil {
			return nil, err
		}
		all = slices.Concat(all, found)
	}
	return all, nil
}

// Activity returns the analyses of a suite's latest runs, newest run first.
func (s *Store) Activity(suite string, runs int) ([]Activity, error) {
	return collect(s.db, func(rows *sql.Rows, a *Activity) error {
		var milliseconds int64
		err := rows.Scan(&a.Run, &a.Analysis, (*millis)(&a.Started), &milliseconds, &a.Status, &a.Summary)
		a.Duration = time.Duration(milliseconds) * time.Millisecond
		return err
	}, `SELECT run, analysis, activity.started, duration, status, summary FROM activity JOIN
		(SELECT runs.id, started FROM runs JOIN series ON series.id = runs.series WHERE suite = ?`+newestFirst+`) AS latest
		ON latest.id = run ORDER BY latest.started DESC, run DESC, activity.rowid`, suite, runs)
}

// Output returns what an analysis of a run found, as JSON, or nil if it found nothing or has been pruned.
func (s *Store) Output(run int64, analysis string) ([]byte, error) {
	return s.firstOutput(`SELECT output FROM activity WHERE run = ? AND analysis = ?`, run, analysis)
}

// LatestOutput is Output for the newest run of a series that has any.
func (s *Store) LatestOutput(series Series, analysis string) ([]byte, error) {
	return s.firstOutput(`SELECT output FROM runs CROSS JOIN activity ON activity.run = runs.id
		WHERE series = (SELECT id FROM series WHERE suite = ? AND branch = ? AND environment = ?)
		AND analysis = ? AND output IS NOT NULL ORDER BY runs.started DESC, runs.id DESC LIMIT 1`,
		series.Suite, series.Branch, series.Environment, analysis)
}

func (s *Store) firstOutput(query string, args ...any) ([]byte, error) {
	outputs, err := collect(s.db, func(rows *sql.Rows, output *[]byte) error { return rows.Scan(output) }, query, args...)
	if len(outputs) == 0 {
		return nil, err
	}
	return outputs[0], err
}
