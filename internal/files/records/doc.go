// Package records reads the JSON of statdump records back into processes. docs/json.md
// lists the keys, and what stands for one that is left out.
//
// A statistics file begins with its number of processes and its buffer size, which the JSON
// may leave open until its end. So [Read] checks all of it first, and keeps the processes
// compressed in a temporary file. Only one is in memory at a time.
package records
