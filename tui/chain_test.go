package tui

import (
	"slices"
	"testing"

	"github.com/darn-dev/darn/triage/store"

	"github.com/muesli/termenv"

	"github.com/darn-dev/darn/themes"
	"github.com/darn-dev/darn/tui/layout"
)

func TestOnlyUnchangedLinksAreLeftOut(t *testing.T) {
	const old = "getByRole('row').filter({ hasText: 'A' }).getByText('Remove')"
	for chain, want := range map[string]string{
		"getByRole('row').filter({ hasText: 'A' }).getByText('Delete')": "….getByText('Delete')",
		"getByRole('row').filter({ hasText: 'B' }).getByText('Remove')": "….filter({ hasText: 'B' }).getByText('Remove')",
		"getByRole('row').first().getByText('Remove')":                  "getByRole('row').first().getByText('Remove')",
		"getByRole('row')": "getByRole('row')",
	} {
		if got := changedPart(chain, old); got != want {
			t.Errorf("%s is shown as %s, want %s", chain, got, want)
		}
	}
}

func TestDiffDropsSharedIndentation(t *testing.T) {
	got := layout.Diff(themes.New(themes.Dark(), termenv.Ascii), "a.ts:1\n     <p>\n-      a\n+      b\n \n     </p>\n", 40)
	if want := []string{"a.ts:1", "  <p>", "-   a", "+   b", "  ", "  </p>"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestBrokenPartKeepsTheName(t *testing.T) {
	p := &store.Proposal{Locator: "getByRole('row', { name: 'Merino' }).getByRole('link', { name: 'Proceed to checkout', exact: true })"}
	for width, want := range map[int]string{
		120: p.Locator, 70: "….getByRole('link', { name: 'Proceed to checkout', exact: true })", 40: "… link 'Proceed to checkout'",
	} {
		if got := brokenPart(p, width); got != want {
			t.Errorf("in %d cells it is %q, want %q", width, got, want)
		}
	}
}
