// Package builds finds the failed Actions runs and Drone builds of a commit, reads their test reports, and restarts them.
package builds

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/google/go-github/v66/github"

	"github.com/darn-dev/darn/internal/plain"
	"github.com/darn-dev/darn/prstate/drone"
	"github.com/darn-dev/darn/prstate/hub"
)

// Failed is the failed CI of one commit.
type Failed struct {
	// Unread names failed statuses whose builds darn cannot reach.
	Unread []string

	client *hub.Client
	drone  drone.Client
	repo   hub.Repo
	runs   []*github.WorkflowRun
	builds []drone.Build
}

// Any reports whether anything failed.
func (f *Failed) Any() bool { return len(f.runs)+len(f.builds)+len(f.Unread) > 0 }

func failure(conclusion string) bool {
	return conclusion == "failure" || conclusion == "timed_out" || conclusion == "error"
}

// Find looks at the latest run of each workflow, and the latest status of each context. A token may lack the
// permission for the one that its repository does not use, as long as the other shows a failure.
func Find(ctx context.Context, client *hub.Client, server drone.Client, repo hub.Repo, sha string) (*Failed, error) {
	f := &Failed{client: client, drone: server, repo: repo}
	var runsErr error
	f.runs, runsErr = failedRuns(ctx, client, repo, sha)
	statuses, statusErr := failedStatuses(ctx, client, repo, sha)
	for _, status := range statuses {
		if build, ok := server.BuildAt(status.GetTargetURL(), repo); ok {
			f.builds = append(f.builds, build)
		} else {
			f.Unread = append(f.Unread, plain.Line(status.GetContext()))
		}
	}
	for _, err := range []error{runsErr, statusErr} {
		if err != nil && (!hub.Hidden(err) || !f.Any()) {
			return nil, err
		}
	}
	return f, nil
}

func failedRuns(ctx context.Context, client *hub.Client, repo hub.Repo, sha string) ([]*github.WorkflowRun, error) {
	var failed []*github.WorkflowRun
	seen := map[string]bool{}
	for run, err := range hub.All(func(page github.ListOptions) ([]*github.WorkflowRun, *github.Response, error) {
		list, response, err := client.Actions.ListRepositoryWorkflowRuns(ctx, repo.Owner, repo.Name, &github.ListWorkflowRunsOptions{HeadSHA: sha, ListOptions: page})
		if err != nil {
			return nil, nil, client.Explain(err, "list the Actions runs of %s", repo)
		}
		return list.WorkflowRuns, response, nil
	}) {
		if err != nil {
			return nil, err
		}
		// A skipped or cancelled run, such as a label starts, says nothing about the one before it.
		key := fmt.Sprint(run.GetWorkflowID(), run.GetEvent())
		if seen[key] || run.GetConclusion() == "skipped" || run.GetConclusion() == "cancelled" {
			continue
		}
		if seen[key] = true; failure(run.GetConclusion()) {
			failed = append(failed, run)
		}
	}
	return failed, nil
}

func failedStatuses(ctx context.Context, client *hub.Client, repo hub.Repo, sha string) ([]*github.RepoStatus, error) {
	var failed []*github.RepoStatus
	for status, err := range hub.All(func(page github.ListOptions) ([]*github.RepoStatus, *github.Response, error) {
		combined, response, err := client.Repositories.GetCombinedStatus(ctx, repo.Owner, repo.Name, sha, &page)
		if err != nil {
			return nil, nil, client.Explain(err, "read the commit statuses of %s", repo)
		}
		return combined.Statuses, response, nil
	}) {
		if err != nil {
			return nil, err
		}
		if failure(status.GetState()) {
			failed = append(failed, status)
		}
	}
	return failed, nil
}

// Names returns the names of the failed workflows and statuses.
func Names(ctx context.Context, client *hub.Client, repo hub.Repo, sha string) ([]string, error) {
	// With no Drone server, every failed status is named as unread.
	failed, err := Find(ctx, client, drone.Client{}, repo, sha)
	if err != nil {
		return nil, err
	}
	names := failed.Unread
	for _, run := range failed.runs {
		names = append(names, plain.Line(run.GetName()))
	}
	return names, nil
}

// Restart runs the failed jobs and builds again, and names each that it restarted. One refusal does not stop the rest.
func (f *Failed) Restart(ctx context.Context) (restarted []string, err error) {
	var failures []error
	for _, run := range f.runs {
		name := fmt.Sprintf("the failed jobs of %q", plain.Line(run.GetName()))
		if _, err := f.client.Actions.RerunFailedJobsByID(ctx, f.repo.Owner, f.repo.Name, run.GetID()); err != nil {
			failures = append(failures, f.client.Explain(err, "restart %s", name))
		} else {
			restarted = append(restarted, name)
		}
	}
	for _, build := range f.builds {
		if fresh, err := f.drone.Restart(ctx, build); err != nil {
			failures = append(failures, err)
		} else {
			restarted = append(restarted, fmt.Sprintf("%s as build %s", build, fresh.Number))
		}
	}
	return restarted, errors.Join(failures...)
}

// UnreadNote says which failures darn could not reach, or is empty.
func (f *Failed) UnreadNote() string {
	if len(f.Unread) == 0 {
		return ""
	}
	return fmt.Sprintf("darn cannot reach the failed build behind %s; if that is Drone, set DRONE_SERVER and DRONE_TOKEN", strings.Join(f.Unread, ", "))
}
