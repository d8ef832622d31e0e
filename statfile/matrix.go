package statfile

import (
	"fmt"
	"slices"
)

// Group is a group of runtime functions. It names a row or a column of a [Matrix].
type Group uint8

// The groups. Classic files lack those from GroupCopyHtoDTime to GroupArrayReductionTime.
const (
	GroupUser Group = iota
	GroupMessagePassing
	GroupStartReduction
	GroupWaitReduction
	GroupReduction
	GroupStartShadow
	GroupWaitShadow
	GroupShadow
	GroupDistribution
	GroupRedistribution
	GroupMapLoop
	GroupDoLoop
	GroupProgramBlock
	GroupIO
	GroupRemoteAccess
	GroupUserDebug
	GroupStatistics
	GroupCopyHtoDTime
	GroupCopyHtoDBytes
	GroupCopyDtoHTime
	GroupCopyDtoHBytes
	GroupCopyDtoDTime
	GroupCopyDtoDBytes
	GroupCyclePortionTime
	GroupArrayTransformTime
	GroupArrayTransformBytes
	GroupArrayReductionTime
	GroupSystem
)

var groupNames = [...]string{
	"UserGrp", "MsgPasGrp", "StartRedGrp", "WaitRedGrp", "RedGrp", "StartShdGrp", "WaitShdGrp", "ShdGrp",
	"DistrGrp", "ReDistrGrp", "MapPLGrp", "DoPLGrp", "ProgBlockGrp", "IOGrp", "RemAccessGrp", "UserDebGrp",
	"StatistGrp", "DvmhCpyHtoDTime", "DvmhCpyHtoDBytes", "DvmhCpyDtoHTime", "DvmhCpyDtoHBytes",
	"DvmhCpyDtoDTime", "DvmhCpyDtoDBytes", "DvmhCyclePortionTime", "DvmhArrayTransformTime",
	"DvmhArrayTransformBytes", "DvmhArrayReductionTime", "SystemGrp",
}

// String returns DVM's name for the group, such as "UserGrp".
func (g Group) String() string { return nameOf(groupNames[:], int64(g), "group") }

func nameOf(names []string, value int64, kind string) string {
	if value >= 0 && value < int64(len(names)) {
		return names[value]
	}
	return fmt.Sprintf("%s %d", kind, value)
}

// Cell is what the calls from one group to another took.
type Cell struct {
	Row, Column      Group // the calling and the called group
	Calls            float64
	Productive, Lost float64 // seconds
}

func (c Cell) compare(other Cell) int {
	return (int(c.Row)-int(other.Row))<<8 + int(c.Column) - int(other.Column)
}

// Matrix holds the cells that are not zero, row by row.
type Matrix []Cell

// At returns a cell. One that is not stored has zero figures.
func (m Matrix) At(row, column Group) Cell {
	for i := range m {
		if m[i].Row == row && m[i].Column == column {
			return m[i]
		}
	}
	return Cell{Row: row, Column: column}
}

// Add adds the figures of c to the cell at its row and column.
func (m *Matrix) Add(c Cell) {
	i, found := slices.BinarySearchFunc(*m, c, Cell.compare)
	switch {
	case found:
		(*m)[i].Calls += c.Calls
		(*m)[i].Productive += c.Productive
		(*m)[i].Lost += c.Lost
	case c.Calls != 0 || c.Productive != 0 || c.Lost != 0:
		*m = slices.Insert(*m, i, c)
	}
}
