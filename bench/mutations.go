package main

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/sync/errgroup"

	"github.com/darn-dev/darn/bench/mutation"
	"github.com/darn-dev/darn/bench/similo"
)

// The splits. No rule of darn may be made by looking at the mutants of a held-out app.
const (
	tuning     = "tuning"
	heldOut    = "held-out"
	bothSplits = "both"
)

var tuningApps = []string{"billing", "datatables", "mui-to-antd", "quill", "swagger-ui"}

func splitOf(app string) string {
	if slices.Contains(tuningApps, app) {
		return tuning
	}
	return heldOut
}

type mutationFlags struct {
	split   string
	kinds   []string
	seed    uint64
	perKind int
}

func (f mutationFlags) wants(split, kind string) bool {
	return (f.split == bothSplits || f.split == split) && (len(f.kinds) == 0 || slices.Contains(f.kinds, kind))
}

func (f mutationFlags) check() error {
	var names []string
	for _, kind := range mutation.Kinds {
		names = append(names, kind.Name)
	}
	for _, kind := range f.kinds {
		if !slices.Contains(names, kind) {
			return fmt.Errorf("there is no kind %q\nThe kinds are %s", kind, strings.Join(names, ", "))
		}
	}
	if !slices.Contains([]string{tuning, heldOut, bothSplits}, f.split) || f.perKind < 1 {
		return errors.New("--split must be tuning, held-out or both, and --per-kind at least 1")
	}
	return nil
}

func newMutationsCommand(b *bench) *cobra.Command {
	var flags mutationFlags
	command := &cobra.Command{
		Use:     "mutations",
		Short:   "Verdicts on recorded pages with harmless and harmful changes, beside a plain matcher",
		Example: "  go run ./bench mutations --split tuning --kind typo -v",
		Args:    cobra.NoArgs,
		RunE:    func(cmd *cobra.Command, _ []string) error { return b.measureMutations(cmd.Context(), flags) },
	}
	command.Flags().StringVar(&flags.split, "split", bothSplits, "tuning, held-out or both")
	command.Flags().StringSliceVar(&flags.kinds, "kind", nil, "a kind of mutation; repeatable (default all)")
	command.Flags().Uint64Var(&flags.seed, "seed", 1, "the same seed and recordings give the same mutants")
	command.Flags().IntVar(&flags.perKind, "per-kind", 270, "the most mutants of one kind in a split")
	return command
}

// outcome is how one mutant fared.
type outcome struct {
	split, target string
	kind          mutation.Kind
	darn, plain   choice
	miss          string
}

// choice is a matcher's leading candidate.
type choice struct {
	made, right, accepted bool
	confidence            float64
}

func (b *bench) measureMutations(ctx context.Context, flags mutationFlags) error {
	if err := flags.check(); err != nil {
		return err
	}
	outcomes, err := b.runMutants(ctx, flags)
	if err != nil {
		return err
	}
	// The plain matcher knows only how alike two elements are, so it is tuned on whether the element is still there.
	threshold := bestThreshold(where(outcomes, func(o outcome) bool { return o.split == tuning && (!o.kind.Harmful || o.kind.Removes) }))
	for i, o := range outcomes {
		outcomes[i].plain.accepted = o.plain.confidence >= threshold
	}
	outcomes = where(outcomes, func(o outcome) bool { return flags.wants(o.split, o.kind.Name) })
	for _, o := range outcomes {
		// The misses of the held-out apps are shown only to someone who asks for that split by name.
		if b.verbose > 0 && o.miss != "" && (o.split == tuning || flags.split == heldOut) {
			b.printf("%s", o.miss)
		}
	}
	b.printf("Seed %d. The plain matcher accepts from %.2f, which best tells the element from others on the tuning apps.", flags.seed, threshold)
	for _, split := range []string{tuning, heldOut} {
		if own := where(outcomes, func(o outcome) bool { return o.split == split }); len(own) > 0 {
			err = errors.Join(err, b.reportMutants(split, own))
		}
	}
	return err
}

func (b *bench) runMutants(ctx context.Context, flags mutationFlags) ([]outcome, error) {
	cases, err := b.cases()
	if err != nil {
		return nil, err
	}
	var apps []*mutation.App
	sizes := map[string]int{}
	for _, c := range cases {
		if flags.split == tuning && splitOf(c.name) == heldOut {
			continue
		}
		recording, err := b.recording(ctx, c)
		if err != nil {
			return nil, err
		}
		app, err := mutation.NewApp(c.name, recording)
		if err != nil {
			return nil, err
		}
		apps = append(apps, app)
		sizes[splitOf(c.name)]++
	}
	if sizes[tuning] == 0 {
		return nil, fmt.Errorf("the plain matcher needs a tuning app for its threshold\nAdd --case with one of %s", strings.Join(tuningApps, ", "))
	}
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(runtime.GOMAXPROCS(0))
	batches := make([][]outcome, len(mutation.Kinds)*len(apps))
	for i := range batches {
		kind, app := mutation.Kinds[i/len(apps)], apps[i%len(apps)]
		split := splitOf(app.Name)
		if wanted := flags.wants(split, kind.Name); wanted || split == tuning {
			group.Go(func() error {
				if ctx.Err() != nil {
					return ctx.Err()
				}
				return app.Mutate(kind, flags.seed, max(1, flags.perKind/sizes[split]), func(m *mutation.Mutant) {
					batches[i] = append(batches[i], tryMutant(app.Name, kind, m, wanted))
				})
			})
		}
	}
	err = group.Wait()
	return slices.Concat(batches...), err
}

func tryMutant(app string, kind mutation.Kind, m *mutation.Mutant, askDarn bool) outcome {
	old := m.Scene.Before.Found()[0]
	o := outcome{split: splitOf(app), kind: kind, target: app + old.String() + old.Attrs["class"]}
	best, score := similo.Best(old, m.Scene.Page)
	o.plain = choice{made: best != nil, right: best != nil && m.IsRight(best), confidence: score}
	if !askDarn {
		return o
	}
	answer := m.Ask()
	o.darn = choice{made: len(answer.Targets) > 0, right: m.IsRight(answer.Targets...), accepted: answer.Accepted, confidence: answer.Confidence}
	var miss string
	switch {
	case o.darn.accepted && kind.Harmful:
		miss = "ACCEPTED"
	case o.darn.accepted && !o.darn.right:
		miss = "WRONG ELEMENT"
	case !o.darn.accepted && o.darn.right:
		miss = "refused"
	case !o.darn.accepted && !kind.Harmful:
		miss = "not found"
	default:
		return o
	}
	o.miss = fmt.Sprintf("%s: %s, %s: %s\n  step       %s %s\n  mutation   %s\n  finding    %v, %s, %.2f: %s\n",
		miss, kind.Name, app, old, m.Scene.Call.Name(), m.Scene.Chain, m.Note, answer.Targets, answer.Verdict(), answer.Confidence, answer.Claim)
	for _, evidence := range answer.Evidence {
		o.miss += "  evidence   " + evidence + "\n"
	}
	for _, objection := range answer.Objections {
		o.miss += "  objection  " + objection.Text + "\n"
	}
	return o
}
