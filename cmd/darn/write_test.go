package main

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	standin "github.com/darn-dev/darn/internal/standin/model"
	"github.com/darn-dev/darn/internal/testkit"
	"github.com/darn-dev/darn/triage/write"
)

const couponPage = `<main><h1>Cart</h1><label>Member code <input id="member"></label><p data-testid="total">$42</p>
<button onclick="document.querySelector('p').textContent = '$40'">Apply coupon</button>`

// couponTest is a model's answer: a spec that opens the cart and then takes these steps.
func couponTest(steps ...string) standin.Reply {
	return standin.JSON(map[string]string{"code": "const { test, expect } = require('@playwright/test');\nconst { openCart } = require('../pages/cart');\n\n" +
		"test('a coupon lowers the total', { tag: '@CART-2' }, async ({ page }) => {\n  await openCart(page);\n  " + strings.Join(steps, "\n  ") + "\n});\n"})
}

func clicks(role, name string) string {
	return fmt.Sprintf("await page.getByRole('%s', { name: '%s' }).click();", role, name)
}

func totalIs(text string) string {
	return "await expect(page.getByTestId('total')).toHaveText('" + text + "');"
}

func newWriting(t *testing.T, page string, replies ...standin.Reply) (cartSuite, *standin.Server) {
	s := newCartSuite(t, page, map[string]string{
		"AGENTS.md":      "Titles are in lower case.",
		"scenarios.yaml": "Cart:\n  - {id: CART-2, title: Apply a coupon}\n",
		"pages/cart.js": `exports.openCart = async (page) => {
  if (process.env.OPENAI_API_KEY) throw new Error('the test has the key of the model');
  await page.goto('/cart');
  await page.getByLabel('Member code').fill('tangerine-owl');
};
`,
		"tests/cart.spec.js": `const { test, expect } = require('@playwright/test');
const { openCart } = require('../pages/cart');

test('shows the cart', async ({ page }) => {
  await page.goto('/cart');
  await expect(page.getByRole('heading')).toBeVisible();
});
`})
	model := standin.Start(standin.Options{}, standin.InTurn(replies...))
	t.Cleanup(model.Close)
	s.env = append(s.env, model.Env()...)
	return s, model
}

func statuses(result write.Result) (all string) {
	for _, attempt := range result.Attempts {
		all += string(attempt.Status) + " "
	}
	return all + "→ " + string(result.Status)
}

func TestWriteSucceedsOnASecondAttempt(t *testing.T) {
	s, model := newWriting(t, couponPage, couponTest(clicks("button", "Redeem"), totalIs("$40")), couponTest(clicks("button", "Apply coupon"), totalIs("$40")))
	var result write.Result
	output := s.darn(0, &result, "write", "--url", s.url, "--scenario", "cart-2", "--catalogue", "scenarios.yaml")
	if statuses(result) != "failed passed → passed" || result.File != "tests/cart-2-apply-a-coupon.spec.js" {
		t.Fatal(output)
	}
	s.isUntouched()

	asked := model.Requests()
	s.says(asked[0].System, "Titles are in lower case.")
	s.says(asked[0].User, "Apply a coupon", `role="button" name="Apply coupon"`, "exports.openCart", "getByLabel('Member code')")
	s.says(asked[1].User, "Timeout", "The line: "+clicks("button", "Redeem"), "at /cart")
	if all := fmt.Sprint(asked); strings.Contains(all, "tangerine-owl") || strings.Contains(all, "<button") {
		t.Errorf("the model saw a typed value or markup:\n%s", all)
	}

	s.darn(0, nil, "approvals", "accept", result.ID)
	if got := testkit.ReadFile(t, s.dir, result.File); got != result.Code || !strings.Contains(got, "Apply coupon") {
		t.Errorf("the new spec reads:\n%s", got)
	}
}

func TestWriteGivesUpAfterThreeAttempts(t *testing.T) {
	elsewhere := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("the test left the deployment") }))
	defer elsewhere.Close()
	s, model := newWriting(t, couponPage+`<a href="`+elsewhere.URL+`">Offers</a>`,
		couponTest(totalIs("$30")), couponTest(clicks("link", "Offers"), totalIs("$30")), couponTest(clicks("button", "Apply coupon"), totalIs("$30")))
	var result write.Result
	output := s.darn(1, &result, "write", "--url", s.url, "--gap", "/cart")
	if statuses(result) != "failed failed failed → skipped" || len(model.Requests()) != 3 {
		t.Fatal(output)
	}
	s.says(result.Attempts[1].Reason, "would run against "+elsewhere.URL)
	s.isUntouched()

	s.says(s.darn(1, nil, "approvals", "accept", "--all"), "in doubt")
	s.says(s.darn(0, nil, "approvals", "accept", result.ID), "as a skipped test")
	s.says(testkit.ReadFile(t, s.dir, "tests/cart-2.spec.js"), `expected "$30", received "$40".`+"\ntest.skip('a coupon lowers the total'", totalIs("$30"))
}

func TestWriteRefusesATestThatMissesItsGap(t *testing.T) {
	onGap := couponTest("await page.goto('/cart/2');", totalIs("$42"))
	s, _ := newWriting(t, couponPage, couponTest(totalIs("$42")), onGap)
	var result write.Result
	output := s.darn(0, &result, "write", "--url", s.url, "--gap", "/cart/:id")
	if statuses(result) != "refused passed → passed" {
		t.Fatal(output)
	}
	s.says(result.Attempts[0].Reason, "does nothing on /cart/:id")
}

func TestWriteRefusesAWeakenedAssertion(t *testing.T) {
	apply := clicks("button", "Apply coupon")
	s, _ := newWriting(t, couponPage, couponTest(apply, totalIs("$30")), couponTest(apply, totalIs("$40")),
		couponTest(apply, "await expect(page.getByTestId('total')).toBeVisible();"))
	var result write.Result
	output := s.darn(1, &result, "write", "--url", s.url, "a coupon takes $12 off")
	if statuses(result) != "failed refused refused → skipped" {
		t.Fatal(output)
	}
	s.says(result.Attempts[1].Reason, "weakened")
	s.says(result.Attempts[2].Reason, "weakened")
	s.says(result.Code, "test.skip(", totalIs("$30"))
}

func TestWriteRefusesCodeThatReachesOutsideTheTest(t *testing.T) {
	s, model := newWriting(t, couponPage, couponTest("require('fs').writeFileSync('written.txt', 'x');", totalIs("$42")),
		couponTest("await page.getByLabel('Member code').fill(process.env.HOME);", totalIs("$42")), couponTest("await page.evaluate('1');", totalIs("$42")))
	var result write.Result
	output := s.darn(1, &result, "write", "--url", s.url, "--suggestion", "tests/cart.spec.js:4")
	if statuses(result) != "refused refused refused → refused" || len(s.waiting()) != 0 {
		t.Fatal(output)
	}
	s.says(model.Requests()[2].User, "only checks a heading", "reaches outside the test")
	s.isUntouched()

	s.says(s.darn(2, nil, "write", "--url", s.url, "--file", "tests/cart.spec.js", "anything"), "changes no existing file")
	s.says(s.darn(2, nil, "write", "--url", s.url, "--file", "../up.spec.js", "anything"), "outside the suite")
	s.env = append(s.env, "OPENAI_API_KEY=", "AZURE_OPENAI_API_KEY=")
	s.says(s.darn(2, nil, "write", "--url", s.url, "anything"), "Set OPENAI_API_KEY")
}
