<testsuites id="" name="" tests="12" failures="6" skipped="3" errors="0" time="10.137026">
<testsuite name="login.setup.js" timestamp="2027-01-04T11:28:48.389Z" hostname="setup" tests="1" failures="1" skipped="0" time="0.018" errors="0">
<testcase name="[setup] signs in" classname="login.setup.js" time="0.018">
<failure message="login.setup.js:3:1 signs in" type="FAILURE">
<![CDATA[  [setup] › login.setup.js:3:1 › signs in ──────────────────────────────────────────────────────────

    Error: the password was refused

      2 |
      3 | test('signs in', () => {
    > 4 |   throw new Error('the password was refused');
        |         ^
      5 | });
      6 |

        at /ci/shop/tests/login.setup.js:4:9

    Retry #1 ───────────────────────────────────────────────────────────────────────────────────────

    Error: the password was refused

      2 |
      3 | test('signs in', () => {
    > 4 |   throw new Error('the password was refused');
        |         ^
      5 | });
      6 |

        at /ci/shop/tests/login.setup.js:4:9
]]>
</failure>
</testcase>
</testsuite>
<testsuite name="admin.spec.js" timestamp="2027-01-04T11:28:48.389Z" hostname="admin" tests="1" failures="0" skipped="1" time="0" errors="0">
<testcase name="[admin] lists users" classname="admin.spec.js" time="0">
<skipped>
</skipped>
</testcase>
</testsuite>
<testsuite name="cart (new)/cart.spec.js" timestamp="2027-01-04T11:28:48.389Z" hostname="shop" tests="9" failures="4" skipped="2" time="0.121" errors="0">
<testcase name="[shop] cart › opens" classname="cart (new)/cart.spec.js" time="0.007">
<properties>
<property name="scenario" value="CART-1">
</property>
</properties>
</testcase>
<testcase name="[shop] cart › counts &lt;items&gt; &amp; &quot;more&quot;" classname="cart (new)/cart.spec.js" time="0.026">
<failure message="cart.spec.js:7:3 counts &lt;items&gt; &amp; &quot;more&quot;" type="FAILURE">
<![CDATA[  [shop] › cart (new)/cart.spec.js:7:3 › cart › counts <items> & "more" › read the count ───────────

    Error: expect(received).toBe(expected) // Object.is equality

    Expected: 2
    Received: 1

        at /ci/shop/tests/cart (/ci/shop/new)/cart.spec.js:9:55)
        at /ci/shop/tests/cart (/ci/shop/new)/cart.spec.js:9:16)

    Retry #1 ───────────────────────────────────────────────────────────────────────────────────────

    Error: expect(received).toBe(expected) // Object.is equality

    Expected: 2
    Received: 1

        at /ci/shop/tests/cart (/ci/shop/new)/cart.spec.js:9:55)
        at /ci/shop/tests/cart (/ci/shop/new)/cart.spec.js:9:16)
]]>
</failure>
</testcase>
<testcase name="[shop] cart › passes on retry" classname="cart (new)/cart.spec.js" time="0.02">
</testcase>
<testcase name="[shop] cart › is skipped" classname="cart (new)/cart.spec.js" time="0">
<properties>
<property name="skip" value="">
</property>
</properties>
<skipped>
</skipped>
</testcase>
<testcase name="[shop] cart › fails as expected" classname="cart (new)/cart.spec.js" time="0.011">
<properties>
<property name="fail" value="">
</property>
</properties>
</testcase>
<testcase name="[shop] cart › should have failed" classname="cart (new)/cart.spec.js" time="0.011">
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
<testcase name="[shop] cart › has a total" classname="cart (new)/cart.spec.js" time="0.022">
<failure message="shared.js:3:30 has a total" type="FAILURE">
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
]]>
</failure>
</testcase>
<testcase name="[shop] in order › first" classname="cart (new)/cart.spec.js" time="0.024">
<failure message="cart.spec.js:24:3 first" type="FAILURE">
<![CDATA[  [shop] › cart (new)/cart.spec.js:24:3 › in order › first ─────────────────────────────────────────

    Error: expect(received).toBe(expected) // Object.is equality

    Expected: 2
    Received: 1

        at /ci/shop/tests/cart (/ci/shop/new)/cart.spec.js:24:33)

    Retry #1 ───────────────────────────────────────────────────────────────────────────────────────

    Error: expect(received).toBe(expected) // Object.is equality

    Expected: 2
    Received: 1

        at /ci/shop/tests/cart (/ci/shop/new)/cart.spec.js:24:33)
]]>
</failure>
</testcase>
<testcase name="[shop] in order › second" classname="cart (new)/cart.spec.js" time="0">
<skipped>
</skipped>
</testcase>
</testsuite>
<testsuite name="pay.spec.js" timestamp="2027-01-04T11:28:48.389Z" hostname="shop" tests="1" failures="1" skipped="0" time="4.079" errors="0">
<testcase name="[shop] pays" classname="pay.spec.js" time="4.079">
<failure message="pay.spec.js:5:1 pays" type="FAILURE">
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
    blob-report/resources/07e6d6284eb9980ef24ea96829dd11c0568e15b0.png
    ────────────────────────────────────────────────────────────────────────────────────────────────
]]>
</failure>
<system-out>
<![CDATA[
[[ATTACHMENT|blob-report/resources/07e6d6284eb9980ef24ea96829dd11c0568e15b0.png]]
]]>
</system-out>
</testcase>
</testsuite>
</testsuites>