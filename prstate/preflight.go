package prstate

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/google/go-github/v66/github"

	"github.com/darn-dev/darn/internal/config"
	"github.com/darn-dev/darn/internal/fault"
	"github.com/darn-dev/darn/internal/site"
	"github.com/darn-dev/darn/prstate/event"
	"github.com/darn-dev/darn/prstate/hub"
	"github.com/darn-dev/darn/triage"
)

// ErrMoved means that the frontend PR, or its deployment, is no longer at the commit that darn was to judge.
var ErrMoved = errors.New("nothing was published")

const pollEvery = 10 * time.Second

// target is the deployment under test.
type target struct {
	config.Environment
	perPull bool // each pull request has a deployment of its own
	// elsewhere holds the GitHub deployments that went to other sites. Asking about them at each poll would use up the rate limit.
	elsewhere map[int64]bool
}

// chooseSite takes URLs from flags and darn.yaml alone. An event only picks among the environments there.
func (f *Flow) chooseSite(job *triage.Job, pull *github.PullRequest) error {
	o, name := f.options, cmp.Or(f.request.Environment, strings.TrimSpace(f.options.Getenv("DARN_ENV")))
	if name == "" && pull != nil && len(o.Config.Environments) > 1 {
		labelled := event.Labelled(o.Config, o.Config.EnvironmentNames(), pull)
		if len(labelled) == 1 {
			name = labelled[0]
		} else if o.URL == "" && o.Getenv("DARN_URL") == "" {
			return fault.Input("the labels of %s do not single out an environment\nPass --env with one of %s",
				f.pr, strings.Join(o.Config.EnvironmentNames(), ", "))
		}
	}
	env, err := o.Config.Resolve(name, f.pr.Number)
	if err != nil {
		return err
	}
	f.site = target{env, o.Config.Environments[env.Name].NeedsPR(), map[int64]bool{}}
	if o.URL != "" && strings.TrimRight(o.URL, "/") != strings.TrimRight(env.URL, "/") {
		// What darn.yaml knows about the environment's deployment says nothing about this one.
		f.site.Name, f.site.VersionURL, f.site.perPull = "", o.Getenv("DARN_VERSION_URL"), true
		if name == "" {
			f.site.Label = ""
		}
	}
	if label := f.site.Label; label != "" && pull != nil && !hub.HasLabel(pull, label) {
		return fault.Environment("%s does not carry the label %q, so it is not deployed to %s\nAdd the label, or choose another environment", f.pr, label, env.Name)
	}
	f.site.URL = strings.TrimSpace(cmp.Or(o.URL, env.URL))
	if o.Shards != nil && o.URL == "" && o.Shards.Site != hostOf(f.site.URL) {
		const own = "the suite's own baseURL"
		return fault.Input("the shards tested %.100q, and the merge would test %q\nGive it their variables and darn.yaml, or pass --url",
			cmp.Or(o.Shards.Site, own), cmp.Or(hostOf(f.site.URL), own))
	}
	f.writer.Environment = cmp.Or(f.site.Name, hostOf(f.site.URL))
	job.URL, job.BaselineURL, job.Baseline = f.site.URL, env.BaselineURL, env.Baseline
	if o.BaselineURL != "" || o.Baseline != "" {
		job.BaselineURL, job.Baseline = strings.TrimSpace(o.BaselineURL), o.Baseline
	}
	if job.Baseline != "" {
		job.Baseline, err = filepath.Abs(job.Baseline)
	}
	return err
}

func hostOf(address string) string {
	if parsed, err := url.Parse(address); err == nil {
		return strings.ToLower(parsed.Host)
	}
	return ""
}

// get reads a small page afresh.
func get(ctx context.Context, address string) (int, string, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return 0, "", err
	}
	request.Header.Set("Cache-Control", "no-cache")
	response, err := (&http.Client{Timeout: 30 * time.Second}).Do(request)
	if err != nil {
		return 0, "", errors.Unwrap(err) // the address may hold a password
	}
	defer func() { _ = response.Body.Close() }()
	body, err := io.ReadAll(io.LimitReader(response.Body, 1<<20))
	return response.StatusCode, string(body), err
}

// stillCurrent checks that the PR has not gone on to another commit, or been abandoned.
func stillCurrent(ref hub.Ref, pull *github.PullRequest, sha string) error {
	if head := pull.GetHead().GetSHA(); head != sha {
		return fmt.Errorf("%s has moved on from %.7s to %.7s, so %w\nRun darn again for the new commit, if its tests fail too", ref, sha, head, ErrMoved)
	}
	if pull.GetState() != "open" && !hub.Merged(pull) {
		return fmt.Errorf("%s is closed, so %w\nReopen it, and run darn again", ref, ErrMoved)
	}
	return nil
}

// awaitDeployment waits, for a bounded time, until the site answers with the PR's head.
func (f *Flow) awaitDeployment(ctx context.Context, pull *github.PullRequest) error {
	limit, started := f.options.Config.Limits.DeployWait, time.Now()
	for waited := time.Duration(0); ; waited = max(waited+pollEvery, time.Since(started)) {
		known, problem, err := f.deployed(ctx, pull)
		if err != nil {
			return err
		}
		if problem == "" {
			if f.writer.Deployed = known; !known {
				f.progress("The deployed commit cannot be known: there is no version_url, and no GitHub deployment")
			}
			return site.Check(ctx, f.site.URL)
		}
		if waited >= limit {
			return fault.Environment("%.7s, the head of %s, was not deployed within %s: %s\nNo test was judged. Deploy it, or raise limits.deploy_wait",
				f.writer.Commit, f.pr, limit, problem)
		}
		if waited == 0 {
			f.progress(fmt.Sprintf("Waiting up to %s for %.7s to be deployed: %s", limit, f.writer.Commit, problem))
		}
		if err := f.options.Sleep(ctx, min(pollEvery, limit-waited)); err != nil {
			return err
		}
		if pull, err = f.client.Pull(ctx, f.pr); err != nil {
			return err
		}
		if err := stillCurrent(f.pr, pull, f.writer.Commit); err != nil {
			return fault.Environment("%w", err)
		}
	}
}

var commitLike = regexp.MustCompile(`[0-9a-f]{7,64}`)

// deployed says whether the deployed commit can be known and, if it is not the PR's, what is there instead.
func (f *Flow) deployed(ctx context.Context, pull *github.PullRequest) (known bool, problem string, err error) {
	// A pipeline may build the PR's trial merge, or after merging the merge commit.
	isOurs := func(sha string) bool {
		return sha != "" && (strings.HasPrefix(pull.GetHead().GetSHA(), sha) || strings.HasPrefix(pull.GetMergeCommitSHA(), sha))
	}
	if f.site.VersionURL == "" {
		live, known, err := f.liveDeployment(ctx, pull)
		if !known || isOurs(live) {
			return known, "", err
		}
		return true, "GitHub's deployments show " + cmp.Or(live[:min(7, len(live))], "none that has succeeded"), nil
	}
	status, body, err := get(ctx, f.site.VersionURL)
	commits := commitLike.FindAllString(strings.ToLower(body), -1)
	switch {
	case err != nil:
		return true, "the version URL does not answer: " + err.Error(), ctx.Err()
	case status != http.StatusOK:
		return true, fmt.Sprint("the version URL answers ", status), nil
	case slices.ContainsFunc(commits, isOurs):
		return true, "", nil
	case len(commits) == 0:
		return true, "the version URL names no commit", nil
	}
	return true, fmt.Sprintf("the version URL names %.7s", commits[0]), nil
}

// liveDeployment returns the commit of the site's newest successful GitHub deployment.
func (f *Flow) liveDeployment(ctx context.Context, pull *github.PullRequest) (sha string, known bool, err error) {
	const lookAt = 20
	filters := []github.DeploymentsListOptions{{Environment: f.site.Name}}
	if f.site.perPull || f.site.Name == "" {
		filters = []github.DeploymentsListOptions{{SHA: pull.GetHead().GetSHA()}, {Ref: pull.GetHead().GetRef()}}
	}
	// GitHub may know the environment by another name, and then only its address tells.
	filters = append(filters, github.DeploymentsListOptions{})
	var deployments []*github.Deployment
	own := map[int64]bool{}
	for _, filter := range filters {
		narrowed := filter != github.DeploymentsListOptions{}
		filter.PerPage = lookAt
		listed, _, err := f.client.Repositories.ListDeployments(ctx, f.pr.Owner, f.pr.Name, &filter)
		if hub.Hidden(err) {
			return "", false, nil
		} else if err != nil {
			return "", false, f.client.Explain(err, "list the deployments of %s", f.pr.Repo)
		}
		for _, deployment := range listed {
			if _, seen := own[deployment.GetID()]; !seen && !f.site.elsewhere[deployment.GetID()] {
				own[deployment.GetID()] = narrowed && strings.EqualFold(deployment.GetEnvironment(), f.site.Name)
				deployments = append(deployments, deployment)
			}
		}
	}
	slices.SortFunc(deployments, func(a, b *github.Deployment) int { return cmp.Compare(b.GetID(), a.GetID()) })
	for _, deployment := range deployments {
		statuses, _, err := f.client.Repositories.ListDeploymentStatuses(ctx, f.pr.Owner, f.pr.Name, deployment.GetID(), &github.ListOptions{PerPage: 1})
		if err != nil {
			return "", false, f.client.Explain(err, "read a deployment of %s", f.pr.Repo)
		}
		latest := append(statuses, nil)[0]
		if own[deployment.GetID()] || sameSite(latest.GetEnvironmentURL(), f.site.URL) {
			if known = true; latest.GetState() == "success" {
				return deployment.GetSHA(), true, nil
			}
		} else if slices.Contains([]string{"success", "inactive", "failure", "error"}, latest.GetState()) {
			f.site.elsewhere[deployment.GetID()] = true
		}
	}
	return "", known, nil
}

func sameSite(a, b string) bool {
	return a != "" && strings.EqualFold(strings.TrimRight(a, "/"), strings.TrimRight(b, "/"))
}
