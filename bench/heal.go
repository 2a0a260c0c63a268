package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"time"

	"github.com/darn-dev/darn/triage/store"
)

// evidence is what darn is given besides the new app. It is a flag's value.
type evidence string

const (
	fullEvidence evidence = "full" // the old app, and the diff if the case has one
	diffEvidence evidence = "diff"
	noEvidence   evidence = "none"
)

func (e *evidence) String() string { return string(*e) }
func (e *evidence) Type() string   { return "full|diff|none" }
func (e *evidence) Set(text string) error {
	if *e = evidence(text); !slices.Contains([]evidence{fullEvidence, diffEvidence, noEvidence}, *e) {
		return errors.New("it must be full, diff or none")
	}
	return nil
}

// trial is one way of running the healer.
type trial struct {
	evidence evidence
	timeouts timeouts
	model    bool
	only     []labelledTest // nil for the whole suite
}

// summary is repair-summary.json, as a user's script would read it.
type summary struct {
	Outcome         string           `json:"outcome"`
	Fixed           []entry          `json:"fixed"`
	Regressions     []entry          `json:"regressions"`
	NeedsReview     []entry          `json:"needs_review"`
	Flaky           []entry          `json:"flaky"`
	NotReproduced   []entry          `json:"not_reproduced"`
	AlreadyRepaired []entry          `json:"already_repaired"`
	Proposals       []store.Proposal `json:"proposals"`
	ModelCalls      int              `json:"model_calls"`
	ModelTokens     int              `json:"model_tokens"`
}

type entry struct {
	Title     string   `json:"title"`
	Reason    string   `json:"reason"`
	Proposals []string `json:"proposals"`
	list      string
}

// entries are those of every list.
func (s *summary) entries() []entry {
	var all []entry
	for list, entries := range map[string][]entry{
		"fixed": s.Fixed, "regressions": s.Regressions, "needs_review": s.NeedsReview,
		"flaky": s.Flaky, "not_reproduced": s.NotReproduced, "already_repaired": s.AlreadyRepaired,
	} {
		for _, e := range entries {
			e.list = list
			all = append(all, e)
		}
	}
	return all
}

func (e entry) handedOver() bool { return e.list == "regressions" || e.list == "needs_review" }

// healing is what a healer said and left behind.
type healing struct {
	summary  *summary         // nil unless the healer is darn
	claims   map[string]entry // by title
	exitCode int
	took     time.Duration
	peakRSS  int // bytes, of darn without its children; 0 where the system does not tell

	diff            string
	changed, strays []string
}

// heal runs the healer on a fresh copy of the suite, and leaves its edits in place.
func (s *stage) heal(ctx context.Context, t trial) (h healing, err error) {
	if err := s.reset(ctx); err != nil {
		return h, err
	}
	if s.runsDarn() {
		h, err = s.runDarn(ctx, t)
	} else if s.healer == referenceHealer {
		err = s.applyReference(ctx)
	}
	if err != nil {
		return h, err
	}
	var errs [3]error
	h.diff, errs[0] = s.git(ctx, "diff", "HEAD")
	h.changed, errs[1] = s.gitFiles(ctx, "diff", "HEAD", "--name-only")
	h.strays, errs[2] = s.gitFiles(ctx, "ls-files", "--others", "--exclude-standard")
	return h, errors.Join(errs[:]...)
}

func (s *stage) darnArguments(ctx context.Context, t trial) ([]string, error) {
	args := []string{"--auto", "--no-publish", "--url", s.newURL}
	if t.evidence == fullEvidence {
		args = append(args, "--baseline-url", s.oldURL)
	}
	if diff := s.frontendDiff(); diff != "" && t.evidence != noEvidence {
		args = append(args, "--fe-diff", diff)
	}
	listed, err := s.run(ctx, s.oldURL, t.timeouts, t.only, "--list")
	for _, test := range t.only {
		if spec := "--spec=" + listed.tests[test.Title].place; !slices.Contains(args, spec) {
			args = append(args, spec)
		}
	}
	return args, err
}

func (s *stage) runDarn(ctx context.Context, t trial) (healing, error) {
	binary, err := s.darnBinary()
	if err != nil {
		return healing{}, err
	}
	args, err := s.darnArguments(ctx, t)
	if err != nil {
		return healing{}, err
	}
	// Each run has a state folder of its own, so that none learns from the one before.
	state, err := os.MkdirTemp(s.scratch, "state-")
	if err != nil {
		return healing{}, err
	}
	file := filepath.Join(state, "summary.json")
	ctx, cancel := context.WithTimeout(ctx, s.limit)
	defer cancel()
	darn := command(ctx, s.suite, append(s.suiteEnv(t.timeouts, t.model), "XDG_STATE_HOME="+state), binary, append(args, "--summary", file)...)
	var output bytes.Buffer
	darn.Stdout, darn.Stderr = &output, &output

	began := time.Now()
	if err := darn.Start(); err != nil {
		return healing{}, err
	}
	h := healing{summary: &summary{}, claims: map[string]entry{}}
	h.peakRSS = awaitPeakRSS(darn)
	h.took, h.exitCode = time.Since(began), darn.ProcessState.ExitCode()
	if err := errors.Join(ctx.Err(), readJSON(file, h.summary)); err != nil {
		return h, fmt.Errorf("darn gave no summary (exit %d after %.0f s): %w\n%s", h.exitCode, h.took.Seconds(), err, &output)
	}
	if s.verbose > 2 || h.exitCode > 1 {
		s.printf("%s", &output)
	}
	for _, e := range h.summary.entries() {
		h.claims[e.Title] = e
	}
	return h, nil
}

var highWaterMark = regexp.MustCompile(`VmHWM:\s*(\d+) kB`)

// awaitPeakRSS waits for a process. It samples /proc, as the figure that wait gives may be that of a browser.
func awaitPeakRSS(cmd *exec.Cmd) (peak int) {
	ended, status := make(chan error), fmt.Sprintf("/proc/%d/status", cmd.Process.Pid)
	go func() { ended <- cmd.Wait() }()
	for {
		text, _ := os.ReadFile(status)
		if found := highWaterMark.FindSubmatch(text); found != nil {
			kilobytes, _ := strconv.Atoi(string(found[1]))
			peak = max(peak, kilobytes<<10)
		}
		select {
		case <-ended:
			return peak
		case <-time.After(50 * time.Millisecond):
		}
	}
}
