package records

import (
	"fmt"
	"io"
	"math"

	"github.com/dvmstat/dvmstat/internal/dvm"
	"github.com/dvmstat/dvmstat/layout"
	"github.com/dvmstat/dvmstat/statfile"
)

// wide holds any value, and is what a process without "arch" is written for.
var wide = layout.Arch{Order: layout.LittleEndian, Short: 2, Long: 8, Pointer: 8, Double: 8}

// header is what all processes share. Its sizes are 0, and its grid is nil, if they are left out.
type header struct {
	statfile.Header
	processes int
}

// readHeader returns what a process states, and takes the rest from h.
func readHeader(o object, h header) header {
	h.Container = parsed(o.get("container"), statfile.ParseContainer, h.Container)
	h.Arch = parsed(o.get("arch"), layout.ParseArch, h.Arch)
	h.Generation = parsed(o.get("generation"), parseGeneration, h.Generation)
	h.BufferSize = o.get("lbuf").between(1, statfile.MaxBufferSize, h.BufferSize)
	h.processes = o.get("proccount").between(1, statfile.MaxProcesses, h.processes)
	if grid := o.get("grid"); grid.isGiven() {
		h.Grid = []int{}
		for i, size := range grid.items() {
			if i == math.MaxUint16 {
				grid.fail("it has more than %d dimensions", i)
			}
			h.Grid = append(h.Grid, size.between(0, statfile.MaxProcesses, 1))
		}
	}
	return h
}

func readFirstHeader(o object) header {
	h := header{Header: statfile.Header{Container: statfile.GzPlus, Arch: wide, Generation: statfile.DVMH22}}
	gpus := o.get("gpus")
	wasClassic := gpus.isGiven() && gpus.count() == 0 && o.get("threads").signed(1) == 0 // as only those are printed
	wasDVMH := gpus.isGiven() && gpus.count() > 0
	if wasClassic {
		h.Generation = statfile.Classic
	}
	h = readHeader(o, h)
	if isClassic := h.Generation == statfile.Classic; wasClassic && !isClassic || wasDVMH && isClassic {
		o.get("generation").note(fmt.Sprintf(`it is %v, but "gpus" shows that the run was not; %s`, h.Generation,
			dvm.WarnOtherSplit))
	}
	return h
}

// checkSame refuses a later process that states something else than the first.
func (h header) checkSame(o object) {
	own := readHeader(o, h)
	for _, c := range []struct{ key, here, first string }{
		{"container", own.Container.String(), h.Container.String()},
		{"arch", own.Arch.String(), h.Arch.String()},
		{"generation", own.Generation.String(), h.Generation.String()},
		{"lbuf", fmt.Sprint(own.BufferSize), fmt.Sprint(h.BufferSize)},
		{"proccount", fmt.Sprint(own.processes), fmt.Sprint(h.processes)},
		{"grid", fmt.Sprint(own.Grid), fmt.Sprint(h.Grid)},
	} {
		if c.here == c.first {
			continue
		}
		if c.first == "0" || c.first == "[]" {
			c.first = "left out"
		}
		o.get(c.key).fail("it is %s here, but %s in the first process; all must agree", c.here, c.first)
	}
}

func parsed[T any](v value, parse func(string) (T, error), fallback T) T {
	if !v.isGiven() {
		return fallback
	}
	result, err := parse(excerptOfWord(v))
	if err != nil {
		v.fail("%v", err)
		return fallback
	}
	return result
}

// excerptOfWord keeps a long string out of a message. No valid one is that long.
func excerptOfWord(v value) string {
	const longest = 100
	word := v.word()
	return word[:min(len(word), longest)]
}

// parseGeneration also takes those that no known DVM writes, since they can be read and printed.
func parseGeneration(s string) (statfile.Generation, error) {
	var g statfile.Generation
	if _, err := fmt.Sscanf(s, "dvmh%d", &g); err != nil || g < 1 || g.String() != s {
		return statfile.ParseGeneration(s)
	}
	_, err := statfile.NewWriter(io.Discard, statfile.Header{Arch: wide, Generation: g}, 1)
	return g, err
}
