package main

import (
	"errors"
	"os"
	"strings"
	"testing"

	"github.com/darn-dev/darn/internal/fault"
	"github.com/darn-dev/darn/internal/testkit"
)

func TestShardsThatAreNotOneWholeJobAreRefused(t *testing.T) {
	t.Chdir(t.TempDir())
	for name, value := range map[string]string{"XDG_STATE_HOME": t.TempDir(), "GITHUB_OUTPUT": os.DevNull, "GITHUB_STEP_SUMMARY": os.DevNull} {
		t.Setenv(name, value)
	}
	shard := func(job, findings string) string {
		return `{"schema": 1, "job": {` + job + `}, "shard": {"count": 2, "selection": "a", ` + findings + `}}`
	}
	testkit.WriteFiles(t, ".", map[string]string{
		"one": "\ufeff" + shard(`"sha": "a"`, `"index": 1`), "two": shard(`"sha": "a"`, `"index": 2`),
		"later": shard(`"sha": "b"`, `"index": 2`), "of-three": shard(`"sha": "a"`, `"index": 2, "count": 3`),
		"other-tests": shard(`"sha": "a"`, `"index": 2, "selection": "b"`), "damaged": shard(`"sha": "a"`, `"index": 2, "tests": [{}]`),
		"masked": shard(`"masked": ["--url"]`, `"index": 1, "count": 1`), "elsewhere": shard(`"site": "qa.invalid"`, `"index": 1, "count": 1`),
		"whole": `{"schema": 1}`, "cut": `{"schema": 1, "jo`,
		"failed": `{"schema": 1, "error": "interrupted"}`, "down": `{"schema": 1, "environment_error": "no site", "error": "no site"}`,
	})
	for args, want := range map[string]string{
		"merge": "needs the shards' summaries", "merge one": "no summary of shard 2/2", "merge one two one": "both shard 1/2",
		"merge one later": "not of one job", "merge one of-three": "is shard 2/3", "merge one other-tests": "different lists of tests",
		"merge one damaged": "damaged", "merge masked": "Pass it to darn merge too", "merge one whole": "not a shard's summary",
		"merge one cut": "not a summary", "merge one failed": "did not finish: interrupted", "merge one down": "judged no test: no site",
		"merge elsewhere":  "the shards tested \"qa.invalid\"",
		"merge one absent": "cannot read", "merge one two --summary two": "Pass another --summary", "merge one two --spec a": "Leave out --spec",
		"--auto --shard 3/2": "not a shard", "--auto --shard 0/2": "not a shard", "--auto --shard=": "not a shard", "--shard 1/2": "Add --auto",
	} {
		root := newRootCommand()
		root.SetArgs(strings.Fields(args))
		kind := fault.ErrInput
		if strings.HasSuffix(args, "down") {
			kind = fault.ErrEnvironment
		}
		if err := root.ExecuteContext(t.Context()); !errors.Is(err, kind) || !strings.Contains(err.Error(), want) {
			t.Errorf("darn %s: got %v, want %q", args, err, want)
		}
	}
}
