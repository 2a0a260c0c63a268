package main

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/darn-dev/darn/probe/page"
	"github.com/darn-dev/darn/triage/verdict"
)

// ordersJSON is what the page script makes of ordersHTML.
func ordersJSON(tb testing.TB, elements int, action string) []byte {
	tb.Helper()
	var all []*page.Element
	add := func(parent int, tag, role, text string, box [4]int, attrs map[string]string) int {
		all = append(all, &page.Element{
			ID: len(all) + 1, Parent: parent, Tag: tag, Role: role, Name: text, Lead: text, Box: box, Attrs: attrs, Flags: page.Visible | page.Block,
		})
		for up := parent; up >= 0 && (all[up].Role == "cell" || all[up].Role == "row"); up = all[up].Parent {
			all[up].Name = page.Squash(all[up].Name + " " + text)
		}
		return len(all) - 1
	}
	whole := [4]int{0, 0, 1280, 60 + 25*elements/rowElements}
	main := add(add(add(-1, "html", "", "", whole, nil), "body", "", "", whole, nil), "main", "main", "", whole, nil)
	add(main, "h1", "heading", "Orders", [4]int{0, 0, 1280, 40}, nil)
	body := add(add(main, "table", "table", "", whole, nil), "tbody", "rowgroup", "", whole, nil)
	for row := range elements / rowElements {
		box := func(x, width int) [4]int { return [4]int{x, 60 + 25*row, width, 25} }
		tr := add(body, "tr", "row", "", box(0, 520), nil)
		cell := func(column int, text string) int { return add(tr, "td", "cell", text, box(100*column, 100), nil) }
		add(cell(0, ""), "a", "link", order(row), box(0, 90), map[string]string{"href": fmt.Sprint("/orders/", row)})
		cell(1, customer(row))
		all[add(cell(2, ""), "span", "", "Paid", box(200, 30), map[string]string{"class": "badge"})].Name = ""
		cell(3, fmt.Sprintf("$%d.00", 10+row%900))
		actions := cell(4, "")
		add(actions, "button", "button", "Edit", box(400, 40), nil)
		add(actions, "button", "button", action, box(440, 60), map[string]string{"class": strings.ToLower(action)})
	}
	text, err := json.Marshal(page.Snapshot{URL: "/", Elements: all})
	if err != nil {
		tb.Fatal(err)
	}
	return text
}

func BenchmarkReadAndRank(b *testing.B) {
	for _, elements := range []int{5_000, 50_000} {
		oldText, newText := ordersJSON(b, elements, oldAction), ordersJSON(b, elements, newAction)
		parse := func(b *testing.B, text []byte) *page.Snapshot {
			snapshot, err := page.Parse(text)
			if err != nil {
				b.Fatal(err)
			}
			return snapshot
		}
		b.Run(fmt.Sprint(elements, "/baseline"), func(b *testing.B) {
			for b.Loop() {
				scene := orderScene(parse(b, oldText), parse(b, newText), elements)
				if err := checkRanking(scene, verdict.Judge(scene)); err != nil {
					b.Fatal(err)
				}
			}
		})
		b.Run(fmt.Sprint(elements, "/no-baseline"), func(b *testing.B) {
			for b.Loop() {
				verdict.Judge(orderScene(nil, parse(b, newText), elements))
			}
		})
	}
}
