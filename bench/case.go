package main

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
)

// The labels of expected.json.
const (
	rot        = "rot"
	regression = "regression"
	flow       = "flow"
	passes     = "passes"
)

// benchCase is an app in two versions and a labelled suite; see cases/README.md.
type benchCase struct {
	name, dir string
	tests     []labelledTest
}

type labelledTest struct {
	File    string `json:"file"`
	Title   string `json:"title"`
	Verdict string `json:"verdict"`
	Kind    string `json:"kind"`
	Breaks  int    `json:"broken_locators"`
}

type labels struct {
	Tests []labelledTest `json:"tests"`
}

func loadCase(dir string) (benchCase, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return benchCase{}, err
	}
	var expected labels
	if err := readJSON(filepath.Join(dir, "expected.json"), &expected); err != nil {
		return benchCase{}, fmt.Errorf("%s is not a case: %w", dir, err)
	}
	seen := map[string]bool{}
	for _, test := range expected.Tests {
		if rightLists[test.Verdict] == nil || seen[test.Title] {
			return benchCase{}, fmt.Errorf("%s: %q needs a title of its own and a verdict of rot, regression, flow or passes", dir, test.Title)
		}
		seen[test.Title] = true
	}
	return benchCase{name: filepath.Base(dir), dir: dir, tests: expected.Tests}, nil
}

// cases are those that --case names, or else all.
func (b *bench) cases() ([]benchCase, error) {
	names := b.caseNames
	if len(names) == 0 {
		found, _ := fs.Glob(os.DirFS(b.casesDir), "*/expected.json")
		for _, file := range found {
			names = append(names, filepath.Dir(file))
		}
	}
	if len(names) == 0 {
		return nil, fmt.Errorf("no cases in %s\nRun from the top of the repository, or pass --cases-dir", b.casesDir)
	}
	var cases []benchCase
	for _, name := range names {
		c, err := loadCase(filepath.Join(b.casesDir, name))
		if err != nil {
			return nil, err
		}
		cases = append(cases, c)
	}
	return cases, nil
}

// frontendDiff is a path, or "" when the case has none.
func (c benchCase) frontendDiff() string {
	path := filepath.Join(c.dir, "fe.diff")
	if _, err := os.Stat(path); err != nil {
		return ""
	}
	return path
}

// fingerprint changes when any file of the case does.
func (c benchCase) fingerprint() (string, error) {
	sum, files := sha256.New(), os.DirFS(c.dir)
	err := fs.WalkDir(files, ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := fs.ReadFile(files, path)
		fmt.Fprintf(sum, "%q %q", path, content)
		return err
	})
	return fmt.Sprintf("%x", sum.Sum(nil)[:12]), err
}

func where[T any](all []T, keep func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(all), func(member T) bool { return !keep(member) })
}

func isRot(t labelledTest) bool { return t.Verdict == rot }

func readJSON(path string, value any) error {
	text, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	return json.Unmarshal(text, value)
}

func writeFile(path, text string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	return os.WriteFile(path, []byte(text), 0o644)
}
