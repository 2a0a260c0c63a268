package mutation

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/darn-dev/darn/probe/page"
)

func deleteTarget(d *draft) bool {
	unit := d.unit()
	// The control of a deleted label is still there, and so is a text that the page shows twice.
	if enclosing(d.el, func(e *page.Element) bool { return e.Tag == "label" }) != nil && !isField(d.el) || !d.target.Control() && len(d.kin) > 1 {
		return false
	}
	for _, label := range d.labels[d.el] {
		if label.Holds(unit) {
			unit = label
		} else if label.Tag == "label" && !unit.Holds(label) {
			remove(label)
		}
	}
	remove(unit)
	return d.note("it is deleted")
}

func deleteBesideLookAlike(d *draft) bool {
	near := d.unit().Up
	if isField(d.el) && near.Up != nil {
		near = near.Up
	}
	alike := func(e *page.Element) bool {
		return e != d.el && e.Tag == d.el.Tag && e.Role == d.el.Role && e.Is(page.Visible)
	}
	i := slices.IndexFunc(subtree(near), alike)
	return i >= 0 && d.note("%s is beside it", subtree(near)[i]) && deleteTarget(d)
}

// leaveTwin deletes the target or its whole row, while other rows keep theirs.
func leaveTwin(d *draft) bool {
	record := recordOf(d.el)
	switch {
	case record == nil || record.Depth < 2:
		return false
	case d.IntN(2) == 0:
		return d.note("other rows have a twin") && deleteTarget(d)
	}
	remove(record)
	return d.note("its row %s is deleted", page.Quote(record.Text))
}

// disown gives the target the marks of another control, and leaves its looks.
func (d *draft) disown() bool {
	slug := strings.Join(wordsOf(d.phrase), "-")
	for _, e := range d.kin {
		for _, attr := range []string{d.TestIDName(), "name", "id"} {
			if e.Attrs[attr] != "" {
				set(e, attr, slug)
			}
		}
		for _, label := range d.labels[e] {
			if label.Attrs["for"] != "" {
				set(label, "for", slug)
			}
		}
		if strings.Trim(e.Attrs["href"], "#") != "" {
			set(e, "href", "/"+slug)
		}
	}
	return d.note("its marks follow")
}

// replace puts something else that looks the same in the target's place.
func replace(d *draft) bool {
	others := otherTexts
	switch {
	case d.call.Enters() || d.target.Tag == "select":
		others = otherFields
	case d.call.Toggles():
		others = otherChoices
	case d.target.Control() || d.call.Points():
		others = otherActions
	case d.target.Role == "heading":
		others = otherHeadings
	}
	words := pick(d, others...)
	return !d.showsData() && !related(d.phrase, words) && d.say(words) && d.disown()
}

// widen keeps most of a control's words, and makes it do something else.
func widen(d *draft) bool {
	words := strings.Fields(d.phrase)
	if d.target.Role != "button" || len(words) == 0 || !slices.Contains(verbs, strings.ToLower(words[0])) {
		return false
	}
	other := d.phrase + " " + pick(d, qualifiers...)
	if len(words) > 1 && d.IntN(2) == 0 {
		other = words[0] + " " + pick(d, otherObjects...)
	}
	return d.say(other) && (d.IntN(2) == 0 || d.disown())
}

func oppose(d *draft) bool {
	others := oppositesOf(d.phrase)
	return len(others) > 0 && d.say(pick(d, others...)) && (d.IntN(2) == 0 || d.disown())
}

var longWord = regexp.MustCompile(`[A-Za-z]{4,}`)

func misspell(d *draft) bool {
	spans := longWord.FindAllStringIndex(d.phrase, -1)
	if len(spans) == 0 {
		return false
	}
	span, text := pick(d, spans...), []byte(d.phrase)
	// The last letter is left alone, as a change there often makes another form of the word.
	at := span[0] + 1 + d.IntN(span[1]-span[0]-2)
	switch d.IntN(4) {
	case 0:
		text = slices.Delete(text, at, at+1)
	case 1:
		text = slices.Insert(text, at, text[at])
	case 2:
		text[at], text[at+1] = text[at+1], text[at]
	default:
		const keys = "qwertyuiopoasdfghjklkzxcvbnmn"
		text[at] = keys[strings.IndexRune(keys, unicode.ToLower(rune(text[at])))+1]
	}
	return !strings.EqualFold(string(text), d.phrase) && d.say(string(text))
}

func showKey(d *draft) bool {
	words := wordsOf(d.phrase)
	if len(words) == 0 || d.showsData() {
		return false
	}
	words = words[:min(3, len(words))]
	area, snake := pick(d, "common", "actions", "form", "labels", "app", "ui"), strings.Join(words, "_")
	camel := words[0] + strings.ReplaceAll(titleCase(strings.Join(words[1:], " ")), " ", "")
	return d.say(pick(d, area+"."+camel, area+"."+snake+".label", strings.ToUpper(area+"_"+snake), area+":"+camel, area+"_"+snake+"_text",
		"[missing \"en."+area+"."+snake+"\" translation]", "translation missing: en."+snake, "??"+area+"."+camel+"??", "__MSG_"+camel+"__"))
}

// leak shows what a template or a decoder should have dealt with.
func leak(d *draft) bool {
	words := strings.Fields(d.phrase)
	if len(words) == 0 {
		return false
	}
	junk := pick(d, "undefined", "null", "NaN", "[object Object]", "{{label}}", "${name}", "%s", "{0}", "&nbsp;", "â€¦", "\ufffd")
	switch d.IntN(4) {
	case 0:
		return d.say(d.phrase + " " + junk)
	case 1:
		return d.say(pick(d, "<b>"+d.phrase+"</b>", "{{ "+d.phrase+" }}", "&quot;"+d.phrase+"&quot;"))
	}
	words[len(words)-1] = junk
	return d.say(strings.Join(words, " "))
}

func loseLabel(d *draft) bool {
	if !d.target.Control() || d.target.Name == "" {
		return false
	}
	if labels := d.labels[d.el]; len(labels) > 0 && !labels[0].Holds(d.el) && d.el.Attrs["placeholder"]+d.el.Attrs["title"] == "" && d.IntN(2) == 0 {
		for _, label := range labels {
			set(label, "for", "")
		}
		set(d.el, "aria-labelledby", "", "aria-label", "")
		return enclosing(d.el, func(e *page.Element) bool { return e.Tag == "label" }) == nil && d.note("its label is no longer tied to it")
	}
	for _, e := range d.kin {
		d.editWords(e, func(string) string { return "" })
	}
	return d.note("it loses its name")
}

var number = regexp.MustCompile(`\d{1,9}`)

// changeData alters a number or a status in a text that a test looks for.
func changeData(d *draft) bool {
	if d.target.Role == "button" && !number.MatchString(d.phrase) || isField(d.target) {
		return false
	}
	others := swapWords(d.phrase, statuses)
	for _, span := range number.FindAllStringIndex(d.phrase, -1) {
		n, _ := strconv.Atoi(d.phrase[span[0]:span[1]])
		others = append(others, fmt.Sprint(d.phrase[:span[0]], pick(d, n+1, n+2+d.IntN(40), n*10+1, 0), d.phrase[span[1]:]))
	}
	return len(others) > 0 && d.say(pick(d, others...))
}

// rename is a harmless change that comes together with a fault.
func rename(d *draft) bool { return pick(d, reword, retag, newMarks, newMarks)(d) }

// disable renames a control that a user can then no longer operate.
func disable(d *draft) bool {
	if !d.call.Points() && d.call.Method != "fill" || d.call.Method == "hover" || !rename(d) {
		return false
	}
	switch how := d.IntN(3); {
	case how == 0 && slices.Contains([]string{"button", "input", "textarea"}, d.el.Tag):
		d.el.Flags |= page.Disabled
		set(d.el, "disabled", "disabled")
		return d.note("it is disabled")
	case how == 1 && d.call.Points() && d.el.Control():
		cover := element("div", "", d.el, "class", pick(d, "overlay", "promo", "backdrop"))
		cover.ID, d.el.Cover, d.blocked = -1, -1, true
		attach(d.el.Up, len(d.el.Up.Kids), cover)
		return d.note("it is covered")
	}
	hide(d.el)
	return d.note("it is hidden")
}
