package analyze

import (
	"database/sql"
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/darn-dev/darn/internal/testkit"
	"github.com/darn-dev/darn/triage/report"
)

// largeRun has 2,000 tests, of which 40 fail and 40 are flaky, others in each run.
func largeRun(n int) []report.Test {
	tests := make([]report.Test, 2000)
	for i := range tests {
		name := fmt.Sprintf("area-%d/feature-%d a customer can finish scenario SHOP-%d", i/200, i/20, i)
		switch tests[i] = failing(name, []string{wrongTotal, noButton}[i%2]); (i + 7*n) % 50 {
		case 0:
			tests[i].Snapshot = strings.Repeat("- link \"Another product\"\n", 200)
		case 1:
			tests[i].Status = report.Flaky
		default:
			tests[i] = passing(name)
		}
	}
	return tests
}

// largeHistory holds 1,000 such runs. All but the first are copied in SQL, as analysing them would take minutes.
func largeHistory(b *testing.B) *timeline {
	l := newTimeline(b)
	l.Dir = b.TempDir()
	scenarios := "id,title,domain\n"
	for i := range 2200 {
		scenarios += fmt.Sprintf("SHOP-%d,Scenario %[1]d,Area %d\n", i, i/200)
	}
	testkit.WriteFiles(b, l.Dir, map[string]string{"scenarios.csv": scenarios})
	l.Settings.Catalogue = filepath.Join(l.Dir, "scenarios.csv")
	l.next(largeRun(0)...)

	db, err := sql.Open("sqlite3", filepath.Join(l.Store.Dir(), "darn.db"))
	must(b, err)
	_, err = db.Exec(`
		WITH RECURSIVE copies(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM copies WHERE n < 999)
		INSERT INTO runs (series, key, started, commit_sha, version, link) SELECT series, n, started + n, n, '', '' FROM runs, copies;
		INSERT INTO results SELECT test, runs.started, runs.id, status, class, cause FROM results CROSS JOIN runs WHERE runs.id > 1;
		INSERT INTO activity SELECT runs.id, analysis, activity.started, activity.duration, status, summary, output FROM runs CROSS JOIN activity WHERE runs.id > 1;
		PRAGMA wal_checkpoint(TRUNCATE)`)
	must(b, errors.Join(err, db.Close()))
	return l
}

func BenchmarkAfter1000Runs(b *testing.B) {
	l := largeHistory(b)
	b.Run("analyze", func(b *testing.B) {
		for b.Loop() {
			a := l.next(largeRun(l.runs)...)
			if len(a.Alerts) == 0 || a.Coverage.Covered != 2000 || a.Text() == "" {
				b.Fatal(a.Text())
			}
		}
	})
	views := Views{l.Store, l.run.Suite}
	for name, view := range map[string]func() (int, error){
		"runs":     func() (int, error) { return size(views.Runs(200)) },
		"flakes":   func() (int, error) { return size(views.Flakes(l.run.Series)) },
		"activity": func() (int, error) { return size(views.Activity(50)) },
		"coverage": func() (int, error) { coverage, err := views.Coverage(l.run.Series); return coverage.Scenarios, err },
	} {
		b.Run("view/"+name, func(b *testing.B) {
			for b.Loop() {
				if n, err := view(); n == 0 || err != nil {
					b.Fatal(n, err)
				}
			}
		})
	}
}

func size[T any](all []T, err error) (int, error) { return len(all), err }
