package pa

import (
	"math"
	"strconv"
)

// printer gathers padded words and numbers without fmt, of which a wide run would
// need a hundred thousand calls.
type printer struct {
	out   []byte
	width int // of a figure
}

// Write implements io.Writer, for the rarer lines that fmt lays out.
func (p *printer) Write(b []byte) (int, error) {
	p.out = append(p.out, b...)
	return len(b), nil
}

// widthFor returns the width of figures up to largest.
func widthFor(largest float64) int { return max(10, len(appendFixed(nil, largest))) }

// tenThousandths rounds as an integer, which is several times faster than strconv. It
// reports whether the error of scaling is too small to change the result.
func tenThousandths(v float64) (n uint64, isExact bool) {
	scaled := float64(v * 1e4)
	if math.Signbit(v) || !(scaled < 1e11) {
		return 0, false
	}
	rounded := int64(scaled + 0.5)
	return uint64(rounded), math.Abs(scaled-float64(rounded)) <= 0.499
}

// appendFixed appends what %.4f prints.
func appendFixed(b []byte, v float64) []byte {
	n, isExact := tenThousandths(v)
	if !isExact {
		return strconv.AppendFloat(b, v, 'f', 4, 64)
	}
	b = append(strconv.AppendUint(b, n/1e4, 10), '.')
	return append(b, byte('0'+n/1000%10), byte('0'+n/100%10), byte('0'+n/10%10), byte('0'+n%10))
}

func (p *printer) text(s string) *printer {
	p.out = append(p.out, s...)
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
	p.spaces(width - len(b)).Write(b)
	return p
}

func (p *printer) whole(n int64, width int) *printer {
	return p.digits(strconv.AppendInt(make([]byte, 0, 24), n, 10), width)
}

func (p *printer) fixed(v float64, width int) *printer {
	const room = 16
	n, isExact := tenThousandths(v)
	if !isExact || n >= 1e8 || width > room || width < len("9999.9999") {
		return p.digits(appendFixed(make([]byte, 0, 24), v), width)
	}
	// Nearly every figure fits its column, and is written in place from its end.
	start := len(p.out)
	p.out = append(p.out, "                "...)[:start+width]
	field, small := p.out[start:], uint32(n)
	whole, high, low := small/1e4, small/100%100, small%100
	*(*[5]byte)(field[width-5:]) = [5]byte{
		'.', byte('0' + high/10), byte('0' + high%10), byte('0' + low/10), byte('0' + low%10),
	}
	for at := width - 6; at == width-6 || whole > 0; at-- {
		field[at], whole = byte('0'+whole%10), whole/10
	}
	return p
}

func (p *printer) figure(v float64) *printer { return p.fixed(v, p.width) }
