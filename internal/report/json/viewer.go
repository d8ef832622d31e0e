package json

import (
	"bufio"
	"bytes"
	"encoding/json"
	"math"
	"slices"

	"github.com/dvmstat/dvmstat/internal/base/text"
	"github.com/dvmstat/dvmstat/layout"
	"github.com/dvmstat/dvmstat/statfile"
	"github.com/dvmstat/dvmstat/statfile/analysis"
)

// The types here follow DVM's own library.

// decimal always has a point, as that library writes it. What is no number is null.
type decimal float64

// MarshalJSON implements json.Marshaler.
func (d decimal) MarshalJSON() ([]byte, error) {
	b := number(d).append(nil)
	if !bytes.ContainsAny(b, ".en") {
		b = append(b, ".0"...)
	}
	return b, nil
}

type viewerInterval struct {
	Operations []map[string]json.RawMessage `json:"col_op"`
	ID         viewerID                     `json:"id"`
	Ranks      []map[string]json.RawMessage `json:"proc_times"`
	Times      map[string]json.RawMessage   `json:"times"`
}

type viewerID struct {
	Expr    int64   `json:"expr"`
	Entries decimal `json:"nenter"`
	Level   int     `json:"nlev"`
	Line    int64   `json:"nline"`
	EndLine int64   `json:"nline_end"`
	Source  string  `json:"pname"`
	Type    int     `json:"t"`
}

type viewerProcess struct {
	Host        string  `json:"node_name"`
	Calibration decimal `json:"test_time"`
}

type viewerThread struct {
	System decimal `json:"sys_time"`
	User   decimal `json:"user_time"`
}

type viewerDevice struct {
	Name       string         `json:"gpu_name"`
	Lost       decimal        `json:"lost_time"`
	Metrics    []viewerMetric `json:"metrics"`
	Productive decimal        `json:"prod_time"`
}

type viewerMetric struct {
	Count      uint64  `json:"countMeasures"`
	Max        decimal `json:"max"`
	Mean       decimal `json:"mean"`
	Min        decimal `json:"min"`
	Sum        decimal `json:"sum"`
	Lost       decimal `json:"timeLost"`
	Productive decimal `json:"timeProductive"`
}

// Viewer writes the JSON that DVM's graphical viewers read. It reports whether some
// GPU metrics have no slot there; their times are in the devices' sums all the same.
func Viewer(w *bufio.Writer, run *analysis.Run) (metricsLeftOut bool) {
	writeOpen(w, struct {
		IsComparison bool            `json:"iscomp"`
		Count        int             `json:"nproc"`
		Grid         string          `json:"p_heading"`
		Processes    []viewerProcess `json:"proc"`
	}{
		Count: len(run.Processes), Grid: text.Join(run.Grid, "*"),
		Processes: each(run.Processes, func(p *statfile.Process) viewerProcess {
			return viewerProcess{Host: p.Host, Calibration: decimal(p.Calibration)}
		}),
	})
	v, intervals := viewer{run: run}, slices.Collect(run.DepthFirst())
	writeList(w, "inter", "\n", len(intervals), func(i int) []byte { return marshal(v.interval(intervals[i])) })
	w.WriteString("}\n")
	return v.leftOut
}

type viewer struct {
	run     *analysis.Run
	leftOut bool
}

func decimals(figures map[string]float64) map[string]json.RawMessage {
	object := map[string]json.RawMessage{}
	for key, v := range figures {
		object[key], _ = decimal(v).MarshalJSON()
	}
	return object
}

func viewerTimes(t *analysis.Times) map[string]float64 {
	return map[string]float64{
		"comm": t.Communication, "exec_time": t.Execution, "gpu_time_lost": t.GPULost, "gpu_time_prod": t.GPUProductive,
		"idle":      t.Idle,
		"insuf_sys": t.InsufficientSystem, "insuf_user": t.InsufficientUser, "load_imb": t.Imbalance,
		"lost_time": t.Lost, "overlap": t.Overlap,
		"prod_cpu": t.UserCPU, "prod_io": t.IO, "prod_sys": t.SystemCPU, "real_comm": t.RealSync,
		"synch":        t.Synchronization,
		"thr_sys_time": t.ThreadsSystem, "thr_user_time": t.ThreadsUser, "time_var": t.Variation,
	}
}

func (v *viewer) interval(iv *analysis.Interval) viewerInterval {
	times, threads := viewerTimes(&iv.Times), 0
	times["comm_start"] = iv.Times.Starts
	times["efficiency"] = iv.Efficiency()
	times["insuf"] = iv.Times.Insufficient()
	times["sys_time"] = iv.Total()
	out := viewerInterval{
		ID: viewerID{
			Expr: iv.Expr, Entries: decimal(iv.Count), Level: iv.Level, Line: iv.Line, EndLine: iv.EndLine,
			Source: iv.Source, Type: int(iv.Type),
		},
		Times: decimals(times),
	}
	for _, o := range iv.Operations[:statfile.OpRedistribution] {
		figures := decimals(map[string]float64{
			"comm": o.Communication, "overlap": o.Overlap, "real_comm": o.RealSync, "synch": o.Synchronization,
			"time_var": o.Variation,
		})
		figures["ncall"] = whole(o.Count())
		out.Operations = append(out.Operations, figures)
	}
	for _, p := range v.run.Processes { // viewers index these by processor
		m := iv.Member(p.Rank)
		if m != nil {
			threads += max(p.Threads, 1)
		}
		out.Ranks = append(out.Ranks, v.member(iv, m))
	}
	// Viewers read only the first nproc entries, so it must count those with zeros too.
	out.Times["nproc"], out.Times["threadsOfAllProcs"] = whole(len(out.Ranks)), whole(threads)
	return out
}

// member gives zeros for a process that does not have the interval.
func (v *viewer) member(iv *analysis.Interval, m *analysis.Member) map[string]json.RawMessage {
	var threads []viewerThread
	var devices []viewerDevice
	times := viewerTimes(&analysis.Times{})
	times["sys_time"] = 0
	if m != nil {
		times, devices = viewerTimes(&m.Times), v.devices(m)
		times["sys_time"] = iv.Times.Execution
		if len(m.Threads()) > 0 {
			threads = each(m.Process.AllThreads(m.Record()), func(t statfile.ThreadTime) viewerThread {
				return viewerThread{System: decimal(t.System), User: decimal(t.User)}
			})
		}
	}
	out := decimals(times)
	out["num_gpu"] = whole(len(devices))
	out["gpu_times"] = marshal(devices)
	out["num_threads"] = whole(len(threads))
	out["th_times"] = marshal(threads)
	return out
}

func (v *viewer) devices(member *analysis.Member) (devices []viewerDevice) {
	record := member.Record()
	for n := range layout.Devices {
		unused := viewerMetric{Min: math.MaxFloat32, Lost: -1, Productive: -1}
		d, used := viewerDevice{Name: member.Process.Device(n).Name}, record.DeviceMask>>n&1 != 0
		if !used && !slices.ContainsFunc(record.Measures,
			func(m statfile.Measure) bool { return m.Device == n && m.Count > 0 }) {
			continue
		}
		d.Metrics = slices.Repeat([]viewerMetric{unused}, int(statfile.DVMH22))
		for _, m := range record.Measures {
			if m.Device != n {
				continue
			}
			productive, lost := m.Seconds()
			d.Productive, d.Lost = d.Productive+decimal(productive), d.Lost+decimal(lost)
			slot, known := statfile.DVMH22.Slot(m.Metric)
			v.leftOut = v.leftOut || !known
			if known {
				d.Metrics[slot] = viewerMetric{
					Count: m.Count, Max: decimal(m.Max), Mean: decimal(m.Mean), Min: decimal(m.Min),
					Sum: decimal(m.Sum), Lost: decimal(m.Lost), Productive: decimal(m.Productive),
				}
			}
		}
		devices = append(devices, d)
	}
	return devices
}
