package harden

import (
	"strings"
	"testing"

	"github.com/darn-dev/darn/probe"
	"github.com/darn-dev/darn/probe/page"
	"github.com/darn-dev/darn/triage/address"
	"github.com/darn-dev/darn/triage/source"
)

func change(t *testing.T, old, with string) address.Choice {
	t.Helper()
	use, err := source.ParseLocator(old)
	links, failed := source.ParseLocator(with)
	if err != nil || failed != nil {
		t.Fatal(err, failed)
	}
	return address.Choice{Use: use, To: len(use), With: links}
}

func TestAChangeMayNotHollowOutACheck(t *testing.T) {
	expect := func(expression string, texts ...probe.ExpectedText) probe.Call {
		return probe.Call{Method: "_expect", Value: expression, Texts: texts}
	}
	click, found := probe.Call{Method: "click"}, []*page.Element{{Role: "listitem", Text: "Saved draft"}}
	for _, c := range []struct {
		old, with string
		call      probe.Call
		want      string
	}{
		{".toast", "getByText('Saved')", expect("to.have.text", probe.ExpectedText{Pattern: "^saved"}), "contain the value"},
		{".toast", "getByText('Saved')", probe.Call{Method: "textContent"}, "contain the value"},
		{".link", `a[href="/cart"]`, expect("to.have.attribute.value", probe.ExpectedText{String: "/cart"}), "contain the value"},
		{".toast", "getByText('Saved')", expect("to.be.hidden"), "other wording"},
		{".tab.active", "getByTestId('tab')", expect("to.be.visible"), "state"},
		{"li:nth-child(1)", "getByTestId('draft')", expect("to.be.visible"), "order"},
		{"li:nth-child(1)", "getByTestId('draft')", click, ""},
		{".toast", "getByTestId('toast')", expect("to.be.hidden"), ""},
		{".toast", "getByLabel('Notice')", expect("to.have.text", probe.ExpectedText{String: "Saved draft"}), ""},
	} {
		if got := hollows(change(t, c.old, c.with), c.call, found); !strings.Contains(got, c.want) || c.want == "" && got != "" {
			t.Errorf("%s → %s at %s: %q, want %q", c.old, c.with, c.call.Name(), got, c.want)
		}
	}
}

func TestOnlyASturdierLocatorIsWorthAChange(t *testing.T) {
	button := []*page.Element{{Tag: "button", Role: "button"}}
	for with, want := range map[string]bool{
		"getByRole('button', { name: 'Pay' })": true, "#pay": true, "getByTestId('pay')": true,
		".other": false, "form button": false, "getByRole('button')": false, "getByTestId('pay').nth(1)": false,
		"getByRole('button', { name: 'Pay $42' })": false, "getByRole('button', { name: 'Pay Quentin' })": false,
	} {
		if got := sturdier(change(t, ".btn", with), button, []string{"Quentin"}); got != want {
			t.Errorf("%s: %v", with, got)
		}
	}
}
