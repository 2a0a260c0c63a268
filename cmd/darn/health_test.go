package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/darn-dev/darn/internal/testkit"
)

func runHealthCommand(args ...string) (stdout string, code int) {
	var out bytes.Buffer
	root := newRootCommand()
	root.SetArgs(args)
	root.SetOut(&out)
	code = exitCode(root.Execute())
	return out.String(), code
}

func TestHealthCommands(t *testing.T) {
	t.Chdir(testkit.Repo(t, map[string]string{
		"playwright.config.ts": "export default {}",
		"sitemap.txt":          "/tax\n/checkout\n",
		"tests/tax.spec.ts": `import { test, expect } from '@playwright/test'
test('tax \x1b[31mpage loads', async ({ page }) => {
  await page.goto('/tax')
  await expect(page.getByRole('heading', { name: 'Tax' })).toBeVisible()
})`,
	}))
	for _, c := range []struct {
		args string
		code int
		want string
	}{
		{"quality", 0, "D tests/tax.spec.ts"},
		{"quality", 0, "line 2: “tax page loads” only checks a heading"},
		{"quality --json", 0, `"grade": "D"`},
		{"gaps --sitemap sitemap.txt", 0, `HIGH /checkout untested 0 payments: "checkout" in its path LOW /tax partly tested 1`},
		{"gaps --json", 0, `"complete": false`},
		{"gaps --sitemap nowhere.xml", 2, ""},
		{"gaps --app nowhere", 2, ""},
		{"gaps --baseline sitemap.txt", 2, ""},
		{"flows --check", 1, "missing tests/tax.flow.md"},
		{"flows", 0, "wrote tests/tax.flow.md"},
		{"flows --check --json", 0, `"status": "current"`},
		{"flows extra", 2, ""},
	} {
		out, code := runHealthCommand(strings.Fields(c.args)...)
		if code != c.code || !strings.Contains(strings.Join(strings.Fields(out), " "), c.want) || strings.Contains(out, "\x1b") ||
			strings.Contains(c.args, "--json") && !json.Valid([]byte(out)) {
			t.Errorf("darn %s: exit %d\n%s", c.args, code, out)
		}
	}
}

// BenchmarkHealthCommands runs each command on 1,000 specs of five tests, with 100 page objects and their fixtures.
func BenchmarkHealthCommands(b *testing.B) {
	files := map[string]string{"playwright.config.ts": "export default {}"}
	imports, fixtures := "", ""
	for i := range 100 {
		files[fmt.Sprintf("pages/p%d.ts", i)] = fmt.Sprintf(`export class Page%d {
  constructor(private page) { this.rows = page.locator('.table-%[1]d tbody tr') }
  async goto() { await this.page.goto('/area-%[1]d') }
  async add(name) { await this.page.getByLabel('Name').fill(name); await this.page.getByRole('button', { name: 'Save' }).click() }
}`, i)
		imports += fmt.Sprintf("import { Page%d } from './pages/p%[1]d'\n", i)
		fixtures += fmt.Sprintf("  area%d: async ({ page }, use) => use(new Page%[1]d(page)),\n", i)
		files["sitemap.txt"] += fmt.Sprintf("/area-%d\n/other-%[1]d\n", i)
	}
	files["fixtures.ts"] = "import { test as base } from '@playwright/test'\n" + imports + "export const test = base.extend({\n" + fixtures + "})\nexport { expect } from '@playwright/test'"
	for i := range 1000 {
		code := "import { test, expect } from '../fixtures'\n"
		for j := range 5 {
			code += fmt.Sprintf(`test('adds item %[1]d', async ({ page, area%[2]d }) => {
  await area%[2]d.goto()
  await area%[2]d.add('Item %[1]d')
  await page.getByRole('tab', { name: 'List %[1]d' }).click()
  await expect(area%[2]d.rows).toHaveCount(%[3]d)
  await expect(page.getByRole('status')).toHaveText('Added item %[1]d')
})
`, i*5+j, i%100, j+1)
		}
		files[fmt.Sprintf("tests/s%d.spec.ts", i)] = code
	}
	dir := b.TempDir()
	testkit.WriteFiles(b, dir, files)
	b.Chdir(dir)
	for _, args := range [][]string{{"gaps", "--sitemap", "sitemap.txt"}, {"quality"}, {"flows"}} {
		b.Run(args[0], func(b *testing.B) {
			for b.Loop() {
				if out, code := runHealthCommand(args...); code != 0 {
					b.Fatal(out)
				}
			}
		})
	}
}
