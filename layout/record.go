package layout

import "slices"

// Field is the place of one field in a record.
type Field struct {
	Name   string // DVM's own name for it
	Offset int    // bytes from the start of the record
	Size   int    // bytes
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

// then appends fields of one size.
func (r Record) then(size int, names ...string) Record {
	for _, name := range names {
		r.fields = append(r.fields, Field{name, r.size, size})
		r.size += size
	}
	return r
}

// VMSHeader describes the start of a buffer, signature included. The grid
// (rank longs) and the names (lvers bytes) follow it.
func (a Arch) VMSHeader() Record {
	return Record{}.
		then(2, "reverse", "szsh", "szl", "szv", "szd").
		then(a.Short, "rank", "maxnlev", "smallbuff", "lvers").
		then(a.Long, "proccount", "mpstype", "ioproc", "qfrag", "lbuf", "linter", "lsynchro").
		then(a.Pointer, "pbuffer").
		then(a.Double, "proctime")
}

// Interval describes the fixed start of an interval. Its matrix of [Arch.Cell]
// records, its DVMH block if any, and its source file name follow it.
func (a Arch) Interval() Record {
	return Record{}.
		then(a.Short, "nlev", "type").
		then(a.Long, "nline", "nline_end", "valvar", "qproc", "ninter", "SendCallCount", "RecvCallCount").
		then(a.Pointer, "up", "next", "down", "ptimes").
		then(a.Double, "nenter",
			"SendCallTime", "MinSendCallTime", "MaxSendCallTime",
			"RecvCallTime", "MinRecvCallTime", "MaxRecvCallTime")
}

// Cell describes one cell of an interval's matrix of times.
func (a Arch) Cell() Record {
	return Record{}.then(a.Double, "calls", "productive", "lost")
}

// Sync describes a synchronization record.
func (a Arch) Sync() Record {
	return Record{}.then(a.Short, "nitem").then(a.Long, "ninter").then(a.Pointer, "pgrp").then(a.Double, "time")
}
