package words

import (
	"slices"
	"strings"
)

// pictures lists, for each common icon, what icon sets call it, the signs that stand for it and the labels that it gets.
var pictures = func() (all []set) {
	const lines = `delete trash bin remove|edit pencil pen ✎|close cancel times x xmark cross clear dismiss remove × ✕ ✖ ✗|add plus new more increase +|minus fewer less decrease − -
search magnify magnifying|menu bars hamburger ☰|more dots ellipsis kebab actions options ⋮ ⋯|right next forward › » → >|left previous prev back backward ‹ « ← <
down expand open ▾ ▼|up collapse ▴ ▲|check done tick confirm ✓ ✔|settings cog gear ⚙|star favorite favourite ★ ☆|heart like favorite favourite ♥
download export|upload import|copy duplicate|refresh reload sync|filter funnel|eye visibility view show|info|play|pause|print|share|save floppy
calendar date event|user person account profile|home|mail email envelope|bell notifications|cart basket bag|archive`
	for _, line := range strings.FieldsFunc(lines, func(r rune) bool { return r == '|' || r == '\n' }) {
		all = append(all, setOf(line))
	}
	return all
}()

// Picture is the set of common icons that a name, sign or label could stand for.
type Picture uint64

// PictureOf reads an icon's name, a sign such as ×, or a short label.
func PictureOf(text string) (picture Picture) {
	names := append(SplitName(text), text)
	if len(names) > 6 {
		return 0
	}
	for i, line := range pictures {
		if slices.ContainsFunc(names, func(name string) bool { return slices.Contains(line, name) }) {
			picture |= 1 << i
		}
	}
	return picture
}
