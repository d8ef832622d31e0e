package html

import (
	"strings"
)

// term is a word that the page defines wherever it stands.
type term struct {
	Name       string
	Also       string // other names for it, with a bar between them
	Definition string
}

// ID returns the id of the definition's element.
func (t term) ID() string { return "term-" + inID.Replace(t.Name) }

var inID = strings.NewReplacer(" ", "-", ",", "", "/", "")

func findTerm(words string) term {
	for _, t := range terms {
		if t.Name == words {
			return t
		}
	}
	panic("no definition of " + words) // the templates are built in
}

var terms = []term{
	{
		"interval", "", "A piece of the program: the whole of it, a sequential loop (SEQ), a parallel loop (PAR), " +
			"a part that the programmer marked (USER) or a collective call. Its figures include its children.",
	},
	{"rank", "on rank", "The number of a process, from 0."},
	{
		"wall time", "time|execution|median",
		"Time on the clock. For an interval, that of its slowest rank; for repeats, their median.",
	},
	{"work", "", "A rank's wall time less its communication."},
	{
		"own work", "own waiting for edges|own I/O", "A rank's time on that one line of the program, " +
			"without the intervals within it. Own work also has the whole of any task there, which is an interval " +
			"that only some ranks run. With Σ, it is the sum over all the intervals of that line, so it can exceed " +
			"the time of the one that is shown.",
	},
	{"processor time", "", "Time × processes: the processor time that the run had, used or not."},
	{"Σ", "sum of ranks", "Summed over the ranks, so it can exceed the wall time."},
	{"share", "", "The interval's time as a part of the whole run's."},
	{"entered", "", "How many times the program entered the interval."},
	{
		"efficiency", "eff.", "Productive time as a part of time × processes. It equals load balance × " +
			"communication efficiency, and is a figure of one run.",
	},
	{"load balance", "", "The ranks' mean productive time over the largest. At 100%, all ranks have the same amount " +
		"of work."},
	{
		"communication efficiency", "",
		"The largest productive time of a rank over the time. Repeated work lowers it too.",
	},
	{"productive", "", "Time that a run on one processor would also need."},
	{"program", "", "Productive time in the program's own code."},
	{"runtime", "", "Productive time in DVM's runtime."},
	{"I/O", "", "Input and output."},
	{
		"lost", "Σ lost", "Serial, communication and idle time together, summed over the ranks. On a " +
			"device: copies and other overhead.",
	},
	{
		"serial", "serial, in the program|serial, in the runtime", "Time lost in work that was not shared " +
			"out: several ranks repeated it. DVM calls it insufficient parallelism.",
	},
	{"communication", "comm.", "Time lost in passing messages, waiting for other ranks included."},
	{"idle", "", "Time by which a rank finished before the slowest one."},
	{
		"load imbalance", "imbalance", "Time by which a rank's computing fell short of the busiest rank's. " +
			"It shows up as communication or idle time.",
	},
	{
		"synchronization", "sync.", "Time by which a rank entered the stamped part of collective calls before the " +
			"last rank did. In a reduction, ranks wait before that part, so it does not show who came first. " +
			"There, the rank with the least communication came last.",
	},
	{"variation", "", "Time by which a rank returned from collective calls before the last rank did."},
	{
		"overlap", "", "Time from the last rank's start of an asynchronous call to a rank's wait for it: " +
			"room for computing meanwhile.",
	},
	{
		"real synchronization", "real sync",
		"Time in barriers that the runtime added for measuring. It is not part of the run's time.",
	},
	{"starting messages", "", "Time in starting sends and receives, recorded only with SendRecvTime=1."},
	{"calls", "operation", "Collective calls: operations that all the ranks of an interval take part in."},
	{"Reduction", "", "Combining a value over the ranks, as in a sum or a maximum."},
	{"Shadow", "", "Renewing the copies that a rank keeps of its neighbours' array edges."},
	{"Remote access", "", "Fetching array elements that other ranks own."},
	{"Redistribution", "", "Distributing an array over the ranks in a new way."},
	{"in flight", "", "The time from the start of an asynchronous call to the wait for it."},
	{"threads", "Σ threads", "The CPU time of a process's threads, summed over them."},
	{"user", "threads, user", "A thread's CPU time outside the operating system."},
	{"system", "threads, system", "A thread's CPU time in the operating system."},
	{"GPU, productive", "Σ GPU", "Time that the devices spent computing, summed over them."},
	{"GPU, lost", "Σ GPU lost", "Time that the devices lost to copies and other overhead, summed over them."},
	{"sum", "metric|count", "A device's metric has a count of measurements, and their sum in bytes or seconds."},
	{"change", "Δ eff.", "The difference from run A; pt stands for percentage points."},
	{
		"speed-up", "", "The time of the reference, or of run A, over this one. In weak scaling, that is multiplied " +
			"by the growth in cores, since the problem grew as much.",
	},
	{
		"scaling efficiency", "scaling", "Speed-up over the factor by which the cores grew. Perfect scaling is " +
			"100%. Unlike efficiency, it sets one configuration against another.",
	},
	{"core-s", "", "Wall time × processes × threads: what a run costs."},
	{"range", "", "From the fastest repeat to the slowest."},
	{
		"cause", "what the worst loses to",
		"Why time was lost. Waiting is charged to what made others late, not to where they waited.",
	},
	{"useful work", "", "The program's own computing, which one processor would have had to do too."},
	{
		"growing work", "", "The useful work of all cores together is more than on the fewest, as with " +
			"short inner loops or shared memory.",
	},
	{"uneven work", "", "Some ranks have more to compute than others, which wait for them."},
	{"a slow host", "", "One machine takes longer than the others for the same work."},
	{"serial work", "", "Code outside the parallel loops, which every rank repeats."},
	{
		"a wrong grid", "",
		"The grid has an axis that the arrays are not distributed over, so ranks along it repeat each other.",
	},
	{"reductions", "", "The cost of combining values over the ranks."},
	{"shadow edges", "", "The cost of sending the edges of arrays to neighbouring ranks."},
	{"a pipeline", "", "In a loop with ACROSS, ranks wait in turn for their neighbours' results."},
	{"remote access", "", "The cost of fetching elements that other ranks own."},
	{"redistribution", "", "The cost of distributing arrays over the ranks in a new way."},
	{"input and output", "", "Reading and writing files, and the waiting for the rank that does it."},
	{"runtime overhead", "", "DVM's own work: starting up, entering loops, and collecting these statistics."},
	{"idle threads", "", "Work that runs on one thread of a process, or unevenly on several."},
	{"idle GPUs", "", "The host computes while the GPUs wait."},
	{"GPU copies", "", "Moving data between the hosts and the GPUs."},
	{"other GPU work", "", "What GPUs do besides kernels and copies, such as reordering data."},
}
