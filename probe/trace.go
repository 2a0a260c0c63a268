package probe

import (
	"bufio"
	"context"
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"syscall"
	"time"
)

// tethered runs its arguments, and kills their process group when standard input closes, as it does if darn is killed.
// The viewer loads no reporter, which is what notices that in a test run.
const tethered = `exec 3<&0; (read -r _ <&3; kill -KILL 0) >/dev/null 2>&1 & exec "$@" </dev/null 3<&-`

// ShowTrace serves Playwright's trace viewer on loopback until ctx ends, and tells its address. Playwright opens it in
// the desktop's browser. The viewer's own window would need Playwright's Chromium, which many suites do not install.
func (s *Suite) ShowTrace(ctx context.Context, path string, serving func(address string)) error {
	args := slices.Concat([]string{"-c", tethered, "darn"}, s.command, []string{"show-trace", "--host=127.0.0.1", "--port=0", path})
	cmd := exec.CommandContext(ctx, "sh", args...)
	complaints := &tail{}
	cmd.Dir, cmd.Env, cmd.Stderr, cmd.WaitDelay = s.Dir, s.env, complaints, time.Second
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
	if _, err := cmd.StdinPipe(); err != nil { // Wait closes it
		return err
	}
	output, err := cmd.StdoutPipe()
	if err != nil {
		return err
	}
	if err := cmd.Start(); err != nil {
		return err
	}
	for lines := bufio.NewScanner(output); lines.Scan(); {
		if address, found := strings.CutPrefix(lines.Text(), "Listening on "); found {
			serving(address)
		}
	}
	if _ = cmd.Wait(); ctx.Err() != nil {
		return nil
	}
	return fmt.Errorf("the trace viewer has ended:\n%s\nMake `npx playwright show-trace` work first", brief(string(complaints.bytes)))
}
