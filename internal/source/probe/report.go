package probe

import (
	"encoding/binary"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// Settings are those of one run with probes.
type Settings struct {
	Reference string        // the folder of the run to compare with, or ""
	Stops     bool          // at the first difference
	Patience  time.Duration // after which a run that reaches no further probe is ended; 0 for none
	// The loop entries from First to Last are compared one by one. A run and its reference need the same.
	First, Last int64
}

// Prepare makes the folder of a run.
func (p *Plan) Prepare(folder string, s Settings) error {
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return err
	}
	for _, name := range []string{"trace", "values"} {
		if s.Reference == "" {
			break
		}
		if err := os.Symlink(filepath.Join(s.Reference, name), filepath.Join(folder, "reference."+name)); err != nil {
			return err
		}
	}
	settings := fmt.Sprintln(p.number(), map[bool]int{true: 1}[s.Stops], int(s.Patience.Seconds()), s.First, s.Last)
	return os.WriteFile(filepath.Join(folder, "settings"), []byte(settings), 0o600)
}

// Report is what the probes of one run have seen.
type Report struct {
	Entries    int64 // into probed loops, by the process that came least far
	HasEnded   bool  // every process has, in order
	HasStalled bool  // and was ended for that
	// Last is the latest loop that this process began, and Pass its number. It may be nil.
	Last       *Loop
	Pass       int64
	IsInside   bool
	Difference *Difference // the first of any process; nil if there is none

	Entered map[*Loop]bool
	arrays  map[string]lastValues
	writers []lastValues // of each loop and array
}

// Difference is the first place at which a run departs from its reference.
type Difference struct {
	Loop  *Loop  // nil if the run ended where the reference went on
	Value *Value // nil if the run took another path
	Other *Loop  // that the reference entered in its place; nil if that had ended
	Pass  int64  // of the loop, from 1
	// It lies among these entries into all loops. Unless they are one, nothing else is exact.
	First, Last     int64
	Expected, Found float64 // the sum of the sizes of an array's values, or a scalar's value
	Gap             float64 // as a share
}

// The fields of a process's report, as the runtime has them.
const (
	endedField = iota
	stalledField
	entriesField
	loopField
	insideField
	kindField
	slotField
	otherField
	firstField
	lastField
	passField
	expectedField
	foundField
	gapField
	headFields
)

// Those of each slot.
const (
	passesField = iota
	sizeField
	weightedField
	moderateField
	countField
	whenField
	slotFields
)

const ofPath = 3 // a kind of difference

// ReportIn reads that of a run. It returns nil if the program had no probes, or never started.
func (p *Plan) ReportIn(folder string) (r *Report, err error) {
	entries, err := os.ReadDir(folder)
	if err != nil {
		return nil, err
	}
	hasEnded, hasStalled := true, false
	var first *Difference
	for _, e := range entries {
		if !strings.HasPrefix(e.Name(), "report.") {
			continue
		}
		content, err := os.ReadFile(filepath.Join(folder, e.Name()))
		if err != nil {
			return nil, err
		}
		fields := make([]float64, headFields+slotFields*p.number())
		binary.Decode(content, binary.NativeEndian, fields) // one that is cut short stays zero, as at a crash at once
		own := p.reportOf(fields)
		if d := own.Difference; d != nil && (first == nil || d.Last < first.Last) {
			first = d
		}
		hasEnded, hasStalled = hasEnded && own.HasEnded, hasStalled || fields[stalledField] != 0
		// One that left it had all sums.
		if r == nil || own.Entries < r.Entries || own.Entries == r.Entries && !own.IsInside {
			r = own
		}
	}
	if r != nil {
		r.HasEnded, r.HasStalled, r.Difference = hasEnded, hasStalled, first
	}
	return r, nil
}

// IsSmall reports whether rounding alone may have caused a difference, since values were computed in another order.
// A sum in single precision that is not replayed allows more.
func (d *Difference) IsSmall(hasFreeSingleSums bool) bool {
	switch {
	case d.Value == nil || d.Value.symbol.Type.IsInteger() || d.Value.Kind == Leaked:
		return false
	case hasFreeSingleSums:
		return d.Gap < 1e-3
	case d.Value.IsSingle():
		return d.Gap < 1e-6
	}
	return d.Gap < 1e-8
}

func (p *Plan) reportOf(fields []float64) *Report {
	r := &Report{
		Entries: int64(fields[entriesField]), HasEnded: fields[endedField] != 0, IsInside: fields[insideField] != 0,
		Entered: map[*Loop]bool{}, arrays: map[string]lastValues{},
	}
	of := func(slot int) []float64 { return fields[headFields+slotFields*slot:] }
	if r.Entries > 0 {
		r.Last, _ = p.at(int(fields[loopField]))
	}
	if r.Last != nil {
		r.Pass = int64(of(r.Last.slot)[passesField])
	}
	writers := map[string][]lastValues{}
	for _, l := range p.Probed() {
		r.Entered[l] = of(l.slot)[passesField] > 0
		for _, v := range l.Values {
			if own := of(v.slot); v.Kind == Array && !v.isStored() && own[whenField] > 0 {
				writers[v.symbol.Name] = joined(writers[v.symbol.Name], lastValues{
					size: own[sizeField], weighted: own[weightedField], count: own[countField], when: own[whenField],
					moderate: own[moderateField], loop: l, value: v, isResult: !isRead(v.symbol, p.Loops),
				})
			}
		}
	}
	for name, all := range writers {
		r.arrays[name] = lastOfMain(all)
		r.writers = append(r.writers, all...)
	}
	if fields[kindField] == 0 {
		return r
	}
	d := &Difference{
		Pass: int64(fields[passField]), First: int64(fields[firstField]), Last: int64(fields[lastField]),
		Expected: fields[expectedField], Found: fields[foundField], Gap: math.Min(fields[gapField], math.MaxFloat64),
	}
	d.Loop, d.Value = p.at(int(fields[slotField]))
	if fields[kindField] == ofPath {
		d.Value = nil
		d.Other, _ = p.at(int(fields[otherField]))
	}
	r.Difference = d
	return r
}
