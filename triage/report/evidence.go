package report

import (
	"bytes"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/darn-dev/darn/internal/plain"
)

// IsScreenshot reports whether the attachment shows the page, and not what a comparison expected of it.
func (a Attachment) IsScreenshot() bool {
	return path.Ext(a.Path) == ".png" && !strings.Contains(a.Name, "-expected")
}

// loadEvidence reads a failure's page snapshot and screenshot, if they came with the report.
func (r *reader) loadEvidence(at place, test *Test) {
	for _, attachment := range test.Attachments {
		switch {
		case r.evidence > maxEvidenceBytes:
			return
		case path.Ext(attachment.Path) == ".md" && test.Snapshot == "":
			test.Snapshot = pageSnapshot(string(r.findAttachment(at, attachment.Path)))
			r.evidence += len(test.Snapshot)
		case r.opts.Screenshots && test.Screenshot == nil && attachment.IsScreenshot():
			if image := r.findAttachment(at, attachment.Path); bytes.HasPrefix(image, []byte("\x89PNG")) {
				test.Screenshot = image
				r.evidence += len(image)
			}
		}
	}
}

// findAttachment looks only in the report's own folder or zip and in the suite, whatever path the report gives.
func (r *reader) findAttachment(at place, written string) []byte {
	if at.files != nil {
		// The file's name alone is the same for every test, so its folder has to match too.
		parts := strings.Split(path.Clean(slashed(written)), "/")
		for keep := 2; keep <= min(len(parts), 4); keep++ {
			tail := path.Join(parts[len(parts)-keep:]...)
			for _, dir := range []string{at.dir, path.Dir(at.dir)} {
				if content := readAttachment(at.files, path.Join(dir, tail)); content != nil {
					return content
				}
			}
		}
	}
	if dir := r.suite.dir; dir != "" && filepath.IsAbs(written) {
		if inside, err := filepath.Rel(dir, written); err == nil {
			return readAttachment(os.DirFS(dir), filepath.ToSlash(inside))
		}
	}
	return nil
}

// readAttachment returns nil for a file that is missing, too large or a link: the report stands without it.
func readAttachment(files fs.FS, name string) []byte {
	if info, err := fs.Lstat(files, name); err != nil || !info.Mode().IsRegular() || info.Size() > maxAttachmentBytes {
		return nil
	}
	content, err := fs.ReadFile(files, name)
	if err != nil {
		return nil
	}
	return content
}

// pageSnapshot takes the tree out of error-context.md, whose other parts are prose addressed to a model.
func pageSnapshot(context string) string {
	context = plain.Text(context)
	if _, section, found := strings.Cut(context, "# Page snapshot\n"); found {
		context = section
	}
	_, tree, _ := strings.Cut(context, "\n```yaml\n")
	tree, _, _ = strings.Cut(tree, "\n```")
	return tree
}
