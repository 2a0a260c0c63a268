package workspace

import (
	"context"
	"errors"

	"github.com/darn-dev/darn/triage/store"
)

// Try makes edits, puts them through the gates, calls run, and takes back what run has not kept. If the linter refuses
// a file, run is not called, and its words for each such file are returned.
func (t *Tree) Try(ctx context.Context, edits []store.Edit, gates Gates, run func() error) (refused map[string]string, err error) {
	defer func() { err = errors.Join(err, t.Restore()) }()
	if err := t.Apply(edits); err != nil {
		return nil, err
	}
	if refused, err = t.Check(ctx, gates); err != nil || len(refused) > 0 {
		return refused, err
	}
	return nil, run()
}
