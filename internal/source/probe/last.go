package probe

import (
	"cmp"
	"maps"
	"math"
	"slices"
)

// lastValues are the sums of what the latest loop that wrote an array put into it.
type lastValues struct {
	size, weighted, moderate, count, when float64
	later                                 float64 // the sum of the sizes of what smaller loops wrote afterwards
	loop                                  *Loop
	value                                 *Value
	isResult                              bool // no parallel loop reads the array
}

// joined adds the values of one component to those of its loop.
func joined(all []lastValues, more lastValues) []lastValues {
	if len(all) == 0 || all[len(all)-1].loop != more.loop {
		return append(all, more)
	}
	own := &all[len(all)-1]
	own.size, own.weighted = own.size+more.size, own.weighted+more.weighted
	own.moderate, own.count = own.moderate+more.moderate, own.count+more.count
	return all
}

// MayLast reports whether a difference between two runs with the same probes may outlast its loop although the last
// values agree: it is still there in that loop's last pass, or the loop may serve other arrays in between.
func (d *Difference) MayLast(reference, other *Report, t Tolerance) bool {
	if d.Value == nil || d.Value.Kind != Array {
		return false
	}
	of := func(r *Report) *Report {
		own := &Report{arrays: map[string]lastValues{}}
		for _, w := range r.writers {
			if w.loop.slot == d.Loop.slot && w.value.symbol.Name == d.Value.symbol.Name {
				own.arrays[w.value.Name] = w
			}
		}
		return own
	}
	return d.Value.symbol.IsDummy || CompareLast(of(reference), of(other), t).Same == nil
}

// lastOfMain returns the latest of the loops that write much of an array. Many steps end with its boundary, which
// says nothing of the rest.
func lastOfMain(all []lastValues) (last lastValues) {
	const leastShare = 0.2 // a loop over one colour of four has a little less than a quarter
	most := slices.MaxFunc(all, func(a, b lastValues) int { return cmp.Compare(a.count, b.count) }).count
	for _, values := range all {
		if values.count >= leastShare*most && values.when > last.when {
			last = values
		}
	}
	for _, values := range all {
		if values.when > last.when {
			last.later += values.moderate
		}
	}
	return last
}

// LastValues is what the last values of two programs' arrays show, where their loops do not match.
type LastValues struct {
	Same       []string    // the arrays of the first that the second has too, under any name
	Unknown    []string    // the second writes other elements of these, or has them in another order
	Difference *Difference // in the second; nil if there is none
}

// Tolerance is the share by which sums may differ, by the precision of their values.
type Tolerance struct{ Double, Single float64 }

// CompareLast sets the last values of the reference's arrays against those of another run. An array that the
// other program lacks was a temporary, unless that program has a new one which matches none.
func CompareLast(reference, other *Report, t Tolerance) (c LastValues) {
	const heaviest = 64
	var lacking []string
	unmatched := maps.Clone(other.arrays)
	maps.DeleteFunc(unmatched, func(name string, _ lastValues) bool { return reference.arrays[name].count > 0 })
	for _, name := range slices.Sorted(maps.Keys(reference.arrays)) {
		expected := reference.arrays[name]
		share := t.Single
		if !expected.value.IsSingle() {
			share = t.Double
		}
		isInfinite := math.IsInf(expected.size, 1) // then only the moderate values can tell
		hasSize := func(found lastValues) bool {   // never for a sum that is not a number
			return found.count == expected.count && isNear(found.moderate, expected.moderate, share) &&
				(isInfinite && found.size == expected.size || isNear(found.size, expected.size, share))
		}
		isSame := func(found lastValues) bool {
			return hasSize(found) && isNear(found.later, expected.later, share) &&
				(isInfinite || math.Abs(found.weighted-expected.weighted) <= heaviest*share*expected.size)
		}
		maps.DeleteFunc(unmatched, func(_ string, found lastValues) bool { return isSame(found) })
		switch found, exists := other.arrays[name]; {
		case slices.ContainsFunc(slices.Collect(maps.Values(other.arrays)), isSame):
			c.Same = append(c.Same, name)
		case !exists && (expected.isResult || expected.when == reference.lastWrite()):
			c.Unknown = append(c.Unknown, name)
		case !exists:
			lacking = append(lacking, name)
		case found.count != expected.count || hasSize(found):
			c.Unknown = append(c.Unknown, name)
		case c.Difference == nil:
			if found.size == expected.size || isNear(found.size, expected.size, share) {
				found.size, expected.size = found.moderate, expected.moderate
			}
			c.Difference = &Difference{
				Loop: found.loop, Value: found.value, Expected: expected.size, Found: found.size,
				Gap: math.Abs(found.size/expected.size - 1),
			}
		}
	}
	if len(unmatched) > 0 {
		c.Unknown = append(c.Unknown, lacking...)
	}
	return c
}

// lastWrite returns the latest entry into a loop that wrote an array.
func (r *Report) lastWrite() (when float64) {
	for _, values := range r.arrays {
		when = max(when, values.when)
	}
	return when
}

func isNear(found, expected, share float64) bool {
	return !math.IsInf(expected, 0) && math.Abs(found-expected) <= share*expected
}
