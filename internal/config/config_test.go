package config_test

import (
	"encoding/binary"
	"errors"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"
	"unicode/utf16"

	"github.com/darn-dev/darn/internal/config"
	"github.com/darn-dev/darn/internal/fault"
	"github.com/darn-dev/darn/internal/testkit"
)

const sample = `frontend: acme/shop
smoke: "@smoke|café"
prefer: [testid, role]
environments:
  qa: &qa
    url: https://qa.example.com
    baseline: baselines/qa.json.gz
    label: deploy-qa
  preview:
    <<: *qa
    url: https://pr-{pr}.example.com
    version_url: https://pr-{pr}.example.com/version
limits:
  time: 90s
`

func load(t *testing.T, text string) (config.Config, error) {
	t.Helper()
	dir := t.TempDir()
	testkit.WriteFiles(t, dir, map[string]string{"darn.yaml": text})
	return config.Load(dir)
}

func mustLoad(t *testing.T, text string) config.Config {
	t.Helper()
	cfg, err := load(t, text)
	if err != nil {
		t.Fatal(err)
	}
	return cfg
}

func wantInput(t *testing.T, err error, parts ...string) {
	t.Helper()
	if !errors.Is(err, fault.ErrInput) {
		t.Fatalf("got %v, want bad input", err)
	}
	for _, part := range parts {
		if !strings.Contains(err.Error(), part) {
			t.Errorf("%q lacks %q", err, part)
		}
	}
}

func TestAFileReadsTheSameHoweverItWasSaved(t *testing.T) {
	wide := []byte{0xff, 0xfe}
	for _, unit := range utf16.Encode([]rune(sample)) {
		wide = binary.LittleEndian.AppendUint16(wide, unit)
	}
	want := config.Default()
	want.Frontend, want.Smoke, want.Prefer = "acme/shop", "@smoke|café", []string{"testid", "role"}
	want.Limits.Time = 90 * time.Second
	want.Environments = map[string]config.Environment{
		"qa": {URL: "https://qa.example.com", Baseline: "baselines/qa.json.gz", Label: "deploy-qa"},
		"preview": {
			URL: "https://pr-{pr}.example.com", Baseline: "baselines/qa.json.gz", Label: "deploy-qa",
			VersionURL: "https://pr-{pr}.example.com/version",
		},
	}
	for name, text := range map[string]string{
		"plain": sample, "BOM": "\ufeff" + sample, "CRLF": strings.ReplaceAll(sample, "\n", "\r\n"),
		"UTF-16": string(wide), "document marks": "---\n" + sample + "---\n", "empty keys": sample + "model:\nlint:\n",
	} {
		got := mustLoad(t, text)
		if got.Root, got.File = "", ""; !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %+v, want %+v", name, got, want)
		}
	}
}

func TestMistakesNameTheirLineAndRemedy(t *testing.T) {
	for text, want := range map[string][]string{
		"smoke: a\nfronted: a/b":                            {"darn.yaml:2", `Did you mean "frontend"`},
		"environments:\n  qa:\n    baselineURL: http://a":   {"darn.yaml:3", `Did you mean "baseline_url"`},
		"limits:\ntime: 5m":                                 {"darn.yaml:2", "limits.time", "indentation"},
		"root: /tmp":                                        {`unknown key "root"`},
		"limits: {time: 10}":                                {"limits.time", "unit"},
		"limits: {attempts: 0}":                             {"1 or more"},
		"model: {disabled: maybe}":                          {"true or false"},
		"model: gpt":                                        {"model: expected keys"},
		"prefer: [test-id]":                                 {`Did you mean "testid"`},
		"prefer: []":                                        {"empty"},
		"frontend: https://github.com/a/b":                  {"owner/repo"},
		"environments:\n  qa:\n    label: x":                {"darn.yaml:2", "has no url"},
		"environments:\n  qa:\n    url: qa.example.com":     {"darn.yaml:3", "https://"},
		"environments:\n  qa:\n    url: https://{PR}.a.com": {"placeholder"},
		"editable: [../app/**]":                             {"inside the repository"},
		"pass_env: [A=b]":                                   {"names alone"},
		"smoke: @smoke":                                     {"quote values"},
		"smoke: a\nsmoke: b":                                {"line 2", "already defined"},
		"smoke: a\n---\nlint: b":                            {"darn.yaml:3", "second YAML document"},
		"\nsmoke: caf\xe9":                                  {"darn.yaml:2", "Save the file as UTF-8"},
		"limits:\n\ttime: 5m":                               {"darn.yaml:2", "tab"},
		"smoke:\u00a0a":                                     {"darn.yaml:1", "no-break space"},
		"```yaml\nsmoke: a\n```":                            {"darn.yaml:1", "fence"},
		"third_party: ['https://*.example.com']":            {"wildcard"},
		"- a":                                               {"key: value"},
		"model: &a {<<: *a}":                                {"not valid YAML"},
		"smoke: " + strings.Repeat("[", 100_000):            {"depth"},
		strings.Repeat("# padding\n", 30_000):               {"256 KiB"},
	} {
		_, err := load(t, text)
		wantInput(t, err, want...)
	}
}

func TestRootIsFoundUpwardsWithinTheRepository(t *testing.T) {
	top := t.TempDir()
	testkit.WriteFiles(t, top, map[string]string{
		"darn.yaml": "smoke: outside", "a/.git/HEAD": "", "a/e2e/playwright.config.mjs": "", "a/e2e/tests/x": "", "a/docs/x": "",
		"b/.git": "", "b/darn.yaml": "", "b/e2e/playwright.config.ts": "",
	})
	for dir, want := range map[string]string{"a/e2e/tests": "a/e2e", "a/docs": "a/docs", "b/e2e": "b"} {
		cfg, err := config.Load(filepath.Join(top, dir))
		if err != nil || cfg.Root != filepath.Join(top, want) || cfg.Smoke != "" {
			t.Errorf("from %s: root %s, smoke %q, error %v; want root %s", dir, cfg.Root, cfg.Smoke, err, want)
		}
	}
}

func TestVariablesBeatTheFile(t *testing.T) {
	t.Setenv("DARN_TIME_LIMIT", "2m")
	t.Setenv("DARN_NO_MODEL", "1")
	t.Setenv("DARN_EDITABLE", "pages/**, tests/*.{ts,js}")
	t.Setenv("DARN_SMOKE", "") // as Actions passes an unset input
	cfg := mustLoad(t, sample)
	if cfg.Limits.Time != 2*time.Minute || !cfg.Model.Disabled || cfg.Smoke != "@smoke|café" ||
		!reflect.DeepEqual(cfg.Editable, []string{"pages/**", "tests/*.{ts,js}"}) {
		t.Errorf("got %+v", cfg)
	}
	t.Setenv("DARN_FRONTEND", "shop")
	_, err := load(t, sample)
	wantInput(t, err, "DARN_FRONTEND")
}

func TestResolve(t *testing.T) {
	cfg := mustLoad(t, sample)
	got, err := cfg.Resolve("preview", 42)
	want := config.Environment{
		Name: "preview", URL: "https://pr-42.example.com", VersionURL: "https://pr-42.example.com/version",
		Baseline: filepath.Join(cfg.Root, "baselines/qa.json.gz"), Label: "deploy-qa",
	}
	if err != nil || got != want {
		t.Errorf("got %+v, %v; want %+v", got, err, want)
	}
	_, err = cfg.Resolve("preview", 0)
	wantInput(t, err, "no pull request")
	_, err = cfg.Resolve("previw", 1)
	wantInput(t, err, `Did you mean "preview"`)
	if got, err = cfg.Resolve("", 1); err != nil || got != (config.Environment{}) {
		t.Errorf("one of two environments was chosen unasked: %+v, %v", got, err)
	}
	if got, err = mustLoad(t, "environments: {qa: {url: 'http://a'}}").Resolve("", 0); err != nil || got.Name != "qa" {
		t.Errorf("the only environment was not chosen: %+v, %v", got, err)
	}
	t.Setenv("DARN_ENV", "qa")
	t.Setenv("DARN_URL", "http://localhost:3000")
	if got, err = cfg.Resolve("", 0); err != nil || got.URL != "http://localhost:3000" || got.Label != "deploy-qa" {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestParseURL(t *testing.T) {
	if u, err := config.ParseURL(" HTTP://[::1]:8080/app/\n"); err != nil || u.String() != "http://[::1]:8080/app/" {
		t.Errorf("got %v, %v", u, err)
	}
	for text, cause := range map[string]string{
		"localhost:3000": "http://", "file:///a": "http://", "http://": "no host", "http://a b": "space",
		"http://a:99999": "port", "http://a:b": "malformed", "https://me:hunter2@a:0": "https://[redacted]@a:0",
	} {
		_, err := config.ParseURL(text)
		wantInput(t, err, cause)
	}
}
