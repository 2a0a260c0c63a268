package catalogue

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

func parseYAML(text string, add func(int, Scenario)) error {
	documents := yaml.NewDecoder(strings.NewReader(text))
	for {
		var document yaml.Node
		err := documents.Decode(&document)
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err == nil {
			err = document.Decode(new(any)) // the library refuses repeated keys and runaway aliases here
		}
		if err != nil {
			return fmt.Errorf("%w\nIndent with spaces, and quote values that start with @ or hold a colon", err)
		}
		if err := walkYAML(document.Content[0], "", add); err != nil {
			return err
		}
	}
}

// listKeys hold scenarios or domains, and are not themselves the name of a domain.
var listKeys = []string{"scenarios", "domains", "features", "cases", "catalogue", "catalog"}

func noID(line int, title string) error {
	return fmt.Errorf("line %d: the scenario %q has no id\nGive it one, such as id: CART-1", line, title)
}

// walkYAML accepts scenarios in a list or keyed by id, under their domain's name or in a list of domains.
func walkYAML(node *yaml.Node, domain string, add func(int, Scenario)) error {
	if node = followed(node); node.Kind == yaml.MappingNode {
		return walkMapping(node, domain, add)
	}
	for _, item := range node.Content {
		item = followed(item)
		own, holdsList := fieldsOf(item)
		switch {
		case item.Kind == yaml.ScalarNode && idShape.MatchString(item.Value):
			add(item.Line, Scenario{ID: item.Value, Domain: domain})
		case own.ID == "" && own.Title != "" && !holdsList:
			return noID(item.Line, own.Title)
		default:
			inner := domain
			if holdsList {
				inner = cmp.Or(own.Title, own.ID, domain)
			}
			if err := walkYAML(item, inner, add); err != nil {
				return err
			}
		}
	}
	return nil
}

func walkMapping(node *yaml.Node, domain string, add func(int, Scenario)) error {
	own, holdsList := fieldsOf(node)
	if own.Domain = cmp.Or(own.Domain, domain); own.ID != "" && !holdsList {
		add(node.Line, own)
		return nil
	}
	for i := 0; i < len(node.Content); i += 2 {
		key, value := node.Content[i], followed(node.Content[i+1])
		entry, entryHoldsList := fieldsOf(value)
		var err error
		switch {
		case slices.Contains(listKeys, fieldName(key.Value)):
			err = walkYAML(value, own.Domain, add)
		case holdsList: // the other keys describe the list
		case idShape.MatchString(key.Value) && value.Kind != yaml.SequenceNode && !entryHoldsList:
			entry.ID, entry.Domain = cmp.Or(entry.ID, key.Value), cmp.Or(entry.Domain, own.Domain)
			add(key.Line, entry)
		default:
			err = walkYAML(value, cmp.Or(own.Domain, key.Value), add)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// fieldsOf reads a node as a scenario, of which plain text is the title, and says whether it holds others.
func fieldsOf(node *yaml.Node) (own Scenario, holdsList bool) {
	if node.Kind == yaml.ScalarNode && node.ShortTag() != "!!null" {
		return Scenario{Title: node.Value}, false
	}
	var entries map[string]yaml.Node // the library resolves << merges
	if node.Decode(&entries) != nil {
		return Scenario{}, false
	}
	values := map[string]string{}
	for key, entry := range entries {
		switch value := followed(&entry); {
		case value.Kind == yaml.ScalarNode && value.ShortTag() != "!!null":
			values[fieldName(key)] = value.Value
		case value.Kind != yaml.ScalarNode && slices.Contains(listKeys, fieldName(key)):
			holdsList = true
		}
	}
	return scenarioOf(values), holdsList
}

func followed(node *yaml.Node) *yaml.Node { return cmp.Or(node.Alias, node) }
