package npmcache_test

import (
	"errors"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/darn-dev/darn/internal/fault"
	"github.com/darn-dev/darn/internal/npmcache"
	"github.com/darn-dev/darn/internal/testkit"
)

func TestAPackageIsInstalledOnceWholeAndWithoutItsScripts(t *testing.T) {
	var installs atomic.Int32
	cache := npmcache.Cache{Dir: t.TempDir(), Progress: func(string) { installs.Add(1) }}
	archive := filepath.Join(t.TempDir(), "yarn-ball.tgz")
	if _, err := cache.Install(t.Context(), "ball", archive); !errors.Is(err, fault.ErrEnvironment) {
		t.Fatalf("a missing package gave %v", err)
	}

	repo := testkit.Repo(t, map[string]string{"package/package.json": `{"name": "yarn-ball", "version": "1.0.0", "scripts": {"install": "exit 1"}}`})
	testkit.Git(t, repo, "archive", "--output", archive, "HEAD")
	installs.Store(0)
	var group sync.WaitGroup
	for range 3 {
		group.Go(func() {
			modules, err := cache.Install(t.Context(), "ball", archive)
			if err == nil {
				_, err = os.Stat(filepath.Join(modules, "yarn-ball", "package.json"))
			}
			if err != nil {
				t.Error(err)
			}
		})
	}
	group.Wait()
	if installs.Load() != 1 {
		t.Errorf("installed %d times", installs.Load())
	}
}
