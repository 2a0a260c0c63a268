<testsuites id="" name="" tests="12" failures="4" skipped="3" errors="2" time="13.771615966796874">
<testsuite name="login.setup.js" timestamp="2027-01-04T11:28:34.322Z" hostname="setup" tests="1" failures="0" skipped="0" time="0.007" errors="1">
<testcase name="[setup] signs in" classname="login.setup.js" time="0.003">
<system-out>
<![CDATA[
[[ATTACHMENT|blob-report/resources/00fbb4266c3be040f2d33f24a3f400250e18062e.md]]
]]>
</system-out>
<rerunError message="the password was refused" type="Error" time="0.004">
<stackTrace>
<![CDATA[Error: the password was refused
    at /ci/shop/tests/login.setup.js:4:9]]>
</stackTrace>
<system-out>
<![CDATA[
[[ATTACHMENT|blob-report/resources/1bbd0c531652c0a19dc19026d5aeab7c814a556a.md]]
]]>
</system-out>
</rerunError>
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

    Error Context: ../blob-report/resources/00fbb4266c3be040f2d33f24a3f400250e18062e.md

    Retry #1 ───────────────────────────────────────────────────────────────────────────────────────

    Error: the password was refused

      2 |
      3 | test('signs in', () => {
    > 4 |   throw new Error('the password was refused');
        |         ^
      5 | });
      6 |
        at /ci/shop/tests/login.setup.js:4:9

    Error Context: ../blob-report/resources/1bbd0c531652c0a19dc19026d5aeab7c814a556a.md
]]>
</error>
</testcase>
</testsuite>
<testsuite name="admin.spec.js" timestamp="2027-01-04T11:28:34.322Z" hostname="admin" tests="1" failures="0" skipped="1" time="0" errors="0">
<testcase name="[admin] lists users" classname="admin.spec.js">
<skipped>
</skipped>
</testcase>
</testsuite>
<testsuite name="cart (new)/cart.spec.js" timestamp="2027-01-04T11:28:34.322Z" hostname="shop" tests="9" failures="4" skipped="2" time="0.118" errors="0">
<testcase name="[shop] cart › opens" classname="cart (new)/cart.spec.js" time="0.002">
<properties>
<property name="scenario" value="CART-1">
</property>
</properties>
</testcase>
<testcase name="[shop] cart › counts &lt;items&gt; &amp; &quot;more&quot;" classname="cart (new)/cart.spec.js" time="0.01">
<system-out>
<![CDATA[
[[ATTACHMENT|blob-report/resources/49a2c4c9dbcfc5f28ba531b47e1c567ebaca90f5.md]]
]]>
</system-out>
<rerunFailure message="expect(received).toBe(expected) // Object.is equality" type="expect.toBe" time="0.013">
<stackTrace>
<![CDATA[Error: expect(received).toBe(expected) // Object.is equality

Expected: 2
Received: 1
    at /ci/shop/tests/cart (new)/cart.spec.js:9:55)
    at /ci/shop/tests/cart (new)/cart.spec.js:9:5)]]>
</stackTrace>
<system-out>
<![CDATA[
[[ATTACHMENT|blob-report/resources/c54c11bf7b574ab96f0440e19c6f14b45f540140.md]]
]]>
</system-out>
</rerunFailure>
<failure message="expect(received).toBe(expected) // Object.is equality" type="expect.toBe">
<![CDATA[  [shop] › cart (new)/cart.spec.js:7:3 › cart › counts <items> & "more" › read the count ───────────

    Error: expect(received).toBe(expected) // Object.is equality

    Expected: 2
    Received: 1
        at /ci/shop/tests/cart (new)/cart.spec.js:9:55)
        at /ci/shop/tests/cart (new)/cart.spec.js:9:5)

    Error Context: ../blob-report/resources/49a2c4c9dbcfc5f28ba531b47e1c567ebaca90f5.md

    Retry #1 ───────────────────────────────────────────────────────────────────────────────────────

    Error: expect(received).toBe(expected) // Object.is equality

    Expected: 2
    Received: 1
        at /ci/shop/tests/cart (new)/cart.spec.js:9:55)
        at /ci/shop/tests/cart (new)/cart.spec.js:9:5)

    Error Context: ../blob-report/resources/c54c11bf7b574ab96f0440e19c6f14b45f540140.md
]]>
</failure>
</testcase>
<testcase name="[shop] cart › passes on retry" classname="cart (new)/cart.spec.js" time="0.012">
<flakyFailure message="expect(received).toBe(expected) // Object.is equality" type="expect.toBe" time="0.016">
<stackTrace>
<![CDATA[Error: expect(received).toBe(expected) // Object.is equality

Expected: 1
Received: 0
    at /ci/shop/tests/cart (new)/cart.spec.js:12:59)]]>
</stackTrace>
<system-out>
<![CDATA[
[[ATTACHMENT|blob-report/resources/ef000c198bab7c86377fb62725323aa47df19b59.md]]
]]>
</system-out>
</flakyFailure>
</testcase>
<testcase name="[shop] cart › is skipped" classname="cart (new)/cart.spec.js">
<properties>
<property name="skip" value="">
</property>
</properties>
<skipped>
</skipped>
</testcase>
<testcase name="[shop] cart › fails as expected" classname="cart (new)/cart.spec.js" time="0.016">
<properties>
<property name="fail" value="">
</property>
</properties>
<system-out>
<![CDATA[
[[ATTACHMENT|blob-report/resources/e3c46be52a4fb118a3727f89a5b91acd885dbd5d.md]]
]]>
</system-out>
</testcase>
<testcase name="[shop] cart › should have failed" classname="cart (new)/cart.spec.js" time="0.004">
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
<testcase name="[shop] cart › has a total" classname="cart (new)/cart.spec.js" time="0.014">
<system-out>
<![CDATA[
[[ATTACHMENT|blob-report/resources/26bd61a2c988982647e49c1195934377c9f9f315.md]]
]]>
</system-out>
<rerunFailure message="expect(received).toBe(expected) // Object.is equality" type="expect.toBe" time="0.01">
<stackTrace>
<![CDATA[Error: expect(received).toBe(expected) // Object.is equality

Expected: "$42"
Received: "$41"
    at /ci/shop/tests/shared.js:3:70]]>
</stackTrace>
<system-out>
<![CDATA[
[[ATTACHMENT|blob-report/resources/04c64229dfda475d5d6a32b59afd239f640d0ff4.md]]
]]>
</system-out>
</rerunFailure>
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

    Error Context: ../blob-report/resources/26bd61a2c988982647e49c1195934377c9f9f315.md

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

    Error Context: ../blob-report/resources/04c64229dfda475d5d6a32b59afd239f640d0ff4.md
]]>
</failure>
</testcase>
<testcase name="[shop] in order › first" classname="cart (new)/cart.spec.js" time="0.008">
<properties>
<property name="serial" value="">
</property>
</properties>
<system-out>
<![CDATA[
[[ATTACHMENT|blob-report/resources/6d6294066194a87fef139e7c1696f83524ccb716.md]]
]]>
</system-out>
<rerunFailure message="expect(received).toBe(expected) // Object.is equality" type="expect.toBe" time="0.009">
<stackTrace>
<![CDATA[Error: expect(received).toBe(expected) // Object.is equality

Expected: 2
Received: 1
    at /ci/shop/tests/cart (new)/cart.spec.js:24:33)]]>
</stackTrace>
<system-out>
<![CDATA[
[[ATTACHMENT|blob-report/resources/df0e38fd270c9086c94fd1358d19bc4da394b179.md]]
]]>
</system-out>
</rerunFailure>
<failure message="expect(received).toBe(expected) // Object.is equality" type="expect.toBe">
<![CDATA[  [shop] › cart (new)/cart.spec.js:24:3 › in order › first ─────────────────────────────────────────

    Error: expect(received).toBe(expected) // Object.is equality

    Expected: 2
    Received: 1
        at /ci/shop/tests/cart (new)/cart.spec.js:24:33)

    Error Context: ../blob-report/resources/6d6294066194a87fef139e7c1696f83524ccb716.md

    Retry #1 ───────────────────────────────────────────────────────────────────────────────────────

    Error: expect(received).toBe(expected) // Object.is equality

    Expected: 2
    Received: 1
        at /ci/shop/tests/cart (new)/cart.spec.js:24:33)

    Error Context: ../blob-report/resources/df0e38fd270c9086c94fd1358d19bc4da394b179.md
]]>
</failure>
</testcase>
<testcase name="[shop] in order › second" classname="cart (new)/cart.spec.js">
<properties>
<property name="serial" value="">
</property>
</properties>
<skipped>
</skipped>
</testcase>
</testsuite>
<testsuite name="pay.spec.js" timestamp="2027-01-04T11:28:34.322Z" hostname="shop" tests="1" failures="0" skipped="0" time="4.103" errors="1">
<testcase name="[shop] pays" classname="pay.spec.js" time="4.103">
<system-out>
<![CDATA[
[[ATTACHMENT|blob-report/resources/bac8a0dffa56bf99dfa482901deaa4588cd53120.png]]

[[ATTACHMENT|blob-report/resources/20024f89ab417daa6de1f49e9ab863958341caae.md]]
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
    ../blob-report/resources/bac8a0dffa56bf99dfa482901deaa4588cd53120.png
    ────────────────────────────────────────────────────────────────────────────────────────────────

    Error Context: ../blob-report/resources/20024f89ab417daa6de1f49e9ab863958341caae.md
]]>
</error>
</testcase>
</testsuite>
</testsuites>