package account

import (
	"cmp"
	"math"
	"slices"

	"github.com/dvmstat/dvmstat/statfile"
	"github.com/dvmstat/dvmstat/statfile/analysis"
)

// DeviceUse is the verdict on a run's GPUs.
type DeviceUse struct {
	Count int // in the whole run
	DeviceTimes
	Plausible   bool  // the times can be read as shares of the run
	Mislabelled []int // ranks that are left out, since their metrics contradict their names
	ranks       int   // the others
}

// DeviceTimes is what GPUs did. Its seconds are those of a mean device.
type DeviceTimes struct {
	Kernels, Copies, Other float64
	Unknown                float64                              // in slots whose meaning is not known
	CopyCount, CopyBytes   float64                              // over all devices
	byMetric               [statfile.MetricPageLock + 1]float64 // of Copies and Other
}

// Busy returns all the time that is accounted for.
func (d DeviceTimes) Busy() float64 { return d.Kernels + d.Copies + d.Other + d.Unknown }

// LargestOthers returns the metrics that have a tenth of Other or more, the largest first.
func (d DeviceTimes) LargestOthers() (metrics []statfile.Metric) {
	for m, seconds := range d.byMetric {
		if seconds > d.Other/10 && !statfile.Metric(m).IsCopy() {
			metrics = append(metrics, statfile.Metric(m))
		}
	}
	slices.SortStableFunc(metrics, func(a, b statfile.Metric) int {
		return cmp.Compare(d.byMetric[b], d.byMetric[a])
	})
	return metrics
}

// CopiesFor returns what the most time in copies was for, and its share of that time. That is
// Shadow, Remote or Redistribution, or else GPUCopies: keeping the host's and the devices' arrays alike.
func (d DeviceTimes) CopiesFor() (purpose Cause, share float64) {
	var seconds Costs
	for m := statfile.MetricCopyDtoH; m.IsCopy(); m++ {
		seconds[purposeOf(m)] += d.byMetric[m]
	}
	if !(d.Copies > 0) {
		return GPUCopies, 0
	}
	purpose = seconds.Largest()
	return purpose, seconds[purpose] / d.Copies
}

func purposeOf(copies statfile.Metric) Cause {
	switch copies {
	case statfile.MetricShadowDtoH, statfile.MetricShadowHtoD, statfile.MetricShadowDtoD:
		return Shadow
	case statfile.MetricRemoteDtoH, statfile.MetricRemoteHtoD, statfile.MetricRemoteDtoD:
		return Remote
	case statfile.MetricRedistributionDtoH, statfile.MetricRedistributionHtoD, statfile.MetricRedistributionDtoD:
		return Redistribution
	}
	return GPUCopies
}

// Add adds a multiple of other times.
func (d *DeviceTimes) Add(other DeviceTimes, factor float64) {
	d.Kernels += float64(factor * other.Kernels)
	d.Copies += float64(factor * other.Copies)
	d.Other += float64(factor * other.Other)
	d.Unknown += float64(factor * other.Unknown)
	d.CopyCount += float64(factor * other.CopyCount)
	d.CopyBytes += float64(factor * other.CopyBytes)
	for m := range d.byMetric {
		d.byMetric[m] += float64(factor * other.byMetric[m])
	}
}

// timesIn returns the times of an interval, children included. The devices of one
// rank work at the same time.
func (all *DeviceUse) timesIn(iv *analysis.Interval) (d DeviceTimes) {
	for _, member := range iv.Members {
		if _, leftOut := slices.BinarySearch(all.Mislabelled, member.Process.Rank); leftOut {
			continue
		}
		var launches, loops float64 // two views of the same time
		devices := float64(max(len(member.Process.Devices), 1) * all.ranks)
		for _, m := range member.Measures() {
			seconds := secondsOf(m) / devices
			switch {
			case m.Metric == statfile.MetricKernel:
				launches += seconds
			case m.Metric == statfile.MetricLoop:
				loops += seconds
			case m.Metric.IsCopy():
				d.Copies, d.CopyCount, d.CopyBytes = d.Copies+seconds, d.CopyCount+float64(m.Count), d.CopyBytes+m.Sum
				d.byMetric[m.Metric] += seconds
			case m.Metric.Unit() == "":
				d.Unknown += seconds
			default:
				d.Other += seconds
				d.byMetric[m.Metric] += seconds
			}
		}
		d.Kernels += max(launches, loops)
	}
	return d
}

func judgeDevices(run *analysis.Run) DeviceUse {
	d := DeviceUse{Count: run.Devices(), Mislabelled: Mislabelled(run)}
	d.ranks = len(run.Processes) - len(d.Mislabelled)
	d.DeviceTimes = d.timesIn(run.Root())
	d.Plausible = d.ranks > 0 && !run.Lacks.Has(analysis.LacksDevices) &&
		d.Busy() <= overlapAllowed*run.Root().Times.Execution
	return d
}

// TrustsDevices reports whether the GPU times of all of a run's ranks can be used.
func TrustsDevices(run *analysis.Run) bool {
	d := judgeDevices(run)
	return d.Plausible && d.Mislabelled == nil
}

// Mislabelled returns the ranks whose GPU metrics contradict their names.
func Mislabelled(run *analysis.Run) (ranks []int) {
	rounding := 0.0
	if run.Form != "" { // a report prints whole bytes
		rounding = 0.5
	}
	// A time in the slot of a copy has as many "bytes" as seconds.
	isMislabelled := func(m statfile.Measure) bool {
		seconds := secondsOf(m)
		return m.Metric.IsCopy() && seconds > 0 && math.Abs(m.Sum-seconds) < rounding+seconds/1000
	}
	for _, m := range run.Root().Members {
		if slices.ContainsFunc(m.Measures(), isMislabelled) {
			ranks = append(ranks, m.Process.Rank)
		}
	}
	return ranks
}

// chargeDevices parts a place's useful time. The host waits for its devices, so
// their time lies within it, and in the rest they stand idle.
func (b *builder) chargeDevices(t *tally) {
	if b.DeviceUse.Count == 0 || !b.DeviceUse.Plausible {
		return
	}
	t.devices = &DeviceTimes{}
	for _, iv := range t.intervals {
		t.devices.Add(b.DeviceUse.timesIn(iv), 1)
		if len(innerLoops(iv)) == 0 {
			for _, child := range iv.Children {
				t.devices.Add(b.DeviceUse.timesIn(child), -1)
			}
		}
	}
	left := max(t.useful-t.charged[IdleThreads]-t.devices.Kernels, 0)
	take := func(cause Cause, seconds float64) {
		t.charged[cause] = max(min(seconds, left), 0)
		left -= t.charged[cause]
	}
	take(GPUCopies, t.devices.Copies)
	take(GPUOther, t.devices.Other+t.devices.Unknown)
	if b.DeviceUse.Kernels < b.run.Root().Times.UserCPU/float64(len(b.run.Processes))/2 {
		take(GPUIdle, left)
	}
}

func secondsOf(m statfile.Measure) float64 {
	productive, lost := m.Seconds()
	return productive + lost
}
