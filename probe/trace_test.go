package probe

import (
	"bufio"
	"fmt"
	"net"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/darn-dev/darn/internal/testkit"
)

func TestAKillEndsTheTraceViewer(t *testing.T) {
	const suiteVariable = "DARN_TEST_VIEWED_SUITE"
	if dir := os.Getenv(suiteVariable); dir != "" { // this is the process to be killed
		suite, err := Open(dir, "", dir, append(os.Environ(), "PWTEST_UNDER_TEST=1")) // opens no browser
		if err == nil {
			err = suite.ShowTrace(t.Context(), "trace.zip", func(address string) { fmt.Println(address) })
		}
		t.Fatal(err)
	}
	for _, version := range []string{testkit.PlaywrightOldest, testkit.PlaywrightCurrent} {
		dir := testkit.Suite(t, map[string]string{"playwright.config.js": "", "trace.zip": ""}, version)
		darn := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^"+t.Name()+"$")
		darn.Env = append(os.Environ(), suiteVariable+"="+dir)
		output, err := darn.StdoutPipe()
		if err == nil {
			err = darn.Start()
		}
		if err != nil {
			t.Fatal(err)
		}
		said, _ := bufio.NewReader(output).ReadString('\n')
		listening := func() bool {
			connection, err := net.Dial("tcp", strings.TrimPrefix(strings.TrimSpace(said), "http://"))
			return err == nil && connection.Close() == nil
		}
		if !listening() {
			t.Fatalf("Playwright %s serves no viewer at %q", version, said)
		}
		_, _ = darn.Process.Kill(), darn.Wait()
		for deadline := time.Now().Add(time.Minute); listening(); time.Sleep(20 * time.Millisecond) {
			if time.Now().After(deadline) {
				t.Fatalf("the viewer of Playwright %s outlives darn", version)
			}
		}
	}
}

func TestAViewerThatEndsSaysWhy(t *testing.T) {
	suite := Suite{command: []string{"sh", "-c", "echo no such trace >&2"}, env: os.Environ()}
	if err := suite.ShowTrace(t.Context(), "trace.zip", nil); err == nil || !strings.Contains(err.Error(), "no such trace") {
		t.Errorf("got %v", err)
	}
}
