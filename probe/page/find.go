package page

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/andybalholm/cascadia"
	"golang.org/x/net/html"

	"github.com/darn-dev/darn/probe/locator"
)

// Find estimates what a chain matches, starting inside the snapshot's own frame. It sifts candidates and checks
// them on pages that are gone; on a live page only Playwright has the last word. It reports false for what it
// cannot judge, such as XPath.
func (s *Snapshot) Find(chain locator.Locator) ([]*Element, bool) {
	for i, link := range slices.Backward(chain) {
		if link.EntersFrame() {
			chain = chain[i+1:]
			break
		}
	}
	return s.FindIn(s.Elements[:min(1, len(s.Elements))], chain)
}

// FindIn is Find, starting from the elements that an earlier part of the chain matched.
func (s *Snapshot) FindIn(scope []*Element, chain locator.Locator) ([]*Element, bool) {
	for _, link := range chain {
		var known bool
		if scope, known = s.follow(scope, link); !known {
			return nil, false
		}
	}
	return scope, true
}

func (s *Snapshot) follow(scope []*Element, link locator.Link) ([]*Element, bool) {
	if link.Other != nil {
		return nil, false
	}
	if link.Positional() {
		return pick(scope, link), true
	}
	if link.Method != locator.Filter {
		matches, known := s.test(link)
		if !known {
			return nil, false
		}
		scope = s.search(scope, link, matches)
	}
	return s.filter(scope, link)
}

func pick(scope []*Element, link locator.Link) []*Element {
	index := link.Index
	if link.Method == locator.Last {
		index = -1
	}
	if index < 0 {
		index += len(scope)
	}
	if index < 0 || index >= len(scope) {
		return nil
	}
	return scope[index : index+1]
}

func (s *Snapshot) search(scope []*Element, link locator.Link, matches func(*Element) bool) []*Element {
	var found []*Element
	next := 0
	for _, root := range scope {
		from := root.Index + 1
		if link.Method == locator.ByText {
			from-- // the text engine also looks at the scope itself
		}
		for i := max(from, next); i < root.End; i++ {
			if matches(s.Elements[i]) {
				found = append(found, s.Elements[i])
			}
		}
		next = max(next, root.End)
	}
	return found
}

func (s *Snapshot) filter(scope []*Element, link locator.Link) ([]*Element, bool) {
	known := true
	keep := func(wanted bool, test func(*Element) bool) {
		scope = slices.DeleteFunc(slices.Clone(scope), func(e *Element) bool { return test(e) != wanted })
	}
	for wanted, text := range map[bool]*locator.Text{true: link.HasText, false: link.HasNotText} {
		if text != nil {
			matches, ok := TextTest(*text, false)
			known = known && ok
			keep(wanted, func(e *Element) bool { return matches(e.Full) })
		}
	}
	for wanted, inner := range map[bool]locator.Locator{true: link.Has, false: link.HasNot} {
		if inner != nil {
			keep(wanted, func(e *Element) bool {
				found, ok := s.FindIn([]*Element{e}, inner)
				known = known && ok
				return len(found) > 0
			})
		}
	}
	if visible, set := link.Options["visible"].(bool); set {
		keep(visible, func(e *Element) bool { return e.Is(Visible) })
	}
	return scope, known
}

func (s *Snapshot) test(link locator.Link) (func(*Element) bool, bool) {
	text, known := TextTest(link.Arg, link.Exact || link.Method == locator.TestID)
	attribute := func(name string) func(*Element) bool {
		return func(e *Element) bool { return e.Attrs[name] != "" && text(e.Attrs[name]) }
	}
	switch link.Method {
	case locator.Role:
		return roleTest(link)
	case locator.Label:
		return func(e *Element) bool { return e.Label != "" && text(e.Label) }, known
	case locator.Placeholder:
		return attribute("placeholder"), known
	case locator.AltText:
		return attribute("alt"), known
	case locator.Title:
		return attribute("title"), known
	case locator.TestID:
		return attribute(s.TestIDName()), known
	case locator.ByText:
		holds := func(e *Element) bool { return text(e.Full) }
		return func(e *Element) bool { return holds(e) && !slices.ContainsFunc(e.Kids, holds) }, known
	case locator.CSS:
		selector, err := cascadia.Compile(link.Arg.Value)
		return func(e *Element) bool { return selector.Match(s.nodes()[e.Index]) }, err == nil
	default:
		return nil, false
	}
}

// RoleStates are the states that getByRole can ask for.
var RoleStates = []string{"checked", "disabled", "expanded", "pressed", "selected"}

func roleTest(link locator.Link) (func(*Element) bool, bool) {
	name, known := func(string) bool { return true }, true
	if link.Name != nil {
		name, known = TextTest(*link.Name, link.Exact)
	}
	level, _ := link.Options["level"].(float64)
	return func(e *Element) bool {
		if e.Role != link.Arg.Value || (e.Is(Unspoken) && link.Options["includeHidden"] != true) || !name(e.Name) {
			return false
		}
		for _, state := range RoleStates {
			if wanted, set := link.Options[state].(bool); set && slices.Contains(e.States(), state) != wanted {
				return false
			}
		}
		return level == 0 || e.Level() == int(level)
	}, known
}

// Level is a heading's level, or 0.
func (e *Element) Level() int {
	level, err := strconv.Atoi(e.Attrs["aria-level"])
	if err != nil {
		level, _ = strconv.Atoi(strings.TrimPrefix(e.Tag, "h"))
	}
	return level
}

// TextTest matches text as Playwright does: by substring in any case, unless exact.
// It reports false for a regular expression that Go cannot read.
func TextTest(text locator.Text, exact bool) (func(string) bool, bool) {
	if text.Regex {
		source := text.Value
		if strings.Contains(text.Flags, "i") {
			source = "(?i)" + source
		}
		pattern, err := regexp.Compile(source)
		if err != nil {
			return func(string) bool { return false }, false
		}
		return pattern.MatchString, true
	}
	wanted := Squash(text.Value)
	if exact {
		return func(s string) bool { return s == wanted }, true
	}
	wanted = strings.ToLower(wanted)
	return func(s string) bool { return len(s) >= len(wanted) && strings.Contains(strings.ToLower(s), wanted) }, true
}

func (s *Snapshot) htmlNodes() []*html.Node {
	nodes := make([]*html.Node, len(s.Elements))
	for i, e := range s.Elements {
		nodes[i] = &html.Node{Type: html.ElementNode, Data: e.Tag}
		for key, value := range e.Attrs {
			nodes[i].Attr = append(nodes[i].Attr, html.Attribute{Key: key, Val: value})
		}
		if e.Up != nil {
			nodes[e.Parent].AppendChild(nodes[i])
		}
	}
	return nodes
}
