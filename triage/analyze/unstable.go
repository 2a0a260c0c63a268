package analyze

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/darn-dev/darn/triage/store"
	"github.com/darn-dev/darn/triage/words"
)

// UnstableLocator is a locator that fails when its element changes.
type UnstableLocator struct {
	Locator string   `json:"locator"`
	Seen    []string `json:"seen"` // what stood in the element's place when the locator failed
}

var (
	snapshotNode = regexp.MustCompile(`(?m)^\s*- '?([a-z]+)(?: "((?:[^"\\]|\\.)*)")?(?: \[[^\]]*\])*'?(?:: (.+))?`)
	lastFinder   = regexp.MustCompile(`^.*\b(getBy\w+|locator)\((?:'((?:[^'\\]|\\.)*)'|/(.*?)/)(?:, \{.*?name: (?:'((?:[^'\\]|\\.)*)'|/(.*?)/))?`)
)

// unstableLocator looks for a failure at which the element had changed, and was not merely late. It only picks
// what the healer should look at: whether it is the same element is for the probe to say.
func unstableLocator(snapshots []store.Snapshot) *UnstableLocator {
	var found *UnstableLocator
	for _, shot := range slices.Backward(snapshots) {
		seen := standIns(shot)
		if len(seen) == 0 || found != nil && found.Locator != shot.Locator {
			continue
		}
		if found == nil {
			found = &UnstableLocator{Locator: shot.Locator}
		}
		found.Seen = append(found.Seen, seen...)
	}
	if found != nil {
		slices.Sort(found.Seen)
		found.Seen = slices.Compact(found.Seen)
		found.Seen = found.Seen[:min(len(found.Seen), 5)]
	}
	return found
}

// standIns are the elements of a snapshot that share a word with the locator, or else the only one of its role.
func standIns(shot store.Snapshot) []string {
	finder := lastFinder.FindStringSubmatch(shot.Locator)
	if finder == nil {
		return nil
	}
	role, wanted := "", finder[2]+finder[3]
	if finder[1] == "getByRole" {
		role, wanted = wanted, finder[4]+finder[5]
	}
	wantedWords := words.SplitName(wanted)
	wanted = strings.ToLower(strings.ReplaceAll(wanted, `\'`, `'`))
	byName := finder[1] != "locator" && finder[1] != "getByTestId"
	ambiguous := strings.Contains(shot.Error, "strict mode violation")

	var alike, ofRole []string
	for _, node := range snapshotNode.FindAllStringSubmatch(shot.Page, -1) {
		name := cmp.Or(node[2], node[3])
		shown, fitsRole := node[1]+` "`+name+`"`, role == "" || role == node[1]
		switch {
		case byName && fitsRole && !ambiguous && strings.Contains(strings.ToLower(name), wanted):
			return nil // it came after all
		case words.Covers(words.Split(name), wantedWords) > 0 && (fitsRole || strings.EqualFold(name, wanted) && node[1] != "heading"):
			alike = append(alike, shown)
		case role == node[1]:
			ofRole = append(ofRole, shown)
		}
	}
	if len(alike) == 0 && len(ofRole) == 1 {
		return ofRole
	}
	return alike
}
