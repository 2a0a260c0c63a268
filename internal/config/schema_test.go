package config

import (
	"encoding/json"
	"flag"
	"os"
	"reflect"
	"strconv"
	"testing"
	"time"
)

var update = flag.Bool("update", false, "rewrite docs/darn.schema.json")

func TestSchemaMatchesTheStruct(t *testing.T) {
	const path = "../../docs/darn.schema.json"
	schema := schemaOf(t, reflect.ValueOf(Default()), "")
	schema["$schema"], schema["title"] = "http://json-schema.org/draft-07/schema#", FileName
	want, err := json.MarshalIndent(schema, "", "  ")
	if err != nil {
		t.Fatal(err)
	}
	want = append(want, '\n')
	if *update {
		if err := os.WriteFile(path, want, 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if got, err := os.ReadFile(path); err != nil || string(got) != string(want) {
		t.Errorf("%s is out of date (%v): run go generate ./internal/config", path, err)
	}
}

// schemaOf describes a value's type, with the value as its default.
func schemaOf(t *testing.T, v reflect.Value, tag reflect.StructTag) map[string]any {
	schema := map[string]any{}
	if !v.IsZero() && v.Kind() != reflect.Struct {
		schema["default"] = v.Interface()
	}
	switch v.Kind() {
	case reflect.Struct:
		properties := map[string]any{}
		var required []string
		for _, field := range keyFields(v.Type()) {
			property := schemaOf(t, v.FieldByIndex(field.Index), field.Tag)
			if property["description"] = field.Tag.Get("doc"); property["description"] == "" {
				t.Errorf("%s.%s needs a doc tag", v.Type(), field.Name)
			}
			if field.Tag.Get("required") != "" {
				required = append(required, keyOf(field))
			}
			properties[keyOf(field)] = property
		}
		schema["type"], schema["properties"], schema["additionalProperties"] = "object", properties, false
		if required != nil {
			schema["required"] = required
		}
	case reflect.Map:
		schema["type"], schema["additionalProperties"] = "object", schemaOf(t, reflect.Zero(v.Type().Elem()), "")
	case reflect.Slice:
		schema["type"], schema["items"] = []string{"array", "string"}, schemaOf(t, reflect.Zero(v.Type().Elem()), tag)
	case reflect.String:
		schema["type"] = "string"
		if allowed := splitList(tag.Get("enum")); allowed != nil {
			schema["enum"] = allowed
		}
	case reflect.Bool:
		schema["type"] = "boolean"
	case reflect.Float64:
		schema["type"], schema["minimum"] = "number", 0
	case reflect.Int:
		least, _ := strconv.Atoi(tag.Get("min"))
		schema["type"], schema["minimum"] = "integer", least
	case reflect.Int64:
		schema["type"], schema["pattern"] = "string", `^([0-9.]+ ?(ms|s|m|h) ?)+$`
		if !v.IsZero() {
			schema["default"] = time.Duration(v.Int()).String()
		}
	default:
		t.Errorf("no schema for %s", v.Type())
	}
	return schema
}
