// Package source finds where a locator is defined in a suite's code, and plans the smallest edit that changes it.
package source

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/darn-dev/darn/probe/locator"
	"github.com/darn-dev/darn/triage/source/syntax"
)

// Project is a suite's source. Each file is read once, when first needed, so open a new Project after changing
// files. It never writes, and is safe for concurrent use.
type Project struct {
	suite    *syntax.Suite
	editable []string

	styles    syntax.Memo[*syntax.File, locator.Printer]
	keys      syntax.Memo[*syntax.Node, string]
	otherUses syntax.Memo[flowQuestion, *syntax.Node]
	summaries syntax.Memo[*syntax.Node, *summary]
	declaring syntax.Memo[*syntax.Node, bool]
}

// Open reads the suite below root. Editable holds doublestar globs; with none, any file of the suite may be edited.
func Open(root string, editable []string) *Project {
	return &Project{suite: syntax.Open(root), editable: editable}
}

// Suite is the project's syntax trees.
func (p *Project) Suite() *syntax.Suite { return p.suite }

func (p *Project) mayEdit(file *syntax.File) error {
	if len(p.editable) == 0 || slices.ContainsFunc(p.editable, func(glob string) bool {
		glob = strings.TrimSuffix(strings.TrimPrefix(glob, "./"), "/")
		return doublestar.MatchUnvalidated(glob, file.Path) || doublestar.MatchUnvalidated(glob+"/**", file.Path)
	}) {
		return nil
	}
	return fmt.Errorf("%s is not among the files that darn may edit", file.Path)
}

// callsAt lists the calls that span a site's line, nearest first. Source maps drift, so the column only ranks them.
func (p *Project) callsAt(site locator.Site) ([]*syntax.Node, error) {
	file, err := p.suite.File(site.File)
	if err != nil {
		return nil, err
	}
	var calls []*syntax.Node
	file.Root.Walk(func(n *syntax.Node) bool {
		if n.Line() > site.Line || file.Line(n.End) < site.Line {
			return false
		}
		if n.Callee() != nil {
			calls = append(calls, n)
		}
		return true
	})
	slices.SortStableFunc(calls, func(a, b *syntax.Node) int {
		x, y := a.Site(), b.Site()
		return cmp.Or(
			cmp.Compare(distance(x.Line, site.Line), distance(y.Line, site.Line)),
			cmp.Compare(distance(x.Column, site.Column), distance(y.Column, site.Column)))
	})
	return calls, nil
}

func distance(a, b int) int { return max(a-b, b-a) }

// Definition names what defines a link: the literal that its text comes from, if that is a constant or a caller's
// argument, and otherwise its call.
func (p *Project) Definition(link locator.Link) (key string, site locator.Site, err error) {
	call, err := p.locate(link)
	if err != nil {
		return "", locator.Site{}, err
	}
	node := call.node
	for _, slot := range slices.Backward(call.slots) {
		if text := textOf(link, slot.key); text != nil {
			if origin := p.origin(call.spot(slot), *text); !call.node.Holds(origin) && isText(origin) {
				node = origin
				break
			}
		}
	}
	return p.key(node), node.Site(), nil
}

// key identifies a call or literal by its file, its text and which of the equal ones in that file it is.
func (p *Project) key(n *syntax.Node) string {
	return p.keys.Get(n, func() string {
		text, called, occurrence := definitionText(n), n.Called(), 0
		for other := range n.File.Root.All() {
			if other.Kind == n.Kind && other.Anchor() < n.Anchor() && other.Called() == called && definitionText(other) == text {
				occurrence++
			}
		}
		return syntax.Hash(fmt.Appendf(nil, "%s\x00%s\x00%d", n.File.Path, text, occurrence))[:16]
	})
}

// layoutless drops what a formatter may change.
var layoutless = strings.NewReplacer(" ", "", "\t", "", "\r", "", "\n", "", ",", "", `"`, "'", "`", "'")

func definitionText(n *syntax.Node) string {
	return layoutless.Replace(n.File.Text[n.Anchor():n.End])
}

// Parameters lists the run-time values of the parts of a link that are not fixed in the source.
func (p *Project) Parameters(link locator.Link) []string {
	call, err := p.locate(link)
	if err != nil {
		return nil
	}
	var values []string
	for _, slot := range call.slots {
		for _, hole := range p.holes(call, slot) {
			if !hole.constant && hole.value.Value != "" && !slices.Contains(values, hole.value.Value) {
				values = append(values, hole.value.Value)
			}
		}
	}
	return values
}
