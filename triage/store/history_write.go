package store

import (
	"bytes"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"time"
)

// SaveRun stores one report of a run, whole or not at all, and returns the run as it now stands. Reports with
// the same key, commit and version add up to one run. run.Counts are the tests that have no result of
// their own. A report whose digest is known changes nothing, and added is false.
func (s *Store) SaveRun(run Run, digest string, results []Result) (saved Run, added bool, err error) {
	err = transact(s.db, func(tx *sql.Tx) error {
		series, err := findOrAdd(tx,
			`INSERT OR IGNORE INTO series (suite, branch, environment) VALUES (?, ?, ?)`,
			`SELECT id FROM series WHERE suite = ? AND branch = ? AND environment = ?`, run.Suite, run.Branch, run.Environment)
		if err != nil {
			return err
		}
		err = tx.QueryRow(`SELECT run FROM reports WHERE series = ? AND digest = ?`, series, digest).Scan(&run.ID)
		if added = errors.Is(err, sql.ErrNoRows); added {
			run.ID, err = addReport(tx, series, run, digest, results)
		}
		if err != nil {
			return err
		}
		stored, err := collect(tx, scanRun, selectRuns+` WHERE runs.id = ?`, run.ID)
		if err == nil {
			saved = stored[0]
		}
		return err
	})
	if err != nil {
		return Run{}, false, fmt.Errorf("store the run in %s: %w", s.dir, err)
	}
	return saved, added, nil
}

func findOrAdd(tx *sql.Tx, insert, find string, args ...any) (id int64, err error) {
	if _, err := tx.Exec(insert, args...); err != nil {
		return 0, err
	}
	return id, tx.QueryRow(find, args...).Scan(&id)
}

func addReport(tx *sql.Tx, series int64, run Run, digest string, results []Result) (int64, error) {
	var started int64
	err := tx.QueryRow(`INSERT INTO runs (series, key, started, commit_sha, version, link) VALUES (?, ?, ?, ?, ?, ?)
		ON CONFLICT DO UPDATE SET link = iif(link = '', excluded.link, link) RETURNING id, started`,
		series, run.Key, run.Started.UnixMilli(), run.Commit, run.Version, run.Link).Scan(&run.ID, &started)
	if err != nil {
		return 0, err
	}
	if _, err := tx.Exec(`INSERT INTO reports (series, digest, run) VALUES (?, ?, ?)`, series, digest, run.ID); err != nil {
		return 0, err
	}
	tests, err := saveTests(tx, series, results)
	if err != nil {
		return 0, err
	}
	// The transaction closes its statements.
	find, err := tx.Prepare(`SELECT status FROM results WHERE test = ? AND started = ? AND run = ?`)
	if err != nil {
		return 0, err
	}
	insert, err := tx.Prepare(`INSERT OR REPLACE INTO results (test, started, run, status, class, cause) VALUES (?, ?, ?, ?, ?, ?)`)
	if err != nil {
		return 0, err
	}
	for i, result := range results {
		// Each shard runs the setup tests again.
		var earlier TestStatus
		if err := find.QueryRow(tests[i], started, run.ID).Scan(&earlier); err != nil && !errors.Is(err, sql.ErrNoRows) {
			return 0, err
		}
		if Worse(earlier, result.Status) == earlier {
			continue
		}
		run.Add(earlier, -1)
		run.Add(result.Status, 1)
		run.Duration += result.Duration
		if _, err := insert.Exec(tests[i], started, run.ID, result.Status, result.Class, result.Cause); err != nil {
			return 0, err
		}
		if shot := result.Snapshot; shot != nil {
			if _, err := tx.Exec(`INSERT OR REPLACE INTO snapshots (test, run, saved, locator, error, page) VALUES (?, ?, ?, ?, ?, ?)`,
				tests[i], run.ID, time.Now().UnixMilli(), shot.Locator, shot.Error, shot.Page); err != nil {
				return 0, err
			}
		}
	}
	_, err = tx.Exec(`UPDATE runs SET passed = passed + ?, failed = failed + ?, flaky = flaky + ?, skipped = skipped + ?,
		did_not_run = did_not_run + ?, duration = duration + ?, partial = partial OR ?, shards = shards || ' ' || ? WHERE id = ?`,
		run.Passed, run.Failed, run.Flaky, run.Skipped, run.DidNotRun, run.Duration.Milliseconds(), run.Partial,
		strings.Join(run.Shards, " "), run.ID)
	return run.ID, err
}

// saveTests returns the id of each result's test, and writes only the tests that are new or have changed.
func saveTests(tx *sql.Tx, series int64, results []Result) ([]int64, error) {
	type row struct {
		id   int64
		key  string
		body []byte
	}
	rows, err := collect(tx, func(rows *sql.Rows, r *row) error { return rows.Scan(&r.id, &r.key, &r.body) },
		`SELECT id, key, body FROM tests WHERE series = ?`, series)
	if err != nil {
		return nil, err
	}
	known := make(map[string]row, len(rows))
	for _, r := range rows {
		known[r.key] = r
	}
	upsert, err := tx.Prepare(`INSERT INTO tests (series, key, body) VALUES (?, ?, ?)
		ON CONFLICT (series, key) DO UPDATE SET body = excluded.body RETURNING id`)
	if err != nil {
		return nil, err
	}
	ids := make([]int64, len(results))
	for i, result := range results {
		body, err := json.Marshal(result.KnownTest)
		if err != nil {
			return nil, err
		}
		key := result.Key()
		if ids[i] = known[key].id; !bytes.Equal(known[key].body, body) {
			if err := upsert.QueryRow(series, key, body).Scan(&ids[i]); err != nil {
				return nil, err
			}
		}
	}
	return ids, nil
}

// SetClass replaces the class of a stored failure, once the probe or its history has told more than the report.
func (s *Store) SetClass(run Run, test TestRef, class Class) error {
	return s.write("save a verdict", `UPDATE results SET class = ?1 WHERE run = ?2 AND started = ?3 AND class != ?1 AND test =
		(SELECT id FROM tests WHERE key = ?4 AND series = (SELECT series FROM runs WHERE id = ?2))`,
		class, run.ID, run.Started.UnixMilli(), test.Key())
}

// SaveActivity records an analysis and its output. Repeating one with the same outcome changes nothing.
func (s *Store) SaveActivity(a Activity, output []byte) error {
	return s.write("record the "+a.Analysis+" analysis", `INSERT INTO activity (run, analysis, started, duration, status, summary, output)
		VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7) ON CONFLICT (run, analysis) DO UPDATE
		SET started = ?3, duration = ?4, status = ?5, summary = ?6, output = ?7 WHERE (status, summary, output) IS NOT (?5, ?6, ?7)`,
		a.Run, a.Analysis, a.Started.UnixMilli(), a.Duration.Milliseconds(), a.Status, a.Summary, output)
}
