package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/darn-dev/darn/internal/config"
	"github.com/darn-dev/darn/internal/fault"
	"github.com/darn-dev/darn/internal/plain"
	"github.com/darn-dev/darn/internal/secret"
	"github.com/darn-dev/darn/prstate/texts"
	"github.com/darn-dev/darn/triage/approvals"
	"github.com/darn-dev/darn/triage/rig"
	"github.com/darn-dev/darn/triage/store"
	"github.com/darn-dev/darn/tui"
)

type approvalsFlags struct {
	rigFlags
	asJSON, all bool
}

func newApprovalsCommand() *cobra.Command {
	f := &approvalsFlags{}
	cmd := &cobra.Command{
		Use:   "approvals",
		Short: "List, accept and reject the patches that wait for a person",
		Long: "Patches come from darn analyze --url, darn quality --harden and darn write. Accepting one edits the working tree,\n" +
			"and commits nothing. A patch that is not proved, or whose file has changed, is proved before it is applied.",
		Example: "  darn approvals\n  darn approvals show 3fa9\n  darn approvals accept 3fa9 c01d\n  darn approvals reject --all",
		Args:    takesNoArguments,
		RunE:    f.list,
	}
	f.registerHistory(cmd.PersistentFlags())
	cmd.PersistentFlags().BoolVar(&f.asJSON, "json", false, "print the result as JSON")
	accept := &cobra.Command{Use: "accept ID... [-- playwright args]", Short: "Apply patches to the working tree", RunE: f.accept}
	accept.Flags().BoolVar(&f.all, "all", false, "accept every patch that is proved and to which nothing objects")
	f.registerTarget(accept.Flags())
	reject := &cobra.Command{Use: "reject ID...", Short: "Turn patches down, so that they are not offered again", RunE: f.reject}
	reject.Flags().BoolVar(&f.all, "all", false, "reject every patch")
	cmd.AddCommand(accept, reject,
		&cobra.Command{Use: "list", Short: "List the patches, as darn approvals does", Args: takesNoArguments, RunE: f.list},
		&cobra.Command{Use: "show [ID...]", Short: "Show patches with their diffs and tests", RunE: f.list})
	return cmd
}

func (f *approvalsFlags) list(cmd *cobra.Command, ids []string) error {
	cfg, err := config.Load(".")
	if err != nil {
		return err
	}
	return f.withQueue(cmd.Context(), cfg, func(queue approvals.Queue) error {
		waiting, err := queue.List()
		if len(ids) > 0 {
			var named []store.Proposal
			named, err = queue.Find(ids...)
			waiting = nil
			for _, p := range named {
				waiting = append(waiting, approvals.Describe(p))
			}
		}
		switch say := sayTo(cmd.OutOrStdout()); {
		case err != nil:
			return err
		case f.asJSON:
			return printHealthJSON(cmd.OutOrStdout(), map[string]any{"approvals": waiting})
		case len(waiting) == 0:
			say("Nothing waits for approval. Patches come from darn analyze --url, darn quality --harden and darn write.")
		default:
			for _, a := range waiting {
				printApproval(say, a, cmd.Name() == "show")
			}
			say(fmt.Sprintf("Waiting: %d. Next: darn approvals show ID, accept ID or reject ID.", len(waiting)))
		}
		return nil
	})
}

func printApproval(say func(string), a approvals.Approval, inFull bool) {
	facts := []string{"not proved", plain.Count(len(a.Tests), "test")}
	if a.Proved {
		facts[0] = "proved"
	}
	if a.Kind != store.NewTest {
		facts = append(facts, fmt.Sprintf("confidence %.0f%%", 100*a.Confidence))
	}
	say(plain.Line(a.ID) + "  " + a.KindName() + "  " + plain.Line(a.Site.String()) + "  (" + strings.Join(facts, ", ") + ")")
	for _, line := range slices.Concat([]string{a.Reason, a.ProofNote}, a.Objections) {
		if line != "" {
			say("    " + plain.Line(line))
		}
	}
	if a.Kind != store.NewTest {
		say("    old  " + plain.Line(a.Old.Locator) + "\n         " + a.Old.String())
		say("    new  " + plain.Line(a.New.Locator) + "\n         " + a.New.String())
	}
	if inFull {
		for _, test := range a.Tests {
			say("    test " + plain.Line(texts.TestName(test)))
		}
		say("\n" + strings.TrimSuffix(tui.EditDiff(a.Edits), "\n"))
	}
	say("")
}

// settle makes one decision on the patches that are named, or with --all on those that fit.
func (f *approvalsFlags) settle(cmd *cobra.Command, cfg config.Config, ids []string, fits func(approvals.Approval) bool,
	decide func(queue approvals.Queue, author string, ids []string) ([]approvals.Outcome, error)) error {
	if f.all == (len(ids) > 0) {
		return fault.Input("%s takes the ids of patches, or else --all\nSee them with darn approvals", cmd.CommandPath())
	}
	return f.withQueue(cmd.Context(), cfg, func(queue approvals.Queue) error {
		waiting, err := queue.List()
		if err != nil {
			return err
		}
		var passedOver []approvals.Outcome
		for _, a := range waiting {
			if f.all && fits(a) {
				ids = append(ids, a.ID)
			} else if f.all {
				passedOver = append(passedOver, approvals.Outcome{ID: a.ID, Site: a.Site, Status: store.Pending, Note: "Not applied. It is in doubt: look at it, and accept it by its id."})
			}
		}
		outcomes, err := decide(queue, personName(cmd.Context(), cfg.Root), ids)
		outcomes = append(append([]approvals.Outcome{}, outcomes...), passedOver...)
		say := sayTo(cmd.OutOrStdout())
		if f.asJSON && (err == nil || len(outcomes) > 0) {
			err = errors.Join(err, printHealthJSON(cmd.OutOrStdout(), map[string]any{"outcomes": outcomes}))
			say = func(string) {}
		}
		for _, outcome := range outcomes {
			say(plain.Line(outcome.String()))
		}
		switch {
		case err != nil:
			return err
		case len(outcomes) == 0:
			say("Nothing waits for approval.")
		case slices.ContainsFunc(outcomes, func(o approvals.Outcome) bool { return o.Status == store.Pending }):
			return fault.ErrNeedsPerson
		}
		return nil
	})
}

func (f *approvalsFlags) accept(cmd *cobra.Command, args []string) error {
	ids := f.ownArgs(cmd, args)
	options, err := f.options(cmd)
	if err != nil {
		return err
	}
	// Unless another deployment is asked for, a patch is proved where it was found.
	if f.url+f.env+os.Getenv("DARN_URL")+os.Getenv("DARN_ENV") == "" {
		options.URL = ""
	}
	beyondDoubt := func(a approvals.Approval) bool {
		return a.Proved && a.Verdict != store.Doubtful && len(a.Objections) == 0
	}
	return f.settle(cmd, options.Config, ids, beyondDoubt, func(queue approvals.Queue, author string, ids []string) ([]approvals.Outcome, error) {
		options.StateDir = queue.Store.Dir()
		return queue.Accept(cmd.Context(), options, author, ids...)
	})
}

func (f *approvalsFlags) reject(cmd *cobra.Command, ids []string) error {
	cfg, err := config.Load(".")
	if err != nil {
		return err
	}
	every := func(approvals.Approval) bool { return true }
	return f.settle(cmd, cfg, ids, every, func(queue approvals.Queue, author string, ids []string) ([]approvals.Outcome, error) {
		return queue.Reject(author, ids...)
	})
}

// settleQueued is the console's accept and reject. Its session may hold the lock on the folder, and then lends it.
func (w *wired) settleQueued(ctx context.Context, suite, id string, accept bool) (string, error) {
	queue, author := approvals.Queue{Store: w.store, Suite: suite}, personName(ctx, w.config.Root)
	if !accept {
		_, err := queue.Reject(author, id)
		return "Rejected. It will not be offered again.", err
	}
	tree, done, err := w.Lend(w.config.Root)
	if err != nil {
		return "", err
	}
	outcomes, err := queue.Accept(ctx, rig.Options{Config: w.config, StateDir: w.store.Dir(), Redactor: secret.NewRedactor(), Say: func(string) {}, Lent: tree}, author, id)
	if err := errors.Join(err, done()); err != nil {
		return "", err
	}
	if outcomes[0].Status == store.Pending {
		return "", errors.New(outcomes[0].Note)
	}
	return outcomes[0].String(), nil
}
