package branch

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gofrs/flock"
	"github.com/google/go-github/v66/github"

	"github.com/darn-dev/darn/internal/fault"
	"github.com/darn-dev/darn/prstate/hub"
)

// Branch is a repair branch, checked out with its base merged in.
type Branch struct {
	Name, Base string
	Dir        string                // the suite's folder in the worktree
	Pulls      []*github.PullRequest // all that were opened from the branch, oldest first
	Conflicts  []string              // files that kept the base from being merged

	remote  *Remote
	top     string // of the worktree
	lock    *flock.Flock
	base    string // the base's commit
	tip     string // origin's commit of the branch; empty if it has none
	start   string // the commit at which the worktree was handed out
	carried []string
	history history
}

// Open checks the branch out under stateDir, and starts it at the default branch if it is new. Close it after use.
func (r *Remote) Open(ctx context.Context, name, stateDir string) (*Branch, error) {
	stateDir, err := filepath.Abs(stateDir)
	if err != nil {
		return nil, err
	}
	key := sha256.Sum256([]byte(r.root + "\x00" + name))
	b := &Branch{Name: name, remote: r, top: filepath.Join(stateDir, "worktrees", fmt.Sprintf("%x", key[:8]))}
	b.Dir, b.lock = filepath.Join(b.top, r.prefix), flock.New(b.top+".lock")
	if err := b.findBase(ctx); err != nil {
		return nil, hub.BeforeWork(err)
	}
	if err := os.MkdirAll(filepath.Dir(b.top), 0o700); err != nil {
		return nil, err
	}
	if free, err := b.lock.TryLock(); err != nil {
		return nil, err
	} else if !free {
		return nil, fault.Input("another darn is working on %s\nWait for it to finish, or stop it", name)
	}
	if err := b.checkOut(ctx, stateDir); err != nil {
		return nil, errors.Join(fmt.Errorf("could not check out %s: %w", name, err), b.Close())
	}
	return b, nil
}

func (b *Branch) findBase(ctx context.Context) (err error) {
	if b.Pulls, err = b.remote.client.PullsFrom(ctx, b.remote.Repo, b.Name); err != nil {
		return err
	}
	if open := hub.Open(b.Pulls); open != nil {
		b.Base = open.GetBase().GetRef()
		return nil
	}
	b.Base, err = b.remote.defaultBranch(ctx)
	return err
}

// finished is a pull request from the branch that was merged or closed.
type finished struct {
	head   string
	merged bool
}

func (b *Branch) checkOut(ctx context.Context, stateDir string) error {
	refs := []string{"refs/heads/" + b.Base, "refs/heads/" + b.Name}
	for _, pull := range b.Pulls {
		refs = append(refs, pullRef(pull))
	}
	commits, err := b.remote.fetch(ctx, refs...)
	if err != nil {
		return err
	}
	if b.base, b.tip = commits[refs[0]], commits[refs[1]]; b.base == "" {
		return fmt.Errorf("origin has no branch %s\nPush the suite first", b.Base)
	}
	var past []finished
	for _, pull := range b.Pulls {
		if head := commits[pullRef(pull)]; head != "" && pull.GetState() != "open" {
			past = append(past, finished{head, hub.Merged(pull)})
		}
	}
	if err := b.discard(ctx); err != nil {
		return err
	}
	if _, err := b.remote.git(ctx, b.remote.root, "worktree", "add", "--force", "--detach", b.top, b.base); err != nil {
		return err
	}
	if err := b.catchUp(ctx, past); err != nil {
		return err
	}
	if b.start, err = b.git(ctx, "rev-parse", "HEAD"); err != nil {
		return err
	}
	if _, err := os.Stat(b.Dir); err != nil {
		return fault.Input("%s has no folder %s\nPush the suite first", b.Base, b.remote.prefix)
	}
	if err := b.readHistory(ctx, past); err != nil {
		return err
	}
	return b.carry(ctx, stateDir)
}

func pullRef(pull *github.PullRequest) string {
	return fmt.Sprintf("refs/pull/%d/head", pull.GetNumber())
}

func (b *Branch) git(ctx context.Context, args ...string) (string, error) {
	return b.remote.git(ctx, b.top, args...)
}

func (b *Branch) contains(ctx context.Context, commit, ancestor string) bool {
	_, err := b.git(ctx, "merge-base", "--is-ancestor", ancestor, commit)
	return err == nil
}

// catchUp moves the worktree from the base to the branch's tip, with the base merged in.
func (b *Branch) catchUp(ctx context.Context, past []finished) error {
	if b.tip == "" || b.contains(ctx, b.base, b.tip) {
		return nil
	}
	from, other := b.tip, b.base
	if len(past) > 0 && hub.Open(b.Pulls) == nil {
		if fresh, err := b.restart(ctx, past[len(past)-1].head); err != nil {
			return err
		} else if fresh != "" {
			from, other = fresh, b.tip
		}
	}
	if _, err := b.git(ctx, "checkout", "--quiet", "--detach", from); err != nil {
		return err
	}
	var err error
	b.Conflicts, err = b.merge(ctx, other, fmt.Sprintf("Merge %s into %s", b.Base, b.Name))
	return err
}

// restart deals with a branch that outlived its pull request. What that held is by now either in the base or
// rejected, so it returns a commit that follows head and has the base's files: a fresh start that needs no force-push.
func (b *Branch) restart(ctx context.Context, head string) (string, error) {
	if !b.contains(ctx, b.tip, head) || b.contains(ctx, b.base, head) {
		return "", nil
	}
	trailer := "Darn-Restart: " + head
	if done, err := b.git(ctx, "log", "-1", "--format=%H", "--fixed-strings", "--grep="+trailer, head+".."+b.tip); err != nil || done != "" {
		return "", err
	}
	message := fmt.Sprintf("Start again from %s\n\nThe last pull request from this branch is finished.\n\n%s", b.Base, trailer)
	return b.git(ctx, "commit-tree", b.base+"^{tree}", "-p", head, "-p", b.base, "-m", message)
}

// merge returns the conflicting files, if any, and then leaves the worktree as it was.
func (b *Branch) merge(ctx context.Context, commit, message string) ([]string, error) {
	_, failure := b.git(ctx, "merge", "--quiet", "--ff", "--no-edit", "--no-rerere-autoupdate", "-m", message, commit)
	if failure == nil {
		return nil, nil
	}
	unmerged, err := b.git(ctx, "diff", "--name-only", "-z", "--diff-filter=U")
	if err != nil || unmerged == "" {
		return nil, failure
	}
	_, err = b.git(ctx, "merge", "--abort")
	return fields(unmerged), err
}

// Commit stages files, which are relative to Dir, and no others. If they have not changed, it does nothing.
func (b *Branch) Commit(ctx context.Context, files []string, message string, repairs []Repair) error {
	if len(files) == 0 {
		return nil
	}
	paths := make([]string, len(files))
	for i, file := range files {
		paths[i] = b.inRepo(file)
		if !filepath.IsLocal(paths[i]) || filepath.IsAbs(file) ||
			slices.ContainsFunc(b.carried, func(carried string) bool { return strings.HasPrefix(paths[i]+"/", carried+"/") }) {
			return fmt.Errorf("%s is not part of the repository, so darn will not commit it\nMake that edit by hand", file)
		}
	}
	if _, err := b.git(ctx, append([]string{"add", "--"}, paths...)...); err != nil {
		return err
	}
	if staged, err := b.git(ctx, append([]string{"diff", "--cached", "--name-only", "--"}, paths...)...); err != nil || staged == "" {
		return err
	}
	trailer, err := b.recordTrailer(ctx, repairs)
	if err != nil {
		return err
	}
	args := append([]string{"commit", "--quiet", "--cleanup=whitespace", "--file=-", "--only", "--"}, paths...)
	if _, err = b.remote.run(ctx, b.top, strings.TrimSpace(message)+"\n\n"+trailer, nil, args...); err == nil {
		b.history.proposed = true
	}
	return err
}

func (b *Branch) inRepo(file string) string {
	return filepath.ToSlash(filepath.Join(b.remote.prefix, file))
}

// Proposes reports whether the branch holds a commit of darn's that no pull request has settled, and differs from its base.
func (b *Branch) Proposes(ctx context.Context) (bool, error) {
	changed, err := b.changed(ctx, b.base, "HEAD")
	return b.history.proposed && len(changed) > 0, err
}

// changed lists the files that commit has changed since it parted from other.
func (b *Branch) changed(ctx context.Context, other, commit string) ([]string, error) {
	names, err := b.git(ctx, "diff", "--name-only", "--no-renames", "-z", other+"..."+commit)
	return fields(names), err
}

// Push sends what origin lacks. If someone has pushed in the meantime their commits are merged in, unless they
// touch a file that darn edited, whose proof would then no longer hold.
func (b *Branch) Push(ctx context.Context) error {
	ref := "refs/heads/" + b.Name
	for attempt := 1; ; attempt++ {
		head, err := b.git(ctx, "rev-parse", "HEAD")
		if err != nil || head == b.tip {
			return err
		}
		_, refusal := b.remote.online(ctx, b.top, "push", "--quiet", "--no-follow-tags", "--recurse-submodules=no", "origin", "HEAD:"+ref)
		if refusal == nil {
			b.tip = head
			return nil
		}
		commits, err := b.remote.fetch(ctx, ref)
		if err != nil || commits[ref] == "" || commits[ref] == b.tip || attempt == 3 {
			return fmt.Errorf("could not push %s: %w\nThe token needs contents=write on %s, and no branch rule may cover darn/**. "+
				"Then run darn again; it repeats nothing", b.Name, refusal, b.remote.Repo)
		}
		if err := b.absorb(ctx, commits[ref]); err != nil {
			return err
		}
		b.tip = commits[ref]
	}
}

func (b *Branch) absorb(ctx context.Context, theirs string) error {
	ours, err := b.changed(ctx, b.start, "HEAD")
	if err != nil {
		return err
	}
	touched, err := b.changed(ctx, "HEAD", theirs)
	if err != nil {
		return err
	}
	clash := slices.DeleteFunc(touched, func(file string) bool { return !slices.Contains(ours, file) })
	if len(clash) == 0 {
		if clash, err = b.merge(ctx, theirs, "Merge new commits on "+b.Name); err != nil || len(clash) == 0 {
			return err
		}
	}
	return fmt.Errorf("someone changed %s on %s while darn worked, so nothing was pushed\nRun darn again, to prove the repairs on top of their commit",
		strings.Join(clash, ", "), b.Name)
}

// Close removes the worktree, with the env and auth files that were copied into it.
func (b *Branch) Close() error {
	return errors.Join(b.discard(context.Background()), b.lock.Unlock())
}

// discard removes the worktree, also one left by a crash. Unpublished work goes to the reflog of refs/darn/saved/<branch>.
func (b *Branch) discard(ctx context.Context) error {
	if _, err := os.Stat(filepath.Join(b.top, ".git")); err == nil {
		work, _ := b.git(ctx, "stash", "create")
		if head, _ := b.git(ctx, "rev-parse", "--verify", "--quiet", "HEAD"); work == "" && head != b.start && head != b.tip && head != b.base {
			work = head
		}
		if work != "" {
			if _, err := b.git(ctx, "update-ref", "--create-reflog", "refs/darn/saved/"+b.Name, work); err != nil {
				return err
			}
		}
		// This fails if the clone was replaced, and then there is only the folder to remove.
		_, _ = b.remote.git(ctx, b.remote.root, "worktree", "remove", "--force", "--force", b.top)
	}
	return os.RemoveAll(b.top)
}

// Match is a line of the repository.
type Match struct {
	File string // from the top of the repository
	Line string
}

// Search finds text, as whole words, in the files that git tracks.
func (b *Branch) Search(ctx context.Context, text string) []Match {
	found, _ := b.git(ctx, "grep", "-I", "--null", "--line-number", "--no-column", "--no-color", "--word-regexp", "--fixed-strings", "-e", text)
	var matches []Match
	for line := range strings.Lines(found) {
		if parts := strings.SplitN(line, "\x00", 3); len(parts) == 3 {
			matches = append(matches, Match{parts[0], parts[1]})
		}
	}
	return matches
}
