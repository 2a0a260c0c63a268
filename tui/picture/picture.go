// Package picture draws screenshots in a terminal, two pixels to a cell.
package picture

import (
	"fmt"
	"image"
	"image/color"
	"image/png"
	"io"
	"os"
	"strings"

	"github.com/muesli/termenv"
	"golang.org/x/image/draw"
)

const maxPixels = 40_000_000

// Load draws a PNG as large as fits in width by height cells. It is slow: call it off the UI's goroutine.
func Load(path string, width, height int, profile termenv.Profile) ([]string, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	size, err := png.DecodeConfig(file)
	if err != nil {
		return nil, err
	}
	if size.Width*size.Height > maxPixels {
		return nil, fmt.Errorf("%d by %d pixels is too large to draw", size.Width, size.Height)
	}
	if _, err := file.Seek(0, io.SeekStart); err != nil {
		return nil, err
	}
	source, err := png.Decode(file)
	if err != nil || width < 1 || height < 1 {
		return nil, err
	}
	scale := min(float64(width)/float64(size.Width), float64(2*height)/float64(size.Height))
	columns, rows := max(int(float64(size.Width)*scale), 1), max(int(float64(size.Height)*scale/2), 1)
	small := image.NewRGBA(image.Rect(0, 0, columns, 2*rows))
	draw.BiLinear.Scale(small, small.Bounds(), source, source.Bounds(), draw.Src, nil)

	paint := shade
	if profile != termenv.Ascii {
		paint = halfBlock(profile)
	}
	lines := make([]string, rows)
	for y := range lines {
		var line strings.Builder
		for x := range columns {
			line.WriteString(paint(small.RGBAAt(x, 2*y), small.RGBAAt(x, 2*y+1)))
		}
		if profile != termenv.Ascii {
			line.WriteString(termenv.CSI + termenv.ResetSeq + "m")
		}
		lines[y] = line.String()
	}
	return lines, nil
}

func halfBlock(profile termenv.Profile) func(upper, lower color.RGBA) string {
	known := map[color.RGBA]termenv.Color{} // finding the nearest of 256 colours is slow, and pages have few
	nearest := func(c color.RGBA) termenv.Color {
		if known[c] == nil {
			c.A = 0xff
			known[c] = profile.FromColor(c)
		}
		return known[c]
	}
	return func(upper, lower color.RGBA) string {
		return termenv.CSI + nearest(upper).Sequence(false) + ";" + nearest(lower).Sequence(true) + "m▀"
	}
}

// shade stands in for colour: the darker the pixels, the more ink.
func shade(upper, lower color.RGBA) string {
	shades := [...]string{"█", "▓", "▓", "▒", "▒", "░", "░", " "}
	light := func(c color.RGBA) int { return int(color.GrayModel.Convert(c).(color.Gray).Y) }
	return shades[(light(upper)+light(lower))*len(shades)/512]
}
