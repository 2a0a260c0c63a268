package model

import "testing"

func TestStrictSchemas(t *testing.T) {
	for text, valid := range map[string]bool{
		`{"type":"object","properties":{"a":{"type":["string","null"]}},"required":["a"],"additionalProperties":false}`: true,
		`{"type":"object","properties":{"a":{"type":"string"}},"additionalProperties":false}`:                           false,
		`{"type":"object","properties":{"a":{"type":"object"}},"required":["a"],"additionalProperties":false}`:          false,
		`{"type":"object","additionalProperties":false,"allOf":[]}`:                                                     false,
		`{"type":"array"}`: false,
	} {
		if err := checkStrict([]byte(text)); (err == nil) != valid {
			t.Errorf("%s: %v", text, err)
		}
	}
}
