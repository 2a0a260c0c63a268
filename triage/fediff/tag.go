package fediff

import (
	"html"
	"maps"
	"regexp"
	"slices"
	"strings"
)

var (
	attribute = regexp.MustCompile(`([\w@:().\[\]-]+)=(?:"([^"]*)"|'([^']*)'|\{([^{}]*)\})`)
	tagText   = regexp.MustCompile(`[^=]>([^<>]+)(?:<|$)`)
	// purpose matches the attributes that say what a control does, in HTML, JSX, Vue, Svelte and Angular.
	purpose = regexp.MustCompile(`(?i)^:?(href|to|routerLink|action|formaction|name|formControlName|v-model|bind:value|(on:?|@|v-on:|\()(click|submit|press)\)?)$`)
)

// parts returns a tag's attributes, and under "" the text after it.
func (p *piece) parts() map[string]string {
	all := map[string]string{}
	if p == nil {
		return all
	}
	for _, found := range attribute.FindAllStringSubmatch(p.text, -1) {
		all[found[1]] = html.UnescapeString(strings.Join(found[2:], ""))
	}
	if found := tagText.FindStringSubmatch(p.text); found != nil {
		all[""] = strings.Join(strings.Fields(html.UnescapeString(found[1])), " ")
	}
	return all
}

// Describes counts the attributes that the changed tag spells out just as an element has them.
func (c Change) Describes(attributes map[string]string) (n int) {
	for name, value := range c.now.parts() {
		if own, has := attributes[name]; has && own == value {
			n++
		}
	}
	return n
}

// Formerly returns what the tag said where it now has a wording, or "" if the diff does not show that.
func (c Change) Formerly(wording string) string {
	old, now := c.old.parts(), c.now.parts()
	for _, part := range slices.Sorted(maps.Keys(now)) {
		worded := slices.Contains([]string{"", "aria-label", "label", "placeholder", "title", "alt"}, part)
		if worded && now[part] == wording && !hole.MatchString(old[part]) {
			return old[part]
		}
	}
	return ""
}

// Repurposed reports whether the tag now leads elsewhere, calls something else or feeds another field. One control
// written over another looks in a diff just like a rename, but for this.
func (c Change) Repurposed() bool {
	old := c.old.parts()
	for part, value := range c.now.parts() {
		if was, had := old[part]; had && was != value && purpose.MatchString(part) {
			return true
		}
	}
	return false
}
