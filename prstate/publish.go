package prstate

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/google/go-github/v66/github"

	"github.com/darn-dev/darn/prstate/actions"
	"github.com/darn-dev/darn/prstate/hub"
	"github.com/darn-dev/darn/prstate/texts"
	"github.com/darn-dev/darn/triage"
)

func judged(summary triage.Summary) bool {
	return summary.EnvironmentError == nil && summary.Outcome != triage.EnvironmentError && summary.Outcome != triage.Failed
}

// Draft words the commit, the repair PR and the comment. It is empty for a local job, and when no test was judged.
func (f *Flow) Draft(ctx context.Context, summary triage.Summary) (triage.Publication, error) {
	if f.writer.Subject == "" || !judged(summary) {
		return triage.Publication{}, nil
	}
	writer := f.writer
	writer.Hints = f.hints(ctx, summary)
	publication := triage.Publication{Comment: writer.Comment(summary)}
	repairs := writer.Repairs(summary)
	if len(repairs) > 0 {
		publication.Commit = writer.CommitMessage(repairs)
	}
	if f.branch != nil {
		repairs = append(f.branch.Pending(), repairs...)
	}
	if len(repairs) > 0 || f.branch != nil && hub.Open(f.branch.Pulls) != nil {
		publication.Title, publication.Body = writer.Title(), writer.Body(summary, repairs)
	}
	return publication, nil
}

// Publish commits, pushes, opens or updates the draft PR, and comments. Each step looks at what is there first,
// so it can be repeated after an interruption, by this process or another.
func (f *Flow) Publish(ctx context.Context, summary triage.Summary, files []string, publication triage.Publication) (triage.Links, error) {
	if !f.CanPublish() || !judged(summary) {
		return triage.Links{}, nil
	} else if f.branch == nil {
		return triage.Links{}, errors.New("there is no repair branch to publish: the job was not prepared")
	}
	if err := f.checkAgain(ctx); err != nil {
		return triage.Links{}, err
	}
	var links triage.Links
	var failure error
	links.PullRequest, failure = f.publishRepairs(ctx, summary, files, publication)
	link := cmp.Or(links.PullRequest, "none is open; see the branch `"+f.branch.Name+"`")
	if failure != nil {
		// A bug must not go untold because a push was refused.
		if len(summary.Regressions)+len(summary.NeedsReview) == 0 || ctx.Err() != nil {
			return links, failure
		}
		link = "darn could not publish it yet; its log says why"
	}
	if publication.Comment == "" {
		return links, failure
	}
	var err error
	links.Comment, err = f.client.UpsertComment(ctx, f.answerOn, f.answerAs, strings.ReplaceAll(publication.Comment, texts.LinkPlaceholder, link))
	return links, errors.Join(failure, err)
}

// checkAgain makes sure that the verdicts are still about the PR's head, and that the site did not change under the tests.
func (f *Flow) checkAgain(ctx context.Context) error {
	if f.pr.Number == 0 {
		return nil
	}
	pull, err := f.client.Pull(ctx, f.pr)
	if err != nil {
		return err
	}
	if err := stillCurrent(f.pr, pull, f.writer.Commit); err != nil {
		return err
	}
	_, problem, err := f.deployed(ctx, pull)
	if err == nil && problem != "" {
		err = fmt.Errorf("the deployment changed while darn worked (%s), so %w\nDeploy %.7s again, and run darn again", problem, ErrMoved, f.writer.Commit)
	}
	return err
}

// publishRepairs returns the address of the PR that holds the repairs, if there is one.
func (f *Flow) publishRepairs(ctx context.Context, summary triage.Summary, files []string, publication triage.Publication) (string, error) {
	b := f.branch
	pulls, err := f.client.PullsFrom(ctx, f.remote.Repo, b.Name)
	if err != nil {
		return "", err
	}
	if was, is := hub.Open(b.Pulls), hub.Open(pulls); was != nil && is.GetNumber() != was.GetNumber() {
		return "", fmt.Errorf("%s was merged or closed while darn worked, so nothing was pushed\nRun darn again", was.GetHTMLURL())
	}
	repairs := f.writer.Repairs(summary)
	if err := b.Commit(ctx, files, cmp.Or(publication.Commit, f.writer.CommitMessage(repairs)), repairs); err != nil {
		return "", err
	}
	if proposes, err := b.Proposes(ctx); err != nil {
		return "", err
	} else if !proposes && hub.Open(pulls) == nil {
		return lastMerged(pulls, summary), nil
	}
	// With a conflict there is nothing of darn's to push, and the branch stays as people have it.
	if len(b.Conflicts) == 0 {
		if err := b.Push(ctx); err != nil {
			return "", err
		}
	}
	draft := hub.Draft{
		Branch: b.Name, Base: b.Base, Title: cmp.Or(publication.Title, f.writer.Title()),
		Body: cmp.Or(publication.Body, f.writer.Body(summary, append(b.Pending(), repairs...))),
	}
	draft.Retitle = draft.Title != f.writer.Title()
	pull, err := f.client.UpsertPull(ctx, f.remote.Repo, draft)
	return pull.GetHTMLURL(), err
}

func lastMerged(pulls []*github.PullRequest, summary triage.Summary) string {
	for _, pull := range slices.Backward(pulls) {
		if hub.Merged(pull) && len(summary.AlreadyRepaired) > 0 {
			return pull.GetHTMLURL()
		}
	}
	return ""
}

// ReportToActions writes the step's summary and outputs, and does nothing outside Actions. Call it on every
// exit, with the final summary. The Flow may be nil, as it is when New has failed.
func (f *Flow) ReportToActions(summary triage.Summary) error {
	if f == nil {
		f = &Flow{}
		if err := f.fillDefaults(); err != nil {
			return err
		}
	}
	outputs := map[string]string{
		"outcome": string(summary.Outcome), "pull_request_url": *cmp.Or(summary.PullRequestURL, new("")),
		"fixed": strconv.Itoa(len(summary.Fixed)), "regressions": strconv.Itoa(len(summary.Regressions)), "needs_review": strconv.Itoa(len(summary.NeedsReview)),
	}
	return errors.Join(actions.Output(f.options.Getenv, outputs), actions.Summarize(f.options.Getenv, f.writer.StepSummary(summary)))
}
