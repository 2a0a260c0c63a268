package source

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/darn-dev/darn/probe/locator"
	"github.com/darn-dev/darn/triage/source/syntax"
	"github.com/darn-dev/darn/triage/store"
)

// A bridge is written as one of
//
//	page.NEW.or(/* marker */ page.OLD)
//	'NEW, OLD' /* marker, was "OLD" */
const wasPrefix = ", was "

var notListable = regexp.MustCompile(`>>|^\s*(\(*\.{0,2}/|\.\.|[\w:-]+=|["'])`)

func checkMarker(marker string) error {
	if marker == "" || marker != strings.TrimSpace(marker) || strings.Contains(marker, "*/") || (locator.Printer{Quote: '`'}).Escape(marker) != marker {
		return fmt.Errorf("%q cannot stand in a comment", marker)
	}
	return nil
}

// Bridge plans as Plan does, but keeps the old locator as an alternative, so that the test passes on both the old
// and the new frontend. A comment with the marker lets Unbridge find it again.
func (p *Project) Bridge(use locator.Locator, from, to int, with locator.Locator, marker string) (*Rewrite, error) {
	if err := checkMarker(marker); err != nil {
		return nil, err
	}
	s, err := p.span(use, from, to, with)
	if err != nil {
		return nil, err
	}
	if key, ok := s.changedText(); ok {
		if change, err := p.planText(s, key); err == nil && (s.calls[0].link.Inline || !s.calls[0].node.Holds(change.node)) {
			return p.bridgeSelector(s, key, change, marker)
		}
	}
	r, err := p.recall(s)
	if err != nil {
		return nil, err
	}
	first := s.calls[0].node
	receiver := first.Callee().Get("object")
	for n := range receiver.All() {
		if n.Is("await_expression", "assignment_expression", "update_expression") {
			return nil, fmt.Errorf("%s cannot be repeated in an alternative", receiver.Text())
		}
	}
	if s.calls[0].link.Inline || s.calls[len(s.calls)-1].link.EntersFrame() || s.with[len(s.with)-1].EntersFrame() {
		return nil, errors.New("a frame or a selector string cannot be given an alternative")
	}
	source := fmt.Sprintf("%s%sor(/* %s */ %s.%s)", r.source(), separator(first), marker, oneLine(receiver), r.oldSource())
	return r.rewrite(source, func(before, old, with locator.Locator) locator.Locator {
		return append(with, locator.Link{Method: locator.Or, Other: slices.Concat(before, old), Stack: old[0].Stack})
	}), nil
}

// oneLine writes a chain of calls without the line breaks between them.
func oneLine(n *syntax.Node) string {
	if !n.Is("call_expression") || !n.Child(0).Is("member_expression") {
		return n.Text()
	}
	return oneLine(n.Callee().Get("object")) + "." + n.File.Text[n.Anchor():n.End]
}

func (p *Project) bridgeSelector(s *span, key string, change *retext, marker string) (*Rewrite, error) {
	link := s.calls[0].link
	old, literal := change.node.StringValue()
	text := change.pattern.fill(nil).Value
	if !literal || !isSelector(link, key) || old != link.Arg.Value || notListable.MatchString(old) || notListable.MatchString(text) || change.node.File.Document() != nil {
		return nil, fmt.Errorf("the text at %s can hold an alternative only if both are plain CSS selectors", change.node.Site())
	}
	// A list binds more loosely than anything that the selector could be joined to.
	references, _ := p.suite.References(change.node)
	for _, read := range references.Sure {
		if read.Outer().Parent.Is("template_substitution", "binary_expression") {
			return nil, fmt.Errorf("the selector is part of a longer one at %s", read.Site())
		}
	}
	change.pattern = pattern{parts: []syntax.Part{{Text: text + ", " + old}}}
	was := strings.ReplaceAll(strconv.Quote(old), "*/", `*\x2f`)
	change.source = p.writeOver(change.node, change.pattern, newWeaver(nil)) + " /* " + marker + wasPrefix + was + " */"
	return p.textRewrite(s, change)
}

// Unbridge lists the edits that leave only the new locator of each bridge with a marker.
func (p *Project) Unbridge(marker string) ([]store.Edit, error) {
	if err := checkMarker(marker); err != nil {
		return nil, err
	}
	var edits []store.Edit
	for _, file := range p.suite.Mentioning(marker) {
		for _, comment := range file.Comments {
			body := strings.TrimSuffix(strings.TrimPrefix(comment.Text(), "/* "), " */")
			was, isList := strings.CutPrefix(body, marker+wasPrefix)
			if body != marker && !isList {
				continue
			}
			if err := p.mayEdit(file); err != nil {
				return nil, err
			}
			found := unbridgeCall(comment)
			if isList {
				found = p.unbridgeList(comment, was)
			}
			if found == nil {
				return nil, fmt.Errorf("the bridge at %s has been changed by hand: remove the old locator there yourself", comment.Site())
			}
			edits = append(edits, found...)
		}
	}
	// A bridge's old locator repeats the links before it, with any bridges that they have.
	all := slices.Clone(edits)
	return slices.DeleteFunc(edits, func(edit store.Edit) bool {
		return slices.ContainsFunc(all, func(outer store.Edit) bool {
			return outer.File == edit.File && outer.Start < edit.Start && edit.End <= outer.End
		})
	}), nil
}

func unbridgeCall(comment *syntax.Node) []store.Edit {
	or := comment.Above("call_expression")
	if or.Called() != string(locator.Or) || !comment.Parent.Is("arguments") || or.Receiver() == nil {
		return nil
	}
	return []store.Edit{replace(comment.File, or.Callee().Get("object").End, or.End, "")}
}

func (p *Project) unbridgeList(comment *syntax.Node, was string) []store.Edit {
	file := comment.File
	var literal *syntax.Node
	for n := range file.Root.All() {
		if n.Is("string", "template_string") && n.End <= comment.Start {
			literal = n
		}
	}
	old, err := strconv.Unquote(was)
	list, _ := literal.StringValue()
	text, ok := strings.CutSuffix(list, ", "+old)
	if err != nil || !ok {
		return nil
	}
	// A formatter may have moved the comment behind a comma or semicolon.
	between := strings.TrimRight(file.Text[literal.End:comment.Start], " \t")
	source := p.writeOver(literal, pattern{parts: []syntax.Part{{Text: text}}}, newWeaver(nil))
	return []store.Edit{replace(file, literal.Start, comment.End, source+between)}
}
