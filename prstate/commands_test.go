package prstate_test

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/darn-dev/darn/internal/standin"
	"github.com/darn-dev/darn/internal/testkit"
)

// darn runs the binary with the stand-ins' variables and no others, and checks its exit code.
func (w *world) darn(binary, dir string, code int, args ...string) (stdout, stderr string) {
	w.Helper()
	var out, errs strings.Builder
	command := exec.CommandContext(w.Context(), binary, args...)
	command.Dir, command.Stdout, command.Stderr = dir, &out, &errs
	command.Env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + w.options.StateDir}
	for name, value := range w.env {
		command.Env = append(command.Env, name+"="+value)
	}
	_ = command.Run()
	if got := command.ProcessState.ExitCode(); got != code {
		w.Fatalf("darn %s exited with %d, want %d\n%s%s", args, got, code, &out, &errs)
	}
	return out.String(), errs.String()
}

func TestTheCommands(t *testing.T) {
	w, binary, elsewhere := newWorld(t), testkit.Darn(t), t.TempDir()
	red := w.file("r.json", jsonReport(buysFails, "home.spec.ts|blinks\n::error::x|flaky", "home.spec.ts|fine|expected"))

	out, _ := w.darn(binary, elsewhere, 0, "failures", "--report", red, "--json")
	var listed []struct{ File, Title, Project, Status string }
	w.check(json.Unmarshal([]byte(out), &listed))
	w.equal("failures", []any{len(listed), listed[0], listed[1].Status}, "[2 {cart.spec.ts buys chromium failed} flaky]")
	out, errs := w.darn(binary, w.dir, 0, "failures", "--report", red)
	w.has(out+errs, "failed  tests/cart.spec.ts › buys [chromium]", "Read 3 tests", "!\n::")
	out, _ = w.darn(binary, elsewhere, 0, "failures", "acme/shop#1", "--json")
	w.equal("with no failed check", out, "[]\n")
	w.shop.AddRun(standin.Run{SHA: w.head, Failed: true, Log: failedLog})
	out, _ = w.darn(binary, w.dir, 0, "failures", w.shop.Issues()[0].URL)
	w.has(out, "buys from the log")
	empty := w.file("r.json", jsonReport())
	for _, args := range [][]string{{"failures"}, {"failures", "1", "2"}, {"failures", "--report", empty}, {"nightly"}, {"nightly", empty}, {"dispatch", "--report", red}, {"followup", "x"}} {
		w.darn(binary, w.dir, 2, args...)
	}

	w.env["GITHUB_OUTPUT"] = filepath.Join(elsewhere, "output")
	w.darn(binary, w.dir, 0, "nightly", red, "--ctrf", filepath.Join(elsewhere, "out/ctrf.json"))
	w.darn(binary, w.dir, 0, "nightly", red)
	w.equal("outputs", testkit.ReadFile(t, elsewhere, "output"), "heal=true\nissue=1\nheal=false\nissue=1\n")
	w.has(testkit.ReadFile(t, elsewhere, "out/ctrf.json"), "CTRF", "buys")

	w.env["DRONE_REPO"], w.env["DRONE_PULL_REQUEST"], w.env["DRONE_COMMIT_SHA"] = "acme/shop", "1", w.head
	testkit.WriteFiles(t, w.dir, map[string]string{"test-results/results.json": jsonReport(buysFails)})
	out, _ = w.darn(binary, w.dir, 0, "dispatch")
	w.has(out, "Sent frontend-smoke-failed to acme/tests")

	w.prepare().mend("buy", "purchase").publish()
	w.check(w.tests.Merge(2, true))
	w.env["GITHUB_EVENT_PATH"] = w.file("event.json", object{"pull_request": object{"number": 2}, "repository": object{"full_name": "acme/tests"}})
	out, _ = w.darn(binary, w.dir, 0, "followup")
	w.has(out, "Restarted the failed jobs")
}
