package main

import (
	"slices"
	"testing"
)

func TestOnlyAModelRunGetsTheModelsSettings(t *testing.T) {
	for name, forModel := range map[string]bool{"OPENAI_API_KEY": true, "DARN_MODEL": true, "DARN_SMOKE": false, "GITHUB_TOKEN": false, "CI": false} {
		t.Setenv(name, "set")
		without, with := slices.Contains(cleanEnv(false), name+"=set"), slices.Contains(cleanEnv(true), name+"=set")
		if without || with != forModel {
			t.Errorf("%s: passed without a model %v, with one %v", name, without, with)
		}
	}
}
