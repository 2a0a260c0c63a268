package main

import (
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"

	"github.com/darn-dev/darn/internal/secret"
)

// bench holds the flags that every benchmark shares.
type bench struct {
	healer     string
	casesDir   string
	caseNames  []string
	playwright string
	limit      time.Duration
	verbose    int
	out        io.Writer
}

// The healers that are not darn.
const (
	referenceHealer = "reference" // applies the case's own patch
	noHealer        = "none"
)

func (b *bench) runsDarn() bool { return b.healer != referenceHealer && b.healer != noHealer }

func (b *bench) printf(format string, args ...any) { fmt.Fprintf(b.out, format+"\n", args...) }

// cleanEnv is the environment without whatever would change what darn or a suite does.
func cleanEnv(withModel bool) []string {
	var keys []string
	if withModel {
		keys = []string{"OPENAI_API_KEY", "AZURE_OPENAI_API_KEY"}
	}
	return slices.DeleteFunc(secret.ChildEnv(keys), func(pair string) bool {
		starts := func(prefix string) bool { return strings.HasPrefix(pair, prefix) }
		if withModel && (starts("DARN_MODEL") || starts("DARN_NO_MODEL")) {
			return false
		}
		return slices.ContainsFunc([]string{"CI=", "FAST=", "BASE_URL=", "DARN_", "GITHUB_", "DRONE", "GIT_"}, starts)
	})
}

// command is interrupted, not killed, when ctx ends, so that it can close its browsers.
func command(ctx context.Context, dir string, env []string, name string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, name, args...)
	cmd.Dir, cmd.Env = dir, env
	cmd.Cancel = func() error { return cmd.Process.Signal(os.Interrupt) }
	cmd.WaitDelay = 15 * time.Second
	return cmd
}

func share(part, whole int) string {
	if whole == 0 {
		return "0/0"
	}
	return fmt.Sprintf("%d/%d (%.0f%%)", part, whole, 100*float64(part)/float64(whole))
}
