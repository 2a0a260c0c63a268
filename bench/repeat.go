package main

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"runtime"

	"github.com/spf13/cobra"
)

func newRepeatCommand(b *bench) *cobra.Command {
	var times, load int
	given := fullEvidence
	command := &cobra.Command{
		Use:   "repeat",
		Short: "Whether a case (billing, unless named) gets the same verdicts every time on a loaded machine",
		Args:  cobra.NoArgs,
		RunE:  func(cmd *cobra.Command, _ []string) error { return b.repeat(cmd.Context(), given, times, load) },
	}
	command.Flags().IntVarP(&times, "times", "n", 10, "runs of each case")
	command.Flags().IntVar(&load, "load", runtime.NumCPU(), "threads that are kept busy meanwhile")
	command.Flags().Var(&given, "evidence", "what darn is given")
	return command
}

func (b *bench) repeat(ctx context.Context, given evidence, times, load int) error {
	if times < 2 {
		return errors.New("--times must be at least 2")
	}
	chosen := *b
	if len(chosen.caseNames) == 0 {
		chosen.caseNames = []string{"billing"}
	}
	cases, err := chosen.cases()
	if err != nil {
		return err
	}
	var verdict error
	for _, c := range cases {
		var runs []healing
		err := b.onStage(ctx, c, func(s *stage) error {
			if err := s.checkOldApp(ctx); err != nil {
				return err
			}
			defer keepBusy(load)()
			for range times {
				h, err := s.heal(ctx, trial{evidence: given, timeouts: shortTimeouts})
				if err != nil {
					return err
				}
				runs = append(runs, h)
				b.printf("  run %d: exit %d after %.0f s", len(runs), h.exitCode, h.took.Seconds())
			}
			return nil
		})
		if err != nil {
			return err
		}
		sameVerdicts, sameEdits, unsteady := compareRuns(c.tests, runs)
		for _, line := range unsteady {
			b.printf("  fault: %s", line)
			verdict = errFaults
		}
		b.printf("%s, %d busy threads: the same verdicts %d times in %d, the same edits %d times", c.name, load, sameVerdicts, times, sameEdits)
	}
	return verdict
}

// compareRuns returns the sizes of the largest groups of runs that agree, and what differed.
func compareRuns(tests []labelledTest, runs []healing) (sameVerdicts, sameEdits int, unsteady []string) {
	verdicts, edits := map[string]int{}, map[string]int{}
	for i, run := range runs {
		edits[run.diff]++
		sameEdits = max(sameEdits, edits[run.diff])
		// Runs that all fail to finish agree on nothing.
		if run.exitCode != 0 && run.exitCode != 1 {
			unsteady = append(unsteady, fmt.Sprintf("run %d ended with exit code %d", i+1, run.exitCode))
			continue
		}
		lists := ""
		for _, test := range tests {
			lists += run.claims[test.Title].list + ","
		}
		verdicts[lists]++
		sameVerdicts = max(sameVerdicts, verdicts[lists])
	}
	for _, test := range tests {
		lists := map[string]int{}
		for _, run := range runs {
			lists[run.claims[test.Title].list]++
		}
		if len(lists) > 1 {
			unsteady = append(unsteady, fmt.Sprintf("%s: %v", test.Title, lists))
		}
	}
	return sameVerdicts, sameEdits, unsteady
}

func keepBusy(threads int) (stop func()) {
	ctx, stop := context.WithCancel(context.Background())
	for range threads {
		go func() {
			for block := make([]byte, 1<<16); ctx.Err() == nil; {
				block[0] = sha256.Sum256(block)[0]
			}
		}()
	}
	return stop
}
