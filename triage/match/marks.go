package match

import (
	"regexp"
	"slices"
	"strings"

	"github.com/darn-dev/darn/probe/locator"
	"github.com/darn-dev/darn/probe/page"
	"github.com/darn-dev/darn/triage/words"
)

// Mark is one class or attribute that a selector asks for.
type Mark struct {
	Attribute string // "class" for a class
	Value     string // "" where the attribute only has to be there
	Last      bool   // it is asked of the element itself
	Modifies  bool   // it adds to another mark of the same element, or is named as such marks are
	partly    bool
}

var (
	markSyntax = regexp.MustCompile(`\.([A-Za-z_-][\w-]*)|#[\w-]+|\[@?([\w-]+)(?:([*^$~|]?)=\s*["']?([^"'\]]*)["']?)?\s*\]|contains\(@([\w-]+),\s*["']([^"']+)["']\s*\)|:(checked|disabled)\b`)
	excluded   = regexp.MustCompile(`:(not|has-text|text|text-is)\([^)]*\)|^text=.*`)
	modifier   = regexp.MustCompile(`^(is|has)[-_A-Z]|\w--\w`)
)

// Marks reads the marks of a link's CSS or XPath selector, if it has one.
func Marks(link locator.Link) []Mark {
	if link.Method != locator.CSS {
		return nil
	}
	selector := excluded.ReplaceAllString(link.Arg.Value, "")
	var marks []Mark
	all, last := markSyntax.FindAllStringSubmatchIndex(selector, -1), LastCompound(selector)
	for i, at := range all {
		part := func(template string) string { return string(markSyntax.ExpandString(nil, template, selector, at)) }
		mark := Mark{Attribute: part("$2$5$7"), Value: part("$1$4$6"), Last: at[0] >= last, partly: part("$3$5") != ""}
		if part("$1") != "" {
			mark.Attribute = "class"
		}
		mark.Modifies = i > 0 && all[i-1][1] == at[0] || mark.Prefixed() || mark.Value == "" || mark.Value == "true"
		if mark.Attribute != "" && !words.Numeric(mark.Attribute) {
			marks = append(marks, mark)
		}
	}
	return marks
}

func (m Mark) String() string {
	switch {
	case m.Attribute == "class":
		return page.Quote(m.Value)
	case m.Value == "":
		return m.Attribute
	}
	return m.Attribute + "=" + page.Quote(m.Value)
}

// Prefixed reports a class that is named as a state or variant, such as is-open or card--wide.
func (m Mark) Prefixed() bool { return m.Attribute == "class" && modifier.MatchString(m.Value) }

// On reports whether an element has the mark.
func (m Mark) On(e *page.Element) bool {
	value, has := e.Attrs[m.Attribute]
	switch {
	case m.Value == "" && slices.Contains(page.RoleStates, m.Attribute):
		return slices.Contains(e.States(), m.Attribute)
	case m.partly || m.Value == "":
		return has && strings.Contains(value, m.Value)
	}
	return value == m.Value || m.Attribute == "class" && slices.Contains(e.Classes(), m.Value)
}

// Names reports a mark that says which element it is or what it is called, and nothing of its state.
func (m Mark) Names() bool {
	naming := []string{"id", "name", "for", "href", "src", "type", "role", "title", "alt", "placeholder", "aria-label", "contenteditable", "tabindex"}
	return slices.Contains(naming, m.Attribute) || identifyingData.MatchString(m.Attribute) || words.Generated(m.Value)
}

var identifyingData = regexp.MustCompile(`(?i)^data-.*(id|key|name|test|cy|qa|field|index)$`)

// HoldsData reports an attribute whose value is the app's data, such as data-status.
func (m Mark) HoldsData() bool { return m.Attribute != "class" && !m.Names() }

// Says returns the words of a mark that the classes beside it do not have: "done" for task--done beside task.
func (m Mark) Says(classes []string) []string {
	own := words.SplitNumbered(m.Value)
	if m.Value == "" || m.Value == "true" {
		own = words.SplitName(m.Attribute)
	}
	others := slices.DeleteFunc(slices.Clone(classes), func(class string) bool { return class == m.Value })
	return words.Without(own, append(ClassWords(strings.Join(others, " ")), "is", "has", "data", "aria"))
}
