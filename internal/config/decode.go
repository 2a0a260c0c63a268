package config

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/agnivade/levenshtein"
	"go.yaml.in/yaml/v3"

	"github.com/darn-dev/darn/internal/fault"
	"github.com/darn-dev/darn/internal/plain"
)

// decoder fills a Config and remembers where each value came from, so that an error can point there.
type decoder struct {
	file    string
	origins map[string]string // a key's dotted path to "darn.yaml:4" or a variable's name
}

func newDecoder() *decoder { return &decoder{origins: map[string]string{}} }

func (d *decoder) fail(path, format string, args ...any) error {
	return fault.Input("%s: %s: %s", d.origins[path], path, fmt.Sprintf(format, args...))
}

func (d *decoder) document(file string, text []byte, cfg *Config) error {
	d.file = file
	err := d.documents(text, cfg)
	if err == nil {
		return nil
	}
	if slip := plain.YAMLSlip(file, string(text)); slip != nil {
		return fault.Input("%w", slip)
	}
	return err
}

func (d *decoder) documents(text []byte, cfg *Config) error {
	file := d.file
	stream := yaml.NewDecoder(bytes.NewReader(text))
	for read := false; ; {
		var doc yaml.Node
		err := stream.Decode(&doc)
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err == nil {
			// Decoding once as plain data has the library refuse repeated keys and runaway aliases.
			err = doc.Decode(new(any))
		}
		if err != nil {
			return fault.Input("%s is not valid YAML: %s\nCheck its indentation and its encoding, and quote values that start with @, * or {",
				file, strings.TrimPrefix(err.Error(), "yaml: "))
		}
		top := doc.Content[0]
		switch {
		case isNull(top):
			continue
		case read:
			return fault.Input("%s:%d: a second YAML document starts here\nRemove the --- line above it", file, top.Line)
		case top.Kind != yaml.MappingNode:
			return fault.Input("%s:%d: expected lines of the form key: value\nRun darn init in an empty folder for an example", file, top.Line)
		}
		if err := d.mapping(top, reflect.ValueOf(cfg).Elem(), ""); err != nil {
			return err
		}
		read = true
	}
}

func isNull(node *yaml.Node) bool { return node.ShortTag() == "!!null" }

func (d *decoder) mapping(node *yaml.Node, into reflect.Value, path string) error {
	var entries map[string]yaml.Node // the library resolves << merges
	if node.Kind != yaml.MappingNode || node.Decode(&entries) != nil {
		return d.fail(path, "expected keys and values\nPut them on the lines below, indented")
	}
	lines := map[string]int{}
	keys := make([]string, 0, len(entries))
	for key, value := range entries {
		keys, lines[key] = append(keys, key), value.Line
	}
	for i := 0; i < len(node.Content); i += 2 {
		lines[node.Content[i].Value] = node.Content[i].Line
	}
	slices.SortFunc(keys, func(a, b string) int { return cmp.Or(lines[a]-lines[b], cmp.Compare(a, b)) })

	for _, key := range keys {
		at, value := join(path, key), entries[key]
		d.origins[at] = fmt.Sprintf("%s:%d", d.file, lines[key])
		if into.Kind() == reflect.Map {
			entry := reflect.New(into.Type().Elem()).Elem()
			if err := d.value(&value, entry, "", at); err != nil {
				return err
			}
			if into.IsNil() {
				into.Set(reflect.MakeMap(into.Type()))
			}
			into.SetMapIndex(reflect.ValueOf(key), entry)
			continue
		}
		fields := keyFields(into.Type())
		i := slices.IndexFunc(fields, func(f reflect.StructField) bool { return keyOf(f) == key })
		if i < 0 {
			return fault.Input("%s: unknown key %q\n%s", d.origins[at], at, suggestKey(key, fields))
		}
		if err := d.value(&value, into.FieldByIndex(fields[i].Index), fields[i].Tag, at); err != nil {
			return err
		}
	}
	return nil
}

func (d *decoder) value(node *yaml.Node, into reflect.Value, tag reflect.StructTag, path string) error {
	if node.Kind == yaml.AliasNode {
		node = node.Alias
	}
	switch {
	case isNull(node):
		return nil
	case into.Kind() == reflect.Struct || into.Kind() == reflect.Map:
		return d.mapping(node, into, path)
	case into.Kind() == reflect.Slice && node.Kind == yaml.SequenceNode:
		var items []string
		if node.Decode(&items) != nil {
			return d.fail(path, "expected a list of words\nQuote each item")
		}
		return d.list(items, into, tag, path)
	case node.Kind != yaml.ScalarNode:
		return d.fail(path, "expected a single value\nPut it in quotes")
	}
	return d.scalar(node.Value, into, tag, path)
}

// variables sets each field whose env tag names a variable that is not empty.
func (d *decoder) variables(into reflect.Value, path string) error {
	for _, field := range keyFields(into.Type()) {
		at, value, name := join(path, keyOf(field)), into.FieldByIndex(field.Index), field.Tag.Get("env")
		var err error
		if text := strings.TrimSpace(os.Getenv(name)); text != "" {
			d.origins[at] = name
			err = d.scalar(text, value, field.Tag, at)
		} else if value.Kind() == reflect.Struct {
			err = d.variables(value, at)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (d *decoder) scalar(text string, into reflect.Value, tag reflect.StructTag, path string) error {
	switch field := into.Addr().Interface().(type) {
	case *string:
		*field = strings.TrimSpace(text)
		if *field != "" {
			return d.oneOf(*field, tag, path)
		}
	case *[]string:
		return d.list(splitList(text), into, tag, path)
	case *time.Duration:
		duration, err := time.ParseDuration(strings.ReplaceAll(text, " ", ""))
		if err != nil || duration <= 0 {
			return d.fail(path, "%q is not a length of time above zero\nGive a unit, such as 90s, 10m or 1h", text)
		}
		*field = duration
	case *int:
		least, _ := strconv.Atoi(tag.Get("min"))
		n, err := strconv.Atoi(text)
		if err != nil || n < least {
			return d.fail(path, "cannot be %q\nGive a whole number, %d or more", text, least)
		}
		*field = n
	case *float64:
		n, err := strconv.ParseFloat(text, 64)
		if err != nil || !(n >= 0) {
			return d.fail(path, "cannot be %q\nGive a number, 0 or more", text)
		}
		*field = n
	case *bool:
		switch strings.ToLower(text) {
		case "true", "yes", "on", "1":
			*field = true
		case "false", "no", "off", "0":
			*field = false
		default:
			return d.fail(path, "cannot be %q\nGive true or false", text)
		}
	default:
		return fmt.Errorf("config: %s has the unsupported type %s", path, into.Type())
	}
	return nil
}

func (d *decoder) list(items []string, into reflect.Value, tag reflect.StructTag, path string) error {
	for _, item := range items {
		if err := d.oneOf(item, tag, path); err != nil {
			return err
		}
	}
	into.Set(reflect.ValueOf(items))
	return nil
}

func (d *decoder) oneOf(word string, tag reflect.StructTag, path string) error {
	if allowed := splitList(tag.Get("enum")); allowed != nil && !slices.Contains(allowed, word) {
		return d.fail(path, "unknown value %q\n%s", word, suggest(word, allowed))
	}
	return nil
}

// splitList splits at commas, except those inside a glob's braces.
func splitList(text string) []string {
	var items []string
	depth := 0
	for _, item := range strings.FieldsFunc(text, func(r rune) bool {
		switch r {
		case '{':
			depth++
		case '}':
			depth--
		}
		return r == ',' && depth == 0
	}) {
		if item = strings.TrimSpace(item); item != "" {
			items = append(items, item)
		}
	}
	return items
}

func keyOf(field reflect.StructField) string {
	key, _, _ := strings.Cut(field.Tag.Get("yaml"), ",")
	return key
}

// keyFields are the fields of a struct that the file can set.
func keyFields(t reflect.Type) []reflect.StructField {
	return slices.DeleteFunc(reflect.VisibleFields(t), func(f reflect.StructField) bool { return keyOf(f) == "-" })
}

func join(path, key string) string { return strings.TrimPrefix(path+"."+key, ".") }

// suggestKey also knows a key that is right but wrongly indented.
func suggestKey(key string, here []reflect.StructField) string {
	if homes := findKey(reflect.TypeFor[Config](), key, ""); len(homes) > 0 {
		return fmt.Sprintf("Did you mean %s? Check the indentation", strings.Join(homes, " or "))
	}
	var keys []string
	for _, field := range here {
		keys = append(keys, keyOf(field))
	}
	return suggest(key, keys)
}

func findKey(t reflect.Type, key, path string) (homes []string) {
	if t.Kind() == reflect.Map {
		return findKey(t.Elem(), key, join(path, "NAME"))
	}
	if t.Kind() != reflect.Struct {
		return nil
	}
	for _, field := range keyFields(t) {
		at := join(path, keyOf(field))
		if keyOf(field) == key {
			homes = append(homes, at)
		}
		homes = append(homes, findKey(field.Type, key, at)...)
	}
	return homes
}

func suggest(word string, choices []string) string {
	fold := strings.NewReplacer("_", "", "-", "", " ", "")
	typed := fold.Replace(strings.ToLower(word))
	distance := func(choice string) int {
		choice = fold.Replace(strings.ToLower(choice))
		if len(typed) > 100 {
			return len(typed)
		}
		if len(typed) >= 3 && strings.HasPrefix(choice, typed) && choice != typed {
			return 2
		}
		return levenshtein.ComputeDistance(typed, choice)
	}
	all := strings.Join(choices, ", ")
	nearest := slices.MinFunc(choices, func(a, b string) int { return distance(a) - distance(b) })
	if distance(nearest) <= max(2, len(nearest)/3) {
		return fmt.Sprintf("Did you mean %q? The choices are %s", nearest, all)
	}
	return "The choices are " + all
}
