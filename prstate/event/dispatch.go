package event

import (
	"cmp"
	"context"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/google/go-github/v66/github"

	"github.com/darn-dev/darn/internal/config"
	"github.com/darn-dev/darn/internal/fault"
	"github.com/darn-dev/darn/prstate/branch"
	"github.com/darn-dev/darn/prstate/hub"
	"github.com/darn-dev/darn/prstate/specs"
	"github.com/darn-dev/darn/triage/report"
)

// maxSpecsBytes leaves room for the other fields within GitHub's 64 KB.
const maxSpecsBytes = 60000

// usualReports are looked for when none is named, those with the most detail first.
var usualReports = []string{"results.json", "report.json", "test-results/results.json", "playwright-report", "blob-report", "test-results", "ctrf"}

// Dispatch is the frontend's side: it tells the test repository about a build's failed smoke tests.
type Dispatch struct {
	Config  config.Config
	Reports []string
	Repo    string // the test repository; by default the origin of the clone at Config.Root
	Suite   string // the folder there that holds darn.yaml; by default the one nearest to the top
	Env     string // by default the one whose label the pull request carries
	Hub     hub.Options
}

// Send sends the event if there is cause, and says what it did or why it did nothing.
func (d Dispatch) Send(ctx context.Context) (string, error) {
	d.Hub = d.Hub.WithDefaults()
	failed, why, err := d.failures(ctx)
	if err != nil || why != "" {
		return nothing(why), err
	}
	ref, sha, err := currentBuild(d.Hub.Getenv)
	if err != nil {
		return "", err
	}
	client, err := hub.Connect(ctx, d.Hub)
	if err != nil {
		return "", err
	}
	pull, err := findPull(ctx, client, ref, sha)
	if err != nil || pull == nil {
		return nothing("this build is not for an open pull request"), hub.BeforeWork(err)
	}
	ref.Number = pull.GetNumber()
	target, err := d.target(ctx, client, ref.Repo)
	if err != nil {
		return "", err
	}
	environment, why, err := d.environment(ctx, client, target, pull)
	if err != nil || why != "" {
		return nothing(fmt.Sprintf("%s %s", ref, why)), err
	}
	sent, err := specs.Fit(failed, maxSpecsBytes, func(list []specs.Spec) (int, error) {
		encoded, err := json.Marshal(list)
		return len(encoded), err
	})
	if err != nil {
		return "", err
	}
	payload, err := json.Marshal(Payload{environment, ref.Repo.String(), json.Number(strconv.Itoa(ref.Number)), sha, sent})
	if err != nil {
		return "", err
	}
	_, _, err = client.Repositories.Dispatch(ctx, target.Owner, target.Name,
		github.DispatchRequestOptions{EventType: SmokeFailed, ClientPayload: new(json.RawMessage(payload))})
	return fmt.Sprintf("Sent %s to %s for %s at %.7s on %s. Tests to triage: %d.", SmokeFailed, target, ref, sha, environment, len(failed)),
		client.Explain(err, "send the event to %s", target)
}

func nothing(why string) string { return "Sent nothing: " + why + "." }

func (d Dispatch) failures(ctx context.Context) (failed []specs.Spec, why string, err error) {
	missing := func(path string) bool { _, err := os.Stat(path); return os.IsNotExist(err) }
	options := report.Options{Dir: d.Config.Root}
	paths := slices.DeleteFunc(slices.Clone(d.Reports), missing)
	for _, usual := range usualReports {
		if path := filepath.Join(d.Config.Root, usual); len(d.Reports) == 0 && len(paths) == 0 && !missing(path) {
			if _, err := report.Read(ctx, options, path); err == nil {
				paths = []string{path}
			}
		}
	}
	if len(paths) == 0 {
		return nil, "there is no report at " + cmp.Or(strings.Join(d.Reports, " or "), "the usual places; name it with --report"), nil
	}
	run, err := report.Read(ctx, options, paths...)
	if err != nil {
		return nil, "", err
	}
	if err := run.Check(); err != nil || run.Counts().Failed == 0 {
		return nil, fmt.Sprintf("no test failed (%s)", run.Counts()), err
	}
	return specs.FromReport(run), "", nil
}

// currentBuild reads Drone's or Actions' variables. The number is 0 for a build that a pull request did not start.
func currentBuild(getenv func(string) string) (ref hub.Ref, sha string, err error) {
	name := cmp.Or(getenv("DRONE_REPO"), getenv("GITHUB_REPOSITORY"))
	if name == "" {
		return ref, "", fault.Input("neither DRONE_REPO nor GITHUB_REPOSITORY is set\nRun darn dispatch in the frontend's Drone or Actions build")
	}
	if ref.Repo, err = hub.ParseRepo(name); err != nil {
		return ref, "", err
	}
	if getenv("DRONE_REPO") != "" {
		ref.Number, _ = strconv.Atoi(getenv("DRONE_PULL_REQUEST"))
		sha = getenv("DRONE_COMMIT_SHA")
	} else if sha = getenv("GITHUB_SHA"); getenv("GITHUB_EVENT_PATH") != "" {
		file, err := Read(getenv("GITHUB_EVENT_PATH"))
		if err != nil {
			return ref, "", err
		}
		// For a pull request, GITHUB_SHA is a trial merge that nobody deploys.
		if file.Pull != nil {
			ref.Number, sha = file.Pull.Number, file.Pull.Head.SHA
		}
	}
	if !commit.MatchString(sha) {
		return ref, "", fault.Input("the build's commit %.100q is not a full hash\nCheck DRONE_COMMIT_SHA or GITHUB_SHA", sha)
	}
	return ref, sha, nil
}

func findPull(ctx context.Context, client *hub.Client, ref hub.Ref, sha string) (*github.PullRequest, error) {
	if ref.Number > 0 {
		pull, err := client.Pull(ctx, ref)
		if pull.GetState() != "open" {
			return nil, err
		}
		return pull, err
	}
	for pull, err := range client.OpenPulls(ctx, ref.Repo) {
		if err != nil || pull.GetHead().GetSHA() == sha {
			return pull, err
		}
	}
	return nil, nil
}

func (d Dispatch) target(ctx context.Context, client *hub.Client, frontend hub.Repo) (hub.Repo, error) {
	if d.Repo != "" {
		return hub.ParseRepo(d.Repo)
	}
	remote, err := branch.FindRemote(ctx, d.Config.Root, client, d.Hub.Getenv)
	if err != nil || remote.Repo.Is(frontend) && d.Config.File == "" {
		return hub.Repo{}, fault.Input("darn cannot tell which repository holds the tests\nPass --repo owner/tests")
	}
	return remote.Repo, nil
}

// environment picks among those in darn.yaml, which is fetched if the test repository is not checked out here.
func (d Dispatch) environment(ctx context.Context, client *hub.Client, target hub.Repo, pull *github.PullRequest) (name, why string, err error) {
	settings := d.Config
	if settings.File == "" || d.Suite != "" {
		if settings, err = fetchConfig(ctx, client, target, d.Suite); err != nil {
			return "", "", hub.BeforeWork(err)
		}
	}
	names := settings.EnvironmentNames()
	if d.Env != "" {
		if _, err := settings.Resolve(d.Env, pull.GetNumber()); err != nil {
			return "", "", err
		}
		names = []string{d.Env}
	}
	if labelled := Labelled(settings, names, pull); len(labelled) > 0 {
		return labelled[0], "", nil
	}
	var labels []string
	for _, name := range names {
		if label := settings.Environments[name].Label; label != "" {
			labels = append(labels, label)
		} else if len(names) == 1 {
			return name, "", nil
		}
	}
	return "", fmt.Sprintf("carries no label of an enabled environment (%s)", cmp.Or(strings.Join(labels, ", "), "darn.yaml has none; pass --env")), nil
}

// listFolder goes down one level at a time, as GitHub cuts the list of a large repository short. With no folder it lists all.
func listFolder(ctx context.Context, client *hub.Client, repo hub.Repo, folder string) ([]*github.TreeEntry, error) {
	tree, _, err := client.Git.GetTree(ctx, repo.Owner, repo.Name, "HEAD", folder == "")
	for name := range strings.FieldsFuncSeq(path.Clean("/"+strings.ReplaceAll(folder, `\`, "/")), func(r rune) bool { return r == '/' }) {
		if err != nil {
			break
		}
		at := slices.IndexFunc(tree.Entries, func(entry *github.TreeEntry) bool { return entry.GetPath() == name && entry.GetType() == "tree" })
		if at < 0 {
			return nil, fault.Input("%s has no folder %q\nGive --suite the folder that holds darn.yaml, from the top of that repository", repo, folder)
		}
		tree, _, err = client.Git.GetTree(ctx, repo.Owner, repo.Name, tree.Entries[at].GetSHA(), false)
	}
	if err != nil {
		return nil, client.Explain(err, "list the files of %s", repo)
	}
	return tree.Entries, nil
}

// fetchConfig reads the test repository's darn.yaml: the one in folder, or else the one nearest to the top.
func fetchConfig(ctx context.Context, client *hub.Client, repo hub.Repo, folder string) (config.Config, error) {
	entries, err := listFolder(ctx, client, repo, folder)
	if err != nil {
		return config.Config{}, err
	}
	found := slices.DeleteFunc(entries, func(entry *github.TreeEntry) bool {
		return !slices.Contains(config.FileNames, path.Base(entry.GetPath()))
	})
	if len(found) == 0 {
		return config.Config{}, fault.Input("%s has no darn.yaml, so no environment is enabled\nRun darn init there, and push the file", path.Join(repo.String(), folder))
	}
	nearest := slices.MinFunc(found, func(a, b *github.TreeEntry) int {
		return strings.Count(a.GetPath(), "/") - strings.Count(b.GetPath(), "/")
	})
	blob, _, err := client.Git.GetBlob(ctx, repo.Owner, repo.Name, nearest.GetSHA())
	if err != nil {
		return config.Config{}, client.Explain(err, "read darn.yaml in %s", repo)
	}
	text, err := base64.StdEncoding.DecodeString(blob.GetContent())
	if err != nil {
		return config.Config{}, err
	}
	return config.Parse(text)
}

// Labelled returns those of the named environments whose label the pull request carries.
func Labelled(settings config.Config, names []string, pull *github.PullRequest) []string {
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool { return !hub.HasLabel(pull, settings.Environments[name].Label) })
}
