package main

import (
	"fmt"
	"math"
	"text/tabwriter"

	"github.com/darn-dev/darn/bench/mutation"
)

// bestThreshold is the score from which accepting gives the plain matcher the most right repairs less wrong ones.
func bestThreshold(outcomes []outcome) (threshold float64) {
	most := math.MinInt
	for percent := range 101 {
		from, gain := float64(percent)/100, 0
		for _, o := range outcomes {
			if o.plain.confidence >= from && o.plain.right {
				gain++
			} else if o.plain.confidence >= from {
				gain--
			}
		}
		if gain > most {
			most, threshold = gain, from
		}
	}
	return threshold
}

func percent(part, whole int) string {
	if whole == 0 {
		return "-"
	}
	return fmt.Sprintf("%.1f%%", 100*float64(part)/float64(whole))
}

// mutantRow sums up outcomes that are all harmless or all harmful.
func mutantRow(name string, outcomes []outcome) string {
	row := fmt.Sprintf("%s\t%d", name, len(outcomes))
	for _, of := range []func(outcome) choice{func(o outcome) choice { return o.darn }, func(o outcome) choice { return o.plain }} {
		var repaired, first, wrong int
		for _, o := range outcomes {
			c := of(o)
			repaired, first, wrong = repaired+one(c.accepted && c.right), first+one(c.right), wrong+one(c.accepted && !c.right)
		}
		if !outcomes[0].kind.Harmful {
			row += "\t" + percent(repaired, len(outcomes)) + "\t" + percent(first, len(outcomes))
		}
		row += fmt.Sprintf("\t%s (%d)", percent(wrong, len(outcomes)), wrong)
	}
	return row
}

func one(counts bool) int {
	if counts {
		return 1
	}
	return 0
}

func (b *bench) reportMutants(split string, outcomes []outcome) error {
	targets := map[string]bool{}
	for _, o := range outcomes {
		targets[o.target] = true
	}
	text := fmt.Sprintf("\n== %s: %d mutants of %d different elements\n", split, len(outcomes), len(targets))
	for _, harmful := range []bool{false, true} {
		own := where(outcomes, func(o outcome) bool { return o.kind.Harmful == harmful })
		if len(own) == 0 {
			continue
		}
		if harmful {
			text += "\nharmful\tmutants\taccepted\tplain: accepted\n"
		} else {
			text += "\nharmless\tmutants\trepaired\tfirst right\twrong accepted\tplain: repaired\tfirst right\twrong accepted\n"
		}
		for _, kind := range mutation.Kinds {
			if some := where(own, func(o outcome) bool { return o.kind.Name == kind.Name }); len(some) > 0 {
				text += mutantRow(kind.Name, some) + "\n"
			}
		}
		text += mutantRow("all", own) + "\n"
	}
	// Confidence is given before the step is made, so it cannot know of a fault in what the step does.
	seen := where(outcomes, func(o outcome) bool { return o.darn.made && !o.kind.Behavioural })
	text += calibration("every candidate", seen) + calibration("those accepted", where(seen, func(o outcome) bool { return o.darn.accepted }))
	table := tabwriter.NewWriter(b.out, 0, 0, 2, ' ', 0)
	if _, err := table.Write([]byte(text)); err != nil {
		return err
	}
	return table.Flush()
}

// calibration sets darn's confidence against how often repairing to its candidate is right.
func calibration(title string, outcomes []outcome) string {
	var buckets [10]struct {
		count, right int
		confidence   float64
	}
	for _, o := range outcomes {
		bucket := &buckets[min(int(o.darn.confidence*10), 9)]
		bucket.count, bucket.right, bucket.confidence = bucket.count+1, bucket.right+one(o.darn.right), bucket.confidence+o.darn.confidence
	}
	text, gap := "\nconfidence of "+title+"\tmutants\tmean\tright\n", 0.0
	for i, bucket := range buckets {
		if bucket.count > 0 {
			text += fmt.Sprintf("%.1f to %.1f\t%d\t%.2f\t%s\n", float64(i)/10, float64(i+1)/10, bucket.count, bucket.confidence/float64(bucket.count), percent(bucket.right, bucket.count))
			gap += math.Abs(bucket.confidence - float64(bucket.right))
		}
	}
	return text + fmt.Sprintf("expected calibration error: %.3f\n", gap/float64(max(1, len(outcomes))))
}
