package locator

import "testing"

func TestString(t *testing.T) {
	pay := Named("button", "Pay")
	pay.Exact, pay.Stack = true, []Site{{File: "a.ts", Line: 1}}
	pattern := func(source, flags string) Locator {
		return Locator{{Method: ByText, Arg: Text{Value: source, Regex: true, Flags: flags}}}
	}
	for want, chain := range map[string]Locator{
		`getByRole('button', { name: 'Pay', exact: true }).first()`: {pay, {Method: First}},
		`filter({ has: page.locator('a'), visible: true }).nth(-1)`: {{Method: Filter, Has: Locator{Select("a")}, Options: map[string]any{"visible": true}}, {Method: Nth, Index: -1}},
		`getByText('it\'s \\ \n\u2028\u001b\u202e 東')`:              {By(ByText, "it's \\ \n\u2028\x1b\u202e 東")},
		`getByText(/a\/b[/]\\\n/i)`:                                 pattern("a/b[/]\\\\\n", "i"),
		`getByText(new RegExp('*a', ''))`:                           pattern("*a", ""),
		`getByText(new RegExp('a', ');run('))`:                      pattern("a", ");run("),
	} {
		if got := chain.String(); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
	if got := (Printer{Quote: '`'}).String("`${x}`"); got != "`\\`\\${x}\\``" {
		t.Errorf("got %s", got)
	}
}
