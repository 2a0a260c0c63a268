package main

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/darn-dev/darn/internal/npmcache"
	"github.com/darn-dev/darn/probe/baseline"
)

func newRecordCommand(b *bench) *cobra.Command {
	return &cobra.Command{
		Use:   "record",
		Short: "Record the old app of each case for the mutations, unless that is cached",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			cases, err := b.cases()
			if err != nil {
				return err
			}
			for _, c := range cases {
				recorded, err := b.recording(cmd.Context(), c)
				if err != nil {
					return err
				}
				b.printf("%s: %d tests", c.name, len(recorded.Trails()))
			}
			return nil
		},
	}
}

// recording is a green run of a case's old app. It is made once for each state of the case.
func (b *bench) recording(ctx context.Context, c benchCase) (*baseline.Baseline, error) {
	fingerprint, err := c.fingerprint()
	if err != nil {
		return nil, err
	}
	cache, err := npmcache.Default()
	if err != nil {
		return nil, err
	}
	file := filepath.Join(filepath.Dir(cache.Dir), "bench", fmt.Sprintf("baseline-%s-%s-%s.json.gz", c.name, b.playwright, fingerprint))
	if _, err := os.Stat(file); err != nil {
		fmt.Fprintf(os.Stderr, "Recording %s in %s\n", c.name, file)
		if err := b.onStage(ctx, c, func(s *stage) error { return s.record(ctx, file) }); err != nil {
			return nil, err
		}
	}
	return baseline.Load(file)
}

func (s *stage) record(ctx context.Context, file string) error {
	binary, err := s.darnBinary()
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(file), 0o755); err != nil {
		return err
	}
	env := append(s.suiteEnv(defaultTimeouts, false), "XDG_STATE_HOME="+filepath.Join(s.scratch, "state"))
	// A recording that lacks a test would change the figures for as long as it is cached.
	whole := file + ".new"
	defer func() { _ = os.Remove(whole) }()
	if output, err := command(ctx, s.suite, env, binary, "record", "--url", s.oldURL, "--output", whole).CombinedOutput(); err != nil {
		return fmt.Errorf("darn record: %w\n%s", err, output)
	}
	return os.Rename(whole, file)
}

func (b *bench) darnBinary() (string, error) {
	binary, err := exec.LookPath(b.healer)
	if err != nil {
		return "", fmt.Errorf("%w\nRun make build, or pass --healer", err)
	}
	return filepath.Abs(binary)
}
