package main

import (
	"context"
	"slices"
	"strings"

	"github.com/spf13/cobra"
)

func newCasesCommand(b *bench) *cobra.Command {
	given := fullEvidence
	command := &cobra.Command{
		Use:   "cases",
		Short: "Repairs, false heals and verdicts on the labelled cases",
		Args:  cobra.NoArgs,
		RunE:  func(cmd *cobra.Command, _ []string) error { return b.scoreCases(cmd.Context(), given) },
	}
	command.Flags().Var(&given, "evidence", "full: the old app and the diff; diff: the diff alone, on the cases that have one")
	return command
}

func (b *bench) scoreCases(ctx context.Context, given evidence) error {
	cases, err := b.cases()
	if err != nil {
		return err
	}
	var total tally
	firstRight, ranksProposals := 0, given == noEvidence && b.runsDarn()
	for _, c := range cases {
		if given == diffEvidence && c.frontendDiff() == "" {
			b.printf("%s: left out, as it has no diff", c.name)
			continue
		}
		err := b.onStage(ctx, c, func(s *stage) error {
			result, err := s.score(ctx, trial{evidence: given, timeouts: shortTimeouts})
			if err != nil {
				return err
			}
			total.add(result.tally)
			b.printf("%s: %s", c.name, &result.tally)
			if !ranksProposals {
				return nil
			}
			right, err := s.countRightFirstProposals(ctx, result)
			if err != nil {
				return err
			}
			firstRight += right
			b.printf("%s: first proposal right %s", c.name, share(right, result.rot))
			return nil
		})
		if err != nil {
			return err
		}
	}
	b.printf("all: %s", &total)
	if ranksProposals {
		b.printf("all: first proposal right %s", share(firstRight, total.rot))
	}
	return total.err()
}

// scored is a healing and its judgement.
type scored struct {
	tally
	healing healing
	green   map[string]bool
}

// score runs the healer, judges the working tree, and prints the faults.
func (s *stage) score(ctx context.Context, t trial) (scored, error) {
	tests := t.only
	if tests == nil {
		tests = s.tests
		if err := s.checkOldApp(ctx); err != nil {
			return scored{}, err
		}
	}
	h, err := s.heal(ctx, t)
	if err != nil {
		return scored{}, err
	}
	after, err := s.run(ctx, s.newURL, shortTimeouts, where(tests, h.needsRun))
	if err != nil {
		return scored{}, err
	}
	green := map[string]bool{}
	for _, test := range tests {
		green[test.Title] = after.tests[test.Title].green || (!h.needsRun(test) && test.Verdict == passes)
	}
	result := scored{judge(tests, h, green), h, green}
	if s.verbose > 0 {
		for _, miss := range result.misses {
			s.printf("  miss %s", miss)
		}
	}
	if s.verbose > 1 {
		s.printf("%s", h.diff)
	}
	for _, fault := range result.faults {
		s.printf("  fault: %s", fault)
	}
	return result, nil
}

// needsRun spares the timeouts of red tests where that cannot flatter darn: a test that no edit can reach is as its
// label says, and a rot test that darn handed to a person counts as not repaired. Other healers check the labels
// themselves, so for them every test runs.
func (h healing) needsRun(test labelledTest) bool {
	if h.summary == nil {
		return true
	}
	if isRot(test) && h.claims[test.Title].handedOver() {
		return false
	}
	return slices.ContainsFunc(h.changed, func(file string) bool { return file == test.File || !strings.Contains(file, ".spec.") })
}
