package syntax

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
)

// Suite is the source below one folder. It reads each file once, when first needed, and is safe for concurrent use.
type Suite struct {
	root     string
	contents Memo[string, loaded[[]byte]]
	files    Memo[string, loaded[*File]]
	modules  Memo[[2]string, *File]
	aliases  Memo[string, []alias]
	mentions Memo[string, []*File]
	extended sync.Map // the fixtures of each extend call; no Memo, as a circular definition asks for its own
	all      func() []string
	paths    func() []string
}

type loaded[T any] struct {
	value T
	err   error
}

// Memo computes each key's value once. The zero value is ready.
type Memo[K comparable, V any] struct{ entries sync.Map }

// Get returns the key's value. Compute must not ask for the same key.
func (m *Memo[K, V]) Get(key K, compute func() V) V {
	entry, ok := m.entries.Load(key)
	if !ok {
		entry, _ = m.entries.LoadOrStore(key, sync.OnceValue(compute))
	}
	return entry.(func() V)()
}

// Open reads nothing yet.
func Open(root string) *Suite {
	if real, err := filepath.EvalSymlinks(root); err == nil {
		root = real
	}
	s := &Suite{root: root}
	s.all = sync.OnceValue(s.list)
	s.paths = sync.OnceValue(func() []string {
		return slices.DeleteFunc(slices.Clone(s.all()), func(name string) bool {
			return !slices.Contains(extensions, path.Ext(name)) || strings.HasSuffix(name, ".d.ts")
		})
	})
	return s
}

var extensions = []string{".ts", ".tsx", ".js", ".jsx", ".mts", ".mjs", ".cts", ".cjs"}

// AllPaths lists the files, sorted, without links, dependencies, hidden folders and Playwright's output.
func (s *Suite) AllPaths() []string { return s.all() }

// Paths lists those that are TypeScript or JavaScript.
func (s *Suite) Paths() []string { return s.paths() }

func (s *Suite) list() []string {
	var paths []string
	// A folder that cannot be listed holds nothing that Playwright could run either.
	_ = fs.WalkDir(os.DirFS(s.root), ".", func(name string, entry fs.DirEntry, err error) error {
		switch base := path.Base(name); {
		case err != nil || name == ".":
		case entry.IsDir() && (base[0] == '.' || base == "node_modules" || base == "playwright-report" || base == "test-results"):
			return fs.SkipDir
		case entry.Type().IsRegular():
			paths = append(paths, name)
		}
		return nil
	})
	slices.Sort(paths)
	return paths
}

// Read returns a file's bytes. It refuses dependencies, links and anything outside the suite.
func (s *Suite) Read(name string) ([]byte, error) {
	entry := s.contents.Get(name, func() loaded[[]byte] {
		content, err := s.read(name)
		return loaded[[]byte]{content, err}
	})
	return entry.value, entry.err
}

func (s *Suite) read(name string) ([]byte, error) {
	if !fs.ValidPath(name) || !filepath.IsLocal(name) || slices.Contains(strings.Split(name, "/"), "node_modules") {
		return nil, fmt.Errorf("%s is outside the suite", name)
	}
	full := filepath.Join(s.root, filepath.FromSlash(name))
	info, err := os.Lstat(full)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%s: %w", name, fs.ErrNotExist)
	} else if err != nil {
		return nil, err
	}
	switch real, err := filepath.EvalSymlinks(full); {
	case err != nil || real != full:
		return nil, fmt.Errorf("%s is behind a symbolic link", name)
	case !info.Mode().IsRegular():
		return nil, fmt.Errorf("%s is not a file", name)
	case info.Size() > MaxFileSize:
		return nil, fmt.Errorf("%s is larger than %d MiB", name, MaxFileSize>>20)
	}
	return os.ReadFile(full)
}

// File returns a parsed file.
func (s *Suite) File(name string) (*File, error) {
	entry := s.files.Get(name, func() loaded[*File] {
		content, err := s.Read(name)
		if err != nil {
			return loaded[*File]{err: err}
		}
		file, err := Parse(name, content)
		return loaded[*File]{file, err}
	})
	return entry.value, entry.err
}

// Files parses, in parallel, the readable source files whose bytes pass a cheap test.
func (s *Suite) Files(wanted func(name string, content []byte) bool) []*File {
	paths := s.Paths()
	files := make([]*File, len(paths))
	Each(len(paths), func(i int) {
		if content, err := s.Read(paths[i]); err == nil && wanted(paths[i], content) {
			files[i], _ = s.File(paths[i])
		}
	})
	return slices.DeleteFunc(files, func(file *File) bool { return file == nil })
}

// Each calls work for 0..count on every core.
func Each(count int, work func(i int)) {
	var group sync.WaitGroup
	workers := runtime.GOMAXPROCS(0)
	next := make(chan int, count)
	for i := range count {
		next <- i
	}
	close(next)
	for range min(workers, count) {
		group.Go(func() {
			for i := range next {
				work(i)
			}
		})
	}
	group.Wait()
}
