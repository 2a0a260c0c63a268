package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/darn-dev/darn/bench/mutation"
	"github.com/darn-dev/darn/probe"
	"github.com/darn-dev/darn/probe/locator"
	"github.com/darn-dev/darn/probe/page"
	"github.com/darn-dev/darn/triage/verdict"
)

func newPageCommand(b *bench) *cobra.Command {
	var sizes []int
	var rounds int
	command := &cobra.Command{
		Use:   "page",
		Short: "The time to read a large page in the browser, and to rank its elements",
		Args:  cobra.NoArgs,
		RunE:  func(cmd *cobra.Command, _ []string) error { return b.measurePage(cmd.Context(), sizes, rounds) },
	}
	command.Flags().IntSliceVar(&sizes, "elements", []int{5_000, 50_000}, "the sizes of the pages")
	command.Flags().IntVar(&rounds, "rounds", 3, "readings of each page, of which the median counts")
	return command
}

const (
	rowElements = 10 // a row, five cells and what they hold
	// The button of the middle row is in question. Every row's button is reworded, and has another class.
	oldAction, newAction = "Delete", "Remove"
)

func customer(row int) string {
	first, last := strings.Fields("Ada Bo Cy Di Eli Flo Gus"), strings.Fields("Ames Bell Cole Dunn Eng Fox Gray Holt Ito Jung Kaur")
	return fmt.Sprintf("%s %s", first[row%len(first)], last[row%len(last)])
}

func order(row int) string { return fmt.Sprintf("ORD-%06d", row) }

// ordersHTML is a table in which each row has a twin of the button.
func ordersHTML(elements int, action string) string {
	var text strings.Builder
	text.WriteString(`<!DOCTYPE html><html lang="en"><title>Orders</title><link rel="icon" href="data:,"><main><h1>Orders</h1><table>`)
	for row := range elements / rowElements {
		fmt.Fprintf(&text, `<tr><td><a href="/orders/%d">%s</a><td>%s<td><span class="badge">Paid</span><td>$%d.00<td><button>Edit</button><button class="%s">%s</button>`,
			row, order(row), customer(row), 10+row%900, strings.ToLower(action), action)
	}
	return text.String() + "</table></main>"
}

// orderScene is the step that clicks the middle row's button, which is no longer found. old may be nil.
func orderScene(old, now *page.Snapshot, elements int) verdict.Scene {
	chain := locator.Locator{locator.Named("row", order(elements/rowElements/2)), locator.Named("button", oldAction)}
	scene := verdict.Scene{Call: probe.Call{Method: "click", Links: chain, Strict: true}, Chain: chain, Sighting: mutation.Sight(now, "/", chain)}
	if old != nil {
		before := mutation.Sight(old, "/", chain)
		scene.Before = &before
	}
	return scene
}

// checkRanking makes sure that what was timed found the button.
func checkRanking(scene verdict.Scene, findings []verdict.Finding) error {
	row := scene.Matches[0]
	if found := findings[0].Targets; len(row) != 1 || len(found) != 1 || found[0].Name != newAction || !row[0].Holds(found[0]) {
		return fmt.Errorf("darn did not find the reworded button: %s", findings[0].Reason())
	}
	return nil
}

const pageTest = `import { readFileSync } from 'node:fs';
import { test } from '@playwright/test';

for (const size of %s) {
  test('a page of ' + size, async ({ page }) => {
    test.setTimeout(300_000);
    for (const version of ['old', 'new']) {
      await page.setContent(readFileSync(version + size + '.html', 'utf8'));
      await page.locator('h1').waitFor();
    }
  });
}
`

func (b *bench) measurePage(ctx context.Context, sizes []int, rounds int) error {
	if rounds < 1 || len(sizes) == 0 || slices.Min(sizes) < 100 || slices.Max(sizes) > 90_000 {
		return errors.New("--elements must be from 100 to 90000, and --rounds at least 1")
	}
	dir, err := os.MkdirTemp("", "darn-page-")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(dir) }()
	sizes = slices.Compact(slices.Sorted(slices.Values(sizes)))
	files := map[string]string{
		"package.json": "{}", "expected.json": "{}", "serve.mjs": scaleServer, "old.html": "", "new.html": "",
		"suite/playwright.config.ts": scaleConfig,
		"suite/tests/page.spec.ts":   fmt.Sprintf(pageTest, strings.ReplaceAll(fmt.Sprint(sizes), " ", ", ")),
	}
	for _, size := range sizes {
		files[fmt.Sprintf("suite/old%d.html", size)] = ordersHTML(size, oldAction)
		files[fmt.Sprintf("suite/new%d.html", size)] = ordersHTML(size, newAction)
	}
	c, err := writeCase(filepath.Join(dir, "page"), files)
	if err != nil {
		return err
	}
	return b.onStage(ctx, c, func(s *stage) error {
		suite, err := probe.Open(s.suite, "", filepath.Join(s.scratch, "state"), s.suiteEnv(defaultTimeouts, false))
		if err != nil {
			return err
		}
		timer := &pageTimer{bench: b, sizes: sizes, rounds: rounds}
		b.printf("%8s %10s %24s %24s", "elements", "read", "with a baseline: rank, sum", "without: rank, sum")
		outcome, err := suite.Run(ctx, probe.Run{URL: s.newURL, Watcher: timer})
		if err = errors.Join(err, timer.err); err == nil && len(timer.sizes) > 0 {
			err = fmt.Errorf("a page was not read\n%s", outcome.First(outcome.Tests[len(sizes)-len(timer.sizes)]).Error())
		}
		return err
	})
}

// pageTimer is held at the old page and then at the new one, for each size in turn.
type pageTimer struct {
	*bench
	sizes  []int
	rounds int
	old    *page.Snapshot
	err    error
}

func (*pageTimer) Traffic(probe.Attempt, probe.Traffic) {}
func (*pageTimer) Deployments([]string)                 {}

func (t *pageTimer) Step(ctx context.Context, _ probe.Attempt, step *probe.Step) probe.Word {
	switch {
	case len(step.Links) == 0 || step.After || t.err != nil:
	case t.old == nil:
		t.old, t.err = step.Read(ctx, nil)
	default:
		t.err = t.measure(ctx, step)
		t.old, t.sizes = nil, t.sizes[1:]
	}
	return probe.Word{}
}

func (t *pageTimer) measure(ctx context.Context, step *probe.Step) error {
	var times [3][]time.Duration
	var elements int
	for range t.rounds {
		began := time.Now()
		now, err := step.Read(ctx, nil)
		if err != nil {
			return err
		}
		times[0], elements = append(times[0], time.Since(began)), len(now.Elements)
		for i, old := range []*page.Snapshot{t.old, nil} {
			scene := orderScene(old, now, t.sizes[0])
			began = time.Now()
			findings := verdict.Judge(scene)
			times[i+1] = append(times[i+1], time.Since(began))
			if err := checkRanking(scene, findings); err != nil && old != nil {
				return err
			}
		}
	}
	middle := func(i int) int64 { return slices.Sorted(slices.Values(times[i]))[t.rounds/2].Milliseconds() }
	t.printf("%8d %7d ms %14d ms %6d ms %11d ms %6d ms", elements, middle(0), middle(1), middle(0)+middle(1), middle(2), middle(0)+middle(2))
	return nil
}
