package catalogue

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"

	gherkin "github.com/cucumber/gherkin/go/v42"
	messages "github.com/cucumber/messages/go/v34"
)

var (
	// Such as CART-12, TC_CART_01 or C1042, but not a priority such as P1.
	idShape    = regexp.MustCompile(`^@?(?:[A-Za-z]\w*(?:[-_.]\w+)*[-_]\d+(?:\.\d+)*|[A-Za-z]+\d{2,})$`)
	namedTag   = regexp.MustCompile(`(?i)^@(id|domain|priority)[:=(](.+?)\)?$`)
	titleStart = regexp.MustCompile(`^\[?([\w.-]+)\]?(?::| -)? +(.*)`)
)

func parseGherkin(text string, add func(int, Scenario)) error {
	document, err := gherkin.ParseGherkinDocument(strings.NewReader(text), func() string { return "" })
	if err != nil {
		return fmt.Errorf("%w\nCorrect the Gherkin at that line", err)
	}
	feature := document.Feature
	if feature == nil {
		return nil
	}
	addScenario := func(written *messages.Scenario) {
		if written == nil {
			return
		}
		scenario := Scenario{Title: written.Name}
		own, shared := tagValues(written.Tags), tagValues(feature.Tags)
		scenario.ID = own["id"]
		if start := titleStart.FindStringSubmatch(written.Name); scenario.ID == "" && start != nil && idShape.MatchString(start[1]) {
			scenario.ID, scenario.Title = start[1], start[2]
		}
		scenario.ID = cmp.Or(scenario.ID, own["likely id"])
		scenario.Domain, scenario.Priority = cmp.Or(own["domain"], shared["domain"], feature.Name), cmp.Or(own["priority"], shared["priority"])
		add(int(written.Location.Line), scenario)
	}
	for _, child := range feature.Children {
		addScenario(child.Scenario)
		if child.Rule != nil {
			for _, inner := range child.Rule.Children {
				addScenario(inner.Scenario)
			}
		}
	}
	return nil
}

func tagValues(tags []*messages.Tag) map[string]string {
	values := map[string]string{}
	for _, tag := range tags {
		if named := namedTag.FindStringSubmatch(tag.Name); named != nil {
			values[strings.ToLower(named[1])] = named[2]
		} else if idShape.MatchString(tag.Name) {
			values["likely id"] = cmp.Or(values["likely id"], tag.Name)
		}
	}
	return values
}
