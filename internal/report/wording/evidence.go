package wording

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/dvmstat/dvmstat/internal/answer/advice"
	"github.com/dvmstat/dvmstat/internal/base/text"
	"github.com/dvmstat/dvmstat/internal/evidence/account"
	"github.com/dvmstat/dvmstat/statfile"
	"github.com/dvmstat/dvmstat/statfile/analysis"
)

func evidence(r *advice.Report, it advice.Item) string {
	switch it.Finding {
	case advice.StaleEdges:
		return Bug(it.Bug)
	case advice.SlowCode:
		return "The statistics count this time as useful, but the source shows a faster way."
	case advice.NoDirectives:
		return "More processes cannot make it faster, and the grid means nothing. " + howToDirect
	case advice.NothingDistributed:
		return "The parallel loops are not mapped on a distributed array. Only threads or a GPU can share them, " +
			"and the grid means nothing."
	}
	var sentences []string
	if it.Interval == nil && it.Places > 1 && it.Cause != account.SlowHost && it.Cause != account.Grid {
		sentences = append(sentences,
			fmt.Sprintf("It is spread over %d places, most at %s.", it.Places, it.Largest.LineName()))
	}
	sentences = append(sentences, signs(r, it), runtimeCalls(it.Code))
	if it.Rival != it.Cause {
		sentences = append(sentences, decider(r, it))
	}
	return strings.Join(slices.DeleteFunc(sentences, isEmpty), " ")
}

// decider says why a cause and its rival look alike, and what would tell them apart.
func decider(r *advice.Report, it advice.Item) string {
	flags := missingFlags(r)
	inLoops := "."
	if flags != "" {
		inLoops = "; compiling with " + flags + " would show whether it is inside parallel loops."
	}
	switch [2]account.Cause{it.Cause, it.Rival} {
	case [2]account.Cause{account.Imbalance, account.SlowHost}:
		const alike = "They fill whole hosts, so those hosts may just be slow. "
		if flags == "" {
			return alike + "A run on other hosts would show that."
		}
		return alike + "A slow host is late in every loop. To see that, compile with " + flags +
			", or run on other hosts."
	case [2]account.Cause{account.Serial, account.Grid}:
		return "Parallel loops on a grid with too many dimensions look the same" + inLoops
	case [2]account.Cause{account.Grid, account.Serial}:
		return "Serial code of just that length would look the same" + inLoops
	case [2]account.Cause{account.Serial, account.Overhead}:
		return "DVM also counts here the time in which its runtime sets up parallel loops and regions. Only the " +
			"source can tell which it is."
	case [2]account.Cause{account.Imbalance, account.Overhead}:
		return "Most of the difference is not in the program's useful work. This input does not record what it is " +
			"for, such as packing edges; the run's sts.gz+ does."
	case [2]account.Cause{account.Reduction, account.Imbalance}:
		return "That is long for a message, so they may wait for a different late rank each time."
	case [2]account.Cause{account.Serial, account.Pipeline}:
		return "DVM records the waiting of ACROSS in a region as such work too."
	case [2]account.Cause{account.Shadow, account.Pipeline}:
		return "The loop has ACROSS, so this may be a pipeline's waiting; a grid that does not cut the dependent " +
			"dimension would show it."
	}
	return "This input does not record which of the two it is; the run's sts.gz+ does."
}

func signs(r *advice.Report, it advice.Item) string {
	times := func(factor float64) string { return strings.TrimSuffix(fmt.Sprintf("%.1f", factor), ".0") }
	switch it.Cause {
	case account.Imbalance:
		if r.Lacks.Has(analysis.LacksRanks) {
			return "Some ranks work more than the others, which wait for them; which ones is not recorded."
		}
		return unevenness(it, len(r.Repeats.Runs))
	case account.SlowHost:
		return fmt.Sprintf(
			"On %s (%s) the same work takes up to %s times as long as on the other hosts, in most loops.",
			hosts(it.Hosts), ranks(it.Ranks), times(it.Factor))
	case account.Serial:
		switch {
		case r.ByRecorder:
			return "That time lies outside all recorded intervals."
		case r.Figures[it.Largest.ID].Members == 1:
			return "This time is spent outside the parallel loops."
		case it.Largest.Type == statfile.TypeParallel:
			return "Several ranks repeat the same code in this loop."
		}
		return fmt.Sprintf("The %d ranks all run the same code instead of sharing it.",
			r.Figures[it.Largest.ID].Members)
	case account.Grid:
		return fmt.Sprintf("On the grid %s each iteration is repeated by about %.0f ranks. That happens when the "+
			"arrays are distributed over fewer dimensions.", text.Join(r.Grid, "x"), it.Factor)
	case account.Pipeline:
		if len(it.Ranks) == 0 || !(it.Factor > 1.2) {
			return "Ranks wait for their neighbours' results in turn."
		}
		return fmt.Sprintf("Ranks wait for their neighbours' results in turn: %s the longest, %s times the mean.",
			ranks(it.Ranks), times(it.Factor))
	case account.Overhead:
		return overhead(r, it)
	case account.IdleThreads:
		if it.Uneven {
			return fmt.Sprintf("The %d threads of a process get uneven shares of the work.", r.ThreadUse.Count)
		}
		return fmt.Sprintf("%d threads were set up and are timed elsewhere, but this work runs outside them, on one.",
			r.ThreadUse.Count)
	case account.GPUIdle:
		return fmt.Sprintf("The host computes while the GPUs wait: on average each is busy for %s, in a run of %s.",
			text.Seconds(r.DeviceUse.Busy()), text.Seconds(r.Repeats.Typical.Time))
	case account.GPUCopies:
		sentence := fmt.Sprintf("The GPUs make %s, and spend %s in kernels.", copies(it.Device),
			text.Seconds(it.Device.Kernels))
		if purpose, share := it.Device.CopiesFor(); purpose != account.GPUCopies {
			sentence += fmt.Sprintf(" Of the time in copies, %s is for %s.", roughly(share), purpose.Title())
		}
		return sentence
	case account.GPUOther:
		if slices.Contains(it.Obstacles, advice.UnknownSlots) {
			return "This DVM version records that time in slots whose meaning is unknown."
		}
		return "It is mostly " + metricNames(it.Device.LargestOthers()) + "."
	}
	if !it.IsGuess {
		return operationCosts(it)
	}
	guess := fmt.Sprintf("DVM's runtime works for %s here, which may be for %s.", text.Seconds(it.Runtime),
		it.Cause.Title())
	if it.Seconds-it.Runtime < it.Seconds/20 {
		return guess
	}
	it.Seconds, it.Runtime = it.Seconds-it.Runtime, 0
	return operationCosts(it) + " " + guess
}

func unevenness(it advice.Item, runs int) string {
	if len(it.Ranks) == 0 {
		return "The rank with the most work changes from one entry to the next, and the others wait for it."
	}
	verb, them, where := "work", "them", ""
	if len(it.Ranks) == 1 {
		verb, them = "works", "it"
	}
	switch at := it.WaitsAt; {
	case at == nil || at.Parent == nil || at.Place == it.Largest.Place:
	case at.Source == it.Largest.Source:
		where = fmt.Sprint(" at line ", at.Line)
	default:
		where = " at " + at.LineName()
	}
	sentence := fmt.Sprintf("%s %s %s times the mean, and the others wait for %s%s.", capital(ranks(it.Ranks)), verb,
		text.Number(it.Factor), them, where)
	if it.Factor < 1.3 && runs == 1 {
		sentence += " Such a small difference can be noise: see whether the same ranks are late in another run."
	}
	return sentence
}

func overhead(r *advice.Report, it advice.Item) string {
	const settingUp = "The source has no serial loop here, so this is DVM's runtime setting up arrays, regions " +
		"and parallel loops."
	switch {
	case it.SetsUp && r.Form != "":
		return settingUp
	case it.SetsUp:
		return fmt.Sprintf("%s The run enters parallel loops %.0f times.", settingUp, r.LoopEntries)
	}
	what, isOnce := "The runtime's own work", it.Calls <= float64(it.Places)
	if it.Measures {
		what = "Collecting these statistics"
	}
	sentence := what + " takes that long"
	switch {
	case !isOnce:
		sentence = fmt.Sprintf("%s takes %s for each of %.0f entries into a loop", what,
			text.Seconds(it.Seconds/it.Calls), it.Calls)
	case r.Form != "" || it.Measures:
	case r.HidesManyLoops():
		sentence += fmt.Sprintf(", in starting up or in the %.0f entries into parallel loops that are not timed",
			r.UntimedLoopEntries())
	default:
		sentence += ", as in starting up and distributing arrays"
	}
	if r.Form != "" && it.Rival == it.Cause {
		return sentence + ". This input does not record what for: it may be collecting these statistics, starting " +
			"up, entering loops or preparing messages. The run's sts.gz+ shows which."
	}
	return sentence + "."
}

func operationCosts(it advice.Item) string {
	var parts []string
	add := func(seconds float64, what string) {
		if seconds > it.Seconds/20 {
			parts = append(parts, text.Seconds(seconds)+" "+what)
		}
	}
	add(it.Messages, "in messages")
	add(it.Runtime, "of the runtime's work")
	add(it.Waiting, "of waiting")
	subject := "The calls cost"
	switch {
	case it.Calls == 1:
		subject = "One call costs"
	case it.Calls > 1:
		subject = fmt.Sprintf("%.0f calls of %s each cost", it.Calls, text.Seconds(it.Seconds/it.Calls))
	}
	sentence := subject + " " + list(parts) + "."
	if it.Cause == account.IO && len(it.Ranks) > 0 {
		sentence += " The data passes through " + ranks(it.Ranks) + "."
	}
	return sentence
}

func copies(d account.DeviceTimes) string {
	if d.CopyCount < 1 {
		return "no copies"
	}
	if d.CopyCount < 2 {
		return "one copy of " + text.Bytes(d.CopyBytes)
	}
	return fmt.Sprintf("%.0f copies of %s on average", d.CopyCount, text.Bytes(d.CopyBytes/d.CopyCount))
}

func metricNames(metrics []statfile.Metric) string {
	var names []string
	for _, m := range metrics[:min(len(metrics), 2)] {
		names = append(names, strconv.Quote(m.String()))
	}
	return list(names)
}
