package page

import (
	"regexp"
	"slices"
	"strings"
)

var (
	ligatureSyntax = regexp.MustCompile(`^[a-z][a-z0-9_]*$`)
	iconSets       = strings.Fields("mdi- fa- bi- pi- glyphicon- icon- icon-- ion- el-icon- anticon- lucide- feather- ti- ri- ph- tabler-icon- octicon- bp3-icon- bp4-icon- bp5-icon-")
	// iconStyles say how an icon is drawn, and not which it is.
	iconStyles = strings.Fields("solid regular light fw xs sm md lg xl spin small large standard only wrapper container placeholder icon button")
)

// isLigature reports a text that an icon font draws as a picture, as it does "chevron_right".
func (e *Element) isLigature() bool {
	class := e.Attrs["class"]
	return (e.Tag == "mat-icon" || strings.Contains(class, "material-icons") || strings.Contains(class, "material-symbols")) && ligatureSyntax.MatchString(e.Full)
}

// ownIcon returns the name by which an empty element's markup picks an icon, or "".
func (e *Element) ownIcon() string {
	if e.Tag != "i" && e.Tag != "svg" && e.Tag != "span" && e.Tag != "button" {
		return ""
	}
	if name, ok := strings.CutSuffix(e.Attrs["data-testid"], "Icon"); ok {
		return name
	}
	name := e.Attrs["data-icon"]
	for class := range strings.FieldsSeq(e.Attrs["class"]) {
		for _, set := range iconSets {
			if rest, ok := strings.CutPrefix(class, set); ok && len(rest) > len(name) && !slices.Contains(iconStyles, rest) {
				name = rest
			}
		}
	}
	return name
}

// innerIcon returns the icon of an element that holds one and nothing else to see.
func (e *Element) innerIcon() (name string) {
	for _, kid := range e.Kids {
		if kid.Icon != "" && name != "" {
			return ""
		}
		name += kid.Icon
	}
	return name
}
