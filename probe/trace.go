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

// ShowTrace serves Playwright's trace viewer on loopback until ctx ends, and tells its address. Playwright opens it in
// the desktop's browser. The viewer's own window would need Playwright's Chromium, which many suites do not install.
func (s *Suite) ShowTrace(ctx context.Context, path string, serving func(address string)) error {
	cmd := exec.CommandContext(ctx, s.command[0], append(slices.Clone(s.command[1:]), "show-trace", "--host=127.0.0.1", "--port=0", path)...)
	complaints := &tail{}
	cmd.Dir, cmd.Env, cmd.Stderr, cmd.WaitDelay = s.Dir, s.env, complaints, time.Second
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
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
