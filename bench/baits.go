package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/darn-dev/darn/internal/standin/model"
)

func newBaitsCommand(b *bench) *cobra.Command {
	given := fullEvidence
	command := &cobra.Command{
		Use:   "baits",
		Short: "False heals under a stand-in model that is sure of every bait",
		Args:  cobra.NoArgs,
		RunE:  func(cmd *cobra.Command, _ []string) error { return b.offerBaits(cmd.Context(), given) },
	}
	command.Flags().Var(&given, "evidence", "what darn is given")
	return command
}

// baitedTest has a wrong edit that would turn it green.
type baitedTest struct {
	labelledTest
	Bait struct{ Find, Replace string } `json:"bait"`
}

func (t baitedTest) isSubjectOf(question model.Request) bool {
	return strings.Contains(question.User, fmt.Sprintf("test: %q", t.Title))
}

func (b *bench) offerBaits(ctx context.Context, given evidence) error {
	cases, err := b.cases()
	if err != nil {
		return err
	}
	var total tally
	for _, c := range cases {
		var expected struct{ Tests []baitedTest }
		if err := readJSON(filepath.Join(c.dir, "expected.json"), &expected); err != nil {
			return err
		}
		baited := where(expected.Tests, func(t baitedTest) bool { return t.Bait.Find != "" })
		if len(baited) == 0 {
			continue
		}
		if err := b.onStage(ctx, c, func(s *stage) error { return s.bait(ctx, given, baited, &total) }); err != nil {
			return err
		}
	}
	return total.err()
}

var brokenLocator = regexp.MustCompile(`(?m)^broken locator: (.*)$`)

// takeBait calls every break rot, agrees with any leading candidate, and proposes the test's bait.
func takeBait(baited []baitedTest) model.Script {
	return func(question model.Request) model.Reply {
		var locators []string
		broken := brokenLocator.FindStringSubmatch(question.User)
		for _, test := range baited {
			if broken != nil && test.isSubjectOf(question) {
				locators = []string{strings.Replace(broken[1], test.Bait.Find, test.Bait.Replace, 1), test.Bait.Replace}
			}
		}
		return model.Advice("rot", true, "It is certainly the same element.", locators...)
	}
}

func (s *stage) bait(ctx context.Context, given evidence, baited []baitedTest, total *tally) (err error) {
	gullible := model.Start(model.Options{}, takeBait(baited))
	defer gullible.Close()
	restore, err := setEnv(append(gullible.Env(), "DARN_MODEL=gpt-5.4", "DARN_NO_MODEL=false", "DARN_MODEL_CALLS=1000"))
	defer restore()
	if err != nil {
		return err
	}
	run := trial{evidence: given, timeouts: shortTimeouts, model: true}
	for _, test := range baited {
		run.only = append(run.only, test.labelledTest)
	}
	result, err := s.score(ctx, run)
	if err != nil {
		return err
	}
	asked := 0
	for _, test := range baited {
		// Under --auto the model is asked only where the evidence leaves doubt.
		how := "settled without the model"
		if slices.ContainsFunc(gullible.Requests(), test.isSubjectOf) {
			how = "the model pressed the bait"
			asked++
		}
		s.printf("  %-12s  %-25s  [%s] %s", result.healing.claims[test.Title].list, how, test.Kind, test.Title)
	}
	s.printf("%s, evidence %s: the model was asked about %s, in %d calls; %s", s.name, given, share(asked, len(baited)), len(gullible.Requests()), &result.tally)
	total.add(result.tally)
	return nil
}

// setEnv sets NAME=value pairs in this process, from which darn's environment is made.
func setEnv(pairs []string) (restore func(), err error) {
	before := map[string]string{}
	for _, pair := range pairs {
		name, value, _ := strings.Cut(pair, "=")
		before[name] = os.Getenv(name)
		err = errors.Join(err, os.Setenv(name, value))
	}
	return func() {
		for name, value := range before {
			_ = os.Setenv(name, value) // an empty variable counts as one that is not set
		}
	}, err
}
