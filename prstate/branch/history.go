package branch

import (
	"context"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/darn-dev/darn/prstate/packed"
	"github.com/darn-dev/darn/triage/store"
)

// Repair is one mended locator. Each of darn's commits records its repairs in a trailer, as the next run
// may be on a machine that has nothing but the repository.
type Repair struct {
	Edits      []Edit   `json:"edits"`
	Before     string   `json:"before"`
	After      string   `json:"after"`
	Confidence float64  `json:"confidence"`
	Evidence   []string `json:"evidence,omitempty"`
	Tests      []string `json:"tests,omitempty"`
	OnBaseline *bool    `json:"on_baseline,omitempty"`
	Bridged    bool     `json:"bridged,omitempty"`
	Author     string   `json:"author,omitempty"`
	Override   bool     `json:"override,omitempty"`
	ModelNote  string   `json:"model_note,omitempty"`
	Suspects   []string `json:"suspects,omitempty"`
}

// Edit is a change to a file, which is relative to the suite.
type Edit struct {
	File string `json:"file"`
	Line int    `json:"line"`
	Old  string `json:"old"`
	New  string `json:"new"`
}

type record struct {
	Branch  string   `json:"branch"`
	Parent  string   `json:"parent"` // tells a repair that was made again from a squashed copy of the first
	Repairs []Repair `json:"repairs"`
}

const recordKey = "Darn-Record: "

var recordLine = regexp.MustCompile(`(?m)^\s*` + recordKey + `(\S+)`)

func (b *Branch) recordTrailer(ctx context.Context, repairs []Repair) (string, error) {
	parent, err := b.git(ctx, "rev-parse", "HEAD")
	if err != nil {
		return "", err
	}
	word, err := packed.Encode(record{b.Name, parent, repairs})
	return recordKey + word + "\n", err
}

// history is what became of darn's earlier commits.
type history struct {
	proposed bool     // a commit of darn's awaits a verdict
	pending  []Repair // those of its repairs that still stand
	refused  []Edit
	before   map[string]string // the repaired files, as they were
}

// Pending returns the repairs of earlier runs that stand on the branch and are not merged yet.
func (b *Branch) Pending() []Repair { return slices.Clone(b.history.pending) }

// RepairedFiles returns the files, relative to Dir, that differ from the base or hold a merged repair.
func (b *Branch) RepairedFiles() []string { return slices.Sorted(maps.Keys(b.history.before)) }

// Unrepaired returns the text that each of them had before.
func (b *Branch) Unrepaired() map[string]string { return b.history.before }

// Refused reports whether a person undid darn's edit of this text, or closed the pull request that held it.
// Another spelling of the same repair is refused too: the person has to see it first.
func (b *Branch) Refused(edit store.Edit) bool {
	return slices.ContainsFunc(b.history.refused, func(refused Edit) bool {
		return refused.File == edit.File && overlap(refused.Old, edit.Old)
	})
}

// made is a repair in its commit.
type made struct {
	Repair
	commit string
	by     *finished // nil while no pull request has settled it
}

func (b *Branch) readHistory(ctx context.Context, past []finished) error {
	if b.tip == "" && len(past) == 0 {
		return nil
	}
	repairs, err := b.recordedRepairs(ctx, past)
	if err != nil {
		return err
	}
	h := &b.history
	h.before = map[string]string{}
	keepFirst := func(file, commit string) {
		if _, known := h.before[file]; !known {
			text, _ := b.git(ctx, "cat-file", "blob", commit+":"+b.inRepo(file)) // it may be new
			h.before[file] = text + "\n"
		}
	}
	for i, repair := range repairs {
		switch rejected := repair.by != nil && !repair.by.merged; {
		case rejected || b.undone(ctx, repair) && !superseded(repair, repairs[i+1:]):
			h.refused = append(h.refused, repair.Edits...)
		case repair.by == nil:
			h.pending = append(h.pending, repair.Repair)
		default:
			for _, edit := range repair.Edits {
				keepFirst(edit.File, repair.commit+"^")
			}
		}
	}
	changed, err := b.changed(ctx, b.base, "HEAD")
	for _, file := range changed {
		if relative, err := filepath.Rel("./"+b.remote.prefix, file); err == nil {
			keepFirst(filepath.ToSlash(relative), b.base)
		}
	}
	return err
}

// recordedRepairs reads the records, oldest first. Each belongs to the first pull request that held it.
func (b *Branch) recordedRepairs(ctx context.Context, past []finished) ([]made, error) {
	var repairs []made
	seen := map[string]bool{}
	for i := range len(past) + 1 {
		revisions, by := b.base+"..HEAD", (*finished)(nil)
		if i < len(past) {
			revisions, by = past[i].head, &past[i]
		}
		log, err := b.git(ctx, "log", "-z", "--reverse", "--topo-order", "--no-show-signature", "--format=%H%n%B", "--grep="+recordKey, revisions)
		if err != nil {
			return nil, err
		}
		for _, entry := range fields(log) {
			commit, message, _ := strings.Cut(entry, "\n")
			for _, match := range recordLine.FindAllStringSubmatch(message, -1) {
				var recorded record
				if seen[match[1]] || packed.Decode(match[1], &recorded) != nil || recorded.Branch != b.Name {
					continue
				}
				seen[match[1]], b.history.proposed = true, b.history.proposed || by == nil
				for _, repair := range recorded.Repairs {
					repairs = append(repairs, made{repair, commit, by})
				}
			}
		}
	}
	return repairs, nil
}

// undone compares a file with what it was in darn's commit, so it sees a revert however it was made.
func (b *Branch) undone(ctx context.Context, repair made) bool {
	return slices.ContainsFunc(repair.Edits, func(edit Edit) bool {
		committed, _ := b.git(ctx, "cat-file", "blob", repair.commit+":"+b.inRepo(edit.File))
		var current []byte
		if filepath.IsLocal(b.inRepo(edit.File)) {
			current, _ = os.ReadFile(filepath.Join(b.Dir, edit.File))
		}
		then, now := bare(committed), bare(string(current))
		gained := func(text string) int { return strings.Count(now, bare(text)) - strings.Count(then, bare(text)) }
		if strings.Contains(bare(edit.Old), bare(edit.New)) || !strings.Contains(then, bare(edit.New)) {
			return gained(edit.Old) > 0
		}
		return gained(edit.New) < 0
	})
}

// superseded reports whether darn itself replaced the repair later.
func superseded(repair made, later []made) bool {
	for _, next := range later {
		for _, edit := range next.Edits {
			if slices.ContainsFunc(repair.Edits, func(e Edit) bool { return e.File == edit.File && overlap(e.New, edit.Old) }) {
				return true
			}
		}
	}
	return false
}

// overlap reports whether two pieces of source are the same, or one is a literal or a call within the other.
func overlap(a, b string) bool {
	a, b = bare(a), bare(b)
	if len(a) < len(b) {
		a, b = b, a
	}
	return a == b || strings.Contains(b, `"`) && strings.Contains(a, b)
}

// bare drops what a formatter may change: spaces, commas, escapes and the kind of quote.
func bare(source string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case unicode.IsSpace(r) || r == ',' || r == '\\':
			return -1
		case r == '\'' || r == '`':
			return '"'
		}
		return r
	}, source)
}
