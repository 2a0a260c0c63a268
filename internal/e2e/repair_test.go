package e2e

import (
	"image/color"
	"image/png"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/darn-dev/darn/internal/testkit"
)

var shopPages = files{
	"/checkout": `<h1>Checkout</h1><label>Street <input id="[[street|address-1]]"></label>
<label><input type="checkbox" class="[[terms|consent]]"> I agree</label>
<button data-testid="[[pay|pay-now]]" onclick="send('pay', { street: document.querySelector('input').value })">Pay</button>`,
	"/coupon":  `<h1>Coupons</h1>[[<button onclick="send('coupon')">Apply coupon</button>|]]<button onclick="send('clear')">Clear basket</button>`,
	"/late":    `<h1>Late</h1><div></div><script>setTimeout(() => document.querySelector('div').innerHTML = '<button onclick="send(\'late\')">Continue</button>', [[0|1500]])</script>`,
	"/polling": `<h1>Prices</h1><p></p><button id="[[watch|follow]]" onclick="send('watch')">Watch price</button><script>let n = 0; setInterval(async () => { await fetch('/api/price'); document.querySelector('p').textContent = 'Tick ' + ++n }, 100)</script>`,
	"/banner":  `<h1>Welcome</h1><button id="[[dismiss|close-banner]]">Dismiss</button>`,
	"/flaky":   `<h1>Stock</h1>`,
	"/wizard":  `<h1>Wizard</h1><button id="[[first|step-1]]" onclick="send('first')">Begin</button><button id="[[second|step-2]]" onclick="send('second')">Finish</button>`,
	"/report":  `<h1>Report</h1><button onclick="send('report')">Build report</button>`,
}

const shopSpec = `test('checks out', async ({ page }) => {
  await page.goto('/checkout');
  await page.locator('#street').fill('12 High Street');
  await page.locator('.terms').check();
  await page.getByTestId('pay').click();
  await expect(page.locator('output')).toHaveText('Done');
});
test('applies a coupon', async ({ page }) => {
  await page.goto('/coupon');
  await page.getByRole('button', { name: 'Apply coupon' }).click();
  await expect(page.locator('output')).toHaveText('Done');
});
test('waits for a late button', async ({ page }) => {
  await page.goto('/late');
  await page.getByRole('button', { name: 'Continue' }).click({ timeout: 8000 });
});
test('watches a price', async ({ page }) => {
  await page.goto('/polling');
  await page.locator('#watch').click();
  await expect(page.locator('output')).toHaveText('Done');
});
test('dismisses a banner if there is one', async ({ page }) => {
  await page.goto('/banner');
  await page.locator('#dismiss').click({ timeout: 300 }).catch(() => {});
  await expect(page.getByRole('heading')).toHaveText('Welcome');
});
test('shows the stock', async ({ page }) => {
  await page.goto('/flaky');
  await expect(page.getByRole('heading')).toHaveText('Stock');
});
test('has a known bug', async ({ page }) => {
  test.fail();
  await page.goto('/banner');
  await page.locator('#undo').click({ timeout: 200 });
});
test('builds a report', async ({ page }) => {
  await page.goto('/report');
  await page.getByRole('button', { name: 'Build report' }).click();
  await expect(page.locator('output')).toHaveText('Done');
});
test.describe.serial('wizard', () => {
  let page;
  test.beforeAll(async ({ browser }) => { page = await browser.newPage(); });
  test.afterAll(() => page.close());
  test('begins', async () => {
    await page.goto('/wizard');
    await page.locator('#first').click();
    await expect(page.locator('output')).toHaveText('Done');
  });
  test('finishes (at last)', async () => {
    await page.locator('#second').click();
  });
});
`

func TestOnePassTellsRotFromTheRest(t *testing.T) {
	w := suiteOf(t, files{"tests/shop.spec.ts": spec(shopSpec), "notes.md": "committed\n"})
	mine := files{
		"notes.md": "not committed\n", "draft.txt": "untracked\n", "tests/shop.spec.ts": spec(shopSpec) + "// work in progress\n",
		"playwright-report/index.html": "my report", "test-results/.last-run.json": "my results",
	}
	testkit.WriteFiles(t, w.dir, mine)
	var stocked, browserSeen, portSeen atomic.Bool
	site := serve(t, shopPages, after, func(answer http.ResponseWriter, r *http.Request) bool {
		switch {
		case r.URL.Path == "/api/report":
			answer.WriteHeader(http.StatusInternalServerError)
			return true
		case r.URL.Path == "/flaky" && !stocked.Swap(true):
			_, _ = answer.Write([]byte("<h1>Counting</h1>"))
			return true
		case r.URL.Path == "/api/pay":
			running := strings.Join(w.processes(), "")
			browserSeen.CompareAndSwap(false, strings.Contains(running, "--remote-debugging-pipe"))
			portSeen.CompareAndSwap(false, strings.Contains(running, "--remote-debugging-port") || strings.Contains(running, "--inspect"))
		}
		return false
	})

	r := w.darn(t, 1, "--url", site.URL, "--baseline-url", serve(t, shopPages, before, nil).URL, "--", "--retries", "2", "--reporter", "html", "-x")

	r.judged(t, map[string]string{
		"checks out": fixed, "watches a price": fixed, "begins": fixed, "finishes (at last)": fixed,
		"applies a coupon": regression, "builds a report": regression, "shows the stock": flaky,
		"waits for a late button": passes, "dismisses a banner if there is one": passes, "has a known bug": passes,
	})
	if changes := r.entry("checks out").Changes; len(changes) != 3 {
		t.Errorf("the chain has the changes %v, want three", changes)
	}
	holds(t, r.entry("builds a report").Reason, "500")
	holds(t, testkit.ReadFile(t, w.dir, "tests/shop.spec.ts"), "'#dismiss'", "'#undo'", "name: 'Apply coupon'", "// work in progress\n")
	delete(mine, "tests/shop.spec.ts")
	for name, text := range mine {
		holds(t, testkit.ReadFile(t, w.dir, name), text)
	}
	w.changed(t, "notes.md", "draft.txt", "tests/shop.spec.ts")
	if !browserSeen.Load() || portSeen.Load() {
		t.Errorf("a browser on a pipe was seen: %t, and a debugging port: %t", browserSeen.Load(), portSeen.Load())
	}
	if strings.Contains(r.stderr.String()+r.stdout.String(), "\x1b") {
		t.Error("the output holds terminal codes")
	}
	w.noBrowserIsLeft(t)

	for _, p := range r.Proposals {
		holds(t, testkit.ReadFile(t, p.Evidence.HTML, ""), "<h1>")
		holds(t, testkit.ReadFile(t, p.Evidence.Tree, ""), "- heading")
		if p.Choice() != nil && pixels(t, p.Evidence.Screenshot, color.RGBA{R: 255, B: 140, A: 255}) == 0 {
			t.Errorf("the screenshot of %s marks nothing", p.Locator)
		}
	}
	holds(t, testkit.ReadFile(t, r.EvidencePage, ""), "applies a coupon", "data:image/png;base64,iVBOR", "Accessibility tree")
}

// pixels counts those of one colour in a PNG file.
func pixels(t *testing.T, path string, of color.RGBA) (n int) {
	picture, err := png.Decode(strings.NewReader(testkit.ReadFile(t, path, "")))
	check(t, err)
	for y := range picture.Bounds().Dy() {
		for x := range picture.Bounds().Dx() {
			if color.RGBAModel.Convert(picture.At(x, y)) == of {
				n++
			}
		}
	}
	return n
}

// pnpmSuite lays a suite out as pnpm does: its node_modules has only the direct dependency, as a link.
func pnpmSuite(t *testing.T, folder string, sources files) string {
	sources[".gitignore"] = "node_modules\n"
	dir := filepath.Join(t.TempDir(), folder)
	check(t, os.Rename(testkit.Repo(t, sources), dir))
	check(t, os.MkdirAll(filepath.Join(dir, "node_modules/@playwright"), 0o755))
	check(t, os.Symlink(filepath.Join(testkit.Playwright(t, testkit.PlaywrightCurrent), "@playwright/test"), filepath.Join(dir, "node_modules/@playwright/test")))
	return dir
}

func TestFramesShadowRootsAndPopupsInAnAwkwardFolder(t *testing.T) {
	pages := files{
		"/card":    `<h1>Card</h1><button id="[[save|save-card]]" onclick="send('card')">Save card</button>`,
		"/framed":  `<h1>Payment</h1><iframe id="card" src="/card"></iframe>`,
		"/renamed": `<h1>Payment</h1><iframe id="[[pay|payment-frame]]" src="/card"></iframe>`,
		"/shadow":  `<h1>Gift</h1><div><template shadowrootmode="open"><button class="[[wrap|gift-wrap]]" onclick="send('wrap')">Wrap it</button></template></div>`,
		"/opener":  `<h1>Help</h1><a href="/chat" target="_blank">Open chat</a>`,
		"/chat":    `<h1>Chat</h1><button id="[[call|call-back]]" onclick="send('call')">Call me</button>`,
		"/inline":  `<h1>News</h1><button id="[[join|subscribe]]" onclick="send('join')">Join</button>`,
	}
	w := newWorld(t, pnpmSuite(t, "web tests (new)", files{
		"playwright.config.ts": playwrightConfig(""),
		"tests/(shop)/parts.spec.ts": spec(`test('frame', async ({ page }) => {
  await page.goto('/framed');
  await page.frameLocator('#card').locator('#save').click();
  await expect(page.frameLocator('#card').locator('output')).toHaveText('Done');
});
test('renamed frame', async ({ page }) => {
  await page.goto('/renamed');
  const frame = page.frameLocator('#pay');
  await frame.getByRole('button', { name: 'Save card' }).click();
  await expect(frame.locator('output')).toHaveText('Done');
});
test('shadow root @smoke', async ({ page }) => {
  await page.goto('/shadow');
  await page.locator('.wrap').click();
  await expect(page.locator('output')).toHaveText('Done');
});
test.describe('help', { tag: '@chat' }, () => {
  test('popup', { tag: '@slow' }, async ({ page }) => {
    await page.goto('/opener');
    const opened = page.waitForEvent('popup');
    await page.getByRole('link', { name: 'Open chat' }).click();
    const popup = await opened;
    await popup.locator('#call').click();
    await expect(popup.locator('output')).toHaveText('Done');
  });
});
test('selector', async ({ page }) => {
  await page.goto('/inline');
  await page.click('#join');
  await expect(page.locator('output')).toHaveText('Done');
});
`),
	}))

	r := w.darn(t, 0, "--url", serve(t, pages, after, nil).URL, "--baseline-url", serve(t, pages, before, nil).URL)

	r.judged(t, map[string]string{"frame": fixed, "renamed frame": fixed, "shadow root @smoke": fixed, "popup": fixed, "selector": fixed})
	holds(t, testkit.ReadFile(t, w.dir, "tests/(shop)/parts.spec.ts"), "frameLocator('#payment-frame')", "await page.click('")
}

func TestATestIsStoppedBeforeItReachesAnotherDeployment(t *testing.T) {
	var reached, apiReached atomic.Int32
	counted := func(n *atomic.Int32) string {
		return serve(t, basketPages, before, func(http.ResponseWriter, *http.Request) bool { return n.Add(1) < 0 }).URL
	}
	w := suiteOf(t, basket, files{"tests/basket.spec.ts": strings.NewReplacer("OTHER", counted(&reached), "API", counted(&apiReached)).Replace(basket["tests/basket.spec.ts"] +
		`test('hard-coded', async ({ page }) => {
  await page.goto('OTHER/');
});
test.describe(() => {
  test.use({ baseURL: 'OTHER' });
  test('uses', async ({ page }) => { await page.goto('/'); });
  test('posts', async ({ request }) => { await request.post('/api/order'); });
});
test('is meant to fail', async ({ page }) => {
  test.fail();
  await page.goto('OTHER/');
  throw new Error('a known bug');
});
test('seeds', async ({ playwright }) => {
  const api = await playwright.request.newContext({ baseURL: 'API' });
  await api.post('/api/seed');
});
test.describe.serial(() => {
  test('orders first', async ({ page }) => {
    await page.goto('/');
    await order(page).click();
    await expect(page.locator('output')).toHaveText('Done');
  });
  test('then leaves', async ({ page }) => { await page.goto('OTHER/').catch(() => {}); });
});
`)})

	r := w.darn(t, 1, basketArgs(t, serve(t, basketPages, after, nil))...)

	r.judged(t, map[string]string{
		"orders": fixed, "orders first": fixed, "seeds": passes,
		"hard-coded": review, "uses": review, "posts": review, "is meant to fail": review, "then leaves": review,
	})
	holds(t, r.entry("hard-coded").Reason, "tests/basket.spec.ts:9")
	holds(t, r.entry("uses").Reason, "tests/basket.spec.ts:13", "test.use")
	if reached.Load() > 0 || apiReached.Load() == 0 {
		t.Errorf("the other deployment got %d requests, and the API %d", reached.Load(), apiReached.Load())
	}
}

func TestAnEditThatBreaksAnotherTestIsTakenBack(t *testing.T) {
	pages := files{"/": basketPages["/"], "/express": `<h1>Express</h1><a id="order" href="/">Buy with one click</a>`}
	w := suiteOf(t, basket, files{"tests/express.spec.ts": spec(`import { order } from '../pages/basket';
test('orders by express', async ({ page }) => {
  await page.goto('/express');
  await order(page).click({ timeout: 500 });
});
`), "darn.yaml": "limits:\n  attempts: 1\n"})

	r := w.darn(t, 1, basketArgs(t, serve(t, pages, after, nil), "--spec", "tests/basket.spec.ts")...)

	r.judged(t, map[string]string{"orders": review})
	holds(t, r.entry("orders").Reason, "orders by express")
	w.changed(t)
}

func TestTimeLimitProvesWhatWasFound(t *testing.T) {
	w := suiteOf(t, basket, files{"tests/slow.spec.ts": spec(`test('takes for ever', async () => {
  test.setTimeout(0);
  await new Promise((done) => setTimeout(done, 600_000));
});
`)})
	site := serve(t, basketPages, after, nil)

	w.darn(t, 1, basketArgs(t, site, "--time-limit", "1ms")...).judged(t, map[string]string{"orders": review, "takes for ever": review})
	r := w.darn(t, 1, basketArgs(t, site, "--time-limit", "9s")...)

	r.judged(t, map[string]string{"orders": fixed, "takes for ever": review})
	holds(t, r.entry("takes for ever").Reason, "time limit")
	w.noBrowserIsLeft(t)
}
