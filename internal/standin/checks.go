package standin

import (
	"archive/zip"
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net/http"
	"slices"
	"strconv"
	"strings"
)

// Run is a finished Actions run with one job.
type Run struct {
	Workflow    int // its id
	SHA, Branch string
	Event       string // pull_request by default
	Failed      bool
	FromFork    bool
	Log         string
	Artifacts   []Artifact
	Reruns      int // while it is above 0 the run is queued

	id int64
}

// Artifact is a run's upload.
type Artifact struct {
	Name    string
	Files   map[string]string
	Expired bool

	id int64
}

// Status is a commit status, such as Drone posts.
type Status struct{ SHA, Context, State, URL string }

// Deployment is a deployment with its latest status.
type Deployment struct{ Environment, SHA, Ref, State, URL string }

// Dispatch is a repository_dispatch event that the repository received.
type Dispatch struct {
	Type    string                     `json:"event_type"`
	Payload map[string]json.RawMessage `json:"client_payload"`
}

// EventFile returns what a workflow that the event started finds in GITHUB_EVENT_PATH.
func (d Dispatch) EventFile() ([]byte, error) {
	return json.Marshal(object{"action": d.Type, "branch": DefaultBranch, "client_payload": d.Payload})
}

// AddRun records a run.
func (r *Repo) AddRun(run Run) {
	defer r.hub.lock()()
	run.id, run.Event, run.Artifacts = r.hub.newID(), cmp.Or(run.Event, "pull_request"), slices.Clone(run.Artifacts)
	for i := range run.Artifacts {
		run.Artifacts[i].id = r.hub.newID()
	}
	r.runs = append(r.runs, &run)
}

// Runs returns copies of the runs, oldest first.
func (r *Repo) Runs() []Run {
	defer r.hub.lock()()
	copies := make([]Run, len(r.runs))
	for i, run := range r.runs {
		copies[i] = *run
	}
	return copies
}

// AddStatus posts a commit status.
func (r *Repo) AddStatus(status Status) {
	defer r.hub.lock()()
	r.statuses = append(r.statuses, status)
}

// AddDeployment records a deployment.
func (r *Repo) AddDeployment(deployment Deployment) {
	defer r.hub.lock()()
	r.deployments = append(r.deployments, deployment)
}

// Dispatches returns the events received so far.
func (r *Repo) Dispatches() []Dispatch {
	defer r.hub.lock()()
	return slices.Clone(r.dispatches)
}

func (run *Run) progress() object {
	switch {
	case run.Reruns > 0:
		return object{"status": "queued", "conclusion": nil}
	case run.Failed:
		return object{"status": "completed", "conclusion": "failure"}
	}
	return object{"status": "completed", "conclusion": "success"}
}

func (r *Repo) headRepoID(run *Run) int64 {
	if run.FromFork {
		return r.id + 1_000_000
	}
	return r.id
}

func (r *Repo) runView(run *Run) object {
	return with(node(run.id), run.progress(), urls(r.api(), "html jobs logs check_suite cancel rerun artifacts workflow"), object{
		"name": fmt.Sprint("workflow ", run.Workflow), "display_title": "run", "path": ".github/workflows/tests.yml", "workflow_id": run.Workflow,
		"run_number": run.id, "event": run.Event, "head_branch": run.Branch, "head_sha": run.SHA, "head_commit": nil, "pull_requests": []object{},
		"repository": r.view(), "head_repository": with(r.view(), object{"id": r.headRepoID(run)}),
	})
}

func (r *Repo) jobView(run *Run) object {
	return with(node(run.id), run.progress(), urls(r.api(), "html run check_run"), each(stamp, "started_at completed_at"),
		each(nil, "workflow_name head_branch runner_id runner_name runner_group_id runner_group_name"), object{
			"name": "smoke", "run_id": run.id, "head_sha": run.SHA, "labels": []string{},
		})
}

func (r *Repo) artifactViews(c call, run *Run) (views []object) {
	for _, artifact := range run.Artifacts {
		if c.wants("name", artifact.Name) {
			views = append(views, with(node(artifact.id), urls(r.api(), "archive_download"), object{
				"name": artifact.Name, "size_in_bytes": len(artifact.zipped()), "expired": artifact.Expired, "expires_at": stamp,
				"workflow_run": object{"id": run.id, "repository_id": r.id, "head_repository_id": r.headRepoID(run), "head_branch": run.Branch, "head_sha": run.SHA},
			}))
		}
	}
	return views
}

func (a Artifact) zipped() []byte {
	var content bytes.Buffer
	archive := zip.NewWriter(&content)
	for _, name := range slices.Sorted(maps.Keys(a.Files)) {
		if file, err := archive.Create(name); err == nil {
			_, _ = io.WriteString(file, a.Files[name])
		}
	}
	_ = archive.Close() // writes to memory do not fail
	return content.Bytes()
}

func counted(c call, field string, views []object) answer {
	return answer{http.StatusOK, object{"total_count": len(views), field: c.page(views)}}
}

// overRuns lists what view gives for each run, newest first.
func overRuns(field string, view func(call, *Run) []object) func(call) answer {
	return func(c call) answer {
		var views []object
		for _, run := range slices.Backward(c.repo.runs) {
			if id := c.number("run"); id == 0 || id == run.id {
				views = append(views, view(c, run)...)
			}
		}
		return counted(c, field, views)
	}
}

func onRun(handle func(call, *Run) answer) func(call) answer {
	return func(c call) answer {
		if i := slices.IndexFunc(c.repo.runs, func(run *Run) bool { return run.id == c.number("run") }); i >= 0 {
			return handle(c, c.repo.runs[i])
		}
		return notFound()
	}
}

func only(wanted bool, view object) []object {
	if wanted {
		return []object{view}
	}
	return nil
}

func (g *GitHub) redirect(c call, content []byte) answer {
	path := fmt.Sprint("/", g.newID())
	g.downloads[path] = content
	c.header.Set("Location", g.blobs.URL+path+"?sig=signature")
	return answer{status: http.StatusFound}
}

func (g *GitHub) routeChecks() {
	artifacts := overRuns("artifacts", func(c call, run *Run) []object { return c.repo.artifactViews(c, run) })
	for path, handle := range map[string]func(call) answer{
		"runs":                 overRuns("workflow_runs", func(c call, run *Run) []object { return only(c.wants("head_sha", run.SHA), c.repo.runView(run)) }),
		"runs/{run}":           onRun(func(c call, run *Run) answer { return answer{http.StatusOK, c.repo.runView(run)} }),
		"runs/{run}/jobs":      overRuns("jobs", func(c call, run *Run) []object { return []object{c.repo.jobView(run)} }),
		"runs/{run}/artifacts": artifacts,
		"artifacts":            artifacts,
		"artifacts/{id}/zip":   g.downloadArtifact,
		"jobs/{run}/logs":      onRun(func(c call, run *Run) answer { return g.redirect(c, stamped(run.Log)) }),
	} {
		g.route("GET", "/actions/"+path, "actions=read", handle)
	}
	g.route("POST", "/actions/runs/{run}/rerun-failed-jobs", "actions=write", onRun(func(_ call, run *Run) answer {
		if run.Reruns > 0 || !run.Failed {
			return answer{http.StatusForbidden, problem("This workflow run cannot be retried")}
		}
		run.Reruns++
		return answer{http.StatusCreated, object{}}
	}))
	// darn asks for commits only to try the permission.
	g.route("GET", "/commits", "contents=read", func(call) answer { return answer{http.StatusOK, []object{}} })
	g.route("GET", "/commits/{ref}/status", "statuses=read", combinedStatus)
	g.route("GET", "/deployments", "deployments=read", listDeployments)
	g.route("GET", "/deployments/{id}/statuses", "deployments=read", deploymentStatuses)
	g.route("POST", "/dispatches", "contents=write", dispatch)
}

// stamped is a job's log as Actions stores it, with a byte order mark and a time on each line.
func stamped(log string) []byte {
	content := []byte("\uFEFF")
	for line := range strings.Lines(log) {
		content = append(content, "2026-01-02T03:04:05.1234567Z "+line...)
	}
	return content
}

func (g *GitHub) downloadArtifact(c call) answer {
	for _, run := range c.repo.runs {
		for _, artifact := range run.Artifacts {
			if artifact.id == c.number("id") && artifact.Expired {
				return answer{http.StatusGone, problem("Artifact has expired")}
			} else if artifact.id == c.number("id") {
				return g.redirect(c, artifact.zipped())
			}
		}
	}
	return notFound()
}

func combinedStatus(c call) answer {
	var views []object
	states := map[string]bool{}
	seen := map[string]bool{}
	for i, status := range slices.Backward(c.repo.statuses) {
		if context := strings.ToLower(status.Context); status.SHA == c.PathValue("ref") && !seen[context] {
			seen[context], states[status.State] = true, true
			views = append(views, with(node(int64(i+1)), urls(c.repo.api(), "avatar"),
				object{"state": status.State, "context": status.Context, "target_url": status.URL, "description": nil}))
		}
	}
	state := "success"
	if states["failure"] || states["error"] {
		state = "failure"
	} else if states["pending"] || len(views) == 0 {
		state = "pending"
	}
	return answer{http.StatusOK, with(urls(c.repo.api(), "commit"),
		object{"state": state, "sha": c.PathValue("ref"), "total_count": len(views), "statuses": c.page(views), "repository": c.repo.view()})}
}

func listDeployments(c call) answer {
	var views []object
	for i, d := range slices.Backward(c.repo.deployments) {
		if ref := cmp.Or(d.Ref, d.SHA); c.wants("environment", d.Environment) && c.wants("sha", d.SHA) && c.wants("ref", ref) {
			views = append(views, with(node(int64(i+1)), urls(c.repo.api(), "statuses repository"), each(nil, "creator description"),
				object{"sha": d.SHA, "ref": ref, "task": "deploy", "environment": d.Environment, "payload": object{}}))
		}
	}
	return answer{http.StatusOK, c.page(views)}
}

func deploymentStatuses(c call) answer {
	id, err := strconv.Atoi(c.PathValue("id"))
	if err != nil || id < 1 || id > len(c.repo.deployments) {
		return notFound()
	}
	d := c.repo.deployments[id-1]
	return answer{http.StatusOK, c.page(only(d.State != "", with(node(int64(id)), urls(c.repo.api(), "deployment target repository"),
		object{"state": d.State, "creator": nil, "description": "", "environment_url": d.URL})))}
}

func dispatch(c call) answer {
	var event Dispatch
	switch err := json.NewDecoder(c.Body).Decode(&event); {
	case err != nil || event.Type == "" || len(event.Type) > 100:
		return invalid("event_type is invalid")
	case len(event.Payload) > 10:
		return invalid("No more than 10 properties are allowed")
	case c.ContentLength >= 64<<10:
		return invalid("client_payload is too large")
	}
	c.repo.dispatches = append(c.repo.dispatches, event)
	return answer{status: http.StatusNoContent}
}
