package builds

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"

	"github.com/google/go-github/v66/github"

	"github.com/darn-dev/darn/internal/plain"
	"github.com/darn-dev/darn/prstate/hub"
	"github.com/darn-dev/darn/triage/report"
)

const (
	maxDownload = 2 << 30
	// An artifact whose name does not sound like a report is opened only if it is this small.
	maxUnlikely = 20 << 20
)

var likelyReport = regexp.MustCompile(`(?i)report|result|playwright|cypress|junit|ctrf|blob|smoke|e2e|test`)

// reading gathers the reports of failed builds.
type reading struct {
	*Failed
	options  report.Options
	progress func(string)
	scratch  string
	parts    []*report.Report
}

// Report reads the browser tests of each failed run from its artifacts or, if those show no failure, its logs,
// and those of each Drone build from its log. It returns nil if there are none, as when only a linter failed.
func (f *Failed) Report(ctx context.Context, options report.Options, progress func(string)) (*report.Report, error) {
	scratch, err := os.MkdirTemp("", "darn-ci-")
	if err != nil {
		return nil, err
	}
	defer func() { _ = os.RemoveAll(scratch) }()
	r := &reading{Failed: f, options: options, progress: progress, scratch: scratch}
	for _, run := range f.runs {
		before := len(r.parts)
		if err := r.readArtifacts(ctx, run); err != nil {
			return nil, err
		}
		if !slices.ContainsFunc(r.parts[before:], func(part *report.Report) bool { return part.Counts().Failed > 0 }) {
			if err := r.readLogs(ctx, run); err != nil {
				return nil, err
			}
		}
	}
	for _, build := range f.builds {
		logs, err := f.drone.FailedLogs(ctx, build)
		if err != nil {
			return nil, err
		}
		for _, log := range logs {
			part, err := report.ReadBytes(ctx, options, build.String(), []byte(log))
			r.keep(build.String(), part, err)
		}
	}
	if len(r.parts) == 0 {
		return nil, ctx.Err()
	}
	return report.Merge(r.parts...), ctx.Err()
}

// keep passes over what is not about browser tests, such as a frontend's unit tests.
func (r *reading) keep(name string, part *report.Report, err error) {
	if err != nil {
		if !errors.Is(err, report.ErrNotReport) {
			r.progress(fmt.Sprintf("Passing over %s: %s", name, plain.Line(err.Error())))
		}
		return
	}
	part.Tests = slices.DeleteFunc(part.Tests, func(test report.Test) bool { return test.Framework == report.Other })
	if len(part.Tests)+len(part.Errors) > 0 {
		r.progress(fmt.Sprintf("Read %s: %s", name, part.Counts()))
		r.parts = append(r.parts, part)
	}
}

func (r *reading) readArtifacts(ctx context.Context, run *github.WorkflowRun) error {
	for artifact, err := range hub.All(func(page github.ListOptions) ([]*github.Artifact, *github.Response, error) {
		list, response, err := r.client.Actions.ListWorkflowRunArtifacts(ctx, r.repo.Owner, r.repo.Name, run.GetID(), &page)
		if err != nil {
			return nil, nil, err
		}
		return list.Artifacts, response, nil
	}) {
		if err != nil {
			return r.client.Explain(err, "list the artifacts of %s", r.repo)
		}
		size := artifact.GetSizeInBytes()
		if artifact.GetExpired() || size > maxDownload || size > maxUnlikely && !likelyReport.MatchString(artifact.GetName()) {
			continue
		}
		address, _, err := r.client.Actions.DownloadArtifact(ctx, r.repo.Owner, r.repo.Name, artifact.GetID(), 1)
		r.readDownload(ctx, fmt.Sprintf("the artifact %q", artifact.GetName()), address, err)
	}
	return nil
}

func (r *reading) readLogs(ctx context.Context, run *github.WorkflowRun) error {
	for job, err := range hub.All(func(page github.ListOptions) ([]*github.WorkflowJob, *github.Response, error) {
		list, response, err := r.client.Actions.ListWorkflowJobs(ctx, r.repo.Owner, r.repo.Name, run.GetID(), &github.ListWorkflowJobsOptions{ListOptions: page})
		if err != nil {
			return nil, nil, err
		}
		return list.Jobs, response, nil
	}) {
		if err != nil {
			return r.client.Explain(err, "list the jobs of %s", r.repo)
		}
		if failure(job.GetConclusion()) {
			address, _, err := r.client.Actions.GetWorkflowJobLogs(ctx, r.repo.Owner, r.repo.Name, job.GetID(), 1)
			r.readDownload(ctx, fmt.Sprintf("the log of %q", job.GetName()), address, err)
		}
	}
	return nil
}

func (r *reading) readDownload(ctx context.Context, name string, address *url.URL, err error) {
	path := filepath.Join(r.scratch, "download")
	if err == nil {
		err = hub.Download(ctx, address, path, maxDownload)
	}
	var part *report.Report
	if err == nil {
		part, err = report.Read(ctx, r.options, path)
	}
	if err == nil {
		for i := range part.Sources {
			part.Sources[i].Name = name
		}
	}
	r.keep(name, part, err)
}
