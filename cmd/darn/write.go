package main

import (
	"cmp"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/darn-dev/darn/internal/config"
	"github.com/darn-dev/darn/internal/fault"
	"github.com/darn-dev/darn/internal/plain"
	"github.com/darn-dev/darn/triage/analyze/catalogue"
	"github.com/darn-dev/darn/triage/approvals"
	"github.com/darn-dev/darn/triage/model"
	"github.com/darn-dev/darn/triage/rig"
	"github.com/darn-dev/darn/triage/write"
)

type writeFlags struct {
	rigFlags
	gap, scenario, suggestion, catalogue, page, file string
	asJSON                                           bool
}

func newWriteCommand() *cobra.Command {
	f := &writeFlags{}
	cmd := &cobra.Command{
		Use:   "write [SENTENCE] [flags] [-- playwright args]",
		Short: "Have the model write a test, and queue it for approval",
		Long: "The model sees the live page's accessible signals and the suite's helpers, and has three attempts. Its code is vetted\n" +
			"before it runs, and may not weaken an assertion to pass. If no attempt passes, the test is kept as skipped and the\n" +
			"command exits with 1. Either way the test waits in darn approvals, and no file changes.",
		Example: "  darn write --url https://qa.example.com --page /cart \"a coupon lowers the total\"\n  darn write --env qa --gap /checkout\n" +
			"  darn write --env qa --scenario CART-2\n  darn write --env qa --suggestion tests/cart.spec.ts:12",
		RunE: f.run,
	}
	flags := cmd.Flags()
	f.registerTarget(flags)
	f.registerHistory(flags)
	flags.StringVar(&f.gap, "gap", "", "test a `route` from darn gaps")
	flags.StringVar(&f.scenario, "scenario", "", "test the catalogue's scenario with this `id`")
	flags.StringVar(&f.catalogue, "catalogue", "", "the `path` of the scenarios, if darn.yaml names none")
	flags.StringVar(&f.suggestion, "suggestion", "", "follow the suggestion that darn quality makes at `FILE:LINE`")
	flags.StringVar(&f.page, "page", "", "the `path` that the model sees first (default: the gap's or suggestion's, or /)")
	flags.StringVar(&f.file, "file", "", "the new spec's `path` from the suite's root (default: beside the nearest spec)")
	flags.BoolVar(&f.asJSON, "json", false, "print the result as JSON")
	return cmd
}

func (f *writeFlags) run(cmd *cobra.Command, args []string) error {
	sentence := strings.TrimSpace(strings.Join(f.ownArgs(cmd, args), " "))
	if given := slices.DeleteFunc([]string{sentence, f.gap, f.scenario, f.suggestion}, func(s string) bool { return s == "" }); len(given) != 1 {
		return fault.Input("darn write takes one of a sentence, --gap, --scenario and --suggestion\nFor example: darn write --url URL \"a coupon lowers the total\"")
	}
	options, err := f.options(cmd)
	if err != nil {
		return err
	}
	// With no cache, asking again gives the model another chance.
	client, _, err := model.FromEnv(options.Config, nil, options.Redactor)
	switch {
	case err != nil:
		return err
	case client == nil && (options.Config.Model.Disabled || options.Config.Limits.ModelCalls <= 0):
		return fault.Input("darn write needs a model, and the model is turned off\nUnset DARN_NO_MODEL and model.disabled, and leave limits.model_calls above 0")
	case client == nil:
		return fault.Input("darn write needs a model\nSet OPENAI_API_KEY (with OPENAI_BASE_URL for another service), or AZURE_OPENAI_API_KEY and AZURE_OPENAI_ENDPOINT")
	}
	goal, err := f.goal(cmd, options.Config, sentence)
	if err != nil {
		return err
	}
	goal.Page, goal.File = cmp.Or(f.page, goal.Page), f.file
	var result write.Result
	err = f.withRig(cmd.Context(), options, func(r *rig.Rig, queue approvals.Queue) (err error) {
		r.Say(client.WritingNotice())
		result, err = write.Run(cmd.Context(), r, client, queue, goal)
		return err
	})
	if err == nil && f.asJSON {
		err = printHealthJSON(cmd.OutOrStdout(), result)
	} else if err == nil {
		printWritten(sayTo(cmd.OutOrStdout()), result)
	}
	if err == nil && result.Status != write.Passed {
		return fault.ErrNeedsPerson
	}
	return err
}

func (f *writeFlags) goal(cmd *cobra.Command, cfg config.Config, sentence string) (write.Goal, error) {
	switch file := cmp.Or(f.catalogue, cfg.Path(cfg.Analyze.Catalogue)); {
	case sentence != "":
		return write.Goal{Text: sentence}, nil
	case f.scenario != "" && file == "":
		return write.Goal{}, fault.Input("--scenario needs a catalogue\nPass --catalogue, or set analyze.catalogue in darn.yaml")
	case f.scenario != "":
		scenarios, err := catalogue.Load(file)
		if err != nil {
			return write.Goal{}, err
		}
		return write.ForScenario(scenarios, f.scenario)
	}
	_, suite, err := readHealth(cmd, "")
	if err != nil {
		return write.Goal{}, err
	}
	if f.gap != "" {
		return write.ForGap(suite.Gaps(nil), f.gap)
	}
	return write.ForSuggestion(suite, f.suggestion)
}

func printWritten(say func(string), result write.Result) {
	if result.Status == write.Refused {
		say("No test was written, as every answer was refused. The last: " + plain.Line(result.Attempts[len(result.Attempts)-1].Reason))
		return
	}
	say(result.Code)
	how := " passes in a plain run, and waits for approval."
	if result.Status == write.Skipped {
		how = " did not pass, and waits for approval as a skipped test. The app may be at fault."
	}
	say(plain.Line(result.File) + how + "\nNext: darn approvals accept " + result.ID)
}
