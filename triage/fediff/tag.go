package fediff

import (
	"fmt"
	"html"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/darn-dev/darn/triage/words"
)

var (
	attribute = regexp.MustCompile(`([\w@:().\[\]-]+)=(?:"([^"]*)"|'([^']*)'|\{([^{}]*)\})`)
	tagText   = regexp.MustCompile(`[^=]>([^<>]+)(?:<|$)`)
	// purpose matches the attributes that say what a control does, in HTML, JSX, Vue, Svelte and Angular.
	purpose = regexp.MustCompile(`(?i)^:?(href|to|routerLink|action|formaction|value|(on:?|@|v-on:|\()(click|submit|press|change)\)?)$|` + binding.String())
	binding = regexp.MustCompile(`(?i)^(:?name|formControlName|v-model|bind:(value|checked))$`)
)

// attributes returns a tag's attributes, and under "" the text after it.
func (p *piece) attributes() map[string]string {
	if p == nil {
		return nil
	}
	return p.parts()
}

func partsOf(text string) map[string]string {
	all := map[string]string{}
	for _, found := range attribute.FindAllStringSubmatch(text, -1) {
		all[found[1]] = html.UnescapeString(strings.Join(found[2:], ""))
	}
	if found := tagText.FindStringSubmatch(text); found != nil {
		all[""] = strings.Join(strings.Fields(html.UnescapeString(found[1])), " ")
	}
	return all
}

// Describes counts the attributes that the changed tag spells out just as an element has them.
func (c Change) Describes(attributes map[string]string) (n int) {
	for name, value := range c.now.attributes() {
		if own, has := attributes[name]; has && own == value {
			n++
		}
	}
	return n
}

// Formerly returns what the tag said where it now has a wording, or "" if the diff does not show that.
func (c Change) Formerly(wording string) string {
	old, now := c.old.attributes(), c.now.attributes()
	for _, part := range slices.Sorted(maps.Keys(now)) {
		worded := slices.Contains([]string{"", "aria-label", "label", "placeholder", "title", "alt"}, part)
		if worded && now[part] == wording && !hole.MatchString(old[part]) {
			return old[part]
		}
	}
	return ""
}

// Rewiring says, as a clause, how the tag has come to lead elsewhere, call something else or feed another field, or
// returns "". One control written over another, or renamed and broken, looks in a diff just like a rename but for this.
func (c Change) Rewiring() string {
	old, now := c.old.attributes(), c.now.attributes()
	for _, name := range slices.Sorted(maps.Keys(old)) {
		was := old[name]
		is, kept := now[name]
		switch {
		case !purpose.MatchString(name) || name == "value" && (old["type"] == "submit" || old["type"] == "button"):
		case kept && !sameTarget(was, is):
			return fmt.Sprintf("changes its %s from %q to %q", name, was, is)
		case !kept && c.now != nil && binding.MatchString(name) && !c.block.addsWords(was):
			return fmt.Sprintf("takes away its %s, %q", name, was)
		}
	}
	return ""
}

// sameTarget reports whether two handlers, fields or addresses differ only as save and this.handleSave do.
func sameTarget(was, is string) bool {
	a, b := words.Without(words.SplitNumbered(was), plumbing), words.Without(words.SplitNumbered(is), plumbing)
	return len(a) == 0 || len(b) == 0 || max(words.Covers(a, b), words.Covers(b, a)) >= 0.8
}

var plumbing = strings.Fields("handle handler on this props e event click return void javascript")

// addsWords reports whether the added lines still name something in code, as a form library's own wiring would.
func (b *block) addsWords(name string) bool {
	wanted := words.SplitName(name)
	return slices.ContainsFunc(b.added, func(p *piece) bool {
		code := words.SplitName(strings.Replace(p.text, p.attributes()[""], "", 1))
		return len(wanted) == 0 || slices.Contains(code, wanted[len(wanted)-1])
	})
}
