package prstate

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/google/go-github/v66/github"

	"github.com/darn-dev/darn/internal/fault"
	"github.com/darn-dev/darn/internal/plain"
	"github.com/darn-dev/darn/internal/site"
	"github.com/darn-dev/darn/prstate/branch"
	"github.com/darn-dev/darn/prstate/builds"
	"github.com/darn-dev/darn/prstate/drone"
	"github.com/darn-dev/darn/prstate/hub"
	"github.com/darn-dev/darn/prstate/nightly"
	"github.com/darn-dev/darn/prstate/specs"
	"github.com/darn-dev/darn/triage"
	"github.com/darn-dev/darn/triage/report"
)

// Prepare does the preflight, and returns the job.
func (f *Flow) Prepare(ctx context.Context, progress func(string)) (triage.Job, error) {
	if progress != nil {
		f.progress = func(line string) { progress(plain.Log(plain.Line(f.options.Redactor.String(line)))) }
	}
	if err := f.Close(); err != nil {
		return triage.Job{}, err
	}
	job := triage.Job{Title: filepath.Base(f.options.Dir), Scope: "local:" + f.options.Dir, Dir: f.options.Dir, Diff: f.diff}
	prepare := f.prepareLocal
	if f.pr.Number > 0 {
		prepare = f.preparePull
	} else if f.options.Issue > 0 {
		prepare = f.prepareIssue
	}
	if err := prepare(ctx, &job); err != nil {
		return triage.Job{}, errors.Join(hub.BeforeWork(err), f.Close())
	}
	return job, nil
}

func (f *Flow) prepareLocal(ctx context.Context, job *triage.Job) error {
	if err := f.chooseSite(job, nil); err != nil {
		return err
	}
	if err := f.chooseTests(ctx, job, nil); err != nil {
		return err
	}
	return site.Check(ctx, f.site.URL)
}

func (f *Flow) preparePull(ctx context.Context, job *triage.Job) error {
	pull, err := f.readPull(ctx)
	if err != nil {
		return err
	}
	head := pull.GetHead().GetSHA()
	if err := stillCurrent(f.pr, pull, cmp.Or(f.request.SHA, head)); err != nil {
		return fault.Environment("%w", err)
	}
	if err := f.chooseSite(job, pull); err != nil {
		return err
	}
	job.Title = fmt.Sprintf("%s: %s", f.pr, pull.GetTitle())
	job.Scope = fmt.Sprintf("pr:%s/%s:%s", f.client.Host.Web.Host, strings.ToLower(f.pr.String()), f.options.Dir)
	if f.options.Bridge {
		job.BridgeFor = f.pr.String()
	}
	if err := f.openBranch(ctx, job, branch.ForPull(f.pr)); err != nil {
		return err
	}
	f.writer.Subject, f.writer.Commit, f.answerOn = f.pr.String(), head, f.pr
	if err := f.chooseTests(ctx, job, func() ([]specs.Spec, error) { return f.pullFailures(ctx, job.Dir, head) }); err != nil {
		return err
	}
	if f.options.DiffFile == "" {
		if job.Diff, err = f.client.Diff(ctx, f.pr); err != nil {
			return err
		}
	}
	f.fetchBaseline(ctx, job)
	return f.awaitDeployment(ctx, pull)
}

// readPull also settles the repository's name, which may have been typed in another case or have changed.
func (f *Flow) readPull(ctx context.Context) (*github.PullRequest, error) {
	if err := f.connect(ctx); err != nil {
		return nil, err
	}
	f.progress("Reading " + f.pr.String())
	pull, err := f.client.Pull(ctx, f.pr)
	if repo, err := hub.ParseRepo(pull.GetBase().GetRepo().GetFullName()); err == nil {
		f.pr.Repo = repo
	}
	return pull, err
}

func (f *Flow) prepareIssue(ctx context.Context, job *triage.Job) (err error) {
	if err := f.connect(ctx); err != nil {
		return err
	}
	if f.remote, err = branch.FindRemote(ctx, f.options.Dir, f.client, f.options.Getenv); err != nil {
		return err
	}
	issue := hub.Ref{Repo: f.remote.Repo, Number: f.options.Issue}
	failures, err := nightly.Read(ctx, f.client, issue)
	if err != nil {
		return err
	}
	if err := f.chooseSite(job, nil); err != nil {
		return err
	}
	job.Title = fmt.Sprintf("%s: %s", issue, failures.Title)
	job.Scope = fmt.Sprintf("issue:%d:%s", issue.Number, f.options.Dir)
	if err := f.openBranch(ctx, job, branch.ForIssue(issue.Number)); err != nil {
		return err
	}
	// Each set of failures gets a comment of its own, because an edit notifies nobody.
	f.writer.Subject, f.writer.Issue, f.answerOn, f.answerAs = fmt.Sprintf("#%d", issue.Number), true, issue, "analysis "+failures.Set
	if err := f.chooseTests(ctx, job, func() ([]specs.Spec, error) {
		if failures.Set == "" && len(failures.Specs) == 0 {
			return nil, fault.Input("%s names no spec file\nName one in the issue, such as tests/home.spec.ts, or pass --spec", issue)
		}
		return failures.Specs, nil
	}); err != nil {
		return err
	}
	f.fetchBaseline(ctx, job)
	return site.Check(ctx, f.site.URL)
}

// openBranch moves the job into darn's own worktree, if it is to be published.
func (f *Flow) openBranch(ctx context.Context, job *triage.Job, name string) (err error) {
	if f.remote == nil {
		f.remote, err = branch.FindRemote(ctx, f.options.Dir, f.client, f.options.Getenv)
	}
	if f.options.NoPublish {
		return nil // the repository would only have served to find a baseline
	} else if err != nil {
		return err
	}
	stateDir, err := f.stateDir()
	if err != nil {
		return err
	}
	if err := f.checkWrites(ctx); err != nil {
		return err
	}
	f.progress("Checking out " + name)
	if f.branch, err = f.remote.Open(ctx, name, stateDir); err != nil {
		return err
	}
	job.Dir, job.Refused, job.RepairedFiles = f.branch.Dir, f.branch.Refused, f.branch.RepairedFiles()
	job.Unrepaired = f.branch.Unrepaired()
	f.answerAs = "verdict " + strings.ToLower(f.remote.Repo.String())
	return nil
}

// checkWrites finds a missing permission now, as far as GitHub lets it be known, and not after the browser's work.
func (f *Flow) checkWrites(ctx context.Context) error {
	repos := []hub.Repo{f.remote.Repo}
	if f.pr.Number > 0 {
		repos = append(repos, f.pr.Repo)
	}
	for _, repo := range repos {
		if _, err := f.client.Has(ctx, repo, hub.Need{Name: "pull_requests", Write: true}); err != nil {
			return err
		}
	}
	return f.remote.CheckPush(ctx)
}

// chooseTests fills the job from the flags and the event or, if those name no test, from fallback.
func (f *Flow) chooseTests(ctx context.Context, job *triage.Job, fallback func() ([]specs.Spec, error)) (err error) {
	var reported []specs.Spec
	if len(f.options.Reports) > 0 {
		run, err := f.readReports(ctx)
		if err != nil {
			return err
		}
		f.progress(fmt.Sprintf("Read the report: %s", run.Counts()))
		reported = specs.FromReport(run)
	} else if len(f.named) == 0 && fallback != nil && f.options.Shards == nil {
		if reported, err = fallback(); err != nil {
			return err
		}
	}
	job.OnlyListed = f.options.Shards != nil || len(f.options.Reports)+len(f.named)+len(reported) > 0
	if err := specs.Assign(job, f.named, reported); err != nil {
		return err
	}
	if f.branch != nil && len(f.branch.Conflicts) > 0 {
		handOverConflict(job, f.branch)
	}
	return nil
}

func (f *Flow) readReports(ctx context.Context) (*report.Report, error) {
	run, err := report.Read(ctx, report.Options{Dir: f.options.Dir}, f.options.Reports...)
	if err != nil {
		return nil, err
	}
	return run, run.Check()
}

// pullFailures reads the PR's own CI. When that shows no failing test, the smoke suite runs.
func (f *Flow) pullFailures(ctx context.Context, dir, head string) ([]specs.Spec, error) {
	run, _, err := f.readBuilds(ctx, dir, head)
	if hub.Hidden(err) {
		f.progress(err.Error())
	} else if err != nil {
		return nil, err
	}
	if run == nil || len(run.Failures()) == 0 {
		f.progress(fmt.Sprintf("The checks of %s name no failing test, so the smoke suite runs", f.pr))
		return nil, nil
	}
	return specs.FromReport(run), nil
}

func (f *Flow) readBuilds(ctx context.Context, dir, head string) (*report.Report, *builds.Failed, error) {
	failed, err := builds.Find(ctx, f.client, drone.New(f.options.Getenv), f.pr.Repo, head)
	if err != nil {
		return nil, nil, err
	}
	if note := failed.UnreadNote(); note != "" {
		f.progress(note)
	}
	run, err := failed.Report(ctx, report.Options{Dir: dir}, f.progress)
	if err == nil && run != nil {
		err = run.Check()
	}
	return run, failed, err
}

// Failures returns the report whose failures a run would triage: the one given, or else that of the PR's failed
// builds. It is empty if no check has failed. No git and no deployment are needed.
func (f *Flow) Failures(ctx context.Context, progress func(string)) (*report.Report, error) {
	f.progress = func(line string) { progress(plain.Log(plain.Line(line))) }
	if len(f.options.Reports) > 0 {
		return f.readReports(ctx)
	} else if f.pr.Number == 0 {
		return nil, fault.Input("there is nothing to read failures from\nName a pull request, or pass --report")
	}
	pull, err := f.readPull(ctx)
	if err != nil {
		return nil, hub.BeforeWork(err)
	}
	run, failed, err := f.readBuilds(ctx, f.options.Dir, pull.GetHead().GetSHA())
	switch {
	case err != nil || run != nil:
		return run, hub.BeforeWork(err)
	case failed.Any():
		return nil, fault.Input("checks of %s have failed, but darn found no test report in them\nUpload the report as an artifact, or pass --report", f.pr)
	}
	return &report.Report{}, nil
}

// handOverConflict gives every test to people, as a repair on a branch that cannot be merged would prove nothing.
func handOverConflict(job *triage.Job, b *branch.Branch) {
	reason := fmt.Sprintf("The repair branch %s conflicts with %s in %s: merge the two by hand, and run darn again.",
		b.Name, b.Base, strings.Join(b.Conflicts, ", "))
	tests := []specs.Spec{{File: b.Conflicts[0], Title: "merge conflict"}}
	if len(job.Tests) > 0 {
		tests = nil
	}
	for _, test := range job.Tests {
		tests = append(tests, specs.Spec{File: test.File, Line: test.Line, Title: test.Title, TitlePath: test.TitlePath, Project: test.Project})
	}
	for _, test := range tests {
		job.HandOver = append(job.HandOver, specs.HandOver(test, reason))
	}
	job.Tests, job.OnlyListed = nil, true
}

// fetchBaseline looks for the one that CI recorded. A run can do without, so a failure is only told.
func (f *Flow) fetchBaseline(ctx context.Context, job *triage.Job) {
	_, absent := os.Stat(job.Baseline)
	if f.remote == nil || job.BaselineURL != "" || f.options.Baseline != "" || absent == nil {
		return
	}
	path := ""
	stateDir, err := f.stateDir()
	if err == nil {
		path, err = builds.Baseline(ctx, f.client, f.remote.Repo, stateDir)
	}
	if err != nil {
		f.progress("Going on without a recorded baseline: " + err.Error())
	} else if path != "" {
		job.Baseline = path
		f.progress("Using the baseline that CI recorded")
	}
}
