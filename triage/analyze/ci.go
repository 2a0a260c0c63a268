package analyze

import (
	"cmp"
	"context"
	"os/exec"
	"path"
	"strings"

	"github.com/darn-dev/darn/internal/secret"
	"github.com/darn-dev/darn/triage/store"
)

// RunFromCI describes the current run from the variables of GitHub Actions or Drone. Elsewhere it is empty.
func RunFromCI(getenv func(string) string) store.Run {
	var run store.Run
	switch {
	case getenv("GITHUB_RUN_ID") != "":
		id := getenv("GITHUB_RUN_ID")
		run.Key = "github-" + id + "-" + cmp.Or(getenv("GITHUB_RUN_ATTEMPT"), "1")
		if repository := getenv("GITHUB_REPOSITORY"); repository != "" {
			run.Link = cmp.Or(getenv("GITHUB_SERVER_URL"), "https://github.com") + "/" + repository + "/actions/runs/" + id
		}
	case getenv("DRONE_BUILD_NUMBER") != "":
		run.Key, run.Link = "drone-"+getenv("DRONE_BUILD_NUMBER"), getenv("DRONE_BUILD_LINK")
	}
	// For a pull request, GITHUB_REF_NAME and DRONE_BRANCH do not name its branch.
	run.Branch = cmp.Or(getenv("GITHUB_HEAD_REF"), getenv("GITHUB_REF_NAME"), getenv("DRONE_SOURCE_BRANCH"), getenv("DRONE_BRANCH"))
	run.Commit = cmp.Or(getenv("GITHUB_SHA"), getenv("DRONE_COMMIT_SHA"))
	run.Environment = getenv("DRONE_DEPLOY_TO")
	return run
}

// SuiteName is the key of a suite's history and approvals: its repository as owner/name, and its folder in there,
// so that every clone has the same. Without a remote it is the folder itself.
func SuiteName(ctx context.Context, dir string) string {
	git := func(args ...string) string {
		cmd := exec.CommandContext(ctx, "git", args...)
		cmd.Dir, cmd.Env = dir, secret.ChildEnv(nil)
		out, _ := cmd.Output() // no repository, or no remote
		return strings.TrimSpace(string(out))
	}
	parts := strings.FieldsFunc(git("remote", "get-url", "origin"), func(r rune) bool { return r == '/' || r == ':' || r == '@' })
	if len(parts) < 2 {
		return dir
	}
	repository := strings.TrimSuffix(path.Join(parts[len(parts)-2:]...), ".git")
	return path.Join(strings.ToLower(repository), git("rev-parse", "--show-prefix"))
}
