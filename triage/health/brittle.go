package health

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/darn-dev/darn/probe/locator"
	"github.com/darn-dev/darn/triage/words"
)

// Brittle is one link of a locator that a harmless change to the frontend would break.
type Brittle struct {
	Site     locator.Site `json:"site"`
	Source   string       `json:"locator"`
	Severity Risk         `json:"severity"`
	Reason   string       `json:"reason"`
	Tests    []TestRef    `json:"tests"`
	// Use is the whole chain in the first of the tests, with its stacks, and Link the index of the brittle one in it.
	Use  locator.Locator `json:"use"`
	Link int             `json:"link"`
}

// TestRef names a test.
type TestRef struct {
	File  string `json:"file"`
	Line  int    `json:"line"`
	Title string `json:"title"`
}

var (
	quotedText  = regexp.MustCompile(`"[^"]*"|'[^']*'|\{[^}]*\}`)
	classOrID   = regexp.MustCompile(`[.#]((?:[\w-]|\\.)+)`)
	xpath       = regexp.MustCompile(`^(xpath=|\(*\.{0,2}/|\.\.)`)
	byPosition  = regexp.MustCompile(`:nth-|:(first|last)-(child|of-type)|\[\d+\]|nth=`)
	styleClass  = regexp.MustCompile(`\.[A-Za-z_]|\[class`)
	combinators = regexp.MustCompile(`\s*[>+~]\s*|\s+`)
)

// Brittleness says why a link is brittle, as a clause that follows it, or returns "".
func Brittleness(link locator.Link) string {
	_, reason := brittleness(link)
	return reason
}

// PicksByPosition reports whether a link depends on the order of elements.
func PicksByPosition(link locator.Link) bool {
	return link.Positional() || link.Method == locator.CSS && byPosition.MatchString(quotedText.ReplaceAllString(link.Arg.Value, ""))
}

// brittleness says why a link is brittle, or gives no reason.
func brittleness(link locator.Link) (Risk, string) {
	if link.Method == locator.Nth {
		return Medium, "picks by position"
	}
	if link.Method != locator.CSS && link.Method != locator.FrameLocator {
		return "", ""
	}
	selector := quotedText.ReplaceAllString(link.Arg.Value, "")
	switch {
	case strings.HasPrefix(selector, "text="):
	case xpath.MatchString(selector) && (byPosition.MatchString(selector) || strings.Count(strings.ReplaceAll(selector, "//", "/"), "/") > 2):
		return High, "follows the page's structure in XPath"
	case xpath.MatchString(selector):
		return Medium, "is XPath, which depends on tags and nesting"
	case slices.ContainsFunc(classOrID.FindAllStringSubmatch(selector, -1), func(name []string) bool { return words.Generated(strings.ReplaceAll(name[1], `\`, "")) }):
		return High, "has a generated class or id"
	case !strings.Contains(selector, ",") && len(combinators.FindAllString(selector, -1)) > 2:
		return High, "follows the page's structure"
	case byPosition.MatchString(selector):
		return Medium, "picks by position"
	case styleClass.MatchString(selector):
		return Low, "depends on a styling class"
	}
	return "", ""
}

func (s *Suite) brittle() []Brittle {
	found := []Brittle{}
	index := map[locator.Site]int{} // -1 for a link that is sound
	for _, spec := range s.Specs {
		for _, test := range spec.Tests {
			ref := TestRef{spec.File, test.Line, test.Title}
			for _, step := range test.Steps {
				for i, link := range step.Locator {
					at, seen := index[link.Stack[0]]
					if !seen {
						at = -1
						if severity, reason := brittleness(link); reason != "" {
							at, found = len(found), append(found, Brittle{link.Stack[0], link.String(), severity, reason, nil, step.Locator, i})
						}
						index[link.Stack[0]] = at
					}
					if at >= 0 && (found[at].Tests == nil || found[at].Tests[len(found[at].Tests)-1] != ref) {
						found[at].Tests = append(found[at].Tests, ref)
					}
				}
			}
		}
	}
	slices.SortStableFunc(found, func(a, b Brittle) int {
		return cmp.Or(a.Severity.rank()-b.Severity.rank(), len(b.Tests)-len(a.Tests), cmp.Compare(a.Site.File, b.Site.File), a.Site.Line-b.Site.Line)
	})
	return found
}
