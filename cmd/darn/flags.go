package main

import (
	"cmp"
	"context"
	"errors"
	"os"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/darn-dev/darn/internal/config"
	"github.com/darn-dev/darn/internal/fault"
	"github.com/darn-dev/darn/internal/secret"
	"github.com/darn-dev/darn/internal/setup/survey"
	"github.com/darn-dev/darn/prstate"
	"github.com/darn-dev/darn/triage"
	"github.com/darn-dev/darn/triage/store"
)

// runFlags are the flags of a triage, in the console and headless alike.
type runFlags struct {
	intake         prstate.Options
	dir            string // where to look for the suite; the working folder by default
	noModel        bool
	dryRun         bool
	timeLimit      time.Duration
	playwrightArgs []string
	givenArgs      []string // playwrightArgs, before darn has taken its own from them
	shard          triage.Shard
	merge          []triage.Summary
}

func (f *runFlags) registerTarget(flags *pflag.FlagSet) {
	flags.StringVar(&f.intake.Env, "env", "", "the `name` of an environment in darn.yaml")
	flags.StringVar(&f.intake.URL, "url", "", "the `URL` of the deployment under test")
	flags.StringArrayVar(&f.intake.Specs, "spec", nil, "a spec to run, as `FILE[:LINE]` (repeatable)")
}

func (f *runFlags) register(flags *pflag.FlagSet) {
	f.registerTarget(flags)
	flags.StringVar(&f.intake.BaselineURL, "baseline-url", "", "the `URL` of a deployment on which the suite is green")
	flags.StringVar(&f.intake.Baseline, "baseline", "", "a `file` from darn record")
	flags.StringArrayVar(&f.intake.Reports, "report", nil, "take the failing specs from the test report at `path` (repeatable)")
	flags.StringVar(&f.intake.DiffFile, "fe-diff", "", "the frontend's diff as a `file`, when there is no PR")
	flags.StringVar(&f.intake.EventFile, "event", "", "take the PR and specs from a GitHub event `file`")
	flags.IntVar(&f.intake.Issue, "issue", 0, "take the failures from the nightly issue with this `number`")
	flags.BoolVar(&f.intake.NoPublish, "no-publish", false, "leave proved edits in the working tree; commit and post nothing")
	flags.BoolVar(&f.intake.Bridge, "bridge", false, "write new.or(old), so that either repository can merge first")
	flags.BoolVar(&f.dryRun, "dry-run", false, "as --no-publish, but print the patch and leave the tree as it was")
	flags.BoolVar(&f.noModel, "no-model", false, "ask no model, whatever key is set")
	flags.DurationVar(&f.timeLimit, "time-limit", 0, "stop probing after this `duration` (default 10m)")
}

// takeArgs reads the PR, and what follows "--" for Playwright.
func (f *runFlags) takeArgs(cmd *cobra.Command, args []string) error {
	if dash := cmd.ArgsLenAtDash(); dash >= 0 {
		args, f.playwrightArgs, f.givenArgs = args[:dash], args[dash:], args[dash:]
	}
	if len(args) == 1 && !strings.ContainsAny(args[0], "#/0123456789") {
		return fault.Input("%q is neither a command nor a pull request\nGive a URL or owner/repo#123, or see darn --help", args[0])
	}
	f.intake.PR = strings.Join(args, "")
	return takesOnePullRequest(cmd, args)
}

// takeShard reads --shard, which only a headless run can have.
func (f *runFlags) takeShard(text string, auto bool) (err error) {
	if !auto {
		return fault.Input("a shard runs without the console\nAdd --auto")
	}
	f.shard, err = triage.ParseShard(text)
	return err
}

func (f *runFlags) sharded() bool { return f.shard.Count > 0 }

// wired is a session with all that it needs.
type wired struct {
	*triage.Session
	flow   *prstate.Flow
	store  *store.Store
	config config.Config
}

func (f *runFlags) settings() (config.Config, error) {
	settings, err := config.Load(cmp.Or(f.dir, "."))
	if err != nil {
		return settings, err
	}
	if f.timeLimit < 0 {
		return settings, fault.Input("--time-limit is negative\nGive a duration such as 5m")
	}
	// A config named for Playwright has to be the one that darn wraps.
	for i := 0; i < len(f.playwrightArgs); i++ {
		if name, value, joined := strings.Cut(f.playwrightArgs[i], "="); name == "-c" || name == "--config" {
			end := i + 1
			if !joined && end < len(f.playwrightArgs) {
				value, end = f.playwrightArgs[end], end+1
			}
			settings.Playwright, f.playwrightArgs = value, append(f.playwrightArgs[:i:i], f.playwrightArgs[end:]...)
		}
	}
	settings.Limits.Time = cmp.Or(f.timeLimit, settings.Limits.Time)
	settings.Model.Disabled = settings.Model.Disabled || f.noModel
	return survey.WithGates(settings)
}

// wire joins a session to its intake, its publisher and the store. attended says that a person decides.
func (f *runFlags) wire(ctx context.Context, attended bool) (w *wired, err error) {
	w = &wired{}
	if w.config, err = f.settings(); err != nil {
		return nil, err
	}
	intake := f.intake
	intake.Config, intake.Redactor, intake.NoPublish = w.config, secret.NewRedactor(), intake.NoPublish || f.dryRun
	if intake.StateDir == "" {
		if intake.StateDir, err = store.StateDir(); err != nil {
			return nil, err
		}
	}
	if intake.Getenv == nil {
		intake.Getenv = os.Getenv
	}
	if w.flow, err = prstate.New(ctx, intake); err != nil {
		return nil, err
	}
	if w.store, err = store.Open(intake.StateDir); err != nil {
		return nil, err
	}
	options := triage.Options{
		Config: w.config, Store: w.store, Redactor: intake.Redactor, Intake: w.flow, Args: f.playwrightArgs,
		Attended: attended, DryRun: f.dryRun || f.sharded(), Bridge: intake.Bridge, Shard: f.shard, Merge: f.merge,
	}
	if w.flow.CanPublish() && !f.sharded() {
		options.Publisher = w.flow
	}
	w.Session = triage.New(options)
	return w, nil
}

// Close ends the session. Call it once Run has returned.
func (w *wired) Close() error { return errors.Join(w.Session.Close(), w.flow.Close(), w.store.Close()) }
