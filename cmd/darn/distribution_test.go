package main

import (
	"crypto/sha256"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/darn-dev/darn/internal/testkit"
)

func TestTheActionInstallsOnlyAReleaseThatMatchesItsChecksum(t *testing.T) {
	root, releases := testkit.Root(t), t.TempDir()
	archive := fmt.Sprintf("darn_%s_%s.tar.gz", runtime.GOOS, runtime.GOARCH)
	packed, err := exec.Command("tar", "-czf", "-", "-C", filepath.Dir(testkit.Darn(t)), "darn").Output()
	if err != nil {
		t.Fatal(err)
	}
	checksums := fmt.Sprintf("%x  %s\n", sha256.Sum256(packed), archive)
	testkit.WriteFiles(t, releases, map[string]string{
		"download/v1.0.0/" + archive: string(packed), "download/v1.0.0/checksums.txt": checksums,
		"download/v1.0.1/" + archive: string(packed[:100]), "download/v1.0.1/checksums.txt": checksums,
	})
	server := httptest.NewServer(http.FileServer(http.Dir(releases)))
	defer server.Close()

	step := testkit.FindStep(t, testkit.ReadFile(t, root, "action.yml"), "scripts/install")
	for ref, complaint := range map[string]string{"v1.0.0": "", "v1.0.1": "does not match its checksum", "v9.0.0": "Could not download"} {
		temp := t.TempDir()
		out, err := step.Command(t, temp, map[string]string{
			"github.action_ref": ref, "GITHUB_ACTION_PATH": root, "DARN_RELEASES": server.URL, "RUNNER_TEMP": temp,
			"GITHUB_PATH": filepath.Join(temp, "path"), "GITHUB_OUTPUT": filepath.Join(temp, "output"),
		}).CombinedOutput()
		installed := filepath.Join(strings.TrimSpace(testkit.ReadFile(t, temp, "path")), "darn")
		if complaint != "" {
			if _, absent := os.Stat(installed); err == nil || absent == nil || !strings.Contains(string(out), complaint) {
				t.Errorf("%s: got %v, %s; want nothing installed, and %q", ref, err, out, complaint)
			}
			continue
		}
		for args, want := range map[string]string{"--version": "darn version ", "completion zsh": "#compdef darn", "__complete in": "init"} {
			if said, runErr := exec.Command(installed, strings.Fields(args)...).Output(); runErr != nil || !strings.HasPrefix(string(said), want) {
				t.Errorf("darn %s: got %.100q, %v; want %q. The install said %s, %v", args, said, runErr, want, out, err)
			}
		}
	}
}

func TestTheActionBuildsItsSourceAtABranch(t *testing.T) {
	root, temp := testkit.Root(t), t.TempDir()
	testkit.WriteFiles(t, temp, map[string]string{"output": ""})
	for _, part := range []string{"scripts/install", "go build"} {
		out, err := testkit.FindStep(t, testkit.ReadFile(t, root, "action.yml"), part).Command(t, temp, map[string]string{
			"github.action_ref": "main", "GITHUB_ACTION_PATH": root, "RUNNER_TEMP": temp,
			"GITHUB_PATH": filepath.Join(temp, "path"), "GITHUB_OUTPUT": filepath.Join(temp, "output"),
		}).CombinedOutput()
		if output := testkit.ReadFile(t, temp, "output"); err != nil || output != "" {
			t.Fatalf("%s: got %v, %s, and the output %q, which would skip the build", part, err, out, output)
		}
	}
	said, err := exec.Command(filepath.Join(strings.TrimSpace(testkit.ReadFile(t, temp, "path")), "darn"), "--version").Output()
	if err != nil || !strings.HasPrefix(string(said), "darn version ") {
		t.Errorf("got %q, %v", said, err)
	}
}
