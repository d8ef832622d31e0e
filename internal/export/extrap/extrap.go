// Package extrap writes runs as the JSON Lines that Extra-P models.
package extrap

import (
	"encoding/json"
	"io"
	"slices"
	"strings"

	"github.com/dvmstat/dvmstat/internal/base/text"
	"github.com/dvmstat/dvmstat/internal/evidence/account"
	"github.com/dvmstat/dvmstat/internal/outline"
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
func Write(w io.Writer, runs []*account.Account) error {
	varies := func(figure func(*account.Account) int) bool {
		return slices.ContainsFunc(runs, func(r *account.Account) bool { return figure(r) != figure(runs[0]) })
	}
	threads, devices := varies(func(r *account.Account) int { return r.Threads }), varies((*account.Account).DevicesEach)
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

func callpath(o outline.Outline, id int) string {
	const deepest = 64
	var steps []string
	for _, iv := range slices.Backward(o.Ancestry(o[id], deepest)) {
		steps = append(steps, strings.ReplaceAll(iv.String(), "->", "- >"))
	}
	return strings.Join(steps, "->")
}
