package triage

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/darn-dev/darn/probe"
)

func TestASplitIsEvenAndKeepsSerialGroupsWhole(t *testing.T) {
	if got := fmt.Sprint(share(make([]probe.Test, 7), 3)); got != "[1 1 1 2 2 3 3]" {
		t.Errorf("seven tests in three shards: %s", got)
	}
	random := rand.New(rand.NewPCG(1, 2))
	for range 200 {
		tests, shards := make([]probe.Test, random.IntN(30)), 1+random.IntN(8)
		for i := range tests {
			tests[i].Group = []string{"", "", "a", "b", "c"}[random.IntN(5)]
		}
		home := map[string]int{}
		for i, index := range share(tests, shards) {
			if group := tests[i].Group; index < 1 || index > shards || group != "" && home[group] != 0 && home[group] != index {
				t.Fatalf("test %d of %v went to shard %d of %d", i, tests, index, shards)
			}
			home[tests[i].Group] = index
		}
	}
}
