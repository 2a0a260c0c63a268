package main

import (
	"bytes"
	"context"
	"errors"
	"os"
	"path/filepath"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/darn-dev/darn/internal/config"
	"github.com/darn-dev/darn/internal/fault"
	"github.com/darn-dev/darn/prstate/actions"
	"github.com/darn-dev/darn/prstate/branch"
	"github.com/darn-dev/darn/prstate/hub"
	"github.com/darn-dev/darn/prstate/nightly"
	"github.com/darn-dev/darn/triage/report"
)

func newNightlyCommand() *cobra.Command {
	var ctrf string
	cmd := &cobra.Command{
		Use:   "nightly REPORT...",
		Short: "Merge a nightly run's reports, and keep its auto-heal issue",
		Long: "Merge the shards' reports. Open or update the one auto-heal issue if tests failed, and close it if none did.\n" +
			"In Actions it sets the outputs issue and heal. heal is true once for each new set of failures, and the\n" +
			"workflow's next job then runs darn --auto --issue.",
		Example: "  darn nightly all-blob-reports --ctrf ctrf.json",
		RunE: func(cmd *cobra.Command, paths []string) error {
			if len(paths) == 0 {
				return fault.Input("darn nightly needs the run's reports\nName each file, folder or zip")
			}
			settings, err := config.Load(".")
			if err != nil {
				return err
			}
			run, err := report.Read(cmd.Context(), report.Options{Dir: settings.Root}, paths...)
			if err != nil {
				return err
			}
			// CTRF has no place for a load error, so a run that fails this check would look green there.
			if err := nightly.Check(run); err != nil {
				return err
			}
			if err := saveCTRF(ctrf, run); err != nil {
				return err
			}
			return keepNightlyIssue(cmd.Context(), settings.Root, run, sayTo(cmd.OutOrStdout()))
		},
	}
	cmd.Flags().StringVar(&ctrf, "ctrf", "", "write the merged report to this `file`, as CTRF")
	return cmd
}

func saveCTRF(path string, run *report.Report) error {
	if path == "" {
		return nil
	}
	var text bytes.Buffer
	if err := run.WriteCTRF(&text); err != nil {
		return err
	}
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, text.Bytes(), 0o644)); err != nil {
		return fault.Input("cannot write the CTRF report: %w\nPass another path to --ctrf", err)
	}
	return nil
}

func keepNightlyIssue(ctx context.Context, dir string, run *report.Report, say func(string)) error {
	say("Merged: " + run.Counts().String())
	client, err := hub.Connect(ctx, hub.Options{Progress: say})
	if err != nil {
		return err
	}
	// The job that merges the reports needs no checkout.
	repo, unnamed := hub.ParseRepo(os.Getenv("GITHUB_REPOSITORY"))
	if remote, err := branch.FindRemote(ctx, dir, client, os.Getenv); err == nil {
		repo = remote.Repo
	} else if unnamed != nil {
		return err
	}
	result, err := nightly.Update(ctx, client, repo, run, os.Getenv)
	if err != nil {
		return err
	}
	say(result.Said)
	outputs := map[string]string{"issue": "", "heal": strconv.FormatBool(result.Heal)}
	if result.Issue > 0 {
		outputs["issue"] = strconv.Itoa(result.Issue)
	}
	return errors.Join(actions.Output(os.Getenv, outputs), actions.Summarize(os.Getenv, result.Summary))
}
