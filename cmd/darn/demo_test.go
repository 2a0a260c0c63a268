package main

import (
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/darn-dev/darn/internal/testkit"
)

func TestTheDemoPublishesAndTouchesNothingOfTheUsers(t *testing.T) {
	testkit.Chromium(t)
	own := t.TempDir()
	var progress strings.Builder
	cmd := exec.CommandContext(t.Context(), testkit.Darn(t), "demo")
	cmd.Dir, cmd.Stderr = own, &progress
	// Each of these would fail the run, or leave a file, if the demo heeded it.
	cmd.Env = append(os.Environ(), "XDG_STATE_HOME="+own, "GITHUB_OUTPUT="+own+"/output", "GIT_DIR="+own, "DARN_URL=no", "DARN_APP_ID=no",
		"GH_ENTERPRISE_TOKEN=no", "OPENAI_API_KEY=no", "OPENAI_BASE_URL=no")
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("%v\n%s", err, &progress)
	}
	story{pipeline: pipeline{t: t}}.inOrder(string(out), "Draft PR", "Add to bag", "Comment on",
		"## Possible regression", "removes a product", "## Needs review", "subscribes", "## Already repaired", "places an order")
	if left, _ := os.ReadDir(own); len(left) > 0 {
		t.Errorf("it left %v", left)
	}
}
