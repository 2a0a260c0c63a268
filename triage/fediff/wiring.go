package fediff

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/darn-dev/darn/internal/plain"
	"github.com/darn-dev/darn/triage/words"
)

// One control written over another, or renamed and broken, looks in a diff just like a rename, but for its wiring.

// These match the attributes that say what a control does, in HTML, JSX, Vue, Svelte and Angular.
var (
	handler = regexp.MustCompile(`^(on[A-Z]\w+|(on:?|@|v-on:|\()(click|submit|press|change|input)[\w.]*\)?)$`)
	binding = regexp.MustCompile(`(?i)^(:?name|formControlName|v-model|bind:(value|checked))$`)
	twoWay  = regexp.MustCompile(`^(v-model|bind:)`)
	purpose = regexp.MustCompile(`(?i:^:?(href|to|routerLink|action|formaction|value)$)|` + handler.String() + `|(?:` + binding.String() + `)`)
)

// Rewiring says, as a clause, how the tag has come to lead elsewhere, call something else or feed another field, or returns "".
func (c Change) Rewiring() string {
	old, now := c.old.attributes(), c.now.attributes()
	for _, name := range slices.Sorted(maps.Keys(old)) {
		was := old[name]
		is, kept := now[name]
		switch {
		case !purpose.MatchString(name) || name == "value" && (old["type"] == "submit" || old["type"] == "button"):
		case kept && !c.sameCode(was, is):
			return fmt.Sprintf("changes its %s %s", name, difference(was, is))
		case !kept && c.now != nil && binding.MatchString(name) && (twoWay.MatchString(name) || !c.block.addsWords(was)):
			return fmt.Sprintf("takes away its %s, %q", name, plain.Clip(was, longestQuote))
		}
	}
	return ""
}

// Unhooking says, as a clause, which handler the tag has lost that nothing else has gained, or returns "".
func (c Change) Unhooking() string {
	if was := c.old.handlers(); was != "" && c.now != nil && c.now.handlers() == "" && !c.block.in.keeps(was) {
		return fmt.Sprintf("takes away its handler, %q", plain.Clip(was, longestQuote))
	}
	return ""
}

// Refilling says, as a clause, how the tag's text has come to be made from other data, or returns "".
func (c Change) Refilling() string {
	was := strings.Join(hole.FindAllString(c.old.attributes()[""], -1), " ")
	is := strings.Join(hole.FindAllString(c.now.attributes()[""], -1), " ")
	if c.sameCode(was, is) {
		return ""
	}
	return "changes what it shows " + difference(was, is)
}

// RewiringOf is Rewiring for the library component after which an element's classes are named, in the changes to a page.
// onPage tells whether a text is on that page.
func (d *Diff) RewiringOf(names []string, onPage func(string) bool) string {
	if d == nil {
		return ""
	}
	for _, b := range d.blocks {
		for i, old := range b.removed {
			own := words.SplitName(old.component())
			if len(own) == 0 || !slices.Contains(names, own[len(own)-1]) && (len(own[0]) < 3 || !slices.Contains(names, own[0])) || !b.shows(onPage) {
				continue
			}
			c := b.change(i)
			if was, is := c.old.handlers(), c.now.handlers(); is != "" && !c.sameCode(was, is) {
				return fmt.Sprintf("changes what <%s> does in %s, %s", old.component(), b.file, difference(was, is))
			}
		}
	}
	return ""
}

// Shows reports whether the change's hunk has a tag whose text passes a test.
func (c Change) Shows(test func(string) bool) bool { return c.block.shows(test) }

func (b *block) shows(test func(string) bool) bool {
	for _, line := range b.hunk.Lines {
		if slices.ContainsFunc(cut(line.Line, 0, 0), func(p *piece) bool { return test(p.attributes()[""]) }) {
			return true
		}
	}
	return false
}

var (
	plumbing   = strings.Fields("handle handler on this props scope e ev event target value click return void javascript async await")
	parameters = regexp.MustCompile(`\(([\w\s,{}]*)\)\s*=>|(\w+)\s*=>`)
	literal    = regexp.MustCompile(`'[^']*'|"[^"]*"`)
	reference  = regexp.MustCompile(`^[\w.$]+(\(\))?$`)
)

// meaning returns the words of a handler, field name or address that say what it does.
func meaning(code string) []string {
	own := plumbing
	for _, found := range parameters.FindAllStringSubmatch(code, -1) {
		own = slices.Concat(own, words.SplitName(found[1]+found[2]))
	}
	code = literal.ReplaceAllStringFunc(code, func(text string) string {
		if strings.Contains(text, " ") {
			return "" // a message may be reworded
		}
		return text
	})
	return words.Without(words.SplitNumbered(code), own)
}

// sameCode reports whether new code still does all that the old did, as this.handleSave does for save. It may have moved
// into a function of its own.
func (c Change) sameCode(was, is string) bool {
	now := meaning(is)
	if len(now) == 0 {
		return true
	}
	if reference.MatchString(is) && !reference.MatchString(was) {
		now = append(now, c.block.in.code()...)
	}
	return says(now, meaning(was))
}

// says reports whether some words hold each word of a piece of code, as often as it does.
func says(have, code []string) bool {
	have = slices.Clone(have)
	for _, word := range code {
		at := slices.Index(have, word)
		if at < 0 {
			at = slices.IndexFunc(have, func(other string) bool { return words.Covers([]string{other}, []string{word}) > 0 })
		}
		if at < 0 {
			return false
		}
		have = slices.Delete(have, at, at+1)
	}
	return true
}

// code returns the words of the added lines that are no markup.
func (f *file) code() (all []string) {
	for _, p := range f.added {
		if !p.tag {
			all = append(all, words.SplitNumbered(p.text)...)
		}
	}
	return all
}

// keeps reports whether a handler has moved to another tag of the file or into its script, or given way to a field's name
// in a form library.
func (f *file) keeps(code string) bool {
	wanted := meaning(code)
	return says(f.code(), wanted) || slices.ContainsFunc(f.added, func(p *piece) bool {
		name := p.attributes()["name"]
		return says(words.SplitNumbered(p.handlers()), wanted) || name != "" && strings.Contains(code, name)
	})
}

// handlers returns the code of all of a tag's handlers.
func (p *piece) handlers() (code string) {
	for _, name := range slices.Sorted(maps.Keys(p.attributes())) {
		if handler.MatchString(name) {
			code += p.attributes()[name] + " "
		}
	}
	return strings.TrimSpace(code)
}

const longestQuote = 50

// difference quotes two pieces of code from where they part.
func difference(was, is string) string {
	a, b := []rune(was), []rune(is)
	same := 0
	for same < min(len(a), len(b)) && a[same] == b[same] {
		same++
	}
	if from := same - longestQuote/3; max(len(a), len(b)) > longestQuote && from > 0 {
		a, b = append([]rune("…"), a[from:]...), append([]rune("…"), b[from:]...)
	}
	return fmt.Sprintf("from %q to %q", plain.Clip(string(a), longestQuote), plain.Clip(string(b), longestQuote))
}

// addsWords reports whether the added lines still name something in code, as a form library's own wiring would.
func (b *block) addsWords(name string) bool {
	wanted := words.SplitName(name)
	return slices.ContainsFunc(b.added, func(p *piece) bool {
		code := words.SplitName(label.ReplaceAllString(strings.Replace(p.text, p.attributes()[""], "", 1), ""))
		return len(wanted) == 0 || slices.Contains(code, wanted[len(wanted)-1])
	})
}

var label = regexp.MustCompile(`\b(id|for|htmlFor|class|className|placeholder|aria-label)="[^"]*"`)
