package main

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/creack/pty"

	"github.com/darn-dev/darn/internal/testkit"
)

func wantExit(t *testing.T, cmd *exec.Cmd, want int) {
	t.Helper()
	if _ = cmd.Wait(); cmd.ProcessState.ExitCode() != want {
		t.Errorf("darn exits with %d, want %d", cmd.ProcessState.ExitCode(), want)
	}
}

func wantParts(t *testing.T, what, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%s lacks %q:\n%s", what, part, text)
		}
	}
}

func TestConsoleTakesTheDemoFromIntakeToPublishing(t *testing.T) {
	testkit.Chromium(t)
	w := newConsoleWorld(t)

	// The first sitting picks the PR, makes one decision, edits a file and quits.
	w.env = append(w.env, "EDITOR=echo '// Checked by kim.' >>")
	kim, darn := w.darn()
	kim.Await("Redesign the shop")
	kim.Type("j\r")
	kim.Await("● ready", "rot, proved", "likely bug", "without a model")
	kim.Type("/likely\rb")
	kim.Await("Marked as a regression", "1 of ")
	kim.Type("/\x15cart-total\re")
	kim.Await("run again")
	kim.Type("q")
	kim.Await("Run the same command to resume")
	wantExit(t, darn, 0)
	if writes := w.github.Writes(); len(writes) > 0 {
		t.Fatalf("quitting wrote to GitHub: %q", writes)
	}

	// The second resumes with a guest, who chooses between the newsletter's two buttons on the live page.
	key := filepath.Join(t.TempDir(), "key")
	w.check(exec.Command("ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", key).Run())
	w.github.AddKeys("ana", strings.TrimSpace(testkit.ReadFile(t, filepath.Dir(key), "key.pub")))
	kim, darn = w.darn("pair", w.github.Pull, "--github", "ana", "--listen", "127.0.0.1:0")
	kim.Await("● ready", "marked regression", "To join")
	port := regexp.MustCompile(`ssh -p (\d+) 127.0.0.1`).FindStringSubmatch(kim.Screen())[1]
	ana, _ := onScreen(t, w.dir, consoleEnv(t), "ssh", "-F", "/dev/null", "-i", key, "-o", "IdentitiesOnly=yes",
		"-o", "StrictHostKeyChecking=accept-new", "-o", "UserKnownHostsFile="+key+".hosts", "-p", port, "127.0.0.1")
	kim.Await("ana joined")
	kim.Type("w ")
	kim.Await("decides")
	kim.Type("\x1b")
	ana.Await("i inspect")
	ana.Type("/Subscribe\ri")
	ana.Await("Live page", "use element")
	ana.Type("getByRole('form', { name: 'Newsletter' }).getByRole('button')")
	ana.Await("2 matches")
	ana.Type("\x15getByRole('form', { name: 'Newsletter' }).getByRole('button', { name: 'Subscribe monthly' })")
	ana.Await("✓ 1 match")
	ana.Type("\r")
	ana.Await("Press a to accept it")
	ana.Type("a")
	ana.Await("by ana")

	kim.Await("accepted │", "● ready")
	kim.Type("Ap")
	kim.Await("Draft pull request", "Comment on the frontend PR", "1 regression")
	kim.Type("\ry")
	kim.Await("Done", "/thimble/smoke-tests/pull/1")
	ana.Await("Published")
	kim.Type("q")
	kim.Await("1 possible regression, 5 fixed")
	wantExit(t, darn, 1)

	pull := w.github.Suite.Issues()[0]
	patch, err := w.github.Suite.Git("diff", "main", pull.Branch)
	w.check(err)
	if !pull.Draft || strings.Contains(patch, "Save for later") || strings.Contains(patch, ".spec.ts") {
		t.Errorf("draft = %v, with the patch:\n%s", pull.Draft, patch)
	}
	wantParts(t, "the patch", patch, "Subscribe monthly", "+// Checked by kim.", "pages/checkout.ts", "pages/cart.ts")
	wantParts(t, "the PR", pull.Body, "against darn's advice by", "ana")
	wantParts(t, "the comment", w.github.Frontend.Issues()[0].Comments[0].Body, "removes a product", "kim marked")
	if status := testkit.Git(t, w.dir, "status", "--short"); status != "" {
		t.Errorf("the person's own tree has changed:\n%s", status)
	}
}

// Bubble Tea's own query would show in the output, and would then be waited on for five seconds.
func TestCommandsAskTheTerminalNothing(t *testing.T) {
	for _, args := range [][]string{{"--version"}, {"--help"}, {"completion", "bash"}, {"failures", "--report", "missing.json"}, {"pair"}} {
		cmd := exec.Command(testkit.Darn(t), args...)
		cmd.Dir, cmd.Env = t.TempDir(), consoleEnv(t)
		silent, err := pty.Start(cmd)
		if err != nil {
			t.Fatal(err)
		}
		var out strings.Builder
		_, _ = silent.WriteTo(&out) // a pty ends with an error
		if _, _ = cmd.Wait(), silent.Close(); out.Len() == 0 || strings.Contains(out.String(), "\x1b") {
			t.Errorf("darn %s writes %.200q", args, out.String())
		}
	}
}

func TestConsoleRefusesBeforeItStarts(t *testing.T) {
	for cause, args := range map[string][]string{
		"needs a terminal\nRun darn --auto": {},
		"one of: auto, dark":                {"--theme", "drak"},
		"nobody is invited":                 {"pair"},
		"team.pub: no such file":            {"pair", "--keys", "team.pub"},
	} {
		cmd := exec.Command(testkit.Darn(t), args...)
		cmd.Dir, cmd.Env = t.TempDir(), consoleEnv(t)
		out, err := cmd.CombinedOutput()
		if exit, _ := errors.AsType[*exec.ExitError](err); exit == nil || exit.ExitCode() != 2 || !strings.Contains(string(out), cause) {
			t.Errorf("darn %s gives %v: %s", args, err, out)
		}
	}
}

// BenchmarkConsoleStart times the real binary, from exec to its first frame, on a terminal that answers nothing.
func BenchmarkConsoleStart(b *testing.B) {
	darn, env := testkit.Darn(b), consoleEnv(b)
	dir := testkit.Suite(b, map[string]string{"playwright.config.js": "module.exports = {}"}, testkit.PlaywrightCurrent)
	for name, args := range map[string][]string{"picker": nil, "console": {"--spec", "missing.spec.ts"}} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				term, cmd := onScreen(b, dir, env, darn, args...)
				term.Patience = 10 * time.Second
				term.Await("q quit")
				b.StopTimer()
				_, _ = cmd.Process.Signal(os.Interrupt), cmd.Wait()
				b.StartTimer()
			}
		})
	}
}
