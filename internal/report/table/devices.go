package table

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/dvmstat/dvmstat/internal/base/text"
	"github.com/dvmstat/dvmstat/internal/report/wording"
	"github.com/dvmstat/dvmstat/statfile"
	"github.com/dvmstat/dvmstat/statfile/analysis"
)

// DeviceLosses sums what an interval's devices lost, by kind, the largest first. The
// kinds of mislabelled ranks are not known, so those share one row.
func DeviceLosses(iv *analysis.Interval, mislabelled []int) Table {
	t := New("What the GPUs lost, summed over devices", Name.Columns("kind"), Seconds.Columns("lost"),
		Share.Columns("of their loss"))
	var kinds text.Distinct
	var sums []float64
	unknown := "of unknown kind, on " + text.Ranks(mislabelled)
	for _, m := range iv.Members {
		_, isMislabelled := slices.BinarySearch(mislabelled, m.Process.Rank)
		for _, measure := range m.Measures() {
			_, lost := measure.Seconds()
			if !(lost > 0) {
				continue
			}
			kind := measure.Metric.String()
			if isMislabelled {
				kind = unknown
			}
			at := kinds.Add(kind)
			if at == len(sums) {
				sums = append(sums, 0)
			}
			sums[at] += lost
		}
	}
	var total float64
	for _, lost := range sums {
		total += lost
	}
	for i, kind := range kinds.Names {
		t.Add(Words(kind), Of(sums[i]), Of(sums[i]/total))
	}
	slices.SortStableFunc(t.Rows, func(a, b Row) int { return cmp.Compare(b.Cells[1].Value, a.Cells[1].Value) })
	return t
}

// Devices returns a table for each device that a rank used in an interval.
func Devices(iv *analysis.Interval, mislabelled []int) (tables []Table) {
	for _, m := range iv.Members {
		_, isMislabelled := slices.BinarySearch(mislabelled, m.Process.Rank)
		device := statfile.None
		for _, measure := range m.Measures() {
			if measure.Count == 0 {
				continue
			}
			if measure.Device != device {
				device = measure.Device
				tables = append(tables, newDevice(m.Process, device, isMislabelled))
			}
			name, sum := measure.Metric.String(), amount(measure.Metric, measure.Sum)
			if isMislabelled { // then the unit is not known either
				name, sum = name+"?", Of(measure.Sum)
			}
			productive, lost := measure.Seconds()
			tables[len(tables)-1].Add(Words(name), Of(measure.Count), sum, deviceTime(productive), deviceTime(lost))
		}
	}
	return tables
}

func newDevice(p *statfile.Process, device int, isMislabelled bool) Table {
	title := fmt.Sprintf("rank %d, device %d (%s)", p.Rank, device, wording.Device(p.Device(device)))
	if isMislabelled {
		title += ": left out, as its values contradict their names"
	}
	return New(title, Name.Columns("metric"), Count.Columns("count"), Number.Columns("sum"),
		Seconds.Columns("productive", "lost"))
}

// amount gives a cell its own unit, since metrics differ in theirs.
func amount(m statfile.Metric, v float64) Cell {
	switch unit := m.Unit(); {
	case unit == "bytes" && v >= 0 && v < 1<<50:
		return Cell{Value: v, Words: text.Bytes(v)}
	case unit == "seconds":
		return Cell{Value: v, Words: text.Seconds(v)}
	}
	return Of(v)
}

func deviceTime(seconds float64) Cell {
	if seconds == 0 {
		return Words("-")
	}
	return Of(seconds)
}
