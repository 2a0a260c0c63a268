package e2e

import (
	"compress/gzip"
	"image/color"
	"io"
	"net/http"
	"path/filepath"
	"strings"
	"testing"

	"github.com/darn-dev/darn/internal/testkit"
)

const (
	password = "tulip-ladder-91"
	cookie   = "c00kie8d1f7a3b5e"
	token    = "t0ken4c9e2b7a6d1f"
	csrf     = "f0rm7e3a9c1b5d2e"
)

// The pages show every secret, and the password before it has been typed.
var accountPages = files{
	"/login": `<h1>Sign in</h1><p>Demo password: ` + password + `</p><form method="post" action="/login" data-csrf="` + csrf + `">
<label>Name <input id="[[user|login-name]]" name="user"></label><label>Password (required) <input type="password" id="p" name="p"></label>
<button>Sign in</button></form>`,
	"/account": `<script>localStorage.profile = JSON.stringify({ name: 'Ann', accessToken: '` + token + `' })</script>
<h1>Account</h1><p>Key <code>` + token + `</code></p><iframe srcdoc="Session ` + cookie + `"></iframe>
<button id="[[save|save-profile]]" onclick="send('save', { key: '` + token + `' })">Save profile</button>`,
}

// signIn lets in whoever knows the password, and answers anybody else with the form.
func signIn(accepted string) func(http.ResponseWriter, *http.Request) bool {
	return func(w http.ResponseWriter, r *http.Request) bool {
		_, anonymous := r.Cookie("sid")
		switch {
		case r.URL.Path == "/login" && r.PostFormValue("p") == accepted:
			http.SetCookie(w, &http.Cookie{Name: "sid", Value: cookie, HttpOnly: true})
			http.Redirect(w, r, "/account", http.StatusSeeOther)
		case r.URL.Path == "/account" && anonymous != nil:
			http.Redirect(w, r, "/login", http.StatusSeeOther)
		default:
			return false
		}
		return true
	}
}

var loginTest = `test('signs in', async ({ page }) => {
  await page.goto('/login');
  await page.locator('#user').fill('ann');
  await page.locator('#p').fill('` + password + `');
  await page.getByRole('button', { name: 'Sign in' }).click();
  await expect(page.getByRole('heading', { name: 'Account' })).toBeVisible();
  await page.context().storageState({ path: '.auth/ann.json' });
});
`

func TestALoginOnTheOldestPlaywrightIsMendedAndKeptSecret(t *testing.T) {
	w := newWorld(t, testkit.Suite(t, files{
		"package.json": `{"type": "module"}`, ".gitignore": ".auth\n", "darn.yaml": "pass_env: [DRONE_TOKEN]\n",
		"playwright.config.js": playwrightConfig(`workers: 2, projects: [
    { name: 'setup', testMatch: /setup/ },
    { name: 'wide', dependencies: ['setup'], use: { storageState: '.auth/ann.json' } },
    { name: 'not so wide', dependencies: ['setup'], use: { storageState: '.auth/ann.json', viewport: { width: 600, height: 600 } } },
  ],`),
		"tests/login.setup.js": spec(loginTest),
		"tests/account.spec.js": spec(`test('saves', async ({ page }) => {
  const { GH_TOKEN, OPENAI_API_KEY, DARN_APP_PRIVATE_KEY, DRONE_TOKEN, QA_PASSWORD } = process.env;
  expect([GH_TOKEN, OPENAI_API_KEY, DARN_APP_PRIVATE_KEY, DRONE_TOKEN, QA_PASSWORD]).toEqual([undefined, undefined, undefined, 'passed on', 'the suite’s']);
  await page.goto('/account');
  await page.locator('#save').click();
  await expect(page.locator('output')).toHaveText('Done');
});
`),
	}, testkit.PlaywrightOldest))
	w.env = append(w.env, "GH_TOKEN=own-1", "OPENAI_API_KEY=own-2", "DARN_APP_PRIVATE_KEY=own-3", "DRONE_TOKEN=passed on", "QA_PASSWORD=the suite’s")
	baseline := filepath.Join(t.TempDir(), "baseline.json.gz")

	recorded := w.darn(t, 0, "record", "--url", serve(t, accountPages, before, signIn(password)).URL, "--output", baseline)
	r := w.darn(t, 0, "--url", serve(t, accountPages, after, signIn(password)).URL, "--baseline", baseline, "--no-model")

	holds(t, recorded.stdout.String(), "Recorded 3 tests")
	r.judged(t, map[string]string{"signs in": fixed, "saves": fixed})
	if len(r.Fixed) != 3 || len(r.Proposals) != 2 {
		t.Errorf("%d tests are fixed by %d proposals, want 3 by 2", len(r.Fixed), len(r.Proposals))
	}
	w.changed(t, "tests/account.spec.js", "tests/login.setup.js")

	unpacked, err := gzip.NewReader(strings.NewReader(testkit.ReadFile(t, baseline, "")))
	check(t, err)
	text, err := io.ReadAll(unpacked)
	check(t, err)
	written := contents(t, w.state)
	written["the baseline"], written["the summary"], written["the output"] = string(text), testkit.ReadFile(t, r.summaryFile, ""), r.stderr.String()+r.stdout.String()
	for name, text := range written {
		for _, secret := range []string{password, cookie, token, csrf} {
			if strings.Contains(text, secret) {
				t.Errorf("%s holds %s", name, secret)
			}
		}
	}
	for _, p := range r.Proposals {
		holds(t, testkit.ReadFile(t, p.Evidence.HTML, ""), "[redacted]")
		if black := pixels(t, p.Evidence.Screenshot, color.RGBA{A: 255}); black < 8000 {
			t.Errorf("the screenshot at %s has %d black pixels, too few to cover its secrets", p.Site, black)
		}
	}
}
