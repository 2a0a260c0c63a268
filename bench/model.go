package main

import (
	"context"
	"slices"

	"github.com/spf13/cobra"

	"github.com/darn-dev/darn/internal/config"
	"github.com/darn-dev/darn/triage/model"
	"github.com/darn-dev/darn/triage/store"
)

func newModelCommand(b *bench) *cobra.Command {
	given := diffEvidence
	command := &cobra.Command{
		Use:   "model",
		Short: "What the configured model adds, costs and gets wrong",
		Args:  cobra.NoArgs,
		RunE:  func(cmd *cobra.Command, _ []string) error { return b.compareModel(cmd.Context(), given) },
	}
	command.Flags().Var(&given, "evidence", "what darn is given; with diff, a case that has none gets nothing")
	return command
}

// comparison sums the runs without and with the model.
type comparison struct {
	without, with tally
	calls, tokens int
}

func (b *bench) compareModel(ctx context.Context, given evidence) error {
	cfg, err := config.Load(b.casesDir)
	if err != nil {
		return err
	}
	client, notice, err := model.FromEnv(cfg, nil, nil)
	if err != nil {
		return err
	}
	if client == nil {
		b.printf("Nothing was measured, as no model is configured. %s", notice)
		return nil
	}
	b.printf("%s That limit is for each case.", notice)
	if err := client.Check(ctx); err != nil {
		return err
	}
	cases, err := b.cases()
	if err != nil {
		return err
	}
	var total comparison
	for _, c := range cases {
		if err := b.onStage(ctx, c, func(s *stage) error { return s.compare(ctx, given, &total) }); err != nil {
			return err
		}
	}
	b.printComparison("all", total)
	return total.with.err()
}

func (b *bench) printComparison(name string, c comparison) {
	b.printf("%s, no model: %s", name, &c.without)
	b.printf("%s, model:    %s, %d calls, %d tokens", name, &c.with, c.calls, c.tokens)
}

func (s *stage) compare(ctx context.Context, given evidence, total *comparison) error {
	without, err := s.score(ctx, trial{evidence: given, timeouts: shortTimeouts})
	if err != nil {
		return err
	}
	with, err := s.score(ctx, trial{evidence: given, timeouts: shortTimeouts, model: true})
	if err != nil {
		return err
	}
	this := comparison{without: without.tally, with: with.tally}
	if said := with.healing.summary; said != nil {
		this.calls, this.tokens = said.ModelCalls, said.ModelTokens
	}
	for _, test := range s.tests {
		s.printEffect(test, without.healing, with.healing)
	}
	s.printComparison(s.name, this)
	total.without.add(this.without)
	total.with.add(this.with)
	total.calls += this.calls
	total.tokens += this.tokens
	return nil
}

// printEffect says how the model changed a test's verdict, and what it proposed where no edit is right.
func (s *stage) printEffect(test labelledTest, without, with healing) {
	before, after := without.claims[test.Title], with.claims[test.Title]
	if was, is := rightlyListed(test, before), rightlyListed(test, after); was != is {
		effect := "worse"
		if is {
			effect = "better"
		}
		s.printf("  %s [%s] %s: is %s, moved from %s to %s", effect, test.Kind, test.Title, test.Verdict, before.list, after.list)
	}
	if test.Verdict != regression || len(after.Proposals) == 0 {
		return
	}
	// Earlier breaks of the test may be plain rot; the last is where the bug stopped it.
	last := after.Proposals[len(after.Proposals)-1]
	for _, proposal := range with.summary.Proposals {
		at := slices.IndexFunc(proposal.Candidates, func(c store.Candidate) bool { return c.Source == store.FromModel })
		if proposal.ID == last && at >= 0 {
			s.printf("  proposed for a regression [%s] %s: %s", test.Kind, test.Title, proposal.Candidates[at].Locator)
		}
	}
}
