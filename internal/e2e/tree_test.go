package e2e

import (
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/darn-dev/darn/internal/testkit"
)

func TestASignalDuringTheProofLosesNothing(t *testing.T) {
	w := suiteOf(t, basket)
	var holding atomic.Bool
	proving := make(chan struct{})
	site := serve(t, basketPages, after, func(_ http.ResponseWriter, r *http.Request) bool {
		source, _ := os.ReadFile(filepath.Join(w.dir, "pages/basket.ts"))
		if r.URL.Path == "/api/order" && string(source) == mendedBasket && holding.Swap(false) {
			close(proving)
			<-t.Context().Done()
		}
		return false
	})
	signal := func(signal syscall.Signal, code int) *run {
		proving = make(chan struct{})
		holding.Store(true)
		r := w.start(t, basketArgs(t, site)...)
		select {
		case <-proving:
		case <-time.After(time.Minute):
			t.Error("the proof did not begin")
		}
		check(t, r.cmd.Process.Signal(signal))
		r.wait(t, code)
		w.noBrowserIsLeft(t)
		return r
	}

	holds(t, signal(syscall.SIGTERM, 4).Error, "interrupted")
	w.changed(t)

	signal(syscall.SIGKILL, -1)
	holds(t, testkit.ReadFile(t, w.dir, "pages/basket.ts"), mendedBasket)
	// Even a run that gets no further than its input clears up.
	next := w.darn(t, 2, "--url", site.URL, "--baseline", "missing.gz")
	holds(t, next.stderr.String(), "Taking back")
	w.changed(t)
	if left, _ := filepath.Glob(filepath.Join(w.temp, "darn-*")); len(left) > 0 {
		t.Errorf("left behind: %q", left)
	}
}

func TestADryRunAndARealOneAtOnce(t *testing.T) {
	w := suiteOf(t, basket)
	var requests atomic.Int32
	begun := make(chan struct{})
	site := serve(t, basketPages, after, func(_ http.ResponseWriter, r *http.Request) bool {
		if r.URL.Path == "/api/order" && requests.Add(1) == 1 {
			close(begun)
		}
		return false
	})

	dry := w.start(t, basketArgs(t, site, "--dry-run")...)
	select {
	case <-begun:
	case <-time.After(time.Minute):
	}
	second := w.start(t, basketArgs(t, site)...)

	dry.wait(t, 0).judged(t, map[string]string{"orders": fixed})
	// Had the dry run left its edit, there would be nothing to fix.
	second.wait(t, 0).judged(t, map[string]string{"orders": fixed})
	holds(t, second.stderr.String(), "Another darn is at work")
	w.changed(t, "pages/basket.ts")
	patch := filepath.Join(t.TempDir(), "patch")
	check(t, os.WriteFile(patch, dry.stdout.Bytes(), 0o600))
	testkit.Git(t, w.dir, "apply", "--reverse", patch)
	w.changed(t)
}

func TestEditsPassTheFormatterAndTheLinter(t *testing.T) {
	const untidy = "export const untouched = 'as it was';\n\n\n"
	w := suiteOf(t, basket, files{
		"pages/basket.ts": untidy + basket["pages/basket.ts"],
		"darn.yaml":       "format: node format.cjs\nlint: sh lint.sh\n",
		"format.cjs": `const fs = require('fs');
for (const file of process.argv.slice(2)) fs.writeFileSync(file, fs.readFileSync(file, 'utf8').replaceAll("'", '"'));
`,
		"lint.sh": `test -z "$GH_TOKEN" && ! grep getByRole "$@"` + "\n",
	})
	w.env = append(w.env, "GH_TOKEN=darn's own")

	w.darn(t, 0, basketArgs(t, serve(t, basketPages, after, nil))...).judged(t, map[string]string{"orders": fixed})

	edit, kept := strings.CutPrefix(testkit.ReadFile(t, w.dir, "pages/basket.ts"), untidy)
	if !kept || strings.ContainsAny(edit, "'") || strings.Contains(edit, "getByRole") {
		t.Errorf("want a formatted edit without getByRole, and the rest as it was:\n%s", edit)
	}
}
