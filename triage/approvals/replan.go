package approvals

import (
	"errors"
	"fmt"
	"hash/crc32"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"github.com/darn-dev/darn/probe/locator"
	"github.com/darn-dev/darn/triage/source"
	"github.com/darn-dev/darn/triage/source/syntax"
	"github.com/darn-dev/darn/triage/store"
)

// layoutless drops what a formatter may change within a line.
var layoutless = strings.NewReplacer(" ", "", "\t", "", "\r", "", "\n", "", ";", "", `"`, "'", "\ufeff", "")

// lineSums stand in for a file's text, which may hold a password.
func lineSums(content []byte) (sums []uint32) {
	for line := range strings.Lines(string(content)) {
		sums = append(sums, crc32.ChecksumIEEE([]byte(layoutless.Replace(line))))
	}
	return sums
}

// withSites returns a copy of a chain in which every frame has been passed through change.
func withSites(chain locator.Locator, change func(locator.Site) locator.Site) locator.Locator {
	chain = slices.Clone(chain)
	for i := range chain {
		link := &chain[i]
		link.Stack = slices.Clone(link.Stack)
		for j, site := range link.Stack {
			link.Stack[j] = change(site)
		}
		link.Has, link.HasNot, link.Other = withSites(link.Has, change), withSites(link.HasNot, change), withSites(link.Other, change)
	}
	return chain
}

func checksums(dir string, c store.Candidate) map[string][]uint32 {
	files, sums := syntax.Open(dir), map[string][]uint32{}
	withSites(c.Use, func(site locator.Site) locator.Site {
		if content, err := files.Read(site.File); err == nil {
			sums[site.File] = lineSums(content)
		}
		return site
	})
	return sums
}

// changedFile names a file that is not as it was when the proposal's edits were planned, or returns "".
func changedFile(project *source.Project, p store.Proposal) string {
	for _, edit := range p.Choice().Edits {
		content, err := project.Suite().Read(edit.File)
		if edit.Base == "" && err == nil || edit.Base != "" && syntax.Hash(content) != edit.Base {
			return edit.File
		}
	}
	return ""
}

// follow returns the lines, from first to last, that now stand where an old line did. One that has not changed gives just itself.
func follow(was, is []uint32, line int) (first, last int) {
	const width = 9
	text := func(sums []uint32) string {
		var lines strings.Builder
		for _, sum := range sums {
			fmt.Fprintf(&lines, "%08x\n", sum)
		}
		return lines.String()
	}
	at, shift := line-1, 0
	for _, edit := range udiff.Lines(text(was), text(is)) {
		start, end, added := edit.Start/width, edit.End/width, len(edit.New)/width
		switch {
		case at < start:
		case at >= end:
			shift += added - (end - start)
		case added == end-start:
			return line + shift, line + shift
		default:
			return start + shift + 1, start + shift + added
		}
	}
	return line + shift, line + shift
}

// replan returns a proposal with its edits planned on the files as they are now.
func replan(project *source.Project, p store.Proposal) (store.Proposal, error) {
	file := changedFile(project, p)
	c := *p.Choice()
	switch {
	case file == "":
		return p, nil
	case p.Kind == store.NewTest:
		return p, fmt.Errorf("%s exists now. Move that file away, or reject this test", file)
	case len(c.Use) == 0:
		return p, fmt.Errorf("%s has changed, and the locator was not stored, as it holds a secret. Probe it again", file)
	}
	places, choices := map[locator.Site][2]int{}, 1
	withSites(c.Use, func(site locator.Site) locator.Site {
		content, _ := project.Suite().Read(site.File) // a file that has gone has no lines
		first, last := follow(p.Queued.Lines[site.File], lineSums(content), site.Line)
		places[site], choices = [2]int{first, last}, max(choices, last-first+1)
		return site
	})
	// Among rewritten lines the locator may be on any, but on one only.
	var found *source.Rewrite
	for choice := range choices {
		use := withSites(c.Use, func(site locator.Site) locator.Site {
			place := places[site]
			if site.Line = min(place[0]+choice, place[1]); place[1] < place[0] {
				site.Line = 0
			}
			return site
		})
		rewrite, err := project.Plan(use, c.Span[0], c.Span[1], c.With)
		switch {
		case err != nil:
		case found != nil && !slices.Equal(found.Edits, rewrite.Edits):
			return p, errors.New(file + " has changed, and holds the locator more than once where it was. Probe it again")
		default:
			found = rewrite
		}
	}
	if found == nil {
		return p, errors.New(file + " has changed, and the locator is no longer where it was. Probe it again, or reject the patch")
	}
	c.Edits = found.Edits
	p.Candidates, p.Chosen, p.Site, p.Proof = []store.Candidate{c}, 0, found.Site, store.Unproved
	return p, nil
}
