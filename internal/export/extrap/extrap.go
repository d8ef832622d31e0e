// Package extrap writes runs as the JSON Lines that Extra-P models.
package extrap

import (
	"encoding/json"
	"io"
	"slices"
	"strings"

	"github.com/dvmstat/dvmstat/internal/answer/sweep"
	"github.com/dvmstat/dvmstat/internal/base/text"
	"github.com/dvmstat/dvmstat/internal/report/wording"
	"github.com/dvmstat/dvmstat/statfile/analysis"
)

type parameters struct {
	Processes int  `json:"p"`
	Threads   *int `json:"t,omitempty"`
	Devices   *int `json:"g,omitempty"`
}

type measurement struct {
	Params   parameters `json:"params"`
	Callpath string     `json:"callpath"`
	Metric   string     `json:"metric"`
	Value    float64    `json:"value"`
}

// Write writes the wall time of each interval of each run. Threads and GPUs a process
// are parameters only if they vary: Extra-P cannot model one with a single value.
func Write(w io.Writer, runs []*sweep.Run) error {
	varies := func(figure func(*sweep.Run) int) bool {
		return slices.ContainsFunc(runs, func(r *sweep.Run) bool { return figure(r) != figure(runs[0]) })
	}
	threads, devices := varies(func(r *sweep.Run) int { return r.Threads }), varies((*sweep.Run).DevicesEach)
	lines := json.NewEncoder(w)
	lines.SetEscapeHTML(false)
	for _, run := range runs {
		params := parameters{Processes: run.Processes}
		if threads {
			params.Threads = &run.Threads
		}
		if devices {
			params.Devices = new(run.DevicesEach())
		}
		for id, f := range run.Figures {
			if !text.Finite(f.Time) {
				continue
			}
			if err := lines.Encode(measurement{Params: params, Callpath: callpath(run.Outline, id), Metric: "time", Value: f.Time}); err != nil {
				return err
			}
		}
	}
	return nil
}

func callpath(outline *analysis.Run, id int) string {
	const deepest = 64
	var steps []string
	for _, iv := range slices.Backward(wording.Ancestry(outline, outline.Intervals[id], deepest)) {
		steps = append(steps, strings.ReplaceAll(iv.String(), "->", "- >"))
	}
	return strings.Join(steps, "->")
}
