package statfile

import (
	"bytes"
	"math"
	"slices"
	"sync/atomic"

	"github.com/dvmstat/dvmstat/layout"
)

// record is a layout.Record with its fields available.
type record struct {
	fields []layout.Field
	size   int
}

func newRecord(r layout.Record) record { return record{fields: r.Fields(), size: r.Size()} }

func (r record) field(name string) layout.Field {
	return r.fields[slices.IndexFunc(r.fields, func(f layout.Field) bool { return f.Name == name })]
}

// table is an array of records that are mostly blank.
type table struct {
	record
	blank       []byte // some blank records in a row, to compare or write at once
	blankIsZero bool
}

// isBlank takes whole records, no more than t.blank has.
func (t *table) isBlank(records []byte) bool { return bytes.Equal(records, t.blank[:len(records)]) }

// shape is the layout of every record for one architecture and generation.
type shape struct {
	arch       layout.Arch
	generation Generation
	groups     []Group
	position   [GroupSystem + 1]int // of each group in groups, or None

	vms, dvmh, device, interval, block, sync, dimension record
	cells, metrics, threads                             table
	syncFields                                          syncFields

	dvmhHeaderSize, blockSize int // as they are written
}

// unusedMeasure is what the runtime leaves in a slot that measured nothing.
var unusedMeasure = Measure{Productive: -1, Lost: -1, Min: math.MaxFloat32}

// lastShape spares working out the same shape for every process. Shapes never change.
var lastShape atomic.Pointer[shape]

func shapeOf(a layout.Arch, g Generation) *shape {
	s := lastShape.Load()
	if s == nil || s.arch != a || s.generation != g {
		s = newShape(a, g)
		lastShape.Store(s)
	}
	return s
}

func newShape(a layout.Arch, g Generation) *shape {
	s := &shape{
		arch: a, generation: g, groups: g.Groups(),
		vms: newRecord(a.VMSHeader()), dvmh: newRecord(a.DVMHHeader()), device: newRecord(a.Device()),
		interval: newRecord(a.Interval()), block: newRecord(a.DVMHBlock()), sync: newRecord(a.Sync()),
		dimension:      newRecord(a.Dimension()),
		dvmhHeaderSize: a.DVMHHeaderSize(), blockSize: a.DVMHBlockSize(int(g)),
	}
	for group := range GroupSystem + 1 {
		s.position[group] = slices.Index(s.groups, group)
	}
	s.syncFields = newSyncFields(s.sync)
	newTable := func(r layout.Record, blank []byte) table {
		return table{
			record: newRecord(r), blank: bytes.Repeat(blank, 32), blankIsZero: bytes.Equal(blank, zeros[:len(blank)]),
		}
	}
	unused, blankMetric := unusedMeasure, make([]byte, a.Metric().Size())
	bindMeasure(&cursor{order: a.Order, fields: a.Metric().Fields(), bytes: blankMetric, writing: true}, &unused)
	s.cells = newTable(a.Cell(), make([]byte, a.Cell().Size()))
	s.metrics = newTable(a.Metric(), blankMetric)
	s.threads = newTable(a.Thread(), make([]byte, a.Thread().Size()))
	return s
}

func (s *shape) matrixCells() int   { return len(s.groups) * len(s.groups) }
func (s *shape) metricRecords() int { return layout.Devices * int(s.generation) }

// blockPadding is the room in a DVMH block that its records leave unused.
func (s *shape) blockPadding(blockSize int) int {
	return blockSize - s.block.size - s.metricRecords()*s.metrics.size
}

// intervalSize is the length of an interval with an empty source name.
func (s *shape) intervalSize(blockSize, threads int) int64 {
	size := int64(s.interval.size + s.matrixCells()*s.cells.size + 1)
	if s.generation != Classic {
		size += int64(blockSize + threads*s.threads.size)
	}
	return size
}

func (s *shape) dvmhHeaderPadding() int {
	return s.dvmhHeaderSize - s.dvmh.size - layout.Devices*s.device.size
}

func (s *shape) largestPointer() uint64 { return math.MaxUint64 >> (64 - 8*s.arch.Pointer) }
