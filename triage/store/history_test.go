package store

import (
	"bufio"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"
)

var series = Series{Suite: "acme/tests", Branch: "main", Environment: "qa"}

func results(prefix string, n int) []Result {
	all := make([]Result, n)
	for i := range all {
		all[i] = Result{KnownTest: KnownTest{TestRef: TestRef{File: "a.spec.ts", Title: fmt.Sprint(prefix, i)}}, Status: TestPassed}
	}
	return all
}

func changesSoFar(t *testing.T, s *Store) (n int) {
	must(t, s.db.QueryRow("SELECT total_changes()").Scan(&n))
	return n
}

func TestSavingARunAgainWritesNothing(t *testing.T) {
	s := open(t, t.TempDir())
	s.db.SetMaxOpenConns(1) // total_changes counts by connection
	save := func(started time.Time) (Run, bool) {
		run, added, err := s.SaveRun(Run{Series: series, Key: "k", Started: started}, "digest", results("t", 3))
		must(t, err)
		must(t, s.SaveActivity(Activity{Run: run.ID, Analysis: "guard", Started: started, Status: "done"}, []byte("[]")))
		return run, added
	}
	first, _ := save(time.Unix(1, 0))
	before := changesSoFar(t, s)
	if again, added := save(time.Unix(2, 0)); added || !reflect.DeepEqual(again, first) || changesSoFar(t, s) != before {
		t.Errorf("added %v, %d rows changed, run %+v", added, changesSoFar(t, s)-before, again)
	}
}

func TestParallelShardsAddUpToOneRun(t *testing.T) {
	dir := t.TempDir()
	var shards errgroup.Group
	for n := range 6 {
		shards.Go(func() error {
			s, err := Open(dir)
			if err != nil {
				return err
			}
			setup := results("setup", 1)
			if n == 3 {
				setup[0].Status = TestFailed
			}
			_, _, err = s.SaveRun(Run{Series: series, Key: "k", Started: time.Unix(int64(n), 0)}, fmt.Sprint(n), append(results(fmt.Sprint(n, "-"), 50), setup...))
			return errors.Join(err, s.Close())
		})
	}
	must(t, shards.Wait())
	runs, err := open(t, dir).Runs(series.Suite, 10)
	if err != nil || len(runs) != 1 || runs[0].Counts != (Counts{Passed: 300, Failed: 1}) {
		t.Errorf("got %+v, %v", runs, err)
	}
}

func TestAKilledWriterLosesNothingThatItHadSaved(t *testing.T) {
	const variable, testsInRun = "STORE_TEST_WRITER", 500
	if dir := os.Getenv(variable); dir != "" {
		s := open(t, dir)
		for n := range 1000 {
			key := fmt.Sprint(os.Getpid(), "-", n)
			_, _, err := s.SaveRun(Run{Series: series, Key: key, Started: time.Now()}, key, results("t", testsInRun))
			must(t, err)
			fmt.Println("saved")
		}
		return
	}
	dir, confirmed := t.TempDir(), 0
	for round := range 4 {
		writer := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$")
		writer.Env = append(os.Environ(), variable+"="+dir)
		out, err := writer.StdoutPipe()
		must(t, errors.Join(err, writer.Start()))
		for lines, n := bufio.NewScanner(out), 1; lines.Scan(); n++ {
			if confirmed++; n == 2 {
				time.Sleep(time.Duration(1+round) * time.Millisecond) // into the next transaction
				must(t, writer.Process.Kill())
			}
		}
		if writer.Wait() == nil {
			t.Fatal("the writer was not killed")
		}
	}
	s := open(t, dir)
	runs, err := s.Runs(series.Suite, -1)
	must(t, err)
	var rows int
	must(t, s.db.QueryRow("SELECT count(*) FROM results").Scan(&rows))
	if confirmed < 8 || len(runs) < confirmed || rows != len(runs)*testsInRun {
		t.Errorf("%d runs confirmed, %d stored, with %d results", confirmed, len(runs), rows)
	}
}

func TestPruningSparesWhatWaitsForAPerson(t *testing.T) {
	s := open(t, t.TempDir())
	now := time.Now()
	for name, age := range map[string]time.Duration{"pending": time.Hour, "rejected": time.Hour, "unused": time.Hour, "recent": 0} {
		must(t, os.MkdirAll(s.EvidenceDir(name), 0o700))
		must(t, os.Chtimes(s.EvidenceDir(name), now, now.Add(-age)))
	}
	for _, status := range []Status{Pending, Rejected} {
		must(t, s.SaveProposal(Proposal{ID: string(status), Status: status, Evidence: Evidence{Tree: "/elsewhere/runs/" + string(status) + "/tree.txt"}}))
	}
	failure := results("t", 1)
	failure[0].Status, failure[0].Snapshot = TestFailed, &Snapshot{Page: "- button"}
	run, _, err := s.SaveRun(Run{Series: series, Started: time.Unix(1, 0)}, "d", failure)
	must(t, err)
	left := func() (folders, snapshots, proposals int) {
		histories, err := s.Histories(run, 5)
		must(t, err)
		history := histories[failure[0].Key()]
		shots, err1 := s.Snapshots(run, history)
		entries, err2 := os.ReadDir(s.EvidenceDir(""))
		all, err3 := s.Proposals("")
		must(t, errors.Join(err1, err2, err3))
		if _, err := os.Stat(s.EvidenceDir("pending")); err != nil || len(history.Results) != 1 {
			t.Errorf("pending evidence: %v; results: %v", err, history.Results)
		}
		return len(entries), len(shots), len(all)
	}
	must(t, s.Prune(now.Add(-time.Minute)))
	if got := fmt.Sprint(left()); got != "2 1 2" {
		t.Errorf("folders, snapshots and proposals: %s", got)
	}
	must(t, s.Prune(now.Add(time.Minute)))
	if got := fmt.Sprint(left()); got != "1 0 2" {
		t.Errorf("later: %s", got)
	}
}

// testdata/version-1.sql is a dump of a real store. It never changes: every later darn has to read it.
func TestAVersion1StoreStillOpens(t *testing.T) {
	dump, err := os.ReadFile("testdata/version-1.sql")
	must(t, err)
	dir := t.TempDir()
	db, err := openDatabase(filepath.Join(dir, fileName), []string{string(dump)})
	must(t, err)
	must(t, db.Close())

	s := open(t, dir)
	proposals, err1 := s.Proposals("approvals:acme/tests")
	repairs, err2 := s.Repairs("local")
	_, cached, err3 := s.Get("answer", "k")
	run, _, err4 := s.SaveRun(Run{Series: series, Key: "new", Started: time.Unix(9e9, 0)}, "new", results("t", 1))
	histories, err5 := s.Histories(run, 5)
	history := histories[results("t", 1)[0].Key()]
	snapshots, err6 := s.Snapshots(run, history)
	activity, err7 := s.Activity(series.Suite, 5)
	must(t, errors.Join(err1, err2, err3, err4, err5, err6, err7))
	got := fmt.Sprint(proposals[0].Choice().Locator, " ", repairs[0].Outcome, " ", cached, history.Results, snapshots[0].Page, " ", activity[0].Summary)
	if want := "getByText('Pay') repaired true [{1 failed undecided c} {2 passed  }]- button 1 alert"; got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
	must(t, s.Prune(time.Now()))
}
