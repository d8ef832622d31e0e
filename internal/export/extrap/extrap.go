// Package extrap writes runs as the JSON Lines that Extra-P models.
package extrap

import (
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/dvmstat/dvmstat/internal/base/text"
	"github.com/dvmstat/dvmstat/internal/evidence/account"
	"github.com/dvmstat/dvmstat/internal/evidence/outline"
	"github.com/dvmstat/dvmstat/internal/evidence/repeats"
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

// Export is the measurements that Extra-P can take together.
type Export struct {
	Notes []string // what is left out

	runs  []*account.Account
	paths map[*outline.Node][]string // by the root of each outline; empty for what is left out
}

// New chooses among some runs. Extra-P takes all of one count for repeats, so only the
// fastest grid of each is kept. It refuses a file in which a call path is missing at some
// count, so those paths are left out.
func New(runs []*account.Account) *Export {
	e, kept := &Export{paths: map[*outline.Node][]string{}}, map[*account.Account]bool{}
	programs, slower := repeats.Group(runs), 0
	for _, p := range programs {
		for _, s := range p.Series() {
			slower += len(s.All) - len(s.Best)
			for _, c := range s.Best {
				for _, run := range c.Runs {
					kept[run] = true
				}
			}
		}
	}
	e.runs = slices.DeleteFunc(slices.Clone(runs), func(run *account.Account) bool { return !kept[run] })
	if len(programs) > 1 {
		e.note("these are runs of %d programs or versions, and Extra-P takes those with one source name for repeats",
			len(programs))
	}
	if slower > 0 {
		e.note("each number of processes has only its fastest grid, since Extra-P would take the others for "+
			"repeats; that leaves out %s", text.Count(slower, "configuration"))
	}
	e.choosePaths()
	return e
}

func (e *Export) note(format string, values ...any) {
	e.Notes = append(e.Notes, fmt.Sprintf(format, values...))
}

// point is the values of the parameters.
type point [3]int

func (e *Export) choosePaths() {
	all, byPath := map[point]bool{}, map[string]map[point]bool{}
	for _, run := range e.runs {
		at, root := point{run.Processes, run.Threads, run.DevicesEach()}, run.Outline.Root()
		for id := len(e.paths[root]); id < len(run.Outline); id++ {
			e.paths[root] = append(e.paths[root], callpath(run.Outline, id))
		}
		all[at] = true
		for id, path := range e.paths[root] {
			if byPath[path] == nil {
				byPath[path] = map[point]bool{}
			}
			if text.Finite(run.Figures[id].Time) {
				byPath[path][at] = true
			}
		}
	}
	paths := len(byPath)
	maps.DeleteFunc(byPath, func(_ string, at map[point]bool) bool { return len(at) == len(all) })
	if len(byPath) == paths {
		e.note("no interval was measured at every number of processes, which Extra-P demands; " +
			"export one program at a time for it")
		return
	}
	for _, paths := range e.paths {
		for id, path := range paths {
			if byPath[path] != nil {
				paths[id] = ""
			}
		}
	}
	if len(byPath) > 0 {
		partial := text.Distinct{Names: slices.Sorted(maps.Keys(byPath))}
		e.note("left out what is missing at some number of processes, which Extra-P refuses: %s", partial.List(2))
	}
}

// Write writes the wall time of each interval of each run. Threads and GPUs a process
// are parameters only if they vary: Extra-P cannot model one with a single value.
func (e *Export) Write(w io.Writer) error {
	varies := func(figure func(*account.Account) int) bool {
		return slices.ContainsFunc(e.runs, func(r *account.Account) bool { return figure(r) != figure(e.runs[0]) })
	}
	threads := varies(func(r *account.Account) int { return r.Threads })
	devices := varies((*account.Account).DevicesEach)
	lines := json.NewEncoder(w)
	lines.SetEscapeHTML(false)
	for _, run := range e.runs {
		params := parameters{Processes: run.Processes}
		if threads {
			params.Threads = &run.Threads
		}
		if devices {
			params.Devices = new(run.DevicesEach())
		}
		for id, path := range e.paths[run.Outline.Root()] {
			seconds := run.Figures[id].Time
			if path == "" || !text.Finite(seconds) {
				continue
			}
			err := lines.Encode(measurement{Params: params, Callpath: path, Metric: "time", Value: seconds})
			if err != nil {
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
