package testkit

import (
	"cmp"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"
)

// Step is a step of a GitHub Actions workflow.
type Step struct {
	Run, Uses string
	Env, With map[string]string
}

// Steps returns the steps of a workflow, a composite action or a bare list of steps.
func Steps(t testing.TB, text string) (steps []Step) {
	t.Helper()
	if yaml.Unmarshal([]byte(text), &steps) == nil {
		return steps
	}
	var file struct {
		Runs struct{ Steps []Step }
		Jobs map[string]struct{ Steps []Step }
	}
	check(t, yaml.Unmarshal([]byte(text), &file))
	steps = file.Runs.Steps
	for _, job := range slices.Sorted(maps.Keys(file.Jobs)) {
		steps = append(steps, file.Jobs[job].Steps...)
	}
	return steps
}

// FindStep returns the first step of a workflow whose script holds part.
func FindStep(t testing.TB, workflow, part string) Step {
	t.Helper()
	for _, step := range Steps(t, workflow) {
		if strings.Contains(step.Run, part) {
			return step
		}
	}
	t.Fatalf("no step runs %q in:\n%s", part, workflow)
	return Step{}
}

var expression = regexp.MustCompile(`\$\{\{ (.*?) \}\}`)

// Command is the step as a runner would start it in dir, with the built darn on PATH. values holds the runner's
// variables, such as RUNNER_TEMP, and what expressions come to, such as matrix.shard. Any other is empty.
func (s Step) Command(t testing.TB, dir string, values map[string]string) *exec.Cmd {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), "bash", "-e", "-c", s.Run)
	cmd.Dir = dir
	cmd.Env = append(os.Environ(), "PATH="+filepath.Dir(Darn(t))+string(os.PathListSeparator)+os.Getenv("PATH"))
	for name, value := range values {
		if !strings.Contains(name, ".") {
			cmd.Env = append(cmd.Env, name+"="+value)
		}
	}
	for name, value := range s.Env {
		cmd.Env = append(cmd.Env, name+"="+expression.ReplaceAllStringFunc(value, func(found string) string {
			inner := expression.FindStringSubmatch(found)[1]
			return cmp.Or(values[inner], map[string]string{"runner.temp": values["RUNNER_TEMP"]}[inner])
		}))
	}
	return cmd
}
