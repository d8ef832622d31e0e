package statfile

import (
	"fmt"
	"slices"
)

// Generation is a variant of the format. Its value is the number of GPU metrics
// that a file has room for; DVMH files with another number than those named here
// are read and written too.
type Generation int

// The known generations.
const (
	Classic Generation = 0 // DVM 4.07
	DVMH21  Generation = 21
	DVMH22  Generation = 22 // DVM 5.0
	DVMH25  Generation = 25
)

var knownGenerations = []Generation{Classic, DVMH21, DVMH22, DVMH25}

// ParseGeneration reads the name of a known generation.
func ParseGeneration(s string) (Generation, error) {
	for _, g := range knownGenerations {
		if g.String() == s {
			return g, nil
		}
	}
	return 0, fmt.Errorf("generation %q is not classic, dvmh21, dvmh22 or dvmh25", s)
}

// String returns "classic" or a name such as "dvmh22".
func (g Generation) String() string {
	if g == Classic {
		return "classic"
	}
	return fmt.Sprintf("dvmh%d", int(g))
}

// Groups returns the groups of the generation's matrices, in stored order.
func (g Generation) Groups() []Group {
	groups := make([]Group, 0, len(groupNames))
	for group := range GroupSystem + 1 {
		if g != Classic || group <= GroupStatistics || group == GroupSystem {
			groups = append(groups, group)
		}
	}
	return groups
}

// In dvmh25 three unknown slots came in somewhere below slot 16, so only the slots
// from there on can be named.
const (
	dvmh25FirstNamed = 16
	dvmh25Shift      = 3
)

// Metric returns the metric that the generation stores in a slot.
func (g Generation) Metric(slot int) Metric {
	switch {
	case g == DVMH21 || g == DVMH22:
		return Metric(slot)
	case g == DVMH25 && slot >= dvmh25FirstNamed:
		return Metric(slot - dvmh25Shift)
	}
	return Metric(g)<<slotBits | Metric(slot)
}

// Slot is the inverse of [Generation.Metric]. It reports false if the generation
// has no slot that is known to hold m.
func (g Generation) Slot(m Metric) (int, bool) {
	slot := m.slot()
	if g == DVMH25 && m.named() {
		slot += dvmh25Shift
	}
	return slot, slot < int(g) && g.Metric(slot) == m
}

func (g Generation) known() bool { return slices.Contains(knownGenerations, g) }

// Metric is something that the runtime measures on a device. A slot whose meaning
// is unknown has a value of its own, which only its generation can store.
type Metric int32

// The named metrics.
const (
	MetricKernel Metric = iota
	MetricCopyDtoH
	MetricCopyHtoD
	MetricCopyDtoD
	MetricShadowDtoH
	MetricShadowHtoD
	MetricShadowDtoD
	MetricRemoteDtoH
	MetricRemoteHtoD
	MetricRemoteDtoD
	MetricRedistributionDtoH
	MetricRedistributionHtoD
	MetricRedistributionDtoD
	MetricRegionInDtoH
	MetricRegionInHtoD
	MetricRegionInDtoD
	MetricGetActual
	MetricLoop
	MetricReorganization
	MetricReduction
	MetricCompilation
	MetricPageLock
)

// An unnamed metric is its generation, then this many bits for its slot.
const slotBits = 16

func (m Metric) named() bool { return m >= 0 && m <= MetricPageLock }
func (m Metric) slot() int   { return int(m & (1<<slotBits - 1)) }

// IsCopy reports whether the metric counts copies to, from or between devices.
func (m Metric) IsCopy() bool { return MetricCopyDtoH <= m && m <= MetricGetActual }

// Unit returns "bytes" or "seconds": what a [Measure] has its Min, Mean, Max and
// Sum in. It is empty for an unnamed metric.
func (m Metric) Unit() string {
	switch {
	case !m.named():
		return ""
	case m.IsCopy() || m == MetricReorganization:
		return "bytes"
	}
	return "seconds"
}

// String returns the name that DVM's reports use, or the slot's number.
func (m Metric) String() string {
	switch {
	case !m.named():
		return fmt.Sprintf("Slot %d (name unknown)", m.slot())
	case m == MetricKernel:
		return "Kernel executions"
	case m < MetricGetActual:
		purposes := [...]string{"", "[Shadow] ", "[Remote] ", "[Redistribution] ", "[Region IN] "}
		directions := [...]string{"Copy GPU to CPU", "Copy CPU to GPU", "Copy GPU to GPU"}
		return purposes[(m-MetricCopyDtoH)/3] + directions[(m-MetricCopyDtoH)%3]
	}
	return [...]string{"GET_ACTUAL", "Loop execution", "Data reorganization", "Reduction",
		"GPU Runtime compilation", "Page lock host memory"}[m-MetricGetActual]
}
