// Command darn mends Playwright suites.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"github.com/darn-dev/darn/internal/fault"
)

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	err := newRootCommand().ExecuteContext(ctx)
	stop()
	if err != nil && !errors.Is(err, fault.ErrNeedsPerson) {
		fmt.Fprintln(os.Stderr, "darn:", err)
	}
	os.Exit(exitCode(err))
}

func exitCode(err error) int {
	switch {
	case err == nil:
		return 0
	case errors.Is(err, fault.ErrNeedsPerson):
		return 1
	case errors.Is(err, fault.ErrInput):
		return 2
	case errors.Is(err, fault.ErrEnvironment):
		return 3
	default:
		return 4
	}
}
