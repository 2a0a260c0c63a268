package branch

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// An ignored file or folder past these limits is linked instead of copied.
const (
	maxCopyBytes = 32 << 20
	maxCopyFiles = 2000
)

var testOutput = []string{"test-results", "playwright-report", "blob-report"}

// carry gives the worktree what the suite needs and git does not track: dependencies, env and auth files, build
// output and submodules. They are copied, so that a run cannot change the user's own.
func (b *Branch) carry(ctx context.Context, stateDir string) error {
	names, err := b.untracked(ctx)
	if err != nil {
		return err
	}
	if real, err := filepath.EvalSymlinks(stateDir); err == nil {
		stateDir = real
	}
	for _, name := range names {
		from, to := filepath.Join(b.remote.root, name), filepath.Join(b.top, name)
		if slices.Contains(testOutput, path.Base(name)) || within(from, stateDir) || within(stateDir, from) {
			continue
		}
		if _, err := os.Lstat(to); err == nil {
			if err := b.fill(from, to); err != nil {
				return err
			}
			continue
		}
		if err := os.MkdirAll(filepath.Dir(to), 0o700); err != nil {
			return err
		}
		if err := b.bring(from, to); err != nil {
			return err
		}
		b.carried = append(b.carried, name)
	}
	return nil
}

func (b *Branch) untracked(ctx context.Context) ([]string, error) {
	var names []string
	for _, list := range []struct {
		flags string
		keep  func(entry string) (string, bool)
	}{
		{"--others --directory --exclude-standard --ignored", func(name string) (string, bool) { return name, true }},
		// A CI step may write these without anyone having ignored them.
		{"--others --directory --exclude-standard", func(name string) (string, bool) {
			base := path.Base(name)
			return name, strings.HasPrefix(base, ".env") || strings.HasSuffix(base, ".env") || base == ".auth" || base == "node_modules"
		}},
		{"--stage", func(entry string) (string, bool) {
			_, name, _ := strings.Cut(entry, "\t")
			return name, strings.HasPrefix(entry, "160000 ")
		}},
	} {
		listed, err := b.remote.git(ctx, b.remote.root, append([]string{"ls-files", "-z"}, strings.Fields(list.flags)...)...)
		if err != nil {
			return nil, err
		}
		for _, entry := range fields(listed) {
			if name, keep := list.keep(entry); keep {
				names = append(names, strings.TrimSuffix(name, "/"))
			}
		}
	}
	slices.Sort(names)
	return slices.Compact(names), nil
}

func within(dir, file string) bool {
	relative, err := filepath.Rel(dir, file)
	return err == nil && filepath.IsLocal(relative)
}

// fill brings what a folder of the worktree lacks, such as the files of a submodule.
func (b *Branch) fill(from, to string) error {
	if info, err := os.Lstat(to); err != nil || !info.IsDir() {
		return err
	}
	entries, _ := os.ReadDir(from)
	for _, entry := range entries {
		target := filepath.Join(to, entry.Name())
		if _, err := os.Lstat(target); errors.Is(err, fs.ErrNotExist) && entry.Name() != ".git" && entry.Name() != ".cache" {
			if err := b.bring(filepath.Join(from, entry.Name()), target); err != nil {
				return err
			}
		}
	}
	return nil
}

func (b *Branch) bring(from, to string) error {
	info, err := os.Lstat(from)
	switch {
	case err != nil:
		return err
	case filepath.Base(from) == "node_modules":
		return b.linkModules(from, to)
	case info.Mode()&fs.ModeSymlink != 0:
		return os.Symlink(b.retarget(from), to)
	case !small(from):
		return os.Symlink(from, to)
	case info.IsDir():
		if err := os.Mkdir(to, 0o700); err != nil {
			return err
		}
		return b.fill(from, to)
	case !info.Mode().IsRegular():
		return nil
	}
	content, err := os.ReadFile(from)
	if errors.Is(err, fs.ErrPermission) {
		return nil // the suite could not read it either
	} else if err != nil {
		return err
	}
	return os.WriteFile(to, content, info.Mode().Perm())
}

func small(name string) bool {
	var bytes, files int64
	_ = filepath.WalkDir(name, func(_ string, entry fs.DirEntry, err error) error {
		if err != nil {
			return nil
		}
		if info, err := entry.Info(); err == nil {
			bytes, files = bytes+info.Size(), files+1
		}
		if bytes > maxCopyBytes || files > maxCopyFiles {
			return fs.SkipAll
		}
		return nil
	})
	return bytes <= maxCopyBytes && files <= maxCopyFiles
}

// linkModules links package by package. One link for the whole folder would resolve workspace packages
// to the user's tree, and darn would prove code that it had not edited.
func (b *Branch) linkModules(from, to string) error {
	entries, err := os.ReadDir(from)
	if err != nil {
		return nil // a dangling link, which the suite cannot use either
	}
	if err := os.Mkdir(to, 0o700); err != nil {
		return err
	}
	for _, entry := range entries {
		source, link := filepath.Join(from, entry.Name()), filepath.Join(to, entry.Name())
		switch {
		case entry.Name() == ".cache":
		case strings.HasPrefix(entry.Name(), "@") && entry.IsDir():
			err = b.linkModules(source, link)
		default:
			err = os.Symlink(b.retarget(source), link)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// retarget returns where a link to name should lead: into the worktree if name stands for the repository's own code.
func (b *Branch) retarget(name string) string {
	real, err := filepath.EvalSymlinks(name)
	if err != nil {
		return name
	}
	relative, err := filepath.Rel(b.remote.root, real)
	if err != nil || !filepath.IsLocal(relative) || slices.Contains(strings.Split(relative, string(filepath.Separator)), "node_modules") {
		return real
	}
	return filepath.Join(b.top, relative)
}
