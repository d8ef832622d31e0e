package pareport

import (
	"bufio"
	"strconv"
)

// printer writes padded words and numbers without fmt, of which a wide run would
// need a hundred thousand calls.
type printer struct {
	w       *bufio.Writer
	width   int // of a figure
	scratch []byte
}

// widthFor returns the width of figures up to largest.
func widthFor(largest float64) int { return max(10, len(appendFixed(nil, largest))) }

func appendFixed(b []byte, v float64) []byte { return strconv.AppendFloat(b, v, 'f', 4, 64) }

func (p *printer) text(s string) *printer {
	p.w.WriteString(s)
	return p
}

func (p *printer) spaces(n int) *printer {
	const blank = "                                "
	for ; n > 0; n -= len(blank) {
		p.text(blank[:min(n, len(blank))])
	}
	return p
}

func (p *printer) left(s string, width int) *printer  { return p.text(s).spaces(width - len(s)) }
func (p *printer) right(s string, width int) *printer { return p.spaces(width - len(s)).text(s) }

func (p *printer) digits(b []byte, width int) *printer {
	p.scratch = b[:0]
	p.spaces(width - len(b)).w.Write(b)
	return p
}

func (p *printer) whole(n int64, width int) *printer {
	return p.digits(strconv.AppendInt(p.scratch, n, 10), width)
}

func (p *printer) fixed(v float64, width int) *printer {
	return p.digits(appendFixed(p.scratch, v), width)
}
func (p *printer) figure(v float64) *printer { return p.fixed(v, p.width) }
