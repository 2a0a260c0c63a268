package report

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"strings"

	"github.com/darn-dev/darn/internal/fault"
	"github.com/darn-dev/darn/internal/plain"
	"github.com/darn-dev/darn/internal/secret"
)

// blobs gathers blob reports in a scratch folder, for one call of merge-reports, which writes beside its input.
// Their events are internal to Playwright, so darn leaves reading them to it.
type blobs struct {
	dir   string
	first string
	count int
}

func (b *blobs) discard() {
	if b.dir != "" {
		_ = os.RemoveAll(b.dir) // a leftover in the temporary folder harms nothing
	}
}

// add packs a blob's events again, with its page snapshots and screenshots but without traces and videos.
func (b *blobs) add(at place, events io.Reader) (err error) {
	if b.dir == "" {
		if b.dir, err = os.MkdirTemp("", "darn-blobs-"); err != nil {
			return err
		}
		b.first = strings.TrimSuffix(at.label, "/report.jsonl")
	}
	b.count++
	file, err := os.Create(filepath.Join(b.dir, fmt.Sprintf("report-%d.zip", b.count)))
	if err != nil {
		return err
	}
	archive := zip.NewWriter(file)
	defer func() { err = errors.Join(err, archive.Close(), file.Close()) }()
	pack := func(name string, content io.Reader) error {
		entry, err := archive.CreateHeader(&zip.FileHeader{Name: name, Method: zip.Store})
		if err == nil {
			_, err = io.Copy(entry, io.LimitReader(content, MaxFileBytes))
		}
		return err
	}
	if err := pack(fmt.Sprintf("report-%d.jsonl", b.count), events); err != nil {
		return unreadable(at.label, err)
	}
	if at.files == nil {
		return nil
	}
	resources, _ := fs.ReadDir(at.files, path.Join(at.dir, "resources")) // a blob without attachments has none
	for _, resource := range resources {
		name := path.Join("resources", resource.Name())
		if extension := path.Ext(name); extension != ".md" && extension != ".png" {
			continue
		}
		if content := readAttachment(at.files, path.Join(at.dir, name)); content != nil {
			if err := pack(name, bytes.NewReader(content)); err != nil {
				return err
			}
		}
	}
	return nil
}

func (r *reader) convertBlobs() error {
	b := &r.blobs
	if b.count == 0 {
		return nil
	}
	cli := playwrightCLI(r.opts.Dir)
	if cli == "" {
		return fault.Input("%s is a blob report, which only Playwright can read, and none is installed here\n"+
			"Run darn in the test repository after npm ci, or convert it: npx playwright merge-reports --reporter=json", b.first)
	}
	// Without a config, Playwright refuses shards that ran in different folders.
	config, output := filepath.Join(b.dir, "merge.config.cjs"), filepath.Join(b.dir, "merged.json")
	if err := os.WriteFile(config, []byte("module.exports = { testDir: '.' };\n"), 0o600); err != nil {
		return err
	}
	merge := exec.CommandContext(r.ctx, "node", cli, "merge-reports", "--config", config, "--reporter=json", b.dir)
	merge.Dir = b.dir
	merge.Env = append(secret.ChildEnv(nil), "PLAYWRIGHT_JSON_OUTPUT_NAME="+output, "PLAYWRIGHT_JSON_OUTPUT_FILE="+output)
	if said, err := merge.CombinedOutput(); err != nil {
		if r.ctx.Err() != nil {
			return r.ctx.Err()
		}
		return fault.Input("Playwright could not convert %s: %w\n%s\nInstall Node and the Playwright version that wrote it, or pass a JSON report",
			b.first, err, plain.Log(plain.Clip(strings.TrimSpace(string(said)), 1000)))
	}
	merged, err := os.Open(output)
	if err != nil {
		return unreadable(b.first, err)
	}
	defer func() { _ = merged.Close() }()
	before := len(r.parts)
	err = r.readFile(place{label: b.first, files: os.DirFS(b.dir), dir: "."}, merged, 0)
	for _, part := range r.parts[before:] {
		part.Sources[0].Format = "Playwright blob"
	}
	return err
}

// playwrightCLI finds the suite's own Playwright as Node would, or returns "".
func playwrightCLI(dir string) string {
	dir, err := filepath.Abs(dir)
	for ; err == nil; dir = filepath.Dir(dir) {
		for _, module := range []string{"@playwright/test", "playwright"} {
			cli := filepath.Join(dir, "node_modules", module, "cli.js")
			if _, err := os.Stat(cli); err == nil {
				return cli
			}
		}
		if dir == filepath.Dir(dir) {
			break
		}
	}
	return ""
}
