package tui

import (
	"regexp"
	"strings"

	"github.com/darn-dev/darn/triage/store"
	"github.com/darn-dev/darn/tui/layout"
)

// Locators are long and panes are narrow. These shorten and fold them for display only.

var nextLink = regexp.MustCompile(`\)\.(getBy\w+|locator|filter|frameLocator)\(`)

// links splits a chain before each call that finds elements. All but the first part start with their dot.
func links(chain string) (parts []string) {
	from := 0
	for _, at := range nextLink.FindAllStringIndex(chain, -1) {
		parts, from = append(parts, chain[from:at[0]+1]), at[0]+1
	}
	return append(parts, chain[from:])
}

// changedPart leaves out the first links of a chain, as far as another chain starts with them too.
func changedPart(chain, other string) string {
	parts, others, same := links(chain), links(other), 0
	for same < len(parts)-1 && same < len(others) && parts[same] == others[same] {
		same++
	}
	if same == 0 {
		return chain
	}
	return "…" + strings.Join(parts[same:], "")
}

var roleAndName = regexp.MustCompile(`\.?getByRole\(['"](\w+)['"], \{ name: (.+?)(?:, exact: true)? \}\)`)

// In a column narrower than this few roles fit in full, so all are shortened alike.
const narrowColumn = 50

// brokenPart is a proposal's locator if it fits. Otherwise it starts at the link that most likely broke and, if that is
// still too long, gives up syntax before it gives up the name.
func brokenPart(p *store.Proposal, width int) string {
	text := p.Locator
	if other := text; layout.Width(text) > width {
		if p.Choice() != nil {
			other = p.Choice().Locator
		}
		text = changedPart(text, other)
	}
	if layout.Width(text) > width || width < narrowColumn {
		text = strings.TrimSpace(roleAndName.ReplaceAllString(text, " $1 $2"))
	}
	return text
}

// foldChain breaks a long chain between links and before options, which reads better than at the last space that fits.
func foldChain(chain string, width int) string {
	if layout.Width(chain) <= width {
		return chain
	}
	parts := links(chain)
	for i, part := range parts {
		if layout.Width(part) > width {
			parts[i] = strings.Replace(part, ", {", ",\n  {", 1)
		}
	}
	return strings.Join(parts, "\n")
}
