package builds

import (
	"archive/zip"
	"context"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/google/go-github/v66/github"
	"github.com/google/renameio/v2"

	"github.com/darn-dev/darn/prstate/hub"
)

// BaselineArtifact is the name under which a workflow uploads the file from darn record.
const BaselineArtifact = "darn-baseline"

const maxBaseline = 1 << 30

// Baseline fetches the newest baseline that a run of repo's own default branch recorded, and returns its path
// under stateDir, or "" if there is none. A baseline is evidence, so one from a fork or a pull request is never used.
func Baseline(ctx context.Context, client *hub.Client, repo hub.Repo, stateDir string) (string, error) {
	artifact, err := newestBaseline(ctx, client, repo)
	if artifact == nil {
		return "", client.Explain(err, "look for a baseline in %s", repo)
	}
	dir := filepath.Join(stateDir, "baselines", client.Host.Web.Host, repo.Owner, repo.Name)
	path := filepath.Join(dir, fmt.Sprint("artifact-", artifact.GetID()))
	if _, err := os.Stat(path); err == nil {
		return path, nil
	}
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return "", err
	}
	address, _, err := client.Actions.DownloadArtifact(ctx, repo.Owner, repo.Name, artifact.GetID(), 1)
	if err != nil {
		return "", client.Explain(err, "download the baseline of %s", repo)
	}
	download := fmt.Sprintf("%s.%d.part", path, os.Getpid())
	defer func() { _ = os.Remove(download) }()
	if err := hub.Download(ctx, address, download, maxBaseline); err != nil {
		return "", err
	}
	if err := unpack(download, path); err != nil {
		return "", err
	}
	return path, nil
}

func newestBaseline(ctx context.Context, client *hub.Client, repo hub.Repo) (*github.Artifact, error) {
	found, _, err := client.Repositories.Get(ctx, repo.Owner, repo.Name)
	if err != nil {
		return nil, err
	}
	for artifact, err := range hub.All(func(page github.ListOptions) ([]*github.Artifact, *github.Response, error) {
		// This version of go-github has no filter by name.
		request, err := client.NewRequest(http.MethodGet,
			fmt.Sprintf("repos/%s/actions/artifacts?name=%s&per_page=%d&page=%d", repo, BaselineArtifact, page.PerPage, page.Page), nil)
		if err != nil {
			return nil, nil, err
		}
		var list github.ArtifactList
		response, err := client.Do(ctx, request, &list)
		return list.Artifacts, response, err
	}) {
		if err != nil {
			return nil, err
		}
		origin := artifact.GetWorkflowRun()
		if artifact.GetName() != BaselineArtifact || artifact.GetExpired() ||
			origin.GetHeadBranch() != found.GetDefaultBranch() || origin.GetHeadRepositoryID() != found.GetID() {
			continue
		}
		run, _, err := client.Actions.GetWorkflowRunByID(ctx, repo.Owner, repo.Name, origin.GetID())
		if err != nil {
			return nil, err
		}
		// Runs that a comment or a pull request starts also count as the default branch's, and may run a stranger's code.
		if slices.Contains([]string{"push", "schedule", "workflow_dispatch", "repository_dispatch", "workflow_run", "deployment_status"}, run.GetEvent()) {
			return artifact, nil
		}
	}
	return nil, nil
}

// unpack takes the baseline out of GitHub's zip. An artifact may also come as the bare file.
func unpack(download, path string) error {
	archive, err := zip.OpenReader(download)
	if err != nil {
		return os.Rename(download, path)
	}
	defer func() { _ = archive.Close() }()
	files := slices.DeleteFunc(slices.Clone(archive.File), func(file *zip.File) bool {
		return file.FileInfo().IsDir() || len(archive.File) > 1 && !strings.Contains(filepath.Base(file.Name), "baseline")
	})
	if len(files) != 1 || files[0].UncompressedSize64 > maxBaseline {
		return fmt.Errorf("the artifact %s should hold the one file from darn record, of at most %d MB", BaselineArtifact, maxBaseline>>20)
	}
	content, err := files[0].Open()
	if err != nil {
		return err
	}
	pending, err := renameio.NewPendingFile(path, renameio.WithTempDir(filepath.Dir(path)))
	if err != nil {
		return err
	}
	defer func() { _ = pending.Cleanup() }()
	if _, err := io.Copy(pending, content); err != nil {
		return err
	}
	return pending.CloseAtomicallyReplace()
}
