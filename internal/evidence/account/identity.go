package account

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"math"
	"strconv"

	"github.com/dvmstat/dvmstat/statfile/analysis"
)

// Identity tells a copy of a run from a repeat.
type Identity struct {
	// Exact covers every rank's times in full, so only copies of one file share it.
	Exact [sha256.Size]byte
	// Printed covers the digits that every form of input has, so a run shares it with its report.
	Printed [sha256.Size]byte
}

// Identify returns the identity of a run.
func Identify(run *analysis.Run) Identity {
	root := run.Root()
	printed := fmt.Appendf(nil, "%d %d %.4f %.4f %.4f", len(run.Processes), root.Line,
		root.Times.Execution, root.Times.UserCPU, root.Times.Communication)
	exact := fmt.Appendf(nil, "%q %q %v %d %v", run.Form, root.Source, run.Grid, run.Threads(), run.Stamps.First)
	number := func(v float64) { exact = binary.LittleEndian.AppendUint64(exact, math.Float64bits(v)) }
	for _, m := range root.Members {
		printed = strconv.AppendFloat(printed, m.Process.Calibration, 'f', 6, 64)
		exact = binary.AppendUvarint(append(exact, m.Process.Host...), m.Process.Address)
		number(m.Process.Calibration)
		number(m.Times.Execution)
		number(m.Times.Communication)
	}
	for _, iv := range run.Intervals {
		exact = binary.AppendVarint(binary.AppendVarint(exact, iv.Line), iv.Count)
		number(iv.Times.Execution)
	}
	return Identity{Exact: sha256.Sum256(exact), Printed: sha256.Sum256(printed)}
}
