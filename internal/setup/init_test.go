package setup

import (
	"errors"
	"io"
	"maps"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"

	"github.com/darn-dev/darn/internal/config"
	"github.com/darn-dev/darn/internal/fault"
	"github.com/darn-dev/darn/internal/testkit"
)

func suiteWith(t *testing.T, extra map[string]string) string {
	t.Helper()
	files := map[string]string{
		"package.json":         `{"devDependencies": {"prettier": "3"}}`,
		"playwright.config.ts": `export default { use: { baseURL: process.env.SHOP_URL ?? 'https://qa.example.com' } };`,
		"tests/a.spec.ts": `import { test } from '@playwright/test';
test('pays @smoke', ({ page }) => page.getByTestId('pin').fill(process.env.QA_PASSWORD));`,
	}
	maps.Copy(files, extra)
	return testkit.Repo(t, files)
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func contains(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is not in:\n%s", part, text)
		}
	}
}

func silent() *Dialog { return NewDialog(nil, io.Discard) }

func TestInitAsksUntilAnAnswerIsValid(t *testing.T) {
	dir := suiteWith(t, nil)
	typed := "github.com/acme/shop\nacme/shop\n" + "\n\n\n\n" + "pr.example.com\nhttps://pr-{pr}.example.com\nqa\npreview\nhttps://qa.example.com\ndeploy: #1\n" + "\n"
	var out strings.Builder
	check(t, Init(t.Context(), dir, Answers{}, NewDialog(strings.NewReader(typed), &out)))
	contains(t, out.String(), "Write it as owner/repo", "does not start with http", "that name is taken", "wrote   darn.yaml")

	got, err := config.Parse([]byte(testkit.ReadFile(t, dir, "darn.yaml")))
	check(t, err)
	want := config.Default()
	want.Frontend, want.Smoke, want.Format, want.Editable = "acme/shop", "@smoke", "npx prettier --write", []string{"tests/**"}
	want.Prefer = []string{"testid", "role", "label", "placeholder", "text", "alt", "title", "css"}
	want.Model.Conventions = conventionsFile
	want.Environments = map[string]config.Environment{
		"qa":      {URL: "https://qa.example.com"},
		"preview": {URL: "https://pr-{pr}.example.com", BaselineURL: "https://qa.example.com", Label: "deploy: #1"},
	}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
	contains(t, testkit.ReadFile(t, dir, conventionsFile), "Order of preference: testid, role", "`SHOP_URL` chooses it")
	contains(t, testkit.ReadFile(t, dir, agentsFile), conventionsFile)
}

func TestInitWritesNothingUnlessItCanFinish(t *testing.T) {
	preview := Answers{Environments: []config.Environment{{Name: "preview", URL: "https://a.example.com"}}}
	for want, run := range map[string]struct {
		files  map[string]string
		given  Answers
		dialog *Dialog
	}{
		"stopped":       {nil, Answers{}, NewDialog(strings.NewReader("acme/shop\n"), io.Discard)},
		"owner/repo":    {nil, Answers{Frontend: "shop"}, silent()},
		"already names": {map[string]string{"darn.yaml": "frontend: a/b"}, Answers{Frontend: "c/d"}, silent()},
		"already has":   {map[string]string{"darn.yaml": "environments: {preview: {url: 'http://b'}}"}, preview, silent()},
		"by hand":       {map[string]string{"darn.yaml": "environments: {qa: {url: 'http://b'}}\n"}, preview, silent()},
		"UTF-8":         {map[string]string{agentsFile: "\xff\xfea\x00"}, Answers{}, silent()},
	} {
		dir := suiteWith(t, run.files)
		if err := Init(t.Context(), dir, run.given, run.dialog); !errors.Is(err, fault.ErrInput) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want bad input that says %q", err, want)
		}
		if status := testkit.Git(t, dir, "status", "--porcelain"); status != "" {
			t.Errorf("%s: left %s", want, status)
		}
	}
}

func TestARerunKeepsWhatPeopleWrote(t *testing.T) {
	dir := suiteWith(t, map[string]string{
		"darn.yaml": "# ours\r\nenvironments: # all\r\n    qa:\r\n        url: http://a\r\n\r\nlimits: {time: 1m}",
		agentsFile:  "Be brief.",
	})
	given := Answers{Frontend: "acme/shop", Environments: []config.Environment{{Name: "preview", URL: "http://b"}}}
	for range 2 {
		check(t, Init(t.Context(), dir, given, silent()))
	}
	for name, want := range map[string]string{
		"darn.yaml": "# ours\r\nenvironments: # all\r\n    preview:\r\n      url: http://b\r\n    qa:\r\n        url: http://a\r\n\r\nlimits: {time: 1m}\r\n" +
			"\r\nfrontend: acme/shop\r\n\r\nmodel:\r\n  conventions: TEST-CONVENTIONS.md\r\n",
		agentsFile: "Be brief.\n\nBefore you write or change a Playwright test, read `TEST-CONVENTIONS.md`.\n",
	} {
		if got := testkit.ReadFile(t, dir, name); got != want {
			t.Errorf("%s is %q, want %q", name, got, want)
		}
	}

	testkit.WriteFiles(t, dir, map[string]string{
		conventionsFile: testkit.ReadFile(t, dir, conventionsFile) + "Our rule.\n", "yarn.lock": "",
	})
	check(t, Init(t.Context(), dir, Answers{}, silent()))
	updated := testkit.ReadFile(t, dir, conventionsFile)
	contains(t, updated, "yarn playwright test", "Our rule.")

	edited := strings.Replace(updated, "yarn playwright test", "make e2e", 1)
	testkit.WriteFiles(t, dir, map[string]string{conventionsFile: edited})
	check(t, Init(t.Context(), dir, Answers{}, silent()))
	if got := testkit.ReadFile(t, dir, conventionsFile); got != edited {
		t.Errorf("an edit was lost:\n%s", got)
	}
}

func TestAnyTextSurvivesAsYAML(t *testing.T) {
	words := []string{"a", "true", "null", "no", "1", "e3", " ", ":", ",", "#", "*", "/", "-", "'", `"`, `\`, "{", "]", "@", "é", "\n"}
	random := rand.New(rand.NewPCG(1, 2))
	for range 3000 {
		var text string
		for range random.IntN(5) {
			text += words[random.IntN(len(words))]
		}
		var got map[string]any
		err := yaml.Unmarshal([]byte("a: "+yamlString(text)+"\nb: "+yamlList([]string{text})), &got)
		if err != nil || !reflect.DeepEqual(got, map[string]any{"a": text, "b": []any{text}}) {
			t.Fatalf("%q came back as %#v, %v", text, got, err)
		}
	}
}
