// Package branch keeps a repair branch in a worktree of darn's own. It only ever appends: no rebase, no force-push.
package branch

import (
	"bytes"
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"

	"github.com/darn-dev/darn/internal/fault"
	"github.com/darn-dev/darn/internal/plain"
	"github.com/darn-dev/darn/internal/secret"
	"github.com/darn-dev/darn/prstate/hub"
)

// Remote is the user's clone of the test repository, and its origin.
type Remote struct {
	Repo hub.Repo

	root     string // the top of the user's tree
	prefix   string // from there to the suite, empty or ending in a slash
	client   *hub.Client
	env      []string
	searched string // the commit of the default branch that Mentions looks at
}

// FindRemote looks at the clone that holds the suite in dir. GITHUB_REPOSITORY names the repository only when
// origin is a path, as in a frontend's workflow it names the frontend.
func FindRemote(ctx context.Context, dir string, client *hub.Client, getenv func(string) string) (*Remote, error) {
	r := &Remote{client: client, env: gitEnv()}
	place, err := r.git(ctx, dir, "rev-parse", "--show-toplevel", "--show-prefix")
	if err != nil {
		return nil, fault.Input("%s is not in a clone of the test repository: %w\nRun darn in the test repository", dir, err)
	}
	r.root, r.prefix, _ = strings.Cut(place, "\n")
	origin, _ := r.git(ctx, dir, "config", "--get", "remote.origin.url")
	repo, found := hub.RepoOfRemote(origin)
	if named, err := hub.ParseRepo(getenv("GITHUB_REPOSITORY")); err == nil && origin != "" && (!strings.Contains(origin, ":") || strings.HasPrefix(origin, "file:")) {
		repo, found = named, true
	}
	if !found {
		return nil, fault.Input("the clone in %s has no remote named origin that is a GitHub repository\nAdd it with git remote add", r.root)
	}
	r.Repo = repo
	if _, err := r.git(ctx, dir, "-c", "user.useConfigOnly=true", "var", "GIT_COMMITTER_IDENT"); err != nil {
		r.env = append(r.env, "GIT_AUTHOR_NAME=darn", "GIT_AUTHOR_EMAIL=darn@noreply.invalid", "GIT_COMMITTER_NAME=darn", "GIT_COMMITTER_EMAIL=darn@noreply.invalid")
	}
	return r, nil
}

// gitEnv drops what would point git at another tree, as when darn is run from a hook.
func gitEnv() []string {
	env := slices.DeleteFunc(os.Environ(), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return slices.Contains([]string{"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_PREFIX"}, name)
	})
	return append(env, "LC_ALL=C", "GIT_TERMINAL_PROMPT=0", "GIT_LITERAL_PATHSPECS=1")
}

// git runs without hooks: one could change files after their proof, and would see the token.
func (r *Remote) git(ctx context.Context, dir string, args ...string) (string, error) {
	return r.run(ctx, dir, "", nil, args...)
}

func (r *Remote) run(ctx context.Context, dir, input string, env []string, args ...string) (string, error) {
	var stderr bytes.Buffer
	command := exec.CommandContext(ctx, "git", append([]string{"-c", "core.hooksPath=" + os.DevNull, "-c", "maintenance.auto=false"}, args...)...)
	command.Dir, command.Env, command.Stdin, command.Stderr = dir, slices.Concat(r.env, env), strings.NewReader(input), &stderr
	out, err := command.Output()
	if said := plain.Clip(plain.Line(secret.NewRedactor().String(stderr.String())), 1000); err != nil && said != "" {
		err = errors.New(said)
	}
	if err != nil {
		err = fmt.Errorf("git %s: %w", args[0], errors.Join(ctx.Err(), err))
	}
	return strings.TrimSuffix(string(out), "\n"), err
}

// online runs a git command that talks to origin. The token travels in the environment, where other users cannot
// see it, and goes to GitHub's host alone. The empty header clears the one that actions/checkout leaves.
func (r *Remote) online(ctx context.Context, dir string, args ...string) (string, error) {
	token, err := r.client.Token(ctx, r.Repo)
	if err != nil {
		return "", err
	}
	count, _ := strconv.Atoi(os.Getenv("GIT_CONFIG_COUNT"))
	var env []string
	for _, header := range []string{"", "Authorization: Basic " + base64.StdEncoding.EncodeToString([]byte("x-access-token:"+token))} {
		env = append(env, fmt.Sprintf("GIT_CONFIG_KEY_%d=http.%s.extraheader", count, r.client.Host.Web), fmt.Sprintf("GIT_CONFIG_VALUE_%d=%s", count, header))
		count++
	}
	return r.run(ctx, dir, "", append(env, fmt.Sprint("GIT_CONFIG_COUNT=", count)), args...)
}

// CheckPush asks origin whether it would take a push, and sends nothing.
func (r *Remote) CheckPush(ctx context.Context) error {
	if _, err := r.online(ctx, r.root, "push", "--dry-run", "--no-follow-tags", "origin", "HEAD:refs/heads/darn/access-check"); err != nil {
		return fault.Environment("cannot push to %s: %w\nGive the token from %s the permission contents=write there", r.Repo, err, r.client.Source)
	}
	return nil
}

// fetch copies those of refs that origin has into refs/darn, which leaves the user's own refs alone, and returns their commits.
func (r *Remote) fetch(ctx context.Context, refs ...string) (map[string]string, error) {
	listed, err := r.online(ctx, r.root, append([]string{"ls-remote", "origin"}, refs...)...)
	if err != nil {
		return nil, err
	}
	var found, copies []string
	args := []string{"fetch", "--quiet", "--no-tags", "--no-prune", "--no-write-fetch-head", "--no-recurse-submodules", "--refmap=", "origin"}
	for line := range strings.Lines(listed) {
		if _, ref, _ := strings.Cut(strings.TrimSpace(line), "\t"); slices.Contains(refs, ref) {
			local := "refs/darn/" + strings.TrimPrefix(ref, "refs/")
			found, copies, args = append(found, ref), append(copies, local), append(args, "+"+ref+":"+local)
		}
	}
	commits := map[string]string{}
	if len(found) == 0 {
		return commits, nil
	}
	// CI clones one commit deep. That will do for a new branch, but merging takes history.
	if shallow, _ := r.git(ctx, r.root, "rev-parse", "--is-shallow-repository"); shallow == "true" && len(found) > 1 {
		args = append(args, "--unshallow")
	}
	if _, err := r.online(ctx, r.root, args...); err != nil {
		return nil, err
	}
	resolved, err := r.git(ctx, r.root, append([]string{"rev-parse"}, copies...)...)
	if err != nil {
		return nil, err
	}
	for i, commit := range strings.Fields(resolved) {
		commits[found[i]] = commit
	}
	return commits, nil
}

// Mentions reports whether text occurs on origin's default branch, as that was at the first call.
func (r *Remote) Mentions(ctx context.Context, text string) (bool, error) {
	if r.searched == "" {
		name, err := r.defaultBranch(ctx)
		if err != nil {
			return false, err
		}
		commits, err := r.fetch(ctx, "refs/heads/"+name)
		if err != nil {
			return false, err
		}
		r.searched = commits["refs/heads/"+name]
	}
	_, err := r.git(ctx, r.root, "grep", "--quiet", "-I", "--word-regexp", "--fixed-strings", "-e", text, r.searched, "--")
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && exit.ExitCode() == 1 {
		return false, nil
	}
	return err == nil, err
}

func (r *Remote) defaultBranch(ctx context.Context) (string, error) {
	found, _, err := r.client.Repositories.Get(ctx, r.Repo.Owner, r.Repo.Name)
	return found.GetDefaultBranch(), r.client.Explain(err, "read %s", r.Repo)
}

func fields(nulSeparated string) []string {
	return strings.FieldsFunc(nulSeparated, func(r rune) bool { return r == 0 })
}
