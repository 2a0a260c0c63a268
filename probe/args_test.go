package probe

import (
	"errors"
	"regexp"
	"strings"
	"testing"

	"github.com/darn-dev/darn/internal/fault"
)

func TestArgumentsOnceTestsAreSelected(t *testing.T) {
	for given, want := range map[string]string{
		"a.spec.ts -g smoke --headed":                "--headed",
		"--project wide narrow --workers 2 a.ts":     "--project wide narrow --workers 2",
		"--project=wide a.ts -j2 -gsmoke":            "--project=wide -j2",
		"--retries 2 --reporter=html --output x -x":  "",
		"--only-changed main --repeat-each 3":        "--repeat-each 3",
		"--only-changed --shard 1/2 --grep -a=b - .": "-",
	} {
		args := new(Suite).arguments(Run{Tests: []Test{{File: "a.spec.ts"}}, Args: strings.Fields(given)})
		if got := strings.Join(args[3:], " "); got != want {
			t.Errorf("%s: got %q, want %q", given, got, want)
		}
	}
}

func TestCheckArgs(t *testing.T) {
	for given, refused := range map[string]bool{
		"-u": true, "--update-snapshots=all": true, "--ui": true, "--list": true, "--workers": true, "-g --list": false, "a.ts --workers=2": false,
	} {
		if err := CheckArgs(strings.Fields(given)); errors.Is(err, fault.ErrInput) != refused {
			t.Errorf("%s: %v", given, err)
		}
	}
}

func TestSelectionMatchesOnlyItsTests(t *testing.T) {
	args := (&Suite{Dir: "/my (suite)"}).selection([]Test{{Project: "wide", File: "tests/shop/a.spec.ts", Titles: []string{"cart", "costs $5 (net)"}}})
	if want := `/^/my \(suite\)/tests/shop/a\.spec\.ts$/`; args[0] != want {
		t.Errorf("the file is %s", args[0])
	}
	for title, want := range map[string]bool{
		" wide shop/a.spec.ts cart costs $5 (net)":              true,
		" wide a.spec.ts cart @shop costs $5 (net) @slow @beta": true,
		" wide shop/a.spec.ts cart costs $5 (net) too":          false,
		" not so wide shop/a.spec.ts cart costs $5 (net)":       false,
		" wide shop/a.spec.ts costs $5 (net)":                   false,
	} {
		if regexp.MustCompile(args[2]).MatchString(title) != want {
			t.Errorf("%q: want %t", title, want)
		}
	}
}
