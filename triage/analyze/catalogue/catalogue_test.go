package catalogue

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/darn-dev/darn/internal/fault"
	"github.com/darn-dev/darn/internal/testkit"
)

func load(t *testing.T, name, text string) (string, error) {
	dir := t.TempDir()
	testkit.WriteFiles(t, dir, map[string]string{name: text})
	top, _, _ := strings.Cut(name, "/")
	scenarios, err := Load(filepath.Join(dir, top))
	var all []string
	for _, s := range scenarios {
		all = append(all, fmt.Sprintf("%s|%s|%s", s.ID, s.Title, s.Domain))
	}
	return strings.Join(all, "\n"), err
}

func TestEveryFormGivesTheSameScenarios(t *testing.T) {
	const want = "CART-1|Add, then pay|Café\nCART-2|Remove|Café"
	const plain = "id,title,domain\nCART-1,\"Add, then pay\",Café\nCART-2,Remove,Café\n"
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String("ID\tTitle\tDomain\r\nCART-1\tAdd, then pay\tCafé\r\nCART-2\tRemove\tCafé\r\n")
	if err != nil {
		t.Fatal(err)
	}
	const items = "[{id: CART-1, title: 'Add, then pay', steps: [{name: open}]}, {ID: CART-2, name: Remove}]"
	for name, text := range map[string]string{
		"plain.csv":       plain,
		"bom.CSV":         "\uFEFF" + strings.ReplaceAll(plain, "\n", "\r\n"),
		"pasted.csv":      "```csv\nid,title,domain\nＣＡＲＴ-1,\"Add, then pay\",Cafe\u0301\nCART-2,Remove,Café.\n```\n",
		"utf16.tsv":       utf16,
		"spreadsheet.csv": "sep=;\nTest plan;;\n;;\nArea;Scenario ID ;Scenario;\nCafé; CART-1;Add, then pay;\n;;;\n;CART-2;Remove;\n",
		"list.yaml":       "- {id: CART-1, title: 'Add, then pay', domain: &d Café}\n- {id: '@CART-2', title: Remove, domain: *d}",
		"by-domain.yml":   "Café: " + items,
		"domain-map.yaml": "name: Shop\ndomains:\n  Café:\n    scenarios: " + items,
		"domains.yaml":    "version: 1\ndomains:\n  - name: Café\n    scenarios: " + items,
		"one-domain.yaml": "domain: Café\nscenarios: " + items,
		"by-id.yaml":      "Café:\n  CART-1: Add, then pay\n  CART-2: {title: Remove}",
		"features/a/cart.feature": "@JIRA-9\nFeature: Café\n  Background:\n    Given a shop\n  @smoke @P1 @CART-1\n  Scenario: Add, then pay\n" +
			"  Rule: Removing\n    Scenario Outline: CART-2: Remove\n      Examples:\n      | a |\n      | 1 |\n      | 2 |\n",
		"german.feature": "# language: de\n@domain:Café\nFunktionalität: Korb\n  @id:CART-1\n  Szenario: Add, then pay\n  Szenario: [CART-2] Remove\n",
	} {
		if got, err := load(t, name, text); got != want || err != nil {
			t.Errorf("%s: %v\n%s", name, err, got)
		}
	}
}

func TestUnclearCataloguesAreRefused(t *testing.T) {
	for _, c := range []struct{ name, text, want string }{
		{"a.csv", "title,domain\nAdd,Cart\n", "no row names an id column"},
		{"a.csv", "id,title\nA-1,Add\na-1,Remove\n", `a.csv:3: the id "a-1" is already used at a.csv:2`},
		{"a.csv", "id,title\n,Add\n", `line 2: the scenario "Add" has no id`},
		{"a.csv", "id,title,domain\nA-1,Add, then pay,Cart\n", "line 2 has more cells"},
		{"a.csv", "id,title\nA-1,\"Add\nA-2,Remove\n", "line 2"},
		{"a.csv", "id,title\nA-1,Caf\xe9\n", "not UTF-8"},
		{"a.csv", "id,title\n", "holds no scenarios"},
		{"a.yaml", "- id: A-1\n- title: Add\n  tags: [a]\n", `line 2: the scenario "Add" has no id`},
		{"a.yaml", "Cart:\n  - id: A-1\n  - Add an item\n", `line 3: the scenario "Add an item" has no id`},
		{"a.yaml", "a: &a [*a]", "contains itself"},
		{"a.yaml", "", "holds no scenarios"},
		{"a.feature", "Scenario: no feature\n", "(1:1)"},
		{"a.xlsx", "PK", "Save it as .yaml, .csv or .feature"},
	} {
		if _, err := load(t, c.name, c.text); !errors.Is(err, fault.ErrInput) || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%q: got %v, want %q", c.text, err, c.want)
		}
	}
}

func TestIDsAreFoundWhole(t *testing.T) {
	index := NewIndex([]Scenario{{ID: "CART-1"}, {ID: "CART-1.2"}, {ID: "12"}, {ID: "TC 7"}, {ID: "login"}, {Title: "Sign out"}})
	for _, c := range []struct {
		title, label string
		want         []int
	}{
		{"[cart-1] adds", "", []int{0}},
		{"CART-1: adds, as in CART-1.", "", []int{0}},
		{"CART-10 and XCART-1", "", nil},
		{"CART-1.2", "", []int{1}},
		{"adds", "https://jira.example/browse/CART-1", []int{0}},
		{"adds 12 items after login", "", nil},
		{"#12 TC 7", "login", []int{2, 3, 4}},
		{"sign out", "", []int{5}},
	} {
		if got := index.Named([]string{c.title}, []string{c.label}); !slices.Equal(got, c.want) {
			t.Errorf("%+v: got %v", c, got)
		}
	}
}
