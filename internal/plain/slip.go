package plain

import (
	"fmt"
	"regexp"
	"strings"
	"unicode/utf8"
)

// slips are what pasting and saving leave behind. The eye misses them, and the YAML library's errors do not name them.
var slips = []struct {
	in            func(line string) bool
	cause, remedy string
}{
	{regexp.MustCompile(`^ *\t\s*[^\s#]`).MatchString, "is indented with a tab", "Indent with spaces"},
	{regexp.MustCompile(`^ *(?:[\w-]+:)?\x{a0}`).MatchString, "holds a no-break space", "Type a plain space in its place"},
	{regexp.MustCompile("^```").MatchString, "is a Markdown fence", "Remove it"},
	{func(line string) bool { return !utf8.ValidString(line) }, "is not UTF-8", "Save the file as UTF-8"},
}

// YAMLSlip names the likely reason why a file's text was refused, or returns nil.
func YAMLSlip(file, text string) error {
	for i, line := range strings.Split(text, "\n") {
		for _, slip := range slips {
			if slip.in(line) {
				return fmt.Errorf("%s:%d: this line %s\n%s", file, i+1, slip.cause, slip.remedy)
			}
		}
	}
	return nil
}
