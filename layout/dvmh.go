package layout

// Devices is the number of devices that a DVMH header and a DVMH block have room for.
const Devices = 8

const deviceNameSize = 65

// DVMHHeader describes the start of the DVMH header. [Devices] records of
// [Arch.Device] follow it, then padding up to [Arch.DVMHHeaderSize].
func (a Arch) DVMHHeader() Record {
	return Record{}.then(Unsigned, a.Long, "sizeHeader", "sizeIntervalConstPart", "threadsAmount")
}

// Device describes one device in the DVMH header.
func (a Arch) Device() Record {
	return Record{}.then(Signed, a.Long, "id").then(String, deviceNameSize, "name")
}

// DVMHHeaderSize returns the value of sizeHeader. The runtime packs the header,
// but reserves room for its aligned C structure.
func (a Arch) DVMHHeaderSize() int {
	return a.DVMHHeader().size + Devices*roundUp(a.Device().size, a.Long)
}

// DVMHBlock describes the start of an interval's DVMH block. The [Arch.Metric]
// records of every device follow it, then the [Arch.Thread] records, then padding.
func (a Arch) DVMHBlock() Record {
	return Record{}.then(Unsigned, a.Long, "mask")
}

// Metric describes the measures of one metric on one device.
func (a Arch) Metric() Record {
	return Record{}.
		then(Unsigned, a.Short, "isReduced", "hasOwnMeasures").
		then(Unsigned, a.Long, "countMeasures").
		then(Float, a.Double, "timeProductive", "timeLost", "min", "mean", "max", "sum")
}

// Thread describes the times of one thread.
func (a Arch) Thread() Record {
	return Record{}.then(Float, a.Double, "userTime", "systemTime")
}

// DVMHBlockSize returns the value of sizeIntervalConstPart for that many metric
// slots a device: the length of a DVMH block without its threads.
func (a Arch) DVMHBlockSize(slots int) int {
	size := a.Long + slots*a.slotReserve()
	if a.Order == BigEndian && a.Long == 4 {
		size += 8 // these hosts align doubles to 8
	}
	return size
}

// MetricSlots is the inverse of [Arch.DVMHBlockSize]. It takes the size with or
// without the alignment that some 32-bit hosts add.
func (a Arch) MetricSlots(blockSize int) int {
	return (blockSize - a.Long) / a.slotReserve()
}

// slotReserve is the room that one slot takes on all devices together.
func (a Arch) slotReserve() int { return Devices * roundUp(a.Metric().size, 8) }

func roundUp(n, unit int) int { return (n + unit - 1) / unit * unit }
