// Package evidence keeps what darn saw at each break, and writes one page over a whole run.
package evidence

import (
	"bytes"
	"context"
	"errors"
	"image"
	"image/color"
	"image/draw"
	"image/png"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/google/renameio/v2"

	"github.com/darn-dev/darn/probe"
	"github.com/darn-dev/darn/probe/locator"
	"github.com/darn-dev/darn/triage/store"
)

// Folder is the evidence of one run.
type Folder struct {
	Dir    string
	Redact func(string) string

	drawing sync.WaitGroup
	mu      sync.Mutex
	texts   []string                     // the files of text
	shown   map[string][]probe.ShownText // what is still legible in each screenshot
}

// inert keeps a saved page from running or fetching anything when it is opened.
const inert = `<!doctype html><meta charset="utf-8"><meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; img-src data:">` + "\n"

// Capture saves a held page's screenshot, HTML and accessibility tree. What cannot be had or saved is left out, as
// evidence never decides a verdict.
func (f *Folder) Capture(ctx context.Context, id string, step *probe.Step, marked locator.Locator) store.Evidence {
	var evidence store.Evidence
	if os.MkdirAll(f.Dir, 0o700) != nil {
		return evidence
	}
	save := func(name, text string) string {
		path := filepath.Join(f.Dir, id+name)
		if text == "" || renameio.WriteFile(path, []byte(f.Redact(text)), 0o600) != nil {
			return ""
		}
		f.mu.Lock()
		defer f.mu.Unlock()
		f.texts = append(f.texts, path)
		return path
	}
	// The test is held meanwhile, so the questions are put side by side.
	var asking sync.WaitGroup
	var inspection probe.Inspection
	posed := make(chan struct{})
	asking.Go(func() {
		inspection, _ = step.Inspect(ctx, posed)
		evidence.Tree = save(".tree.txt", inspection.Tree)
	})
	layout, unknown := step.Layout(ctx, marked)
	close(posed)
	if markup, err := step.Markup(ctx, marked); err == nil {
		evidence.HTML = save(".html", inert+markup)
	}
	asking.Wait()
	// A picture whose texts are unknown might show a secret.
	if len(inspection.Screenshot) > 0 && unknown == nil {
		path := filepath.Join(f.Dir, id+".png")
		// The test need not wait for the drawing.
		f.drawing.Go(func() { _ = f.draw(path, inspection.Screenshot, layout) })
		evidence.Screenshot = path
	}
	return evidence
}

func (f *Folder) secret(shown probe.ShownText) bool { return f.Redact(shown.Text) != shown.Text }

func (f *Folder) draw(path string, screenshot []byte, layout probe.Layout) error {
	var secrets []image.Rectangle
	var legible []probe.ShownText
	for _, shown := range layout.Texts {
		if f.secret(shown) {
			secrets = append(secrets, shown.Box.Inset(-3))
		} else {
			legible = append(legible, shown)
		}
	}
	picture, err := annotate(screenshot, layout.Marks, secrets)
	if err == nil {
		err = renameio.WriteFile(path, picture, 0o600)
	}
	if err != nil {
		return err
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.shown == nil {
		f.shown = map[string][]probe.ShownText{}
	}
	f.shown[path] = legible
	return nil
}

// Wait returns when every screenshot is written. It then masks the secrets that have become known since their page was
// saved, as a password is known only once it has been typed. A file that it cannot mask is removed.
func (f *Folder) Wait() {
	f.drawing.Wait()
	f.mu.Lock()
	texts, pictures := slices.Clone(f.texts), maps.Clone(f.shown)
	f.mu.Unlock()
	for _, path := range texts {
		text, _ := os.ReadFile(path)
		if safe := f.Redact(string(text)); safe != string(text) && renameio.WriteFile(path, []byte(safe), 0o600) != nil {
			_ = os.Remove(path)
		}
	}
	for path, legible := range pictures {
		if !slices.ContainsFunc(legible, f.secret) {
			continue
		}
		if picture, err := os.ReadFile(path); errors.Join(err, f.draw(path, picture, probe.Layout{Texts: legible})) != nil {
			_ = os.Remove(path)
		}
	}
}

// annotate frames the candidate and blacks out secrets.
func annotate(screenshot []byte, marks, secrets []image.Rectangle) ([]byte, error) {
	decoded, err := png.Decode(bytes.NewReader(screenshot))
	if err != nil {
		return nil, err
	}
	canvas, ok := decoded.(draw.Image)
	if !ok {
		return nil, image.ErrFormat
	}
	fill := func(box image.Rectangle, ink color.Color) {
		draw.Draw(canvas, box, image.NewUniform(ink), image.Point{}, draw.Src)
	}
	for _, box := range secrets {
		fill(box, color.Black)
	}
	const width = 4
	for _, box := range marks {
		outer, ink := box.Inset(-2*width), color.RGBA{R: 255, B: 140, A: 255}
		inner := outer.Inset(width)
		fill(image.Rect(outer.Min.X, outer.Min.Y, outer.Max.X, inner.Min.Y), ink)
		fill(image.Rect(outer.Min.X, inner.Max.Y, outer.Max.X, outer.Max.Y), ink)
		fill(image.Rect(outer.Min.X, outer.Min.Y, inner.Min.X, outer.Max.Y), ink)
		fill(image.Rect(inner.Max.X, outer.Min.Y, outer.Max.X, outer.Max.Y), ink)
	}
	var out bytes.Buffer
	err = (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(&out, canvas)
	return out.Bytes(), err
}
