package report

import "testing"

func TestParseError(t *testing.T) {
	for name, c := range map[string]struct {
		text string
		want Cause
	}{
		"not found": {
			"Error: expect(locator).toBeVisible() failed\n\nLocator: getByText('Hi')\nExpected: visible\nError: element(s) not found\n\nCall log:\n  - waiting for getByText('Hi')\n\n    at Cart.open (C:\\ci\\cart.ts:3:9)",
			Cause{Headline: "expect(locator).toBeVisible() failed", Locator: "getByText('Hi')", Expected: "visible", Missing: true, At: "C:/ci/cart.ts:3"},
		},
		"wrong value": {
			"Error: expect(locator).toHaveText(expected)\n\nLocator: locator('#sum')\nExpected string: \"42\"\nReceived string: \"41\"\nCall log:\n  - waiting for locator('#sum')\n    9 × locator resolved to <b>41</b>\n",
			Cause{Headline: "expect(locator).toHaveText(expected)", Locator: "locator('#sum')", Expected: `"42"`, Received: `"41"`, Resolved: true},
		},
		"ambiguous": {
			"Error: strict mode violation: getByText('Tier') resolved to 2 elements:\n    1) <b>",
			Cause{Headline: "strict mode violation: getByText('Tier') resolved to 2 elements:", Locator: "getByText('Tier')", Several: true},
		},
		"an innocent locator in the excerpt": {
			"Error: no\n\n  4 | await page.getByText('Hi').click();\n> 5 | throw new Error('no');\n    |       ^\n    at /ci/a (new)/a.ts:5:7",
			Cause{Headline: "no", Source: "throw new Error('no');", At: "/ci/a (new)/a.ts:5"},
		},
	} {
		got := ParseError(c.text)
		got.Message = ""
		equal(t, name, got, c.want)
	}
}
