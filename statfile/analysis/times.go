package analysis

import "github.com/dvmstat/dvmstat/statfile"

// Times are the figures of an interval, children included, in seconds.
type Times struct {
	Execution float64 // wall-clock time

	UserCPU   float64 // productive, in the program's own code
	SystemCPU float64 // productive, in the runtime
	IO        float64 // productive, in input and output

	InsufficientUser   float64 // lost in the program's code that several processes repeat
	InsufficientSystem float64 // the same in the runtime
	Communication      float64 // lost in passing messages, waiting included
	Idle               float64 // lost to finishing before the slowest member
	Lost               float64 // DVM's figure: Unproductive, but 0 unless the interval is Shared

	RealSync        float64 // in barriers that the runtime added for measuring
	Starts          float64 // in starting sends and receives
	Imbalance       float64 // CPU time short of that of the busiest member
	Synchronization float64 // by which a member entered collective calls before the last one
	Variation       float64 // by which it returned from them before the last one
	Overlap         float64 // from the last start of an asynchronous call to its wait

	ThreadsUser, ThreadsSystem float64 // summed over threads
	GPUProductive, GPULost     float64 // summed over devices
}

// Productive returns the time that one processor alone would have needed too.
func (t Times) Productive() float64 { return t.UserCPU + t.SystemCPU + t.IO }

// Insufficient returns the time lost to serial or repeated work.
func (t Times) Insufficient() float64 { return t.InsufficientUser + t.InsufficientSystem }

// Unproductive returns the time lost to serial work, communication and idling.
// Reports for people call it "lost".
func (t Times) Unproductive() float64 { return t.Insufficient() + t.Communication + t.Idle }

// OperationTimes are the figures of one collective operation; see [Times].
type OperationTimes struct {
	Calls           float64 // a member has its share of each call, so they sum to the number of calls
	Communication   float64
	RealSync        float64
	Synchronization float64
	Variation       float64
	Overlap         float64
}

// OwnTimes split the time of one member in an interval itself, without its children.
type OwnTimes struct {
	Execution     float64
	Productive    float64
	Insufficient  float64
	Communication float64
}

// addMeasured adds the figures that come from the matrices.
func (t *Times) addMeasured(other *Times) {
	t.Execution += other.Execution
	t.UserCPU += other.UserCPU
	t.SystemCPU += other.SystemCPU
	t.IO += other.IO
	t.InsufficientUser += other.InsufficientUser
	t.InsufficientSystem += other.InsufficientSystem
	t.Communication += other.Communication
	t.RealSync += other.RealSync
	t.Starts += other.Starts
}

func (t *Times) add(other *Times) {
	t.addMeasured(other)
	t.Idle += other.Idle
	t.Lost += other.Lost
	t.Imbalance += other.Imbalance
	t.Synchronization += other.Synchronization
	t.Variation += other.Variation
	t.Overlap += other.Overlap
	t.ThreadsUser += other.ThreadsUser
	t.ThreadsSystem += other.ThreadsSystem
	t.GPUProductive += other.GPUProductive
	t.GPULost += other.GPULost
}

type operations = [statfile.Operations]OperationTimes

func addOperations(sum, other *operations) {
	for op := range sum {
		sum[op].Calls += other[op].Calls
		sum[op].Communication += other[op].Communication
		sum[op].RealSync += other[op].RealSync
		sum[op].Synchronization += other[op].Synchronization
		sum[op].Variation += other[op].Variation
		sum[op].Overlap += other[op].Overlap
	}
}

// measure sets a member's figures from its own record. The order of additions is
// DVM's: its report prints a row whenever rounding leaves a sum above zero.
func (m *Member) measure(g statfile.Generation) {
	iv, t := m.Record(), &m.Times
	var productive, lost, all float64
	for i := range iv.Times {
		c := &iv.Times[i]
		// DVM's two analyzers differ here, and each file is read as its own does.
		group := c.Row
		if g == statfile.Classic {
			group = c.Column
		}
		switch group {
		case statfile.GroupUser:
			t.UserCPU += c.Productive
			t.InsufficientUser += c.Lost
		case statfile.GroupIO:
			t.IO += c.Productive
		}
		if c.Column == statfile.GroupMessagePassing {
			t.Communication += c.Lost
			t.RealSync += c.Productive
		}
		productive += c.Productive
		lost += c.Lost
		all += c.Productive + c.Lost
		m.measureOperations(c)
	}
	t.Execution = all - t.RealSync
	t.SystemCPU = productive - t.UserCPU - t.RealSync - t.IO
	if g != statfile.Classic {
		t.SystemCPU = max(t.SystemCPU, 0)
	}
	t.InsufficientSystem = lost - t.InsufficientUser - t.Communication
	t.Starts = iv.Sent.Time + iv.Received.Time
	m.Own = OwnTimes{
		Execution: t.Execution, Productive: t.Productive(), Insufficient: t.Insufficient(),
		Communication: t.Communication,
	}

	for _, thread := range iv.Threads {
		t.ThreadsUser += thread.User
		t.ThreadsSystem += thread.System
	}
	for _, measure := range iv.Measures {
		productive, lost := measure.Seconds()
		t.GPUProductive += productive
		t.GPULost += lost
	}
}

// operationByGroup has the operation whose calls are those to a group, or else Operations.
var operationByGroup = func() (ops [256]statfile.Operation) {
	for group := range ops {
		ops[group] = statfile.Operations
	}
	for op := range statfile.Operations {
		ops[op.Group()] = op
	}
	return ops
}()

func (m *Member) measureOperations(c *statfile.Cell) {
	if op := operationByGroup[c.Column]; c.Row == statfile.GroupUser && op < statfile.Operations {
		m.Operations[op].Calls += c.Calls
	}
	if c.Column != statfile.GroupMessagePassing {
		return
	}
	op := operationByGroup[c.Row]
	switch c.Row {
	case statfile.GroupDoLoop:
		op = statfile.OpShadow
	case statfile.GroupStartReduction:
		m.Operations[statfile.OpReduction].Communication += c.Lost
	case statfile.GroupStartShadow:
		m.Operations[statfile.OpShadow].Communication += c.Lost
	}
	if op < statfile.Operations {
		m.Operations[op].Communication += c.Lost
		m.Operations[op].RealSync += c.Productive
	}
}

func positive(v float64) float64 {
	if v > 0 {
		return v
	}
	return 0
}
