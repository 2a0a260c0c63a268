package mutation

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/darn-dev/darn/probe/page"
)

// Each mutation reports false if it does not suit the target, and the draft is then thrown away.

func (d *draft) mayReword() bool { return d.phrase != "" && !d.call.ChecksText() && !d.showsData() }

func reword(d *draft) bool {
	others := synonymsOf(d.phrase, d.target.Control() && !isField(d.target) || d.call.Points() && !d.call.Toggles())
	return d.mayReword() && len(others) > 0 && d.say(pick(d, others...))
}

// polish changes how the words are set, and adds none that mean anything.
func polish(d *draft) bool {
	forms := []string{strings.ToUpper(d.phrase), titleCase(d.phrase), upperFirst(strings.ToLower(d.phrase)), strings.Replace(d.phrase, " and ", " & ", 1)}
	var frames []string
	switch {
	case isField(d.target) && d.call.Enters():
		frames = []string{"%s *", "%s (required)", "%s…"}
	case d.target.Role == "button" || d.target.Role == "link":
		frames = []string{"%s →", "%s…", "%s ›", "▸ %s"}
	}
	for _, frame := range frames {
		forms = append(forms, fmt.Sprintf(frame, d.phrase))
	}
	return d.mayReword() && d.say(pick(d, forms...))
}

func retag(d *draft) bool {
	type form struct {
		tag, role string
		attrs     []string
	}
	var forms []form
	switch e := d.el; {
	case e.Tag == "button" && e.Role == "button":
		forms = []form{
			{"a", "link", []string{"href", "#", "type", "", "role", ""}}, {"a", "button", []string{"role", "button", "tabindex", "0", "type", ""}},
			{"div", "button", []string{"role", "button", "tabindex", "0", "type", ""}},
		}
	case e.Tag == "input" && e.Role == "button" && e.Attrs["type"] != "file":
		forms = []form{{"button", "button", []string{"value", ""}}}
	case e.Tag == "a":
		forms = []form{{"button", "button", []string{"href", "", "role", "", "type", "button"}}}
		if e.Up.Tag == "li" {
			forms = append(forms, form{"a", "menuitem", []string{"role", "menuitem"}}, form{"button", "tab", []string{"href", "", "role", "tab"}})
		}
	case e.Tag == "input" && e.Role == "checkbox":
		forms = []form{{"input", "switch", []string{"role", "switch"}}}
	case e.Tag == "input" && e.Role == "searchbox":
		forms = []form{{"input", "textbox", []string{"type", "text"}}}
	case e.Tag == "input" && e.Role == "textbox" && (e.Attrs["type"] == "text" || e.Attrs["type"] == ""):
		forms = []form{{"textarea", "textbox", []string{"type", ""}}, {"input", "combobox", []string{"role", "combobox", "aria-autocomplete", "list"}}}
	case e.Role == "heading":
		forms = []form{{"h" + strconv.Itoa(e.Level()%6+1), "heading", []string{"aria-level", ""}}, {"div", "heading", []string{"role", "heading", "aria-level", "2"}}}
	case (e.Tag == "p" || e.Tag == "span" || e.Tag == "div") && e.Attrs["role"] == "" && !e.Control() && e.Own != "":
		forms = []form{{"div", "", nil}, {"p", "paragraph", nil}, {"span", "", nil}}
	default:
		return false
	}
	to, from := pick(d, forms...), *d.el
	if to.tag == from.Tag && to.role == from.Role {
		return false
	}
	for _, e := range d.kin {
		if e.Tag == "input" && to.tag == "button" {
			e.Lead = e.Attrs["value"]
		}
		e.Tag, e.Role = to.tag, to.role
		set(e, to.attrs...)
	}
	return d.note("<%s> %s becomes <%s> %s", from.Tag, from.Role, to.tag, to.role)
}

// relabel keeps the accessible name, and changes where it comes from.
func relabel(d *draft) bool {
	switch e := d.el; {
	case !d.mayReword() || !e.Control():
		return false
	case e.Attrs["placeholder"] != "" && e.Label != "":
		set(e, "placeholder", pick(d, "", "Type here", "Required"))
		return d.note("the placeholder goes, and the label stays")
	case e.Attrs["placeholder"] != "":
		label := element("label", "", e, "for", "field-"+d.hash())
		label.Lead = e.Attrs["placeholder"]
		set(e, "placeholder", "", "id", label.Attrs["for"])
		insert(label, e)
		return d.note("the placeholder becomes a label")
	case e.Attrs["title"] == e.Name && e.Name != "":
		set(e, "aria-label", e.Attrs["title"], "title", "")
		return d.note("the title becomes an aria-label")
	case e.Role == "button" && !isField(e) && e.Label == "" && e.Name != "":
		for _, twin := range d.kin {
			set(twin, "aria-label", d.phrase)
			twin.Lead, twin.Kids, twin.Box[2] = "", nil, twin.Box[3]
			icon := element("svg", "img", twin, "aria-hidden", "true")
			icon.Flags |= page.Unspoken
			attach(twin, 0, icon)
		}
		return d.note("the text becomes an icon with an aria-label")
	}
	return false
}

var references = []string{"id", "for", "aria-labelledby", "aria-describedby", "aria-controls", "aria-owns"}

// renamer returns a way of renaming marks. It keeps their stems if they are all that tells the target from others.
func (d *draft) renamer() (style string, rename func(string) string) {
	salt, names := d.hash(), map[string]string{}
	styles := []string{"prefixed", "module", "suffixed", "hashed", "hashed"}
	if d.target.Wording() == "" {
		styles = styles[:3]
	}
	style, prefix := pick(d, styles...), pick(d, "app-", "ui-", "ds-", "c-", "v2-")
	return style, func(old string) string {
		switch style {
		case "prefixed":
			return prefix + old
		case "module":
			return "_" + strings.ReplaceAll(old, "-", "_") + "_" + salt[:5]
		case "suffixed":
			return old + "-" + salt
		}
		if names[old] == "" {
			names[old] = "x" + d.hash()
		}
		return names[old]
	}
}

func (d *draft) renameAll(attrs []string, rename func(string) string) {
	for _, e := range subtree(d.root) {
		for _, attr := range attrs {
			if names := strings.Fields(e.Attrs[attr]); len(names) > 0 {
				for i, name := range names {
					names[i] = rename(name)
				}
				set(e, attr, strings.Join(names, " "))
			}
		}
	}
}

func newIDs(d *draft) bool {
	style, rename := d.renamer()
	d.renameAll(append([]string{d.TestIDName()}, references...), rename)
	return d.note("ids and test ids are %s", style)
}

var utilities = strings.Fields("flex grid items-center justify-between gap-2 px-4 py-2 mt-4 mb-2 rounded-md text-sm font-medium shadow border w-full text-gray-700 bg-white")

func newClasses(d *draft) bool {
	style, rename := d.renamer()
	if style == "hashed" && d.IntN(2) == 0 {
		names := map[string]string{}
		style, rename = "utilities", func(old string) string {
			if names[old] == "" {
				names[old] = pick(d, utilities...) + " " + pick(d, utilities...)
			}
			return names[old]
		}
	}
	d.renameAll([]string{"class"}, rename)
	return d.note("classes are %s", style)
}

func newMarks(d *draft) bool { return newIDs(d) && newClasses(d) }

func dropMarks(d *draft) bool {
	if d.target.Wording() == "" || len(d.labels[d.el]) > 0 {
		return false
	}
	for _, e := range d.kin {
		set(e, "id", "", "class", "", d.TestIDName(), "")
	}
	return d.note("its id, test id and classes are removed")
}

func wrap(d *draft) bool {
	if slices.Contains([]string{"td", "th", "tr", "tbody", "thead", "li", "option"}, d.el.Tag) {
		return false
	}
	layers, class := 1+d.IntN(3), pick(d, "wrapper", "tooltip-anchor", "stack", "field-shell", "css-"+d.hash())
	for _, e := range d.kin {
		for range layers {
			wrapper := element("div", "", e, "class", class)
			wrapper.Up, wrapper.Tail, wrapper.Depth, e.Up.Kids[position(e)], e.Tail = e.Up, e.Tail, e.Depth, wrapper, ""
			attach(wrapper, 0, e)
		}
	}
	return d.note("it is wrapped in %d div.%s", layers, class)
}

// knownByWords reports whether the target can be told from all others wherever it stands.
func (d *draft) knownByWords() bool { return len(d.kin) == 1 && d.phrase != "" && !d.showsData() }

// move takes the target to another place in the same part of the page.
func move(d *draft) bool {
	unit := d.unit()
	if !d.knownByWords() || len(d.labels[d.el]) > 0 || unit.Tag == "li" || unit.Closest("row", "listitem", "tablist", "radiogroup", "listbox", "menu") != nil {
		return false
	}
	from := unit
	for range 1 + d.IntN(3) {
		if from.Up.Depth < 2 || slices.Contains(regions, from.Up.Role) || from.Up.Tag == "form" || operable(from.Up) {
			break
		}
		from = from.Up
	}
	if from == unit {
		if from = pick(d, unit.Up.Kids...); !from.Is(page.Visible) || from == unit || position(from) == position(unit)+1 {
			return false
		}
	}
	remove(unit)
	bar := element("div", "", unit, "class", pick(d, "toolbar", "header-row", "actions", "top-bar"))
	bar.Depth = from.Depth
	attach(bar, 0, unit)
	insert(bar, from)
	return d.note("it moves into div.%s, before %s", bar.Attrs["class"], from)
}

// reorder swaps the target, or a group that holds it, with a sibling.
func reorder(d *draft) bool {
	own := d.unit()
	if own.Up.Depth > 1 && d.IntN(2) == 0 || len(d.labels[d.el]) > 0 {
		own = own.Up
	}
	other := pick(d, own.Up.Kids...)
	// A test that reads what stands somewhere may be checking the order.
	if !d.knownByWords() || d.call.ChecksText() || other == own || !other.Is(page.Visible) || other.Tag != own.Tag {
		return false
	}
	i, j, box := position(own), position(other), own.Box
	own.Up.Kids[i], own.Up.Kids[j], own.Tail, other.Tail = other, own, other.Tail, own.Tail
	moveTo(own, other.Box[0], other.Box[1])
	moveTo(other, box[0], box[1])
	return d.note("child %d and child %d of <%s> change places", i+1, j+1, own.Up.Tag)
}

// addDuplicate makes the locator ambiguous, and leaves the target as it is.
func addDuplicate(d *draft) bool {
	body := enclosing(d.el, func(e *page.Element) bool { return e.Tag == "body" })
	if !d.knownByWords() || body == nil || isField(d.el) || d.el.Closest("cell", "row") == d.el {
		return false
	}
	twin := d.duplicate(d.el)
	twin.Tail = ""
	if d.target.Role == "button" && d.IntN(2) == 0 {
		longer := d.phrase + " " + pick(d, qualifiers...)
		d.editWords(twin, func(text string) string { return strings.Replace(text, d.phrase, longer, 1) })
		insert(twin, d.el)
		return d.note("%q is added before it", longer)
	}
	place := pick(d, [2]string{"footer", "contentinfo"}, [2]string{"aside", "complementary"}, [2]string{"nav", "navigation"})
	holder := element(place[0], place[1], twin)
	attach(holder, 0, twin)
	moveTo(holder, 16, body.Box[1]+body.Box[3])
	attach(body, len(body.Kids), holder)
	if place[0] == "nav" {
		set(holder, "class", "mobile-menu")
		hide(holder)
	}
	return d.note("a copy is added in a new <%s>", place[0])
}

// several is a redesign. Its parts decline before they change anything, so any of them may be left out.
func several(d *draft) bool {
	for _, choices := range [][]func(*draft) bool{{reword, polish, relabel}, {retag}, {move, reorder}, {wrap}, {newIDs, newClasses, newMarks}} {
		if d.IntN(4) > 0 {
			pick(d, choices...)(d)
		}
	}
	return len(d.notes) >= 3
}
