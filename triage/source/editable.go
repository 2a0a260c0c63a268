package source

import "github.com/darn-dev/darn/triage/source/syntax"

// MayEdit fails for a path, of a file that need not exist, that is not among the editable ones.
func (p *Project) MayEdit(name string) error { return p.mayEdit(&syntax.File{Path: name}) }
