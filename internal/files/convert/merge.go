package convert

import (
	"errors"
	"fmt"
	"math"
	"path/filepath"
	"slices"

	"github.com/dvmstat/dvmstat/internal/base/text"
	"github.com/dvmstat/dvmstat/internal/dvm"
	"github.com/dvmstat/dvmstat/statfile"
)

// Part is the file of one rank, as a DVM without MPI writes it. File is nil if it is unreadable.
type Part struct {
	Name string
	File *statfile.File
}

func (p Part) rank() (int, error) {
	if _, rank, named := dvm.RankInName(p.Name); named {
		return rank, nil
	}
	return 0, fmt.Errorf("%s: its name does not end in a rank, as NAME_0.gz+ does", p.Name)
}

// stem returns the part's name without its folder and its rank.
func (p Part) stem() string {
	stem, _, _ := dvm.RankInName(filepath.Base(p.Name))
	return stem
}

// Merge joins parts into one run, and returns what the user should know. A missing
// rank is an error, unless salvage is set.
func Merge(parts []Part, salvage bool) (merged *statfile.File, notes []string, err error) {
	byRank, missing, err := arrange(parts)
	if err != nil {
		return nil, nil, err
	}
	if len(missing) > 0 && !salvage {
		return nil, nil,
			fmt.Errorf("missing: %s, so the run is not whole; --salvage joins the others", text.Ranks(missing))
	} else if len(missing) > 0 {
		notes = append(notes, "missing: "+text.Ranks(missing)+"; the others are numbered again from 0")
	}
	first := byRank[0]
	if i := slices.IndexFunc(byRank, func(part Part) bool { return part.stem() != first.stem() }); i >= 0 {
		notes = append(notes, fmt.Sprintf("%s and %s are named differently, so they may be ranks of different runs",
			first.Name, byRank[i].Name))
	}
	merged = &statfile.File{Header: first.File.Header}
	for _, part := range byRank {
		switch root, firstRoot := part.File.Processes[0].Intervals[0], first.File.Processes[0].Intervals[0]; {
		case len(part.File.Processes) > 1:
			return nil, nil, fmt.Errorf("%s has %d processes, but a file to merge must have one", part.Name,
				len(part.File.Processes))
		case part.File.Generation != merged.Generation || root.Source != firstRoot.Source ||
			root.Line != firstRoot.Line:
			return nil, nil, fmt.Errorf("%s is of another program or DVM version than %s", part.Name, first.Name)
		}
		merged.BufferSize = max(merged.BufferSize, part.File.BufferSize)
		merged.Processes = append(merged.Processes, part.File.Processes[0])
	}
	merged.Processes, err = statfile.Join(merged.Processes...)
	if err != nil {
		return nil, nil, err
	}
	merged.Grid = []int{len(merged.Processes)}
	if !ranTogether(merged.Processes) {
		notes = append(notes, "the time stamps are left out: the ranks made different calls, or not at the same time")
		for _, p := range merged.Processes {
			p.Events = nil
		}
	}
	return merged, notes, nil
}

// arrange returns the readable parts by rank, and the ranks that lack one.
func arrange(parts []Part) (readable []Part, missing []int, err error) {
	byRank, last := map[int]Part{}, 0
	for _, part := range parts {
		rank, err := part.rank()
		if err != nil && part.File == nil {
			continue
		} else if err != nil {
			return nil, nil, err
		}
		if other, taken := byRank[rank]; taken {
			return nil, nil,
				fmt.Errorf("%s and %s are both rank %d; give the files of one run", other.Name, part.Name, rank)
		}
		byRank[rank], last = part, max(last, rank)
	}
	for rank := range last + 1 {
		if part := byRank[rank]; part.File != nil {
			readable = append(readable, part)
		} else {
			missing = append(missing, rank)
		}
	}
	if len(readable) == 0 {
		return nil, nil, errors.New("there is no file of one rank to merge")
	}
	return readable, missing, nil
}

// ranTogether reports whether the stamps can be paired: they are as many, and overlap in time.
func ranTogether(processes []*statfile.Process) bool {
	begin, end := math.Inf(-1), math.Inf(1)
	for _, p := range processes {
		if len(p.Events) != len(processes[0].Events) {
			return false
		}
		if len(p.Events) > 0 {
			begin, end = max(begin, p.Events[0].Time), min(end, p.Events[len(p.Events)-1].Time)
		}
	}
	return begin <= end
}
