package ingest

import (
	"math"
	"strconv"
	"strings"
	"unicode"

	"github.com/dvmstat/dvmstat/layout"
	"github.com/dvmstat/dvmstat/statfile"
)

// devices reads the boxes of the GPUs.
func (p *report) devices(s *sheet) {
	if !p.take("--- The GPU characteristics") {
		return
	}
	var c *column
	open := false // a device's box has begun, and lacks its sums
	for ; p.text != "" && !p.isRule(); p.next() {
		content := unboxed(p.text)
		switch words := strings.Fields(content); {
		case content == "", words[0] == "#":
		case strings.HasPrefix(content, "Proc: #") && !open:
			c = s.column(p.rank(strings.TrimPrefix(content, "Proc: #")))
			p.stop(p.memory.hold(memberMemory))
		case strings.HasPrefix(content, "GPU #") && c != nil && !open:
			c.devices, open = append(c.devices, p.device(content)), true
			p.stop(p.memory.hold(detailMemory + int64(len(content))))
		case !open:
			p.unexpected("a processor or a GPU")
		case strings.HasPrefix(content, "Productive time:"):
			p.checkDevice(c, words, func(m statfile.Measure) float64 { return m.Productive })
		case strings.HasPrefix(content, "Lost time :"):
			p.checkDevice(c, words, func(m statfile.Measure) float64 { return m.Lost })
			open = false
		default:
			c.measures = append(c.measures, p.measure(words, c.devices[len(c.devices)-1].Number))
			p.stop(p.memory.hold(detailMemory))
		}
	}
	if open {
		p.unexpected("the sums of a GPU")
	}
}

// unboxed takes off the lines of the boxes, whatever an editor's encoding has made of them.
func unboxed(line string) string {
	return strings.TrimFunc(line, func(r rune) bool { return r > unicode.MaxASCII || strings.ContainsRune(" ?|", r) })
}

// device reads "GPU #3[00001DB4] (Tesla)".
func (p *report) device(title string) statfile.Device {
	head, name, _ := strings.Cut(strings.TrimPrefix(title, "GPU #"), " (")
	number, id, hasID := strings.Cut(strings.TrimSuffix(head, "]"), "[")
	d := statfile.Device{
		Number: int(p.whole(number, 1, layout.Devices)) - 1, ID: -1, Name: strings.TrimSuffix(name, ")"),
	}
	if bits, err := strconv.ParseUint(id, 16, 64); hasID && err == nil {
		d.ID = int64(bits)
		if len(id) == 8 {
			d.ID = int64(int32(bits))
		}
	}
	if d.Name == "Unknown" {
		d.Name = ""
	}
	return d
}

func (p *report) measure(words []string, device int) statfile.Measure {
	const columns = 7
	if len(words) <= columns {
		p.unexpected("a GPU metric with seven figures")
		return statfile.Measure{}
	}
	values := words[len(words)-columns:]
	return statfile.Measure{
		Device: device, Metric: metricNamed(strings.Join(words[:len(words)-columns], " ")),
		Count: uint64(p.whole(values[0], 0, math.MaxInt64)),
		Min:   p.amount(values[1]), Max: p.amount(values[2]), Sum: p.amount(values[3]), Mean: p.amount(values[4]),
		Productive: p.amount(values[5]), Lost: p.amount(values[6]),
	}
}

// metricNamed takes a name that no known version has for the first slot of unknown meaning.
func metricNamed(name string) statfile.Metric {
	for _, generation := range []statfile.Generation{statfile.DVMH22, statfile.DVMH25} {
		for slot := range int(generation) {
			if m := generation.Metric(slot); m.String() == name {
				return m
			}
		}
	}
	return statfile.DVMH25.Metric(0)
}

// amount reads bytes or seconds, with any unit. A dash is no time.
func (p *report) amount(word string) float64 {
	if word == "-" {
		return 0
	}
	power := max(strings.IndexByte("BKMGT", word[len(word)-1]), 0)
	return math.Ldexp(p.figure(strings.TrimRight(word, "BKMGTs")), 10*power)
}

// checkDevice sets the sum at the foot of the last box against its rows.
func (p *report) checkDevice(c *column, words []string, figure func(statfile.Measure) float64) {
	sum, terms := 0.0, 1
	for _, m := range c.measures {
		if m.Device == c.devices[len(c.devices)-1].Number {
			sum, terms = sum+figure(m), terms+1
		}
	}
	if printed := p.amount(words[len(words)-1]); !p.agree(sum, printed, terms) {
		p.fail("the GPU's rows add up to %.4f, not to %.4f"+edited, sum, printed)
	}
}
