package chunk

import (
	"strconv"
	"strings"
)

// Numbered returns the piece with "12:" before line 12, as grep writes it. It
// drops lines from the end until the text has a [Size] of at most room.
func (p Piece) Numbered(room int) Piece {
	for {
		var numbered strings.Builder
		number := p.startLine
		for line := range strings.Lines(p.Text) {
			numbered.WriteString(strconv.FormatInt(number, 10) + ":" + line)
			number++
		}
		size := Size(numbered.String())
		if size <= room || p.Text == "" {
			p.Text = numbered.String()
			return p
		}
		p = p.Within(len(p.Text), Size(p.Text)*room/size)
	}
}
