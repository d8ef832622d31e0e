package statfile

import "github.com/dvmstat/dvmstat/layout"

// Header is what all the buffers of a file share.
type Header struct {
	Container  Container
	Arch       layout.Arch
	Generation Generation
	BufferSize int   // bytes of each process's buffer (lbuf)
	Grid       []int // processors along each dimension
}

// File is a whole statistics file.
type File struct {
	Header
	Processes []*Process // in rank order
	Missing   []int      // ranks that a salvage had to leave out
	Warnings  []string   // what a user should know before trusting the figures
}

// Process is the content of one buffer.
type Process struct {
	Rank int // position in the file, from 0; a writer ignores it

	Version  string // of DVM
	Platform string
	Host     string
	NoHost   bool // the buffer has no host name, not even an empty one

	MessageLayer MessageLayer // mpstype
	IORank       int64        // rank of the I/O process (ioproc)
	Calibration  float64      // seconds for a calibration loop at start-up (proctime)
	SmallBuffer  bool         // the buffer filled up, and later events were dropped (smallbuff)
	Address      uint64       // where the buffer lay in the writer's memory (pbuffer)

	Threads int      // threads that the intervals have times for; 0 in classic files
	Devices []Device // those with an id or a name, by rising number

	Intervals []Interval // the root first, and every parent before its children
	Events    []Event    // in the order they happened
}

// Device returns the device with that number. One that is not listed has neither
// an id nor a name.
func (p *Process) Device(number int) Device {
	for _, d := range p.Devices {
		if d.Number == number {
			return d
		}
	}
	return Device{Number: number, ID: -1}
}

// Device is an accelerator that a process had.
type Device struct {
	Number int   // from 0 to 7
	ID     int64 // -1 if none was given
	Name   string
}

const (
	// None is the index in a link that leads nowhere.
	None = -1
	// NoExpr is the [Interval.Expr] of an interval without an expression.
	NoExpr = 2000000000
)

// Interval is a piece of the program, with what one process spent in it.
type Interval struct {
	Source  string // name of the source file; may be empty
	Line    int64  // first line (nline)
	EndLine int64  // last line (nline_end); may be the smaller in an aborted run
	Type    IntervalType
	Expr    int64 // the user's expression (valvar), or NoExpr

	// The links are indexes into Process.Intervals, or None.
	// Process.Link derives the other three fields from Parent.
	Parent      int
	FirstChild  int
	NextSibling int
	Level       int // 0 for the root

	Processors int64   // that shared the interval (qproc); 0 if that changed between entries
	Entries    float64 // each weighted 1/processors (nenter)

	Times        Matrix // the interval's own time, without its children's
	TimesAddress uint64 // a dead heap address (ptimes), kept so that a rewrite is exact
	Sent         Messages
	Received     Messages

	// These are absent from classic files. Unlike Times, they include the children.
	DeviceMask uint64       // bit d is set if device d was used
	Measures   []Measure    // those in use, by device and slot
	Threads    []ThreadTime // those that are not zero, by rising thread
}

// AllThreads returns the times of each of a process's threads in one of its
// intervals, the zero ones too.
func (p *Process) AllThreads(iv *Interval) []ThreadTime {
	all := make([]ThreadTime, p.Threads)
	for i := range all {
		all[i].Thread = i
	}
	for _, t := range iv.Threads {
		all[t.Thread] = t
	}
	return all
}

// Messages sums up calls that sent or received a message. The runtime records
// them only with SendRecvTime=1.
type Messages struct {
	Calls            uint64
	Time             float64 // seconds in all calls
	MinTime, MaxTime float64 // seconds in one call
}

// Measure is what one device recorded for one metric.
type Measure struct {
	Device int // a Device.Number
	Metric Metric

	Reduced bool   // isReduced
	HasOwn  bool   // hasOwnMeasures
	Count   uint64 // countMeasures

	Productive, Lost    float64 // seconds; negative means none
	Min, Mean, Max, Sum float64 // in the metric's Unit
}

// Seconds returns the productive and the lost time, with 0 for one that was not taken.
func (m Measure) Seconds() (productive, lost float64) { return max(m.Productive, 0), max(m.Lost, 0) }

// ThreadTime is the processor time of one thread.
type ThreadTime struct {
	Thread       int     // from 0
	User, System float64 // seconds
}

// Event is a synchronization record: a process entered a collective call or
// returned from it.
type Event struct {
	Kind     Kind
	Interval int     // index of the interval that was open
	Handle   uint64  // the operation's group object (pgrp); equal for a start and its wait
	Time     float64 // seconds on the host's wall clock
}
