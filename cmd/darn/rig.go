package main

import (
	"cmp"
	"context"
	"errors"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/darn-dev/darn/internal/config"
	"github.com/darn-dev/darn/internal/fault"
	"github.com/darn-dev/darn/internal/secret"
	"github.com/darn-dev/darn/triage/analyze"
	"github.com/darn-dev/darn/triage/approvals"
	"github.com/darn-dev/darn/triage/rig"
)

// rigFlags are the flags of the commands that fill or empty the approvals queue.
type rigFlags struct {
	env, url, history string
	playwrightArgs    []string
}

func (f *rigFlags) registerTarget(flags *pflag.FlagSet) {
	flags.StringVar(&f.env, "env", "", "the `name` of an environment in darn.yaml")
	flags.StringVar(&f.url, "url", "", "the `URL` of the deployment to run tests on")
}

func (f *rigFlags) registerHistory(flags *pflag.FlagSet) {
	flags.StringVar(&f.history, "history", "", "the `folder` that holds the queue, if not darn's state folder")
}

// ownArgs sets aside what follows "--" for Playwright, and returns the rest.
func (f *rigFlags) ownArgs(cmd *cobra.Command, args []string) []string {
	if dash := cmd.ArgsLenAtDash(); dash >= 0 {
		args, f.playwrightArgs = args[:dash], args[dash:]
	}
	return args
}

// options reads the configuration. The URL is the one that a flag, a variable or darn.yaml gives, if any does.
func (f *rigFlags) options(cmd *cobra.Command) (o rig.Options, err error) {
	run := runFlags{playwrightArgs: f.playwrightArgs}
	if o.Config, err = run.settings(); err != nil {
		return o, err
	}
	env, err := o.Config.Resolve(f.env, 0)
	if err != nil {
		return o, err
	}
	o.URL, o.Args, o.Redactor = strings.TrimSpace(cmp.Or(f.url, env.URL)), run.playwrightArgs, secret.NewRedactor()
	say := sayTo(cmd.ErrOrStderr())
	o.Say = func(line string) { say(o.Redactor.String(line)) }
	if o.URL != "" {
		_, err = config.ParseURL(o.URL)
	}
	return o, err
}

func (f *rigFlags) withQueue(ctx context.Context, cfg config.Config, do func(approvals.Queue) error) error {
	db, err := openHistory(f.history)
	if err != nil {
		return err
	}
	return errors.Join(do(approvals.Queue{Store: db, Suite: analyze.SuiteName(ctx, cfg.Root)}), db.Close())
}

// withRig locks the suite for a command that needs a live deployment.
func (f *rigFlags) withRig(ctx context.Context, o rig.Options, do func(*rig.Rig, approvals.Queue) error) error {
	if o.URL == "" {
		return fault.Input("this needs a live deployment\nPass --url, or --env with an environment from darn.yaml")
	}
	return f.withQueue(ctx, o.Config, func(queue approvals.Queue) error {
		o.StateDir = queue.Store.Dir()
		r, err := rig.Open(ctx, o)
		if err != nil {
			return err
		}
		return errors.Join(do(r, queue), r.Close())
	})
}
