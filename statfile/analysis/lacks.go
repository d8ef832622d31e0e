package analysis

// Lack is a set of things that the input of a [Run] does not record. A statistics file
// lacks none of them, but a text report does. A figure that is not recorded is NaN.
type Lack uint8

// What an input may lack.
const (
	// LacksRecords means that there are only figures: no Header but its Grid, no time
	// matrices, no counts of messages and no time stamps.
	LacksRecords Lack = 1 << iota
	// LacksRanks means that some members' figures are NaN. The intervals' are whole.
	LacksRanks
	// LacksRankOperations means that the members' Operations are NaN.
	LacksRankOperations
	// LacksThreads means that only some threads' times are listed. Their sums are whole.
	LacksThreads
	// LacksDevices means that the devices' measures are absent. Their sums are whole.
	LacksDevices
)

// Has reports whether l has any of the others.
func (l Lack) Has(others Lack) bool { return l&others != 0 }
