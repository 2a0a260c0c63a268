package fediff

import (
	"html"
	"maps"
	"regexp"
	"slices"
	"strings"
)

var (
	attributeName = regexp.MustCompile(`([\w@:().\[\]-]+)=["'{]`)
	tagText       = regexp.MustCompile(`[^=]>([^<>]+)(?:<|$)`)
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
	for {
		at := attributeName.FindStringSubmatchIndex(text)
		if at == nil || strings.Contains(text[:at[0]], ">") && len(all) > 0 {
			break
		}
		value, rest := enclosed(text[at[1]-1:])
		all[text[at[2]:at[3]]], text = html.UnescapeString(value), " "+rest
	}
	if found := tagText.FindStringSubmatch(text); found != nil {
		all[""] = strings.Join(strings.Fields(html.UnescapeString(found[1])), " ")
	}
	return all
}

// enclosed splits off what stands between the quotes or braces with which a text begins. Braces nest.
func enclosed(text string) (inside, rest string) {
	if text[0] != '{' {
		inside, rest, _ = strings.Cut(text[1:], text[:1])
		return inside, rest
	}
	depth := 0
	for i, r := range text {
		if depth += nesting(r, '{', '}'); depth == 0 {
			return text[1:i], text[i+1:]
		}
	}
	return text[1:], ""
}

// nesting is by how much a character changes the depth of some brackets.
func nesting(r, opening, closing rune) int {
	switch r {
	case opening:
		return 1
	case closing:
		return -1
	}
	return 0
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

var moduleClass = regexp.MustCompile(`(?i)\b(?:styles?|classes|css)(?:\.|\[['"])([\w-]+)`)

// Styles returns the one of an element's classes that the changed tag takes from a CSS module, or "".
func (c Change) Styles(classes []string) string {
	parts := c.now.attributes()
	for _, found := range moduleClass.FindAllStringSubmatch(parts["class"]+parts["className"]+parts[":class"], -1) {
		for _, class := range classes {
			if strings.Contains(class+"_", "_"+found[1]+"_") || strings.HasPrefix(class, found[1]+"_") {
				return class
			}
		}
	}
	return ""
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
