// Package catalogue reads the list of scenarios that a suite should cover, and finds their ids in tests.
package catalogue

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/darn-dev/darn/internal/fault"
	"github.com/darn-dev/darn/internal/plain"
)

const (
	maxFileBytes = 16 << 20
	noDomain     = "(no domain)"
)

// Scenario is one thing that should be tested. Only a Gherkin scenario can lack an id.
type Scenario struct {
	ID       string `json:"id"`
	Title    string `json:"title"`
	Domain   string `json:"domain"`
	Priority string `json:"priority,omitempty"`
	At       string `json:"at"` // file:line
}

type parser func(text string, add func(line int, s Scenario)) error

var parsers = map[string]parser{
	".yaml": parseYAML, ".yml": parseYAML, ".json": parseYAML, ".csv": parseCSV, ".tsv": parseCSV, ".feature": parseGherkin,
}

// Load reads a YAML, CSV or Gherkin file, or all the .feature files in a folder.
func Load(name string) ([]Scenario, error) {
	var all []Scenario
	info, err := os.Stat(name)
	switch {
	case err != nil:
		return nil, fault.Input("cannot read the catalogue: %w\nCheck --catalogue, or analyze.catalogue in darn.yaml", err)
	case info.IsDir():
		err = fs.WalkDir(os.DirFS(name), ".", func(file string, entry fs.DirEntry, err error) error {
			if err == nil && entry.Name() == "node_modules" {
				return fs.SkipDir
			}
			if err == nil && !entry.IsDir() && filepath.Ext(file) == ".feature" {
				return loadFile(filepath.Join(name, file), file, &all)
			}
			return err
		})
	default:
		err = loadFile(name, filepath.Base(name), &all)
	}
	if err != nil {
		return nil, err
	}
	if len(all) == 0 {
		return nil, fault.Input("%s holds no scenarios\nGive each an id, a title and a domain, or pass a folder of .feature files", name)
	}
	first := map[string]string{}
	for _, scenario := range all {
		id := strings.ToLower(scenario.ID)
		if at, taken := first[id]; taken && id != "" {
			return nil, fault.Input("%s: the id %q is already used at %s\nGive each scenario its own", scenario.At, scenario.ID, at)
		}
		first[id] = scenario.At
	}
	return all, nil
}

func loadFile(path, label string, all *[]Scenario) error {
	parse := parsers[strings.ToLower(filepath.Ext(path))]
	if parse == nil {
		return fault.Input("%s is not a kind of catalogue that darn reads\nSave it as .yaml, .csv or .feature", path)
	}
	text, err := readText(path)
	if err == nil {
		err = parse(text, func(line int, s Scenario) {
			*all = append(*all, Scenario{
				ID: strings.TrimPrefix(plain.Line(s.ID), "@"), Title: plain.Line(s.Title), Domain: cmp.Or(strings.TrimRight(plain.Line(s.Domain), ".:"), noDomain),
				Priority: plain.Line(s.Priority), At: fmt.Sprintf("%s:%d", label, line),
			})
		})
	}
	if err != nil {
		return fault.Input("%s: %s", path, plain.Log(plain.Clip(err.Error(), 1000)))
	}
	return nil
}

func readText(path string) (string, error) {
	text, err := plain.ReadFile(path, maxFileBytes)
	switch {
	case err != nil:
		return "", err
	case !utf8.Valid(text) || strings.ContainsRune(string(text), 0):
		return "", errors.New("it is not UTF-8\nSave it as UTF-8; a spreadsheet calls that CSV UTF-8")
	}
	return strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(norm.NFKC.String(string(text))), nil
}

// fieldNames are the headings and keys that people use, best first, in lower case and without punctuation.
var fieldNames = struct{ id, title, domain, priority []string }{
	id:       []string{"scenarioid", "id", "testcaseid", "caseid", "testid", "tcid", "key"},
	title:    []string{"title", "scenario", "scenarioname", "scenariotitle", "name", "testcase", "summary", "description"},
	domain:   []string{"domain", "area", "feature", "module", "component", "section", "category"},
	priority: []string{"priority"},
}

func fieldName(written string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, written)
}

// scenarioOf picks a scenario out of values that are keyed by fieldName.
func scenarioOf(values map[string]string) Scenario {
	pick := func(names []string) string {
		for _, name := range names {
			if value, has := values[name]; has {
				return strings.TrimSpace(value)
			}
		}
		return ""
	}
	return Scenario{ID: pick(fieldNames.id), Title: pick(fieldNames.title), Domain: pick(fieldNames.domain), Priority: pick(fieldNames.priority)}
}
