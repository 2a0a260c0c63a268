package probe

import (
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/darn-dev/darn/internal/fault"
)

// Playwright's flags, by what darn does with them. Any other is passed on.
var (
	selectingFlags = []string{"", "-g", "--grep", "-G", "--grep-invert", "--shard", "--only-changed", "--test-list", "--test-list-invert"}
	// darn needs a first attempt at every test, and leaves the user's reports alone.
	overruledFlags = []string{"--retries", "--reporter", "--add-reporter", "--output", "--last-failed-file", "-x", "--max-failures"}
	refusedFlags   = map[string]string{
		"-u": "changes expected values", "--update-snapshots": "changes expected values", "--run-agents": "changes tests",
		"--ui": "waits for a person", "--ui-host": "waits for a person", "--ui-port": "waits for a person", "--debug": "waits for a person",
		"--list": "runs no test", "-h": "runs no test", "--help": "runs no test",
		"--last-failed": "reads a folder that darn leaves alone; --report takes the failures from a report",
	}
	flagsWithValue = []string{"-g", "--grep", "-G", "--grep-invert", "--shard", "--test-list", "--test-list-invert", "--retries",
		"--reporter", "--add-reporter", "--output", "--last-failed-file", "--max-failures", "-j", "--workers", "--timeout", "--trace",
		"--tsconfig", "--browser", "--global-timeout", "--repeat-each", "--update-source-method"}
	flagsWithOptionalValue = []string{"--only-changed", "--shuffle"}
)

// argument is a flag with its values, or a file filter, which has no name.
type argument struct {
	name  string
	words []string
}

func parseArgs(args []string) (all []argument) {
	for len(args) > 0 {
		name, _, joined := strings.Cut(args[0], "=")
		values := 0
		for values+1 < len(args) && !strings.HasPrefix(args[values+1], "-") {
			values++
		}
		switch {
		case !strings.HasPrefix(name, "-"):
			name, values = "", 0
		case !strings.HasPrefix(name, "--") && len(args[0]) > 2:
			name, values = name[:min(2, len(name))], 0 // as in -j2
		case joined:
			values = 0
		case slices.Contains(flagsWithValue, name):
			values = min(1, len(args)-1)
		case slices.Contains(flagsWithOptionalValue, name):
			values = min(1, values)
		case name != "--project":
			values = 0
		}
		all, args = append(all, argument{name, args[:values+1]}), args[values+1:]
	}
	return all
}

func without(args, names []string) (kept []string) {
	for _, arg := range parseArgs(args) {
		if !slices.Contains(names, arg.name) {
			kept = append(kept, arg.words...)
		}
	}
	return kept
}

// CheckArgs refuses the Playwright arguments under which a run would say nothing, or change more than locators.
func CheckArgs(args []string) error {
	for _, arg := range parseArgs(args) {
		if why := refusedFlags[arg.name]; why != "" {
			return fault.Input("Playwright's %s cannot be used with darn, as it %s\nLeave it out", arg.name, why)
		}
		if slices.Contains(flagsWithValue, arg.words[0]) && len(arg.words) == 1 {
			return fault.Input("Playwright's %s lacks its value\nGive it one, or leave it out", arg.name)
		}
	}
	return nil
}

// WithoutFilters returns Playwright arguments less those that select tests within a project.
func WithoutFilters(args []string) []string { return without(args, selectingFlags) }

// arguments are those of playwright test for a run. Once darn has selected tests, the user's filters have done their work.
func (s *Suite) arguments(run Run) []string {
	args := without(run.Args, overruledFlags)
	if len(run.Tests) == 0 {
		return args
	}
	return append(s.selection(run.Tests), WithoutFilters(args)...)
}

// maxGrep keeps the pattern below the system's limit for one argument. Beyond it whole files run.
const maxGrep = 100_000

// selection picks tests by file and title, as lines move and helpers declare tests elsewhere.
func (s *Suite) selection(tests []Test) []string {
	const tags = `( @\S+)*`
	files, titles := map[string]bool{}, map[string]bool{}
	for _, test := range tests {
		files["/^"+regexp.QuoteMeta(filepath.Join(s.Dir, test.File))+"$/"] = true
		parts := []string{regexp.QuoteMeta(filepath.Base(test.File))}
		for _, title := range test.Titles {
			parts = append(parts, regexp.QuoteMeta(title))
		}
		titles[regexp.QuoteMeta(test.Project)+tags+" (.*/)?"+strings.Join(parts, tags+" +")] = true
	}
	args := slices.Sorted(maps.Keys(files))
	if grep := strings.Join(slices.Sorted(maps.Keys(titles)), "|"); len(grep) < maxGrep {
		args = append(args, "--grep", "^"+tags+" ?(?:"+grep+")"+tags+"$")
	}
	return args
}
