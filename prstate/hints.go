package prstate

import (
	"cmp"
	"context"
	"regexp"
	"slices"
	"strings"

	"github.com/darn-dev/darn/prstate/branch"
	"github.com/darn-dev/darn/prstate/texts"
	"github.com/darn-dev/darn/triage"
	"github.com/darn-dev/darn/triage/store"
)

var (
	quoted   = regexp.MustCompile(`"([^"]{3,200})"|“([^”]{3,200})”|'([^']{3,200})'`)
	notASite = regexp.MustCompile(`\.(?:spec|test)\.\w+$|\.(?:md|snap|lock|log)$`)
)

// hints finds where a website's wrong text is written, when the site's source shares the repository with its tests.
// It names a place only if the text stands in exactly one.
func (f *Flow) hints(ctx context.Context, summary triage.Summary) map[string]texts.Hint {
	hints := map[string]texts.Hint{}
	for _, entry := range summary.Regressions {
		p := texts.Culprit(summary, entry)
		if f.branch == nil || !f.writer.Issue || p == nil {
			continue
		}
		has, want := wording(p)
		if _, done := hints[p.ID]; done || has == "" || want == "" || has == want {
			continue
		}
		matches := slices.DeleteFunc(f.branch.Search(ctx, has), func(m branch.Match) bool { return notASite.MatchString(m.File) })
		if len(matches) == 1 {
			hints[p.ID] = texts.Hint{Place: matches[0].File + ":" + matches[0].Line, Has: has, Want: want}
		}
	}
	return hints
}

// wording returns the text that the page has, and the text that the test expects in its place.
func wording(p *store.Proposal) (has, want string) {
	has, want = lastQuoted(p.Observed), lastQuoted(p.Expected)
	if p.Kind == store.FailedStep {
		return cmp.Or(has, strings.TrimSpace(p.Observed)), cmp.Or(want, strings.TrimSpace(p.Expected))
	}
	if p.Before != nil {
		want = cmp.Or(want, p.Before.Name, p.Before.Text)
	}
	return has, cmp.Or(want, lastQuoted(p.Locator))
}

func lastQuoted(text string) string {
	found := quoted.FindAllStringSubmatch(text, -1)
	if len(found) == 0 {
		return ""
	}
	return cmp.Or(found[len(found)-1][1:]...)
}
