package statfile

import (
	"fmt"
	"slices"
)

// disagreement returns the first field in which a whole buffer differs from the file's header.
func (b buffer) disagreement(first Header) *Error {
	differs := func(record string, offset int, what, here, first string) *Error {
		return &Error{
			Rank: b.rank, Record: record, Offset: int64(offset),
			Err: fmt.Errorf("the %s is %s here, but %s in the first buffer", what, here, first),
		}
	}
	h := b.header
	s := shapeOf(h.Arch, h.Generation)
	switch {
	case h.Arch != first.Arch:
		offset := commonPrefix(h.Arch.Signature(), first.Arch.Signature()) &^ 1
		return differs(recordVMSHeader, offset, "architecture", h.Arch.String(), first.Arch.String())
	case h.Generation != first.Generation:
		offset := s.vms.size + len(h.Grid)*s.dimension.size + b.nameBytes
		if h.Generation != Classic {
			offset += s.dvmh.field("sizeIntervalConstPart").Offset
		}
		return differs(recordDVMHHeader, offset, "generation", h.Generation.String(), first.Generation.String())
	case len(h.Grid) != len(first.Grid):
		return differs(recordVMSHeader, s.vms.field("rank").Offset, "grid", gridName(h.Grid), gridName(first.Grid))
	case !slices.Equal(h.Grid, first.Grid):
		offset := s.vms.size + commonPrefix(h.Grid, first.Grid)*s.dimension.size
		return differs(recordGrid, offset, "grid", gridName(h.Grid), gridName(first.Grid))
	}
	return nil
}

func commonPrefix[T comparable](a, b []T) (n int) {
	for n < min(len(a), len(b)) && a[n] == b[n] {
		n++
	}
	return n
}
