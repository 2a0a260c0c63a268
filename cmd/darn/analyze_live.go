package main

import (
	"context"
	"io"

	"github.com/darn-dev/darn/internal/config"
	"github.com/darn-dev/darn/internal/secret"
	"github.com/darn-dev/darn/internal/setup/survey"
	"github.com/darn-dev/darn/prstate"
	"github.com/darn-dev/darn/prstate/hub"
	"github.com/darn-dev/darn/triage"
	"github.com/darn-dev/darn/triage/analyze"
	"github.com/darn-dev/darn/triage/store"
)

// sessionHealer is a dry run of the engine: it proves its patches, and leaves the tree as it was.
type sessionHealer struct {
	config                     config.Config
	env, baselineURL, stateDir string
	progress                   io.Writer
}

func (h sessionHealer) Heal(ctx context.Context, url string, tests []triage.Wanted) (summary triage.Summary, err error) {
	w := &wired{}
	if w.config, err = survey.WithGates(h.config); err != nil {
		return summary, err
	}
	intake := prstate.Options{
		Config: w.config, StateDir: h.stateDir, URL: url, BaselineURL: h.baselineURL, NoPublish: true, Redactor: secret.NewRedactor(),
	}
	// To the history an environment is just a name. One that darn.yaml knows may bring a baseline.
	if env, known := w.config.Environments[h.env]; known && !env.NeedsPR() {
		intake.Env = h.env
	}
	if w.flow, err = prstate.New(ctx, intake); err != nil {
		return summary, err
	}
	if w.store, err = store.Open(h.stateDir); err != nil {
		return summary, err
	}
	w.Session = triage.New(triage.Options{
		Config: w.config, Store: w.store, Redactor: intake.Redactor, Intake: chosenTests{w.flow, tests}, DryRun: true,
	})
	return triageUnattended(ctx, w, h.progress)
}

// chosenTests is a local job on tests that are already known.
type chosenTests struct {
	triage.Intake
	tests []triage.Wanted
}

func (c chosenTests) Prepare(ctx context.Context, progress func(string)) (triage.Job, error) {
	job, err := c.Intake.Prepare(ctx, progress)
	job.Tests, job.Scope = c.tests, "analyze:"+job.Dir
	return job, err
}

// issueFiler files bugs on GitHub. It looks for a token only when there is a bug to file.
type issueFiler struct {
	repo   hub.Repo
	client *hub.Client
}

func (f *issueFiler) FileBug(ctx context.Context, bug analyze.Bug) (string, error) {
	if f.client == nil {
		client, err := hub.Connect(ctx, hub.Options{})
		if err != nil {
			return "", err
		}
		f.client = client
	}
	issue, _, err := f.client.UpsertIssue(ctx, f.repo, hub.Issue{Key: "bug " + bug.Fingerprint, Title: bug.Title, Body: bug.Body, Labels: []string{"bug"}})
	return issue.GetHTMLURL(), err
}
