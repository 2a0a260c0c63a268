package report

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/darn-dev/darn/internal/testkit"
)

func TestShardedBlobsAreConvertedByTheSuitesPlaywright(t *testing.T) {
	const header = "const { test, expect } = require('@playwright/test');\n"
	dir := testkit.Suite(t, map[string]string{
		"playwright.config.js": "module.exports = { testDir: 'e2e' };",
		"e2e/a.spec.js":        header + "test('passes', () => {});",
		"e2e/b.spec.js": header + `test('fails', async () => {
			const path = test.info().outputPath('context.md');
			require('fs').writeFileSync(path, '# Page snapshot\n\n` + "```yaml\\n- button \"Pay\"\\n```" + `');
			await test.info().attach('context', { path, contentType: 'text/markdown' });
			expect(1).toBe(2);
		});`,
	}, testkit.PlaywrightCurrent)
	shards := map[string]string{}
	for _, shard := range []string{"1", "2"} {
		run := exec.CommandContext(t.Context(), "node", playwrightCLI(dir), "test", "--reporter=blob", "--shard="+shard+"/2")
		run.Dir = dir
		said, _ := run.CombinedOutput() // one shard fails
		blobs, err := filepath.Glob(filepath.Join(dir, "blob-report", "*.zip"))
		if err != nil || len(blobs) != 1 {
			t.Fatalf("no blob: %v\n%s", err, said)
		}
		shards["shard-"+shard+"/report.zip"] = testkit.ReadFile(t, "", blobs[0])
	}
	scratch := t.TempDir()
	t.Setenv("TMPDIR", scratch)

	r := fromText(t, Options{Dir: dir}, zipped(t, shards))
	must(t, r.Check())
	equal(t, "tests", names(r.Tests), []string{"failed [] e2e/b.spec.js: fails", "passed [] e2e/a.spec.js: passes"})
	equal(t, "snapshot", titled(t, r, "fails").Snapshot, `- button "Pay"`)
	left, _ := filepath.Glob(filepath.Join(scratch, "darn-*"))
	equal(t, "scratch files left", len(left), 0)

	_, err := ReadBytes(t.Context(), Options{Dir: os.TempDir()}, "blob.zip", []byte(shards["shard-1/report.zip"]))
	refused(t, err, "npx playwright merge-reports")
}
