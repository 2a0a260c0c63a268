// Package pagetest makes snapshots from plain HTML, for tests of what is decided about a page. It knows a few roles and
// no styles; what a browser really reports is tested with one.
package pagetest

import (
	"cmp"
	"slices"
	"strings"

	"golang.org/x/net/html"

	"github.com/darn-dev/darn/probe/page"
)

var roles = map[string]string{
	"a": "link", "button": "button", "input": "textbox", "h1": "heading", "h2": "heading", "nav": "navigation", "footer": "contentinfo",
	"table": "table", "tr": "row", "td": "cell", "ul": "list", "ol": "list", "li": "listitem", "dialog": "dialog", "p": "paragraph",
}

// Of returns the snapshot of a body's HTML.
func Of(body string) *page.Snapshot {
	document, _ := html.Parse(strings.NewReader(body)) // any text parses
	s := &page.Snapshot{}
	add(s, document.LastChild, -1)
	_ = s.Link() // parents come first
	for _, e := range s.Elements {
		if e.Label = e.Attrs["aria-label"]; e.Tag == "input" && e.Up.Tag == "label" {
			e.Label = e.Up.Text
		}
		e.Name = cmp.Or(e.Label, e.Attrs["placeholder"])
		if e.Name == "" && e.Role != "" && !slices.Contains(strings.Fields("table list navigation contentinfo dialog paragraph listitem status"), e.Role) {
			e.Name = e.Text
		}
	}
	return s
}

func add(s *page.Snapshot, node *html.Node, parent int) *page.Element {
	index := len(s.Elements)
	e := &page.Element{ID: index + 1, Parent: parent, Tag: node.Data, Attrs: map[string]string{}, Flags: page.Visible | page.Block, Box: [4]int{0, 20 * index, 100, 20}}
	for _, attr := range node.Attr {
		e.Attrs[attr.Key] = attr.Val
		e.Flags ^= map[string]page.Flag{"hidden": page.Visible | page.Unspoken, "disabled": page.Disabled}[attr.Key]
	}
	e.Role = cmp.Or(e.Attrs["role"], roles[e.Tag])
	e.Flags |= map[string]page.Flag{"input": page.Editable}[e.Tag]
	e.Look = map[string]string{"s": "struck"}[e.Tag]
	if e.Tag == "li" {
		e.Look = map[string]string{"ul": "bulleted", "ol": "numbered"}[node.Parent.Data]
	}
	s.Elements = append(s.Elements, e)
	text := &e.Lead
	for child := range node.ChildNodes() {
		switch child.Type {
		case html.TextNode:
			*text += child.Data
		case html.ElementNode:
			text = &add(s, child, index).Tail
		default:
		}
	}
	return e
}
