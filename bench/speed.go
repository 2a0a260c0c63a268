package main

import (
	"context"
	"fmt"
	"time"

	"github.com/spf13/cobra"
)

func newSpeedCommand(b *bench) *cobra.Command {
	var loops int
	command := &cobra.Command{
		Use:   "speed",
		Short: "Time to repair, with default timeouts, beside a green run and a fix-and-rerun loop",
		Args:  cobra.NoArgs,
		RunE:  func(cmd *cobra.Command, _ []string) error { return b.measureSpeed(cmd.Context(), loops) },
	}
	command.Flags().IntVar(&loops, "loops", 2, "how many of each case's tests with several breaks go through fix-and-rerun, in their order")
	return command
}

// race sums the times of a speed benchmark.
type race struct {
	tally
	green time.Duration
	// Only tests that darn repaired count towards these two: giving up early is not speed.
	loop, darnAlone time.Duration
}

func (b *bench) measureSpeed(ctx context.Context, loops int) error {
	cases, err := b.cases()
	if err != nil {
		return err
	}
	var total race
	for _, c := range cases {
		err := b.onStage(ctx, c, func(s *stage) error {
			if err := s.raceGreenRun(ctx, &total); err != nil {
				return err
			}
			return s.raceLoop(ctx, loops, &total)
		})
		if err != nil {
			return err
		}
	}
	b.printf("all: %s", describeRace(total.tally, total.green))
	if total.darnAlone > 0 {
		b.printf("all: fix-and-rerun %.0f s, darn %.0f s: %.1f times as fast",
			total.loop.Seconds(), total.darnAlone.Seconds(), total.loop.Seconds()/total.darnAlone.Seconds())
	}
	return total.err()
}

func describeRace(t tally, green time.Duration) string {
	return fmt.Sprintf("repaired %s in %.1f s = %.1f green runs of %.1f s",
		share(t.repaired, t.rot), t.took.Seconds(), t.took.Seconds()/green.Seconds(), green.Seconds())
}

func (s *stage) raceGreenRun(ctx context.Context, total *race) error {
	tests := where(s.tests, isRot)
	if len(tests) == 0 {
		return nil
	}
	green, err := s.greenRun(ctx, defaultTimeouts, tests)
	if err != nil {
		return err
	}
	result, err := s.score(ctx, trial{evidence: fullEvidence, timeouts: defaultTimeouts, only: tests})
	if err != nil {
		return err
	}
	total.add(result.tally)
	total.green += green.took
	s.printf("%s: %s", s.name, describeRace(result.tally, green.took))
	return nil
}

func (s *stage) raceLoop(ctx context.Context, loops int, total *race) error {
	answers, err := s.answers(ctx)
	if err != nil {
		return err
	}
	tests := where(s.tests, func(t labelledTest) bool { return isRot(t) && t.Breaks > 1 })
	for _, test := range tests[:max(0, min(loops, len(tests)))] {
		loop, runs, err := s.fixAndRerun(ctx, test, answers)
		if err != nil {
			return err
		}
		result, err := s.score(ctx, trial{evidence: fullEvidence, timeouts: defaultTimeouts, only: []labelledTest{test}})
		if err != nil {
			return err
		}
		total.faults = append(total.faults, result.faults...)
		darn := "not repaired by darn"
		if result.repaired > 0 && s.runsDarn() {
			total.loop += loop
			total.darnAlone += result.took
			darn = fmt.Sprintf("darn %.1f s", result.took.Seconds())
		}
		s.printf("  %s (%d breaks): fix-and-rerun %.1f s in %d runs, %s", test.Title, test.Breaks, loop.Seconds(), runs, darn)
	}
	return nil
}
