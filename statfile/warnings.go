package statfile

import (
	"fmt"
	"maps"
	"slices"

	"github.com/dvmstat/dvmstat/internal/base/text"
	"github.com/dvmstat/dvmstat/internal/dvm"
)

// notes gathers what a Reader has to warn of.
type notes struct {
	smallBuffer []int
	oddities    map[string][]int // ranks by oddity
	trailing    int
	secondRun   bool // the trailing bytes begin like a file

	missing    []int
	damage     []*Error // why the first few are missing
	brokenOff  bool     // the container could not be followed to its end
	endDamage  *Error
	unverified bool // no checksum vouches for the processes that were kept
}

func (n *notes) observe(b buffer) {
	if b.process.SmallBuffer {
		n.smallBuffer = append(n.smallBuffer, b.process.Rank)
	}
	if b.oddity != "" {
		if n.oddities == nil {
			n.oddities = map[string][]int{}
		}
		n.oddities[b.oddity] = append(n.oddities[b.oddity], b.process.Rank)
	}
}

func (n *notes) leaveOut(err *Error) {
	const mostCauses = 5
	n.missing = append(n.missing, err.Rank)
	if len(n.damage) < mostCauses {
		n.damage = append(n.damage, err)
	}
}

func (n *notes) warnings(h Header, processes int) []string {
	var list []string
	if len(n.missing) > 0 {
		list = append(list, fmt.Sprintf(dvm.WarnSalvaged+"%d of %s; missing: %s",
			processes-len(n.missing), text.Count(processes, "process"), text.Ranks(n.missing)))
	}
	for _, err := range n.damage {
		list = append(list, "left out "+err.Error())
	}
	if n.endDamage != nil {
		list = append(list, dvm.WarnDamagedEnd+n.endDamage.Error())
	}
	if n.unverified {
		list = append(list, "gzip's checksum does not vouch for the salvaged processes, so any figure may be wrong")
	}
	if len(n.smallBuffer) > 0 {
		list = append(list,
			fmt.Sprintf("the statistics buffer filled up (smallbuff) on %s and later synchronization "+
				"records were dropped, "+
				"so synchronization, variation and overlap are lower bounds; raise StatBufLength (now %d) "+
				"and run again (%s)",
				text.Ranks(n.smallBuffer), h.BufferSize, dvm.WhereParametersAre))
	}
	if !h.Generation.known() {
		list = append(list, fmt.Sprintf("no known DVM version has %d GPU metrics, so they are shown by slot number",
			int(h.Generation)))
	}
	if gridSize(h.Grid) != processes {
		list = append(list, fmt.Sprintf("the grid %s does not match the file's %s", gridName(h.Grid),
			text.Count(processes, "process")))
	}
	for _, oddity := range slices.Sorted(maps.Keys(n.oddities)) {
		list = append(list, text.Ranks(n.oddities[oddity])+": "+oddity)
	}
	if n.trailing > 0 {
		amount, cause := text.Count(n.trailing, "byte"), ""
		if n.trailing == maxTrailing {
			amount += " or more"
		}
		if n.secondRun {
			cause = dvm.WarnSecondRun
		}
		list = append(list, dvm.WarnIgnored+amount+" after the last process"+cause)
	}
	return list
}

// gridSize returns the number of processors, or more than MaxProcesses.
func gridSize(grid []int) int {
	size := int64(1)
	for _, n := range grid {
		size = min(size*int64(n), MaxProcesses+1)
	}
	return int(size)
}

func gridName(grid []int) string { return "[" + text.Join(grid, " ") + "]" }
