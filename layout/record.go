package layout

import "slices"

// Type says how the bytes of a field are read.
type Type uint8

// The types.
const (
	NoType   Type = iota // bytes that hold no value
	Unsigned             // a count, a code or a flag
	Signed               // two's complement
	Address              // a pointer in the writing process
	Float                // IEEE 754
	String               // it ends at the first NUL
)

// Field is the place of one field in a record.
type Field struct {
	Name   string // DVM's own name for it
	Offset int    // bytes from the start of the record
	Size   int    // bytes
	Type   Type
}

// In returns the field's bytes within a record.
func (f Field) In(record []byte) []byte { return record[f.Offset : f.Offset+f.Size] }

// Record is a read-only view of one kind of record on one architecture. Records
// are packed: no field is aligned.
type Record struct {
	fields []Field
	size   int
}

// Fields returns the record's fields in stored order.
func (r Record) Fields() []Field { return slices.Clone(r.fields) }

// Size returns the record's length in bytes.
func (r Record) Size() int { return r.size }

// then appends fields of one type and size.
func (r Record) then(t Type, size int, names ...string) Record {
	for _, name := range names {
		r.fields = append(r.fields, Field{name, r.size, size, t})
		r.size += size
	}
	return r
}

// VMSHeader describes the start of a buffer, signature included. The grid
// (rank longs) and the names (lvers bytes) follow it.
func (a Arch) VMSHeader() Record {
	return Record{}.
		then(Unsigned, 2, "reverse", "szsh", "szl", "szv", "szd").
		then(Unsigned, a.Short, "rank", "maxnlev", "smallbuff", "lvers").
		then(Unsigned, a.Long, "proccount").
		then(Signed, a.Long, "mpstype", "ioproc").
		then(Unsigned, a.Long, "qfrag", "lbuf", "linter", "lsynchro").
		then(Address, a.Pointer, "pbuffer").
		then(Float, a.Double, "proctime")
}

// Dimension describes one entry of the grid. Its one field has no name.
func (a Arch) Dimension() Record {
	return Record{}.then(Unsigned, a.Long, "")
}

// Interval describes the fixed start of an interval. Its matrix of [Arch.Cell]
// records, its DVMH block if any, and its source file name follow it.
func (a Arch) Interval() Record {
	return Record{}.
		then(Unsigned, a.Short, "nlev", "type").
		then(Signed, a.Long, "nline", "nline_end", "valvar", "qproc").
		then(Unsigned, a.Long, "ninter", "SendCallCount", "RecvCallCount").
		then(Address, a.Pointer, "up", "next", "down", "ptimes").
		then(Float, a.Double, "nenter",
			"SendCallTime", "MinSendCallTime", "MaxSendCallTime",
			"RecvCallTime", "MinRecvCallTime", "MaxRecvCallTime")
}

// Cell describes one cell of an interval's matrix of times.
func (a Arch) Cell() Record {
	return Record{}.then(Float, a.Double, "calls", "productive", "lost")
}

// Sync describes a synchronization record.
func (a Arch) Sync() Record {
	return Record{}.
		then(Unsigned, a.Short, "nitem").
		then(Unsigned, a.Long, "ninter").
		then(Address, a.Pointer, "pgrp").
		then(Float, a.Double, "time")
}
