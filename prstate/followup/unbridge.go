package followup

import (
	"context"
	"errors"
	"fmt"

	"github.com/darn-dev/darn/internal/plain"
	"github.com/darn-dev/darn/internal/secret"
	"github.com/darn-dev/darn/prstate/branch"
	"github.com/darn-dev/darn/prstate/hub"
	"github.com/darn-dev/darn/prstate/texts"
	"github.com/darn-dev/darn/triage/source"
	"github.com/darn-dev/darn/triage/store"
	"github.com/darn-dev/darn/triage/workspace"
)

// unbridge proposes, once, to drop the old locators that were kept until the frontend PR merged.
func (r run) unbridge(ctx context.Context, ref hub.Ref) (err error) {
	none := fmt.Sprintf("%s is merged, and the suite has no bridges for it.", ref)
	// Most repairs have no bridges, and a scheduled run should not make a worktree for each.
	if mentioned, err := r.remote.Mentions(ctx, ref.String()); err != nil {
		return err
	} else if !mentioned {
		r.Say(none)
		return nil
	}
	name := branch.ForPull(ref) + "-unbridge"
	if earlier, err := r.client.PullsFrom(ctx, r.remote.Repo, name); err != nil {
		return err
	} else if len(earlier) > 0 {
		r.Say(fmt.Sprintf("The removal of the bridges for %s was proposed in %s", ref, earlier[len(earlier)-1].GetHTMLURL()))
		return nil
	}
	b, err := r.remote.Open(ctx, name, r.StateDir)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, b.Close()) }()
	edits, err := source.Open(b.Dir, r.Config.Editable).Unbridge(ref.String())
	if err != nil {
		return err
	}
	files, err := r.apply(ctx, b.Dir, edits)
	if err != nil {
		return err
	}
	title := fmt.Sprintf("Remove the bridges for %s", ref)
	if err := b.Commit(ctx, files, title+"\n\nThat pull request is merged, so the old locators match nothing any more.", nil); err != nil {
		return err
	}
	if proposes, err := b.Proposes(ctx); err != nil {
		return err
	} else if !proposes {
		r.Say(none)
		return nil
	}
	if err := b.Push(ctx); err != nil {
		return err
	}
	pull, err := r.client.UpsertPull(ctx, r.remote.Repo, hub.Draft{Branch: name, Base: b.Base, Title: title, Body: texts.Unbridged(ref.String())})
	if err == nil {
		r.Say(fmt.Sprintf("Proposed removing the bridges for %s: %s", ref, pull.GetHTMLURL()))
	}
	return err
}

// apply makes the edits, and puts them through the repository's formatter and linter.
func (r run) apply(ctx context.Context, dir string, edits []store.Edit) (files []string, err error) {
	tree, err := workspace.Open(ctx, dir, r.StateDir, r.Say)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, tree.Close()) }()
	if err := tree.Apply(edits); err != nil {
		return nil, err
	}
	refused, err := tree.Check(ctx, workspace.Gates{Format: r.Config.Format, Lint: r.Config.Lint, Env: secret.ChildEnv(r.Config.PassEnv)})
	if err != nil {
		return nil, err
	}
	files = tree.Files()
	for _, file := range files {
		if words, found := refused[file]; found {
			return nil, fmt.Errorf("the repository's linter refuses %s without its bridges: %s\nNothing was pushed. Remove them by hand",
				file, plain.Clip(secret.NewRedactor().String(plain.Line(words)), 500))
		}
	}
	return files, tree.Keep()
}
