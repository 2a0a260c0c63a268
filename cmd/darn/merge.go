package main

import (
	"cmp"
	"encoding/json"
	"os"
	"reflect"
	"slices"

	"github.com/spf13/cobra"

	"github.com/darn-dev/darn/internal/fault"
	"github.com/darn-dev/darn/internal/plain"
	"github.com/darn-dev/darn/internal/secret"
	"github.com/darn-dev/darn/prstate"
	"github.com/darn-dev/darn/prstate/event"
	"github.com/darn-dev/darn/triage"
)

// savedSummary is what --summary holds. A shard's also says which job it is part of.
type savedSummary struct {
	triage.Summary
	Job *shardedJob `json:"job,omitempty"`
}

// shardedJob is all that the merge needs to take up the shards' job. A URL is here only if a flag gave it.
type shardedJob struct {
	prstate.Origin
	URL         string   `json:"url,omitempty"`
	BaselineURL string   `json:"baseline_url,omitempty"`
	Baseline    string   `json:"baseline,omitempty"`
	DiffFile    string   `json:"fe_diff,omitempty"`
	Bridge      bool     `json:"bridge,omitempty"`
	NoModel     bool     `json:"no_model,omitempty"`
	Args        []string `json:"playwright_args,omitempty"`
	Masked      []string `json:"masked,omitempty"` // the flags that held a secret, and have to be given again
}

func (f *runFlags) shardedJob(w *wired) *shardedJob {
	given, redactor := f.intake, secret.NewRedactor()
	job := &shardedJob{Origin: w.flow.Origin(), Baseline: given.Baseline, DiffFile: given.DiffFile, Bridge: given.Bridge, NoModel: f.noModel}
	mask := func(flag, value string) string {
		masked := redactor.String(value)
		if masked != value {
			job.Masked = append(job.Masked, flag)
		}
		return masked
	}
	job.URL, job.BaselineURL = mask("--url", given.URL), mask("--baseline-url", given.BaselineURL)
	for _, arg := range f.givenArgs {
		job.Args = append(job.Args, mask("--", arg))
	}
	return job
}

func newMergeCommand() *cobra.Command {
	flags := &runFlags{}
	var output string
	cmd := &cobra.Command{
		Use:   "merge SUMMARY... [flags] [-- playwright args]",
		Short: "Join the findings of shards, prove the whole and publish once",
		Long: "Read the summary of every shard of darn --auto --shard, settle edits that conflict, prove them together with\n" +
			"plain Playwright, and publish as one run would. The PR, the deployment and the other flags are the shards'.",
		Example: "  darn --auto acme/shop#123 --shard 1/2 --summary shard-1.json\n" +
			"  darn --auto acme/shop#123 --shard 2/2 --summary shard-2.json\n  darn merge shard-1.json shard-2.json",
		RunE: func(cmd *cobra.Command, names []string) error {
			if dash := cmd.ArgsLenAtDash(); dash >= 0 {
				names, flags.playwrightArgs = names[:dash], names[dash:]
			}
			if slices.ContainsFunc(names, func(name string) bool { return sameFile(name, output) }) {
				return fault.Input("%s holds a shard's findings, and the merge would write its own summary over them\nPass another --summary", output)
			}
			return runAuto(cmd, flags, output, flags.takeShards(names))
		},
	}
	flags.register(cmd.Flags())
	for _, name := range []string{"env", "spec", "report", "event", "issue", "bridge"} {
		_ = cmd.Flags().MarkHidden(name)
	}
	cmd.Flags().StringVar(&output, "summary", "repair-summary.json", "the `file` to which the joined results go")
	return cmd
}

func sameFile(a, b string) bool {
	first, errA := os.Stat(a)
	second, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(first, second)
}

// takeShards reads the shards' summaries, and makes their job this run's.
func (f *runFlags) takeShards(names []string) error {
	if len(names) == 0 {
		return fault.Input("darn merge needs the shards' summaries\nName the --summary file of every shard")
	}
	var job *shardedJob
	var findings []*triage.Findings
	for _, name := range names {
		shard, err := readShard(name)
		if err != nil {
			return err
		}
		if job = cmp.Or(job, shard.Job); !reflect.DeepEqual(job, shard.Job) {
			return fault.Input("%s and %s are not of one job: their PR, commit, deployment or flags differ\nCompare \"job\" in the two, and merge the shards of one run", names[0], name)
		}
		f.merge, findings = append(f.merge, shard.Summary), append(findings, shard.Shard)
	}
	if err := triage.CheckShards(names, findings); err != nil {
		return err
	}
	return f.takeJob(job)
}

func (f *runFlags) takeJob(job *shardedJob) error {
	in := &f.intake
	if in.EventFile != "" || len(in.Specs)+len(in.Reports) > 0 || cmp.Or(in.Env, job.Env) != job.Env || cmp.Or(in.Issue, job.Issue) != job.Issue || in.Bridge && !job.Bridge {
		return fault.Input("the shards say what is triaged, where, and whether it is bridged\nLeave out --spec, --report, --event, --issue, --env and --bridge")
	}
	given := map[string]bool{"--url": in.URL != "", "--baseline-url": in.BaselineURL != "", "--": len(f.playwrightArgs) > 0}
	for _, flag := range job.Masked {
		if !given[flag] {
			return fault.Input("what the shards had after %s holds a secret, which their summaries leave out\nPass it to darn merge too", plain.Line(flag))
		}
	}
	in.PR, in.SHA, in.Issue, in.Env, in.Bridge, in.Shards = job.PR, job.SHA, job.Issue, job.Env, job.Bridge, &job.Origin
	in.URL, in.DiffFile, f.noModel = cmp.Or(in.URL, job.URL), cmp.Or(in.DiffFile, job.DiffFile), f.noModel || job.NoModel
	if in.BaselineURL == "" && in.Baseline == "" {
		in.BaselineURL, in.Baseline = job.BaselineURL, job.Baseline
	}
	if !given["--"] {
		f.playwrightArgs = job.Args
	}
	return nil
}

const maxShardSummary = 500 << 20

func readShard(name string) (shard savedSummary, err error) {
	text, err := event.ReadText(name, "a shard's summary", maxShardSummary)
	if err != nil {
		return shard, err
	}
	switch err := json.Unmarshal(text, &shard); {
	case err != nil:
		return shard, fault.Input("%s is not a summary of darn's: %w\nName the --summary file of every shard", name, err)
	case shard.EnvironmentError != nil:
		return shard, fault.Environment("the shard in %s judged no test: %s", name, plain.Text(*shard.EnvironmentError))
	case shard.Error != "":
		return shard, fault.Input("the shard in %s did not finish: %s\nRun that shard again", name, plain.Text(shard.Error))
	case shard.Schema != triage.NewSummary().Schema || shard.Shard == nil || shard.Job == nil:
		return shard, fault.Input("%s is not a shard's summary\nMake it with this version's darn --auto --shard i/n --summary FILE", name)
	}
	return shard, nil
}
