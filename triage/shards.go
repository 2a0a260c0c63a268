package triage

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/darn-dev/darn/internal/fault"
	"github.com/darn-dev/darn/internal/plain"
	"github.com/darn-dev/darn/probe"
	"github.com/darn-dev/darn/triage/mend"
	"github.com/darn-dev/darn/triage/store"
)

// Shard is one of the parts into which a job's tests are split, counted from 1. The zero value is the whole job.
type Shard struct {
	Index int `json:"index"`
	Count int `json:"count"`
}

const mostShards = 1000

// ParseShard reads "i/n".
func ParseShard(text string) (Shard, error) {
	before, after, _ := strings.Cut(text, "/")
	index, _ := strconv.Atoi(strings.TrimSpace(before))
	total, _ := strconv.Atoi(strings.TrimSpace(after))
	if shard := (Shard{index, total}); shard.valid() {
		return shard, nil
	}
	return Shard{}, fault.Input("%.40q is not a shard\nWrite it like 2/4, counting from 1, with at most %d shards", text, mostShards)
}

func (s Shard) valid() bool { return s.Index >= 1 && s.Index <= s.Count && s.Count <= mostShards }

func (s Shard) String() string { return fmt.Sprintf("%d/%d", s.Index, s.Count) }

// Findings are what a shard hands to the merge, beside the proposals in its summary.
type Findings struct {
	Shard
	Selection string    `json:"selection"` // a digest of the tests that were split
	Source    string    `json:"source"`    // and of the suite's code
	Tests     []Finding `json:"tests"`
	HandOver  []Entry   `json:"hand_over"`
}

// Finding is how far one test has come. With no Runs, the merge probes it.
type Finding struct {
	Test                 probe.Test
	Order                int // in the whole suite
	Wanted, Swept, Flaky bool
	Runs, Failures       int
	Result               probe.Result
	Report               mend.Carried
}

// split is what a shard knows of the whole job.
type split struct {
	selection, source string
	order             map[string]int
}

// takeShard keeps this shard's share of the tests. listed is nil if the job names none.
func (s *Session) takeShard(ctx context.Context, listed []probe.Test) (err error) {
	shard := s.options.Shard
	if shard.Count == 0 {
		return nil
	}
	if s.wholeSuite() {
		if listed, err = s.suite.List(ctx, s.job.URL, s.selectingArgs()); err != nil {
			return err
		}
		s.with(func() {
			for _, t := range listed {
				if !t.Support {
					s.know(t).swept = true
				}
			}
		})
	}
	s.split = split{source: s.sourceDigest(), order: map[string]int{}}
	for i, t := range listed {
		s.split.order[t.ID] = i
	}
	var total int
	s.change("", func() {
		all, digest := make([]probe.Test, len(s.tests)), sha256.New()
		for i, t := range s.tests {
			all[i] = t.Test
			digest.Write([]byte(t.Key() + "\n"))
		}
		for i, index := range share(all, shard.Count) {
			if index != shard.Index {
				delete(s.byID, all[i].ID)
			}
		}
		s.tests = slices.DeleteFunc(s.tests, func(t *test) bool { return s.byID[t.ID] == nil })
		s.split.selection, s.job.OnlyListed, total = fmt.Sprintf("%x", digest.Sum(nil)), true, len(all)
		if shard.Index > 1 {
			s.job.HandOver = nil
		}
	})
	s.say(fmt.Sprintf("Shard %s takes %d of %s", shard, len(s.tests), plain.Count(total, "test")))
	return nil
}

// share gives each test its shard. Neighbours stay together, as they tend to break on the same locators.
func share(tests []probe.Test, shards int) []int {
	indexes, groups := make([]int, len(tests)), map[string]int{}
	for i, t := range tests {
		if indexes[i] = cmp.Or(groups[t.Group], 1+i*shards/len(tests)); t.Group != "" {
			groups[t.Group] = indexes[i]
		}
	}
	return indexes
}

var codeFile = regexp.MustCompile(`\.[cm]?[jt]sx?$`)

func (s *Session) sourceDigest() string {
	digest := sha256.New()
	for _, file := range s.mender.Source.Suite().Paths() {
		if codeFile.MatchString(file) {
			text, _ := os.ReadFile(filepath.Join(s.suite.Dir, file))
			_, _ = fmt.Fprintf(digest, "%s %x\n", file, sha256.Sum256(text))
		}
	}
	return fmt.Sprintf("%x", digest.Sum(nil))
}

// Findings returns a shard's results for the merge. Call it once Run has succeeded.
func (s *Session) Findings() *Findings {
	s.mu.Lock()
	defer s.mu.Unlock()
	findings := &Findings{Shard: s.options.Shard, Selection: s.split.selection, Source: s.split.source, HandOver: s.job.HandOver}
	for _, t := range s.tests {
		f := Finding{Test: t.Test, Order: s.split.order[t.ID], Wanted: t.wanted, Swept: t.swept, Flaky: t.flaky, Failures: t.failures, Result: t.result}
		f.Result.Errors, f.Result.Trace = nil, ""
		for _, text := range t.result.Errors {
			f.Result.Errors = append(f.Result.Errors, s.options.Redactor.String(text))
		}
		var whole bool
		if f.Report, whole = s.mender.Carry(t.report); whole {
			f.Runs = t.runs
		}
		findings.Tests = append(findings.Tests, f)
	}
	return findings
}

// CheckShards makes sure that the findings, read from the named files, are each part of one split, once.
func CheckShards(names []string, findings []*Findings) error {
	from := map[int]string{}
	for i, f := range findings {
		switch first := findings[0]; {
		case !f.valid() || slices.ContainsFunc(f.Tests, func(t Finding) bool { return len(t.Test.Titles) == 0 }):
			return fault.Input("the findings in %s are damaged\nRun that shard again", names[i])
		case f.Count != first.Count:
			return fault.Input("%s is shard %s, and %s is shard %s\nMerge the shards of one run", names[0], first.Shard, names[i], f.Shard)
		case f.Selection != first.Selection:
			return fault.Input("%s and %s split different lists of tests, so some test may be in neither\nRun all shards again, on one commit and with the same flags", names[0], names[i])
		case from[f.Index] != "":
			return fault.Input("%s and %s are both shard %s\nName each shard once", from[f.Index], names[i], f.Shard)
		}
		from[f.Index] = names[i]
	}
	var missing []string
	for index := 1; index <= findings[0].Count; index++ {
		if from[index] == "" {
			missing = append(missing, Shard{index, findings[0].Count}.String())
		}
	}
	if len(missing) > 0 {
		return fault.Input("there is no summary of shard %s, and a part must not pass for the whole\nName the summary of every shard", strings.Join(missing, ", "))
	}
	return nil
}

// adopted is a test with the shard that it came from.
type adopted struct {
	Finding
	shard int
}

// adopt puts the session where one run would be after probing. What a shard saw with other locators or other source
// than now stand is probed again, by the same rounds as in any run.
func (s *Session) adopt() {
	shards := slices.SortedFunc(slices.Values(s.options.Merge), func(a, b Summary) int { return a.Shard.Index - b.Shard.Index })
	tests := joinTests(shards)
	if conflict := s.job.HandOver; len(conflict) > 0 && len(tests) > 0 {
		s.change("", func() { s.job.HandOver = append(handOverAll(tests, conflict[0].Reason), shards[0].Shard.HandOver...) })
		return
	}
	source := s.sourceDigest()
	stale := make([]bool, len(shards))
	for i, shard := range shards {
		if stale[i] = shard.Shard.Source != source; stale[i] {
			s.say(fmt.Sprintf("The suite's code is not as shard %s saw it, so its tests are probed again", shard.Shard.Shard))
		}
	}
	unsettled := s.adoptProposals(shards, tests, stale)
	s.change("", func() {
		if handed := shards[0].Shard.HandOver; len(handed) > 0 {
			s.job.HandOver = handed
		}
		for _, f := range tests {
			t := s.know(f.Test)
			t.wanted, t.swept = f.Wanted, f.Swept
			t.report = f.Report.Unpack()
			if f.Runs == 0 || stale[f.shard] || slices.ContainsFunc(t.proposals(), func(id string) bool { return unsettled[f.shard][id] }) {
				t.report = mend.Report{}
			} else {
				t.result, t.runs, t.failures, t.flaky, t.stage = f.Result, f.Runs, f.Failures, f.Flaky, StageProbed
			}
		}
	})
	s.say(fmt.Sprintf("Joined %s, with %s", plain.Count(len(shards), "shard"), plain.Count(len(tests), "test")))
}

// joinTests lists each test once, in the suite's order. Of a setup that several shards ran, the worst result counts.
func joinTests(shards []Summary) (tests []adopted) {
	at := map[string]int{}
	for i, shard := range shards {
		for _, f := range shard.Shard.Tests {
			place, seen := at[f.Test.ID]
			if !seen {
				at[f.Test.ID], tests = len(tests), append(tests, adopted{f, i})
				continue
			}
			known := &tests[place]
			wanted := known.Wanted || f.Wanted
			if known.Result.Green() && (!f.Result.Green() || len(f.Report.Withheld) > len(known.Report.Withheld)) {
				*known = adopted{f, i}
			}
			known.Wanted = wanted
		}
	}
	slices.SortStableFunc(tests, func(a, b adopted) int { return a.Order - b.Order })
	return tests
}

func handOverAll(tests []adopted, reason string) (entries []Entry) {
	for _, t := range tests {
		if t.Wanted {
			entries = append(entries, Entry{TestRef: mend.Ref(t.Test), Reason: reason})
		}
	}
	return entries
}

// adoptProposals settles each break in the order in which one run would meet them. It returns, for each shard,
// the proposals that did not come out as that shard had them.
func (s *Session) adoptProposals(shards []Summary, tests []adopted, stale []bool) []map[string]bool {
	var ids []string
	holders, known, unsettled := map[string][]int{}, make([]map[string]store.Proposal, len(shards)), make([]map[string]bool, len(shards))
	meet := func(shard int, id string) {
		if _, has := known[shard][id]; !has {
			unsettled[shard][id] = true
		} else if !slices.Contains(holders[id], shard) {
			if holders[id] == nil {
				ids = append(ids, id)
			}
			holders[id] = append(holders[id], shard)
		}
	}
	for i, shard := range shards {
		known[i], unsettled[i] = map[string]store.Proposal{}, map[string]bool{}
		for _, p := range shard.Proposals {
			// Of a stale shard, only what speaks against an edit still counts.
			if !stale[i] || p.Verdict != store.Rot && p.ProofNote != "" {
				known[i][p.ID] = p
			}
		}
	}
	for _, t := range tests {
		for _, id := range (&test{report: t.Report.Report}).proposals() {
			meet(t.shard, id)
		}
	}
	for i, shard := range shards {
		for _, p := range shard.Proposals {
			meet(i, p.ID)
		}
	}
	for _, id := range ids {
		var found []store.Proposal
		for _, shard := range holders[id] {
			found = append(found, known[shard][id])
		}
		for i, stands := range s.mender.Adopt(found) {
			unsettled[holders[id][i]][id] = !stands
		}
	}
	return unsettled
}
