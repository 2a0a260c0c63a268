<testsuites id="" name="" tests="12" failures="4" skipped="3" errors="2" time="13.771616">
<testsuite name="login.setup.js" timestamp="2027-01-04T11:28:18.251Z" hostname="setup" tests="1" failures="0" skipped="0" time="0.007" errors="1">
<testcase name="signs in" classname="login.setup.js" time="0.007">
<system-out>
<![CDATA[
[[ATTACHMENT|test-results/login.setup.js-signs-in-setup/error-context.md]]

[[ATTACHMENT|test-results/login.setup.js-signs-in-setup-retry1/error-context.md]]
]]>
</system-out>
<error message="the password was refused" type="Error">
<![CDATA[  [setup] › login.setup.js:3:1 › signs in ──────────────────────────────────────────────────────────

    Error: the password was refused

      2 |
      3 | test('signs in', () => {
    > 4 |   throw new Error('the password was refused');
        |         ^
      5 | });
      6 |
        at /ci/shop/tests/login.setup.js:4:9

    Error Context: ../test-results/login.setup.js-signs-in-setup/error-context.md

    Retry #1 ───────────────────────────────────────────────────────────────────────────────────────

    Error: the password was refused

      2 |
      3 | test('signs in', () => {
    > 4 |   throw new Error('the password was refused');
        |         ^
      5 | });
      6 |
        at /ci/shop/tests/login.setup.js:4:9

    Error Context: ../test-results/login.setup.js-signs-in-setup-retry1/error-context.md
]]>
</error>
</testcase>
</testsuite>
<testsuite name="admin.spec.js" timestamp="2027-01-04T11:28:18.251Z" hostname="admin" tests="1" failures="0" skipped="1" time="0" errors="0">
<testcase name="lists users" classname="admin.spec.js">
<skipped>
</skipped>
</testcase>
</testsuite>
<testsuite name="cart (new)/cart.spec.js" timestamp="2027-01-04T11:28:18.251Z" hostname="shop" tests="9" failures="4" skipped="2" time="0.118" errors="0">
<testcase name="cart › opens" classname="cart (new)/cart.spec.js" time="0.002">
<properties>
<property name="scenario" value="CART-1">
</property>
</properties>
</testcase>
<testcase name="cart › counts &lt;items&gt; &amp; &quot;more&quot;" classname="cart (new)/cart.spec.js" time="0.023">
<system-out>
<![CDATA[
[[ATTACHMENT|test-results/cart (new)-cart-cart-counts-items-more--shop/error-context.md]]

[[ATTACHMENT|test-results/cart (new)-cart-cart-counts-items-more--shop-retry1/error-context.md]]
]]>
</system-out>
<failure message="expect(received).toBe(expected) // Object.is equality" type="expect.toBe">
<![CDATA[  [shop] › cart (new)/cart.spec.js:7:3 › cart › counts <items> & "more" › read the count ───────────

    Error: expect(received).toBe(expected) // Object.is equality

    Expected: 2
    Received: 1
        at /ci/shop/tests/cart (new)/cart.spec.js:9:55)
        at /ci/shop/tests/cart (new)/cart.spec.js:9:5)

    Error Context: ../test-results/cart (new)-cart-cart-counts-items-more--shop/error-context.md

    Retry #1 ───────────────────────────────────────────────────────────────────────────────────────

    Error: expect(received).toBe(expected) // Object.is equality

    Expected: 2
    Received: 1
        at /ci/shop/tests/cart (new)/cart.spec.js:9:55)
        at /ci/shop/tests/cart (new)/cart.spec.js:9:5)

    Error Context: ../test-results/cart (new)-cart-cart-counts-items-more--shop-retry1/error-context.md
]]>
</failure>
</testcase>
<testcase name="cart › passes on retry" classname="cart (new)/cart.spec.js" time="0.028">
<system-out>
<![CDATA[
[[ATTACHMENT|test-results/cart (new)-cart-cart-passes-on-retry-shop/error-context.md]]
]]>
</system-out>
</testcase>
<testcase name="cart › is skipped" classname="cart (new)/cart.spec.js">
<properties>
<property name="skip" value="">
</property>
</properties>
<skipped>
</skipped>
</testcase>
<testcase name="cart › fails as expected" classname="cart (new)/cart.spec.js" time="0.016">
<properties>
<property name="fail" value="">
</property>
</properties>
<system-out>
<![CDATA[
[[ATTACHMENT|test-results/cart (new)-cart-cart-fails-as-expected-shop/error-context.md]]
]]>
</system-out>
</testcase>
<testcase name="cart › should have failed" classname="cart (new)/cart.spec.js" time="0.008">
<properties>
<property name="fail" value="">
</property>
</properties>
<failure message="cart.spec.js:18:8 should have failed" type="FAILURE">
<![CDATA[  [shop] › cart (new)/cart.spec.js:18:8 › cart › should have failed ────────────────────────────────

    Expected to fail, but passed.

    Retry #1 ───────────────────────────────────────────────────────────────────────────────────────

    Expected to fail, but passed.
]]>
</failure>
</testcase>
<testcase name="cart › has a total" classname="cart (new)/cart.spec.js" time="0.024">
<system-out>
<![CDATA[
[[ATTACHMENT|test-results/cart (new)-cart-cart-has-a-total-shop/error-context.md]]

[[ATTACHMENT|test-results/cart (new)-cart-cart-has-a-total-shop-retry1/error-context.md]]
]]>
</system-out>
<failure message="expect(received).toBe(expected) // Object.is equality" type="expect.toBe">
<![CDATA[  [shop] › shared.js:3:30 › cart › has a total ─────────────────────────────────────────────────────

    Error: expect(received).toBe(expected) // Object.is equality

    Expected: "$42"
    Received: "$41"

      1 | const { test, expect } = require('@playwright/test');
      2 |
    > 3 | exports.declareTotal = () => test('has a total', () => expect('$41').toBe('$42'));
        |                                                                      ^
      4 |
        at /ci/shop/tests/shared.js:3:70

    Error Context: ../test-results/cart (new)-cart-cart-has-a-total-shop/error-context.md

    Retry #1 ───────────────────────────────────────────────────────────────────────────────────────

    Error: expect(received).toBe(expected) // Object.is equality

    Expected: "$42"
    Received: "$41"

      1 | const { test, expect } = require('@playwright/test');
      2 |
    > 3 | exports.declareTotal = () => test('has a total', () => expect('$41').toBe('$42'));
        |                                                                      ^
      4 |
        at /ci/shop/tests/shared.js:3:70

    Error Context: ../test-results/cart (new)-cart-cart-has-a-total-shop-retry1/error-context.md
]]>
</failure>
</testcase>
<testcase name="in order › first" classname="cart (new)/cart.spec.js" time="0.017">
<properties>
<property name="serial" value="">
</property>
</properties>
<system-out>
<![CDATA[
[[ATTACHMENT|test-results/cart (new)-cart-in-order-first-shop/error-context.md]]

[[ATTACHMENT|test-results/cart (new)-cart-in-order-first-shop-retry1/error-context.md]]
]]>
</system-out>
<failure message="expect(received).toBe(expected) // Object.is equality" type="expect.toBe">
<![CDATA[  [shop] › cart (new)/cart.spec.js:24:3 › in order › first ─────────────────────────────────────────

    Error: expect(received).toBe(expected) // Object.is equality

    Expected: 2
    Received: 1
        at /ci/shop/tests/cart (new)/cart.spec.js:24:33)

    Error Context: ../test-results/cart (new)-cart-in-order-first-shop/error-context.md

    Retry #1 ───────────────────────────────────────────────────────────────────────────────────────

    Error: expect(received).toBe(expected) // Object.is equality

    Expected: 2
    Received: 1
        at /ci/shop/tests/cart (new)/cart.spec.js:24:33)

    Error Context: ../test-results/cart (new)-cart-in-order-first-shop-retry1/error-context.md
]]>
</failure>
</testcase>
<testcase name="in order › second" classname="cart (new)/cart.spec.js">
<properties>
<property name="serial" value="">
</property>
</properties>
<skipped>
</skipped>
</testcase>
</testsuite>
<testsuite name="pay.spec.js" timestamp="2027-01-04T11:28:18.251Z" hostname="shop" tests="1" failures="0" skipped="0" time="4.103" errors="1">
<testcase name="pays" classname="pay.spec.js" time="4.103">
<system-out>
<![CDATA[
[[ATTACHMENT|test-results/pay-pays-shop/test-failed-1.png]]

[[ATTACHMENT|test-results/pay-pays-shop/error-context.md]]
]]>
</system-out>
<error message="Test timeout of 4000ms exceeded." type="Error">
<![CDATA[  [shop] › pay.spec.js:5:1 › pays ──────────────────────────────────────────────────────────────────

    Test timeout of 4000ms exceeded.

    Error: locator.click: Test timeout of 4000ms exceeded.
    Call log:
      - waiting for getByRole('button', { name: 'Pay now' })


      5 | test('pays', async ({ page }) => {
      6 |   await page.setContent('<h1>Checkout</h1><button>Place order</button>');
    > 7 |   await page.getByRole('button', { name: 'Pay now' }).click();
        |                                                       ^
      8 | });
      9 |
        at /ci/shop/tests/pay.spec.js:7:55

    attachment #1: screenshot (image/png) ──────────────────────────────────────────────────────────
    ../test-results/pay-pays-shop/test-failed-1.png
    ────────────────────────────────────────────────────────────────────────────────────────────────

    Error Context: ../test-results/pay-pays-shop/error-context.md
]]>
</error>
</testcase>
</testsuite>
</testsuites>