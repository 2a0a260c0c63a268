package address_test

import (
	"testing"

	"github.com/darn-dev/darn/internal/config"
	"github.com/darn-dev/darn/probe"
	"github.com/darn-dev/darn/probe/locator"
	"github.com/darn-dev/darn/probe/page"
	"github.com/darn-dev/darn/probe/page/pagetest"
	"github.com/darn-dev/darn/triage/address"
	"github.com/darn-dev/darn/triage/source"
	"github.com/darn-dev/darn/triage/verdict"
)

// literals is source in which every link is a literal that can be edited.
type literals struct{}

func (literals) Plan(locator.Locator, int, int, locator.Locator) (*source.Rewrite, error) {
	return &source.Rewrite{}, nil
}
func (literals) Parameters(locator.Link) []string { return nil }

func TestSolve(t *testing.T) {
	click := probe.Call{Method: "click", Strict: true}
	saysTwo := probe.Call{Method: "_expect", Value: "to.have.text", Strict: true, Texts: []probe.ExpectedText{{String: "2"}}}
	// The element to address is the one with an x attribute.
	for _, c := range []struct {
		old, body string
		call      probe.Call
		prefer    []string
		want      string
	}{
		{`locator('#pay')`, `<button x data-testid="pay">Pay</button>`, click, nil, `getByRole('button', { name: 'Pay' })`},
		{`locator('#pay')`, `<button x data-testid="pay">Pay</button>`, click, []string{"testid"}, `getByTestId('pay')`},
		{`getByTestId('go')`, `<button x data-testid="pay">Pay</button>`, click, nil, `getByTestId('pay')`},
		{`getByRole('button', { name: 'Tier' })`, `<button x>Tier</button><button>Tier one</button>`, click, nil, `getByRole('button', { name: 'Tier', exact: true })`},
		{`getByRole('dialog').locator('.ok')`, `<button>OK</button><dialog><button x>OK</button></dialog>`, click, nil, `getByRole('dialog').getByRole('button', { name: 'OK' })`},
		{`locator('.page.current')`, `<a class="pg">1</a><a x id="p-two" class="pg pg-active">2</a>`, saysTwo, nil, `locator('.pg-active')`},
		{`locator('.sum')`, `<b x class="css-1x2y3z" id="mui-4821" data-part="amount">2</b><b>3</b>`, saysTwo, nil, `locator('[data-part="amount"]')`},
		{`locator('.row')`, `<div><span x></span><span></span></div>`, click, nil, ""},
	} {
		chain, _ := source.ParseLocator(c.old)
		snapshot := pagetest.Of("<h1>Shop</h1>" + c.body)
		live := func(chains ...locator.Locator) (all [][]*page.Element) {
			for _, chain := range chains {
				found, _ := snapshot.Find(chain)
				all = append(all, found)
			}
			return all
		}
		request := address.Request{
			Scene:   verdict.Scene{Call: c.call, Chain: chain, Sighting: verdict.Sighting{Page: snapshot, Matches: live(address.Prefixes(chain)...)}},
			Finding: verdict.Finding{Targets: live(locator.Locator{locator.Select("[x]")})[0]},
			Source:  literals{}, Live: live, Prefer: c.prefer,
		}
		if c.prefer == nil {
			request.Prefer, request.KeepKind = config.Default().Prefer, true
		}
		got := ""
		if links, err := address.Solve(request); err == nil {
			got = links[len(links)-1][0].Chain().String()
		}
		if got != c.want {
			t.Errorf("%s on %s became %q, want %q", c.old, c.body, got, c.want)
		}
	}
}
