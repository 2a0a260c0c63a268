package analyze

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/darn-dev/darn/internal/plain"
	"github.com/darn-dev/darn/triage/report"
	"github.com/darn-dev/darn/triage/store"
)

const maxSnapshotBytes = 64 << 10

// record stores the report, and loads the history that the analyses share.
func (p *pass) record(run store.Run) error {
	r := p.report
	run.Started, run.Counts = cmp.Or(r.Started, time.Now().UTC()), r.Unlisted
	run.Partial = r.Stopped != "" || len(r.Errors) > 0 || r.Unlisted.Passed > 0
	for _, source := range r.Sources {
		if source.Shard != "" {
			run.Shards = append(run.Shards, source.Shard)
		}
	}
	digest := digestOf(run, r)
	run.Key = cmp.Or(run.Key, digest)
	p.Run = run
	p.Run.Counts = r.Counts()

	saved, added, err := p.Store.SaveRun(run, digest, p.storedResults())
	if err != nil {
		return err
	}
	p.Run, p.Repeated = saved, !added
	if p.earlier, err = p.Store.RunsBefore(saved, -1); err != nil {
		return err
	}
	// The guard needs the result before this one, even with a window of one.
	p.histories, err = p.Store.Histories(saved, max(p.Settings.Window, 2))
	return err
}

// digestOf identifies a report by what it says, whatever its name or the order of its shards.
func digestOf(run store.Run, r *report.Report) string {
	lines := []string{run.Commit, run.Version, fmt.Sprint(r.Started.UnixMilli(), r.Unlisted)}
	if r.Started.IsZero() {
		lines = append(lines, run.Key) // without a time, two runs may well say the same
	}
	for i := range r.Tests {
		t := &r.Tests[i]
		lines = append(lines, fmt.Sprint(t.Key(), "\x1f", t.Status, t.Attempts, t.Duration.Milliseconds()))
	}
	slices.Sort(lines[3:])
	return fingerprint(lines...)
}

func fingerprint(parts ...string) string {
	sum := sha256.Sum256([]byte(strings.Join(parts, "\x00")))
	return hex.EncodeToString(sum[:8])
}

func (p *pass) storedResults() []store.Result {
	failures := make(map[int]*Failure, len(p.failures))
	for _, failure := range p.failures {
		failures[failure.position] = failure
	}
	results := make([]store.Result, len(p.report.Tests))
	for i := range p.report.Tests {
		test := &p.report.Tests[i]
		results[i] = store.Result{KnownTest: known(test), Status: test.Status, Duration: test.Duration}
		failure := failures[i]
		if failure == nil {
			continue
		}
		results[i].Class, results[i].Cause = failure.Class, failure.Cause
		if cause := failure.cause; (cause.Missing || cause.Several) && test.Snapshot != "" {
			page := withoutValues(plain.Clip(test.Snapshot, maxSnapshotBytes))
			results[i].Snapshot = &store.Snapshot{Locator: cause.Locator, Error: cause.Headline, Page: page}
		}
	}
	return results
}

func known(test *report.Test) store.KnownTest {
	labels := slices.Clone(test.Tags)
	for _, annotation := range test.Annotations {
		switch annotation.Type {
		case "skip", "fixme", "fail", "slow", "serial": // Playwright's own, whose text is a reason
		default:
			labels = append(labels, plain.Clip(annotation.Type, 200), plain.Clip(annotation.Description, 500))
		}
	}
	return store.KnownTest{TestRef: test.TestRef, Labels: slices.DeleteFunc(labels, func(s string) bool { return s == "" })}
}

var (
	enteredValue = regexp.MustCompile(`(?m)^(\s*- '?(?:textbox|searchbox|spinbutton|combobox)(?: "(?:[^"\\]|\\.)*")?(?: \[[^\]]*\])*'?): .*$`)
	belowField   = regexp.MustCompile(`(?m)^(\s*- '?textbox\b.*:\n(?:\s*- /.*\n)*\s*- text):.*$`)
)

// withoutValues drops what the test typed, as a snapshot shows passwords too.
func withoutValues(snapshot string) string {
	return enteredValue.ReplaceAllString(belowField.ReplaceAllString(snapshot, "$1"), "$1")
}
