// Package evidence keeps what darn saw at each break, and writes one page over a whole run.
package evidence

import (
	"bytes"
	"context"
	"image"
	"image/color"
	"image/draw"
	"image/png"
	"os"
	"path/filepath"
	"sync"

	"github.com/google/renameio/v2"

	"github.com/darn-dev/darn/probe"
	"github.com/darn-dev/darn/probe/locator"
	"github.com/darn-dev/darn/probe/page"
	"github.com/darn-dev/darn/triage/store"
)

// Folder is the evidence of one run.
type Folder struct {
	Dir    string
	Redact func(string) string

	drawing sync.WaitGroup
}

// inert keeps a saved page from running or fetching anything when it is opened.
const inert = `<!doctype html><meta charset="utf-8"><meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; img-src data:">` + "\n"

// Capture saves a held page's screenshot, HTML and accessibility tree. What cannot be had or saved is left out, as
// evidence never decides a verdict.
func (f *Folder) Capture(ctx context.Context, id string, step *probe.Step, snapshot *page.Snapshot, marked locator.Locator) store.Evidence {
	var evidence store.Evidence
	if os.MkdirAll(f.Dir, 0o700) != nil {
		return evidence
	}
	save := func(name, text string) string {
		path := filepath.Join(f.Dir, id+name)
		if text == "" || renameio.WriteFile(path, []byte(f.Redact(text)), 0o600) != nil {
			return ""
		}
		return path
	}
	if markup, err := step.Markup(ctx, marked); err == nil {
		evidence.HTML = save(".html", inert+markup)
	}
	marks := step.Boxes(ctx, marked, true)
	var secrets []image.Rectangle
	for _, e := range snapshot.Elements {
		if e.Is(page.Visible) && f.Redact(e.Own) != e.Own {
			secrets = append(secrets, step.Boxes(ctx, within(marked, locator.By(locator.ByText, e.Own)), false)...)
		}
	}
	secrets = append(secrets, step.FieldsHolding(ctx, marked, func(value string) bool { return f.Redact(value) != value })...)
	inspection, _ := step.Inspect(ctx)
	evidence.Tree = save(".tree.txt", inspection.Tree)
	if len(inspection.Screenshot) > 0 {
		evidence.Screenshot = filepath.Join(f.Dir, id+".png")
		// The test need not wait for the drawing.
		f.drawing.Go(func() {
			if picture, err := annotate(inspection.Screenshot, marks, secrets); err == nil {
				_ = renameio.WriteFile(evidence.Screenshot, picture, 0o600)
			}
		})
	}
	return evidence
}

func within(chain locator.Locator, link locator.Link) locator.Locator {
	return chain.Splice(probe.InFrame(chain), len(chain), locator.Locator{link})
}

// Wait returns when every screenshot is written.
func (f *Folder) Wait() { f.drawing.Wait() }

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
