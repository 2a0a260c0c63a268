package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"path/filepath"
	"strings"
	"syscall"

	"github.com/google/renameio/v2"
	"github.com/spf13/cobra"

	"github.com/darn-dev/darn/internal/fault"
	"github.com/darn-dev/darn/internal/plain"
	"github.com/darn-dev/darn/prstate"
	"github.com/darn-dev/darn/prstate/texts"
	"github.com/darn-dev/darn/triage"
)

// runAuto is the headless triage. Progress goes to stderr, and results to stdout.
func runAuto(cmd *cobra.Command, flags *runFlags, summaryFile string, usage error) error {
	// A reader that goes away, as head does, must not end darn while its edits are in the tree.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	var flow *prstate.Flow
	var summary triage.Summary
	var job *shardedJob
	var w *wired
	err := usage
	if err == nil {
		w, err = flags.wire(cmd.Context(), false)
	}
	if err != nil {
		summary = triage.SummaryOf(err)
	} else {
		flow = w.flow
		summary, err = triageUnattended(cmd.Context(), w, cmd.ErrOrStderr())
		if err == nil && flags.sharded() {
			summary.Shard, job = w.Findings(), flags.shardedJob(w)
		}
		results := cmd.OutOrStdout()
		if flags.dryRun {
			_, _ = io.WriteString(results, w.Patch())
			results = cmd.ErrOrStderr()
		}
		printSummary(sayTo(results), summary, w.State().Links)
		if job != nil {
			sayTo(results)("A shard changes nothing. Give " + summaryFile + " to darn merge, with the summaries of the others.")
		}
	}
	if failed := errors.Join(writeSummary(summaryFile, savedSummary{summary, job}), flow.ReportToActions(summary)); failed != nil {
		return errors.Join(err, failed)
	}
	if err == nil && len(summary.Regressions)+len(summary.NeedsReview) > 0 {
		return fault.ErrNeedsPerson
	}
	return err
}

// triageUnattended runs a session from intake to publishing, and closes it.
func triageUnattended(ctx context.Context, w *wired, progress io.Writer) (triage.Summary, error) {
	showProgress(w, progress)
	err := w.Run(ctx)
	if err == nil {
		var draft triage.Publication
		if draft, err = w.Draft(ctx); err == nil {
			_, err = w.Publish(ctx, draft)
		}
	}
	err = errors.Join(err, w.Close())
	summary := w.Summary()
	if err != nil && (summary.Error == "" && errors.Is(err, fault.ErrEnvironment)) {
		return triage.SummaryOf(err), err
	}
	if err != nil && summary.Error == "" {
		summary.Outcome, summary.Error = triage.Failed, err.Error()
	}
	return summary, err
}

func showProgress(w *wired, to io.Writer) {
	say := sayTo(to)
	w.Subscribe(func(event triage.Event) {
		if event.Text != "" {
			say(event.Text)
		}
	})
}

func writeSummary(path string, summary savedSummary) error {
	text, _ := json.MarshalIndent(summary, "", "  ")
	text = append(text, '\n')
	write := func() error { return renameio.WriteFile(path, text, 0o644) }
	// A device or a pipe, such as /dev/stdout, must be written to and not replaced.
	if info, err := os.Lstat(path); err == nil && !info.Mode().IsRegular() {
		write = func() error { return os.WriteFile(path, text, 0o644) }
	}
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), write()); err != nil {
		return fmt.Errorf("cannot write the summary: %w\nPass another --summary; the run is also kept in darn's state folder", err)
	}
	return nil
}

func printSummary(say func(string), summary triage.Summary, links triage.Links) {
	var tally []string
	for _, list := range []struct {
		name    string
		entries []triage.Entry
		spelt   bool
	}{
		{"possible regression", summary.Regressions, true}, {"needs review", summary.NeedsReview, true}, {"fixed", summary.Fixed, true},
		{"already repaired", summary.AlreadyRepaired, false}, {"flaky", summary.Flaky, true}, {"not reproduced", summary.NotReproduced, false},
	} {
		if len(list.entries) == 0 {
			continue
		}
		counted := fmt.Sprintf("%d %s", len(list.entries), list.name)
		if len(list.entries) > 1 {
			counted = strings.NewReplacer("regression", "regressions", "needs", "need").Replace(counted)
		}
		tally = append(tally, counted)
		if !list.spelt {
			continue
		}
		say("\n" + strings.ToUpper(list.name[:1]) + list.name[1:])
		for _, entry := range list.entries {
			say("  " + plain.Line(texts.TestName(entry.TestRef)) + "\n    " + plain.Line(entry.Reason))
			for _, c := range entry.Changes {
				say(fmt.Sprintf("    %s:%d  %s → %s  (%.0f%%)", plain.Line(c.File), c.Line, plain.Line(c.Old), plain.Line(c.New), 100*c.Confidence))
			}
		}
	}
	if len(tally) > 0 {
		say("\n" + strings.Join(tally, ", "))
	}
	for _, p := range summary.Proposals {
		if len(p.Suspects) > 0 {
			say(fmt.Sprintf("Also check %s: a check there, which is content to find nothing, uses the locator that broke at %s.", strings.Join(p.Suspects, ", "), p.Site))
		}
	}
	for _, link := range [][2]string{{"Evidence", summary.EvidencePage}, {"Draft PR", links.PullRequest}, {"Comment", links.Comment}} {
		if link[1] != "" {
			say(link[0] + ": " + link[1])
		}
	}
}
