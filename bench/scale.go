package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	udiff "github.com/aymanbagabas/go-udiff"
	"github.com/spf13/cobra"
)

func newScaleCommand(b *bench) *cobra.Command {
	var tests, locators int
	command := &cobra.Command{
		Use:   "scale",
		Short: "Decisions and memory when many tests fail behind few locators",
		Args:  cobra.NoArgs,
		RunE:  func(cmd *cobra.Command, _ []string) error { return b.measureScale(cmd.Context(), tests, locators) },
	}
	command.Flags().IntVar(&tests, "tests", 500, "failing tests")
	command.Flags().IntVar(&locators, "locators", 20, "broken locators")
	return command
}

func (b *bench) measureScale(ctx context.Context, tests, locators int) error {
	if locators < 1 || tests < locators {
		return errors.New("--locators must be at least 1, and --tests at least as many")
	}
	dir, err := os.MkdirTemp("", "darn-scale-")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(dir) }()
	c, err := generateCase(filepath.Join(dir, "scale"), tests, locators)
	if err != nil {
		return err
	}
	return b.onStage(ctx, c, func(s *stage) error {
		result, err := s.score(ctx, trial{evidence: fullEvidence, timeouts: shortTimeouts})
		if err != nil {
			return err
		}
		b.printf("%d tests behind %d locators: %s", tests, locators, &result.tally)
		if said := result.healing.summary; said != nil {
			b.printf("%d decisions, %.2f for each locator", len(said.Proposals), float64(len(said.Proposals))/float64(locators))
		}
		if peak := result.healing.peakRSS; peak > 0 {
			b.printf("peak RSS of darn itself: %.0f MB", float64(peak)/1e6)
		}
		return result.err()
	})
}

const scaleServer = `import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';

const [version, port] = process.argv.slice(2);
const page = readFileSync(version + '.html');
createServer((_, res) => res.writeHead(200, { 'content-type': 'text/html' }).end(page)).listen(Number(port), '127.0.0.1');
`

const scalePage = `<!DOCTYPE html><html lang="en"><title>Reports</title><link rel="icon" href="data:,">
<main><h1>Reports</h1>
%s<p role="status"></p></main>
<script>
for (const button of document.querySelectorAll('button'))
  button.onclick = () => { document.querySelector('p').textContent = 'Opened ' + button.textContent; };
</script>
`

const scaleConfig = `export default {
  testDir: './tests',
  timeout: 8000,
  use: {
    baseURL: process.env.BASE_URL,
    launchOptions: {
      executablePath: process.env.CHROMIUM_PATH,
      args: ['--disable-background-networking', '--disable-component-update', '--disable-sync', '--disable-quic'],
    },
  },
};
`

const scaleTest = `
test('%s', async ({ page }) => {
  await page.goto('/');
  await reports.report%[2]d(page).click();
  await expect(page.getByRole('status')).toHaveText('Opened Report %[2]d');
});
`

// generateCase writes a case in which each test clicks one of a few buttons, all of whose test ids change.
func generateCase(dir string, tests, locators int) (benchCase, error) {
	var buttons, pageObject string
	for i := range locators {
		buttons += fmt.Sprintf("<button data-testid=\"open-%d\">Report %[1]d</button>\n", i)
		pageObject += fmt.Sprintf("export const report%d = (page) => page.getByTestId('open-%[1]d');\n", i)
	}
	rename := strings.NewReplacer("open-", "report-button-").Replace
	files := map[string]string{
		"package.json": "{}", "serve.mjs": scaleServer,
		"old.html": fmt.Sprintf(scalePage, buttons), "new.html": fmt.Sprintf(scalePage, rename(buttons)),
		"reference.patch":            udiff.Unified("a/reports.ts", "b/reports.ts", pageObject, rename(pageObject)),
		"suite/reports.ts":           pageObject,
		"suite/playwright.config.ts": scaleConfig,
		"suite/darn.yaml":            "limits:\n  time: 2h\n",
	}
	var expected labels
	for i := range tests {
		test := labelledTest{File: fmt.Sprintf("tests/part%d.spec.ts", i/25), Title: fmt.Sprintf("visit %d", i), Verdict: rot, Kind: "testid-changed", Breaks: 1}
		expected.Tests = append(expected.Tests, test)
		if files["suite/"+test.File] == "" {
			files["suite/"+test.File] = "import { expect, test } from '@playwright/test';\nimport * as reports from '../reports';\n"
		}
		files["suite/"+test.File] += fmt.Sprintf(scaleTest, test.Title, i%locators)
	}
	text, err := json.Marshal(expected)
	files["expected.json"] = string(text)
	if err != nil {
		return benchCase{}, err
	}
	return writeCase(dir, files)
}

func writeCase(dir string, files map[string]string) (benchCase, error) {
	for name, text := range files {
		if err := writeFile(filepath.Join(dir, name), text); err != nil {
			return benchCase{}, err
		}
	}
	return loadCase(dir)
}
