package source

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/darn-dev/darn/triage/source/syntax"
	"github.com/darn-dev/darn/triage/store"
)

func replace(file *syntax.File, start, end int, source string) store.Edit {
	return store.Edit{File: file.Path, Line: file.Line(start), Start: start, End: end, Old: file.Text[start:end], New: source, Base: file.Hash()}
}

// ApplyEdits makes edits to the content of the one file that they were planned on. Identical edits count once.
func ApplyEdits(content []byte, edits []store.Edit) ([]byte, error) {
	edits = slices.Clone(edits)
	slices.SortStableFunc(edits, func(a, b store.Edit) int { return cmp.Or(a.Start-b.Start, a.End-b.End) })
	edits = slices.Compact(edits)
	base, at := syntax.Hash(content), 0
	out := make([]byte, 0, len(content))
	for i, edit := range edits {
		switch {
		case edit.Base != base && (edit.Base != "" || len(content) > 0):
			return nil, fmt.Errorf("%s has changed since the edit at line %d was planned", edit.File, edit.Line)
		case edit.Start < 0 || edit.End < edit.Start || edit.End > len(content) || string(content[edit.Start:edit.End]) != edit.Old:
			return nil, fmt.Errorf("%s:%d no longer reads %s", edit.File, edit.Line, edit.Old)
		case i > 0 && (edit.Start < at || edit.Start == edits[i-1].Start):
			return nil, fmt.Errorf("two edits overlap at %s:%d", edit.File, edit.Line)
		}
		out = append(append(out, content[at:edit.Start]...), edit.New...)
		at = edit.End
	}
	return append(out, content[at:]...), nil
}
