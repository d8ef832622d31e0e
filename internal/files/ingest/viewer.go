package ingest

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"strconv"
	"strings"

	"github.com/dvmstat/dvmstat/internal/base/text"
	"github.com/dvmstat/dvmstat/statfile"
	"github.com/dvmstat/dvmstat/statfile/analysis"
)

// The types here follow DVM's own library.

type viewerRun struct {
	Grid      string `json:"p_heading"`
	Count     int    `json:"nproc"`
	Joined    bool   `json:"is_multi"` // from one file for each rank
	Processes []struct {
		Host        string  `json:"node_name"`
		Calibration float64 `json:"test_time"`
	} `json:"proc"`
	Intervals []viewerInterval `json:"inter"`
}

type viewerInterval struct {
	ID *struct {
		Source  string                `json:"pname"`
		Line    int64                 `json:"nline"`
		EndLine int64                 `json:"nline_end"`
		Level   uint16                `json:"nlev"`
		Type    statfile.IntervalType `json:"t"`
		Expr    int64                 `json:"expr"`
		Entries float64               `json:"nenter"`
	} `json:"id"`
	Times      viewerFigures   `json:"times"`
	Operations []viewerFigures `json:"col_op"`
	Ranks      []viewerRank    `json:"proc_times"`
}

// viewerFigures has nil for null.
type viewerFigures map[string]*float64

func (f viewerFigures) get(key string) float64 {
	if f[key] == nil {
		return math.NaN()
	}
	return *f[key]
}

type viewerRank struct {
	figures viewerFigures
	Threads []struct {
		User   float64 `json:"user_time"`
		System float64 `json:"sys_time"`
	} `json:"th_times"`
	Devices []struct {
		Name    string `json:"gpu_name"`
		Metrics []struct {
			Count               uint64  `json:"countMeasures"`
			Productive          float64 `json:"timeProductive"`
			Lost                float64 `json:"timeLost"`
			Min, Mean, Max, Sum float64
		} `json:"metrics"`
	} `json:"gpu_times"`
}

// UnmarshalJSON implements json.Unmarshaler. The figures stand beside the two lists.
func (r *viewerRank) UnmarshalJSON(data []byte) error {
	type lists viewerRank
	var all map[string]json.RawMessage
	if err := json.Unmarshal(data, (*lists)(r)); err != nil {
		return err
	}
	if err := json.Unmarshal(data, &all); err != nil {
		return err
	}
	r.figures = viewerFigures{}
	for _, f := range figures {
		var value *float64
		if all[f.key] != nil && json.Unmarshal(all[f.key], &value) != nil {
			return fmt.Errorf("a rank's %s is not a number", f.key)
		}
		r.figures[f.key] = value
	}
	return nil
}

func (b *document) readViewer(r io.Reader) error {
	const growth = 8 // from the text to what it is parsed into
	content, err := io.ReadAll(io.LimitReader(r, b.memory.limit/growth+1))
	if err != nil {
		return err
	}
	if err := b.memory.hold(growth * int64(len(content))); err != nil {
		return err
	}
	// An empty object takes three bytes, and far more once parsed.
	if err := b.memory.hold(int64(bytes.Count(content, []byte("{"))) * detailMemory); err != nil {
		return err
	}
	var run viewerRun
	if err := json.Unmarshal(content, &run); err != nil {
		return placeJSONError(err, content)
	}
	if len(run.Intervals) == 0 || len(run.Processes) == 0 || len(run.Processes) != run.Count {
		return fmt.Errorf(`it has %s in "inter", and %d of "nproc" = %d processes in "proc"; it is cut or edited`,
			text.Count(len(run.Intervals), "interval"), len(run.Processes), run.Count)
	}
	b.depthFirst, b.rounding, b.lacks = true, 1e-6, analysis.LacksRankOperations
	b.grid = gridOf(run.Grid, run.Count)
	for rank, p := range run.Processes {
		b.processes = append(b.processes, &statfile.Process{Rank: rank, Host: p.Host, Calibration: p.Calibration})
	}
	if run.Joined {
		b.warnings = append(b.warnings,
			"a viewer has joined it from one file for each rank, and added up their times; "+
				"an interval's time is taken to be that of its slowest rank")
	}
	for i, iv := range run.Intervals {
		s := &sheet{place: fmt.Sprintf("inter[%d]", i), columns: map[int]*column{}}
		b.sheets = append(b.sheets, s)
		if err := b.memory.hold(sheetMemory + int64(len(iv.Ranks))*memberMemory); err != nil {
			return err
		}
		if err := b.fillSheet(s, iv, run.Joined); err != nil {
			return err
		}
	}
	return nil
}

// placeJSONError adds the line and the byte, if the error knows where it is.
func placeJSONError(err error, content []byte) error {
	var offset int64
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		offset = syntax.Offset
	} else if mistyped, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return fmt.Errorf("%s cannot be %s; it is edited", mistyped.Field, mistyped.Value)
	} else {
		return err
	}
	line := 1 + bytes.Count(content[:min(offset, int64(len(content)))], []byte("\n"))
	return fmt.Errorf("line %d, byte %d: %w; it is cut or edited", line, offset, err)
}

// gridOf reads "2*2". Any other heading stands for a row of all the processes.
func gridOf(heading string, processes int) (grid []int) {
	for word := range strings.SplitSeq(heading, "*") {
		size, err := strconv.ParseUint(word, 10, 20)
		if err != nil {
			return []int{processes}
		}
		grid = append(grid, int(size))
	}
	return grid
}
