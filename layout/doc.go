// Package layout describes how a machine lays out the records of a DVM
// statistics file.
//
// An [Arch] is a byte order and the widths of the C types short, long, pointer
// and double. The methods of [ByteOrder] copy one value between its stored form,
// at any of those widths, and a 64-bit Go value. The methods of Arch that return
// a [Record] say where each field of a record lies.
//
// The package does no I/O, and nothing in it depends on the byte order or word
// size of the host. Most programs need only [ParseArch], to choose the target
// of a conversion; package statfile does the rest.
package layout
