package main

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"

	"github.com/google/renameio/v2"
	"github.com/spf13/cobra"

	"github.com/darn-dev/darn/internal/config"
	"github.com/darn-dev/darn/internal/fault"
	"github.com/darn-dev/darn/prstate/actions"
	"github.com/darn-dev/darn/prstate/hub"
	"github.com/darn-dev/darn/triage/analyze"
	"github.com/darn-dev/darn/triage/report"
	"github.com/darn-dev/darn/triage/store"
)

type analyzeOptions struct {
	run      store.Run
	settings config.Analyze

	url, baselineURL, reportURL, history, ctrf string
	asJSON, asMarkdown                         bool
}

func newAnalyzeCommand() *cobra.Command {
	var o analyzeOptions
	cmd := &cobra.Command{
		Use:     "analyze REPORT...",
		Aliases: []string{"analyse"},
		Short:   "Class a run's failures, and compare it with earlier runs",
		Long: "Store a test run, class its failures, raise alerts on what got worse, score flaky tests and measure scenario\n" +
			"coverage. With --url, probe the failures and queue the repairs for approval. The reports are one run: files,\n" +
			"folders or zips in any format that darn reads. In Actions and Drone the run is described by CI's variables.",
		Example: "  darn analyze playwright-report\n" +
			"  darn analyze shards/ --env qa --deployment-version 2.4.1 --ctrf merged.json\n" +
			"  darn analyze report.json --catalogue scenarios.csv --url https://qa.example.com --json",
		RunE: func(cmd *cobra.Command, paths []string) error {
			if len(paths) == 0 {
				return fault.Input("no report was given\nPass one, as in darn analyze playwright-report")
			}
			cfg, err := config.Load(".")
			if err != nil {
				return err
			}
			if err := o.complete(cmd, cfg); err != nil {
				return err
			}
			return o.analyze(cmd.Context(), cmd.OutOrStdout(), cmd.ErrOrStderr(), cfg, paths)
		},
	}
	flags, defaults := cmd.Flags(), config.Default().Analyze
	flags.StringVar(&o.run.Branch, "branch", "", "the `name` of the branch that was tested")
	flags.StringVar(&o.run.Commit, "commit", "", "the `hash` of the commit that was tested")
	flags.StringVar(&o.run.Environment, "env", "", "the `name` of the environment that was tested")
	flags.StringVar(&o.run.Version, "deployment-version", "", "the `version` that was deployed")
	flags.StringVar(&o.run.Key, "run", "", "an `id` shared by the shards of one run that are analysed one by one")
	flags.StringVar(&o.url, "url", "", "probe locator failures on the deployment at this `URL`")
	flags.StringVar(&o.baselineURL, "baseline-url", "", "with --url, the `URL` of a deployment on which the suite is green")
	flags.StringVar(&o.settings.Catalogue, "catalogue", "", "the `path` of the scenarios: YAML, CSV or Gherkin")
	flags.IntVar(&o.settings.Window, "window", defaults.Window, "how many `runs` make a stability score")
	flags.Float64Var(&o.settings.Threshold, "threshold", defaults.Threshold, "the `score` below which a test is unstable")
	flags.StringVar(&o.settings.BugsIn, "bugs-in", "", "file product bugs as issues in `owner/repo`")
	flags.StringVar(&o.reportURL, "report-url", "", "the `URL` of the published report, for links to screenshots")
	flags.StringVar(&o.history, "history", "", "keep history and approvals in this `folder`, which CI can cache")
	flags.StringVar(&o.ctrf, "ctrf", "", "also write the merged report as CTRF to this `file`")
	flags.BoolVar(&o.asJSON, "json", false, "print JSON")
	flags.BoolVar(&o.asMarkdown, "markdown", false, "print Markdown")
	return cmd
}

// complete checks the flags, and fills in what they leave open from the variables and darn.yaml.
func (o *analyzeOptions) complete(cmd *cobra.Command, cfg config.Config) error {
	switch threshold := o.settings.Threshold; {
	case o.asJSON && o.asMarkdown:
		return fault.Input("--json and --markdown both go to standard output\nPass one of them")
	case o.baselineURL != "" && o.url == "":
		return fault.Input("--baseline-url serves the probe, which needs the deployment under test\nPass --url too")
	case o.settings.Window < 1:
		return fault.Input("--window cannot be %d\nGive a number of runs, such as 5", o.settings.Window)
	case !(threshold >= 0 && threshold <= 1):
		return fault.Input("--threshold cannot be %v\nGive a score from 0 to 1, such as 0.75", threshold)
	}
	for _, address := range []string{o.url, o.baselineURL, o.reportURL} {
		if _, err := config.ParseURL(address); address != "" && err != nil {
			return err
		}
	}
	if !cmd.Flags().Changed("window") {
		o.settings.Window = cfg.Analyze.Window
	}
	if !cmd.Flags().Changed("threshold") {
		o.settings.Threshold = cfg.Analyze.Threshold
	}
	o.settings.Catalogue = cmp.Or(o.settings.Catalogue, cfg.Path(cfg.Analyze.Catalogue))
	o.settings.BugsIn, o.settings.KeepDays = cmp.Or(o.settings.BugsIn, cfg.Analyze.BugsIn), cfg.Analyze.KeepDays

	ci := analyze.RunFromCI(os.Getenv)
	o.run.Suite, o.run.Link = analyze.SuiteName(cmd.Context(), cfg.Root), ci.Link
	o.run.Key, o.run.Branch, o.run.Commit = cmp.Or(o.run.Key, ci.Key), cmp.Or(o.run.Branch, ci.Branch), cmp.Or(o.run.Commit, ci.Commit)
	o.run.Environment = cmp.Or(o.run.Environment, os.Getenv("DARN_ENV"), ci.Environment)
	if names := cfg.EnvironmentNames(); len(names) == 1 {
		o.run.Environment = cmp.Or(o.run.Environment, names[0])
	}
	o.run.Version = cmp.Or(o.run.Version, os.Getenv("DARN_DEPLOYMENT_VERSION"))
	return nil
}

func (o *analyzeOptions) analyze(ctx context.Context, out, progress io.Writer, cfg config.Config, paths []string) (err error) {
	analyzer := analyze.Analyzer{Settings: o.settings, Dir: cfg.Root, URL: o.url, ReportURL: o.reportURL}
	if o.settings.BugsIn != "" {
		repo, err := hub.ParseRepo(o.settings.BugsIn)
		if err != nil {
			return err
		}
		analyzer.Bugs = &issueFiler{repo: repo}
	}
	run, err := report.Read(ctx, report.Options{Dir: cfg.Root, Screenshots: true}, paths...)
	if err != nil {
		return err
	}
	unwritten := writeCTRF(o.ctrf, run)
	untrusted := run.Check()
	if untrusted != nil && slices.ContainsFunc(run.Errors, analyze.IsEnvironmentFault) {
		untrusted = fault.Environment("%s", untrusted)
	}
	// The tests that did run are worth storing, though the run as a whole is not green.
	if counts := run.Counts(); counts.Passed+counts.Failed+counts.Flaky == 0 {
		return errors.Join(untrusted, unwritten)
	}

	if analyzer.Store, err = openHistory(o.history); err != nil {
		return err
	}
	defer func() {
		if closing := analyzer.Store.Close(); closing != nil {
			err = closing
		}
	}()
	analyzer.Healer = sessionHealer{config: cfg, env: o.run.Environment, baselineURL: o.baselineURL, stateDir: analyzer.Store.Dir(), progress: progress}
	analysis := analyzer.Analyze(ctx, o.run, run)
	if err := errors.Join(o.print(out, analysis), actions.Summarize(os.Getenv, analysis.Markdown()), unwritten, untrusted); err != nil {
		return err
	}
	return analysis.Err()
}

func (o *analyzeOptions) print(out io.Writer, analysis *analyze.Analysis) (err error) {
	switch {
	case o.asJSON:
		encoder := json.NewEncoder(out)
		encoder.SetIndent("", "  ")
		err = encoder.Encode(analysis)
	case o.asMarkdown:
		_, err = fmt.Fprint(out, analysis.Markdown())
	default:
		_, err = fmt.Fprint(out, analysis.Text())
	}
	return err
}

// openHistory opens the store in the folder that --history names, or else in the state folder.
func openHistory(dir string) (*store.Store, error) {
	if dir == "" {
		state, err := store.StateDir()
		if err != nil {
			return nil, err
		}
		return store.Open(state)
	}
	if _, err := os.Stat(dir); errors.Is(err, os.ErrNotExist) {
		// It is usually inside the checkout, and holds screenshots of a signed-in session.
		if err = os.MkdirAll(dir, 0o700); err == nil {
			err = os.WriteFile(filepath.Join(dir, ".gitignore"), []byte("*\n"), 0o600)
		}
		if err != nil {
			return nil, fault.Input("cannot create the history folder: %w\nPass another with --history", err)
		}
	} else if _, err := os.ReadDir(dir); err != nil {
		return nil, fault.Input("cannot use the history folder: %w\nPass a folder with --history", err)
	}
	return store.Open(dir)
}

func writeCTRF(file string, run *report.Report) error {
	if file == "" {
		return nil
	}
	var text bytes.Buffer
	if err := run.WriteCTRF(&text); err != nil {
		return err
	}
	err := os.MkdirAll(filepath.Dir(file), 0o755)
	if err == nil {
		err = renameio.WriteFile(file, text.Bytes(), 0o644)
	}
	if err != nil {
		return fault.Input("cannot write the CTRF report: %w\nPass another file with --ctrf", err)
	}
	return nil
}
