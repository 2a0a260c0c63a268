package followup

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/darn-dev/darn/prstate/branch"
	"github.com/darn-dev/darn/prstate/hub"
	"github.com/darn-dev/darn/prstate/texts"
	"github.com/darn-dev/darn/triage/source"
	"github.com/darn-dev/darn/triage/store"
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
	files, err := apply(b.Dir, edits)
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

func apply(dir string, edits []store.Edit) ([]string, error) {
	byFile := map[string][]store.Edit{}
	for _, edit := range edits {
		byFile[edit.File] = append(byFile[edit.File], edit)
	}
	for file, edits := range byFile {
		path := filepath.Join(dir, file)
		content, err := os.ReadFile(path)
		if err != nil {
			return nil, err
		}
		if content, err = source.ApplyEdits(content, edits); err != nil {
			return nil, err
		}
		if err := os.WriteFile(path, content, 0o644); err != nil {
			return nil, err
		}
	}
	return slices.Sorted(maps.Keys(byFile)), nil
}
