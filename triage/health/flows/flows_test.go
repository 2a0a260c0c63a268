package flows

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/darn-dev/darn/internal/fault"
	"github.com/darn-dev/darn/internal/testkit"
	"github.com/darn-dev/darn/probe/locator"
	"github.com/darn-dev/darn/triage/health"
)

const header = "import { test, expect } from '@playwright/test'\n"

func spec(title string, clicks int) string {
	text := locator.Printer{}.String(title)
	return fmt.Sprintf("test(%s, async ({ page }) => {\nawait page.goto('/' + %[1]s)\n%sif (x) await expect(page.getByLabel(%[1]s)).toHaveText(%[1]s)\n})\n",
		text, strings.Repeat("await page.getByText("+text+").click()\n", clicks))
}

func compare(t testing.TB, dir string) (Result, error) {
	t.Helper()
	suite, err := health.Read(dir)
	if err != nil {
		t.Fatal(err)
	}
	return Compare(dir, suite)
}

func TestMermaidParsesEveryDiagram(t *testing.T) {
	code := header + spec("a long one", 300)
	for _, title := range []string{
		`say "hi" and 'bye'`, "a [b] (c) {d} <e> |f|", "東京で支払う", "دفع الفاتورة", "Größe 😀", "end", "a --> b; c", "`code` **bold**", "%% note", "%%{init: {}}%%",
		"direction TB", "style x fill:#f00;", "#35; &amp; \\", "line\nbreak\u2028\x1b[31m", "<script>alert(1)</script>", "```", "", "click s0 call x()", "@{ shape: x }",
	} {
		code += spec(title, 1)
	}
	dir := t.TempDir()
	testkit.WriteFiles(t, dir, map[string]string{"a.spec.ts": code})
	result, err := compare(t, dir)
	if err != nil {
		t.Fatal(err)
	}
	diagrams := []string{`flowchart TD` + "\n" + `a["x"y"] -->`} // shows that the parser can say no
	for _, flow := range result.Pages[0].Flows {
		diagrams = append(diagrams, flow.Mermaid)
	}
	input, _ := json.Marshal(diagrams)
	cmd := exec.Command("node", "testdata/parse.mjs", testkit.NPM(t, "mermaid", "mermaid@11.12.0", "jsdom@26.1.0"))
	cmd.Stdin, cmd.Stderr = bytes.NewReader(input), os.Stderr
	out, err := cmd.Output()
	var boxes []string
	if err := errors.Join(err, json.Unmarshal(out, &boxes)); err != nil || len(boxes) != 21 || !strings.Contains(boxes[0], "error") {
		t.Fatalf("%v: %s", err, out)
	}
	for i, diagram := range diagrams[1:] {
		if want := fmt.Sprint(strings.Count(diagram, "\n") - 1); boxes[i+1] != want {
			t.Errorf("want %s boxes, got %s\n%s", want, boxes[i+1], diagram)
		}
	}
	if fences := strings.Count(result.Pages[0].Markdown, "\n```"); fences != 40 || strings.Contains(result.Pages[0].Markdown, "<script") {
		t.Errorf("text got out into the Markdown:\n%s", result.Pages[0].Markdown)
	}
}

func TestPagesFollowTheTests(t *testing.T) {
	dir := t.TempDir()
	sync := func(want string, files map[string]string) {
		t.Helper()
		testkit.WriteFiles(t, dir, files)
		result, err := compare(t, dir)
		var got []string
		for _, page := range result.Changed() {
			got = append(got, page.File+" "+string(page.Status))
		}
		if err := errors.Join(err, result.Write(dir)); err != nil || strings.Join(got, ", ") != want {
			t.Fatalf("got %q, %v; want %q", got, err, want)
		}
	}
	sync("t/a.flow.md missing, t/b (1).flow.md missing, FLOWS.md missing",
		map[string]string{"t/a.spec.ts": header + spec("a", 1), "t/b (1).spec.js": header + spec("b", 1), "t/mine.flow.md": "notes"})
	if index := testkit.ReadFile(t, dir, IndexFile); !strings.Contains(index, "(t/b%20%281%29.flow.md)") {
		t.Errorf("index:\n%s", index)
	}
	sync("", map[string]string{"t/a.spec.ts": header + "\n// moved\n" + spec("a", 1), IndexFile: strings.ReplaceAll(testkit.ReadFile(t, dir, IndexFile), "\n", "\r\n")})
	sync("t/a.flow.md stale", map[string]string{"t/a.spec.ts": header + spec("a", 2)})
	if err := os.Remove(filepath.Join(dir, "t/b (1).spec.js")); err != nil {
		t.Fatal(err)
	}
	sync("FLOWS.md stale, t/b (1).flow.md obsolete", nil)
	sync("", nil)
	testkit.WriteFiles(t, dir, map[string]string{"t/mine.spec.ts": header + spec("c", 1)})
	if _, err := compare(t, dir); !errors.Is(err, fault.ErrInput) || testkit.ReadFile(t, dir, "t/mine.flow.md") != "notes" {
		t.Errorf("a person's file gave %v", err)
	}
}
