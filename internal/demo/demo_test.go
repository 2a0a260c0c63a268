package demo

import (
	"bytes"
	"encoding/json"
	"errors"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/darn-dev/darn/internal/config"
	"github.com/darn-dev/darn/internal/fault"
	"github.com/darn-dev/darn/internal/testkit"
)

func TestTheSuiteTellsItsStory(t *testing.T) {
	testkit.Chromium(t)
	d, err := Start(t.Context(), filepath.Join(t.TempDir(), "suite"), func(line string) { t.Log(line) })
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = d.Close() }()
	if status := testkit.Git(t, d.Dir, "status", "--porcelain"); status != "" {
		t.Errorf("the repository is not clean:\n%s", status)
	}
	if cfg, err := config.Load(d.Dir); err != nil || cfg.Environments[Environment].BaselineURL != d.OldURL {
		t.Errorf("darn.yaml gives %+v, %v", cfg, err)
	}

	passes := map[string]bool{
		"lists every product": true, "finds a product by name": true, "subscribes to the newsletter": true,
		"counts what is in the cart": true, "adds up the total": true, "removes a product": true, "places an order": true,
	}
	if got := run(t, d, d.OldURL); !maps.Equal(got, passes) {
		t.Errorf("on the old shop: %v", got)
	}

	// Each of these is rot: its old text is gone from the new shop, and the new text mends its tests.
	for _, edit := range [][3]string{
		{"catalog", "Search products", "Search the shop"}, {"catalog", "cart-count", "header-cart-count"},
		{"catalog", "Add to cart", "Add to bag"}, {"cart", "cart-total", "summary-total"},
		{"cart", "Proceed to checkout", "Continue to checkout"}, {"checkout", "Full name", "Your name"},
		{"checkout", "#email", "#contact-email"}, {"checkout", "Postcode", "Postal code"}, {"checkout", "Place order", "Confirm order"},
	} {
		if !bytes.Contains(d.Diff, []byte(strings.TrimPrefix(edit[2], "#"))) {
			t.Errorf("the diff lacks %q", edit[2])
		}
		file := "pages/" + edit[0] + ".ts"
		testkit.WriteFiles(t, d.Dir, map[string]string{file: strings.Replace(testkit.ReadFile(t, d.Dir, file), edit[1], edit[2], 1)})
	}
	passes["subscribes to the newsletter"], passes["removes a product"] = false, false
	if got := run(t, d, d.NewURL); !maps.Equal(got, passes) {
		t.Errorf("on the new shop, with the rot mended: %v", got)
	}
}

// run says of each test whether plain Playwright passes it.
func run(t *testing.T, d *Demo, url string) map[string]bool {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), "node", "node_modules/@playwright/test/cli.js", "test", "--reporter=json")
	cmd.Dir, cmd.Env = d.Dir, append(os.Environ(), "BASE_URL="+url, "CHROMIUM_PATH="+d.Chromium)
	out, runErr := cmd.Output()
	var report struct {
		Suites []struct {
			Specs []struct {
				Title string
				OK    bool
			}
		}
	}
	if err := json.Unmarshal(out, &report); err != nil {
		t.Fatalf("%v\n%s", errors.Join(runErr, err), out)
	}
	passes := map[string]bool{}
	for _, file := range report.Suites {
		for _, spec := range file.Specs {
			passes[spec.Title] = spec.OK
		}
	}
	return passes
}

func TestTheDiffTurnsTheOldShopIntoTheNew(t *testing.T) {
	dir := testkit.Repo(t, nil)
	old, err := fs.Sub(embedded, "shop/old")
	if err != nil {
		t.Fatal(err)
	}
	diff, err := Diff()
	if err = errors.Join(err, os.CopyFS(filepath.Join(dir, "src"), old)); err != nil {
		t.Fatal(err)
	}
	testkit.WriteFiles(t, dir, map[string]string{"change.diff": string(diff)})
	testkit.Git(t, dir, "apply", "change.diff")
	names, _ := fs.Glob(old, "*")
	for _, name := range names {
		if want, _ := embedded.ReadFile(New.file(name)); testkit.ReadFile(t, dir, "src/"+name) != string(want) {
			t.Errorf("%s differs from the new version", name)
		}
	}
}

func TestAFolderInUseIsRefused(t *testing.T) {
	if _, err := Start(t.Context(), testkit.Repo(t, nil), nil); !errors.Is(err, fault.ErrInput) {
		t.Errorf("got %v, want bad input", err)
	}
}
