package layout

// Cursor is a selection in a list, and the part of the list that is in sight.
type Cursor struct {
	Index  int
	top    int
	height int
}

// Move shifts the selection within a list of count rows.
func (c *Cursor) Move(by, count int) { c.Index = max(min(c.Index+by, count-1), 0) }

// Page is half of the height last shown.
func (c *Cursor) Page() int { return max(c.height/2, 1) }

// Window returns the rows from..to to draw, so that the selection and, with room, its neighbours are in sight.
func (c *Cursor) Window(count, height int) (from, to int) {
	c.Move(0, count)
	c.height = max(height, 0)
	margin := min(max(height-1, 0)/2, 1)
	c.top = max(min(c.top, c.Index-margin), c.Index+margin-height+1)
	c.top = max(min(c.top, count-c.height), 0)
	return c.top, min(c.top+c.height, count)
}

// Scroll is the position in a document that is taller than its pane.
type Scroll struct {
	top    int
	height int
}

// Move scrolls by lines. The next Window keeps the position within the document.
func (s *Scroll) Move(by int) { s.top += by }

// Page is half of the height last shown.
func (s *Scroll) Page() int { return max(s.height/2, 1) }

// Reset returns to the top.
func (s *Scroll) Reset() { s.top = 0 }

// Window returns the lines in sight, and how many there are below them.
func (s *Scroll) Window(lines []string, height int) (shown []string, below int) {
	s.height = max(height, 0)
	s.top = max(min(s.top, len(lines)-s.height), 0)
	end := min(s.top+s.height, len(lines))
	return lines[s.top:end], len(lines) - end
}
