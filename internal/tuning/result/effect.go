package result

import (
	"math"
	"slices"
	"strings"

	"github.com/dvmstat/dvmstat/internal/base/text"
)

// lineKey stands for all lines of a kind in a part.
type lineKey struct{ part, kind string }

// numberKey stands for one number in all those lines, or for a place in a binary file.
type numberKey struct {
	lineKey
	count, index int
	name         string // of its array, in a long line
}

// effect is how other clocks have changed one number.
type effect struct {
	context               // in its first line
	scaled, moved changes // as the clocks were, and otherwise
	isUnlikely    bool    // some value that is scaled cannot be a time, and has not the words of a rate
	isNoRatio     bool    // some value is whole, or large
	hasMovedFar   bool    // some value has, further than a result with a new seed would
	isDate        bool    // in seconds
	first, last   int     // of the indexes in their lines, where many numbers share a key
	isShare       bool    // it is a percentage, and has moved further than a few wrong cells would move one
}

// changes has the first lines of some, in order.
type changes struct {
	count int
	lines []int
}

func (c changes) has(line int) bool {
	_, isFound := slices.BinarySearch(c.lines, line)
	return isFound
}

// note takes a number that differs between the two runs.
func (e *experiment) note(key numberKey, line int, g gap, contextOf func() context) {
	const mostLines, largestRatio, wholeShare, noise = 1 << 20, 1e3, 100, 0.01
	const epoch = 1e9 // seconds, of a date
	if e.effects[key] == nil && len(e.effects) == mostKinds {
		e.isRead[key.part] = false
		return
	}
	if e.effects[key] == nil {
		e.effects[key] = &effect{context: contextOf(), first: math.MaxInt}
	}
	f, size := e.effects[key], max(math.Abs(g.expected), math.Abs(g.found))
	f.isNoRatio = f.isNoRatio || !(size <= largestRatio) || f.isPercentage() && size > wholeShare ||
		!f.isPercentage() && g.unit == 0
	f.isDate = g.expected > epoch && size < 3*epoch && (f.isDate || f.moved.count == 0)
	f.hasMovedFar = f.hasMovedFar || g.widestShare > noise || f.isPercentage() || g.widest > 1 && f.isDate
	f.isShare = f.isShare || f.isPercentage() && g.widestShare > noise
	kind := &f.moved
	if g.isScaled() {
		kind, e.hasTimes = &f.scaled, true
		f.isUnlikely = f.isUnlikely || !e.mayBeOfClock(g, f.context)
	}
	kind.count++
	if e.noted < mostLines {
		kind.lines, e.noted = append(kind.lines, line), e.noted+1
	}
}

// reach notes the index of such a number.
func (f *effect) reach(index int) {
	if f != nil {
		f.first, f.last = min(f.first, index), max(f.last, index)
	}
}

// reaches reports whether some pair has changed the numbers on both sides of one in a long line, or that one.
func (all Clocks) reaches(key numberKey, index int) bool {
	const slack = 2 // a time may be the same by chance
	return key.index != widestLine || slices.ContainsFunc(all, func(e *experiment) bool {
		f := e.effects[key]
		return f != nil && f.first-slack <= index && index <= f.last+slack
	})
}

// isScaled allows for the noise of a time. One that is printed as 0 may have been far less than its last digit.
func (g gap) isScaled() bool {
	const least, leastFromZero = FastClock / 4, 5
	small, large := min(math.Abs(g.expected), math.Abs(g.found)), max(math.Abs(g.expected), math.Abs(g.found))
	if small == 0 {
		return g.unit == 0 && large >= leastFromZero || g.unit > 0 && large >= leastFromZero*g.unit/2
	}
	return large >= least*(small-g.unit/2)
}

var speedWords = text.Pattern(`speed|perf|rate|throughput|bandwidth|/s|per sec|скорость|произв`)

var balanceWords = text.Pattern(`balanc|imb|effic|ratio|skew|max\W*/|/\W*(avg|mean|min)|share|fraction|overhead|` +
	`comm|exch|halo|mpi|wait|idle|speedup|баланс|эффектив|обмен|доля`)

// isOfBalance reports whether its words are those of a ratio that needs several processes to depend on a clock.
func (f *effect) isOfBalance() bool { return balanceWords().MatchString(f.label + " " + f.heading) }

// mayBeOfClock reports whether a scaled number has grown with the clock and fits in its run, or has fallen as a rate.
func (e *experiment) mayBeOfClock(g gap, known context) bool {
	const longest, shortest = 1e7, 1e-8 // seconds, with all readings of a fast clock and of a fine one
	words := known.label + " " + known.heading + " #"
	if hasGrown := math.Abs(g.found) > math.Abs(g.expected); hasGrown != (e.Rate > 1) {
		return rateWords().MatchString(words) || speedWords().MatchString(words) && min(g.expected, g.found) >= 0
	}
	usual, clocked := g.expected/perSecond(words), g.found/perSecond(words)
	fits := usual <= max(e.Usual.Elapsed, e.Usual.Seconds)*float64(e.Usual.Choice.Cores())+g.unit
	return (usual == 0 || usual > shortest) && fits && clocked >= 0 && (clocked < longest || g.found == beyondAnyField)
}

func (e *experiment) originOf(key numberKey, line int) origin {
	const mostly = 0.9 // the machine may have held up a few steps
	lines, f, isUnlike := e.lines[key.lineKey], e.effects[key], e.unlike[place{key.part, line}]
	switch {
	case !e.isRead[key.part], lines == 0 && e.lines[lineKey{part: key.part}] > 0, f == nil && isUnlike:
		return inDoubt
	case f == nil:
		return steady
	}
	count := f.scaled.count + f.moved.count
	if key.index == widestLine && count < mostCells { // they may be a few among the results of a long line
		return unsettled
	}
	isEvery := lines > 0 && count >= lines || e.progress[key.lineKey] != nil
	isScaled := f.scaled.has(line) || isEvery && float64(f.scaled.count) >= mostly*float64(count)
	mayHaveTime, mayBeRatio := !f.isOfNoClock(), e.hasTimes && !f.isNoRatio
	switch {
	case !isScaled && !isEvery && !f.moved.has(line) && !isUnlike:
		return steady
	case isScaled && mayHaveTime && !f.isUnlikely:
		return ofClock
	case e.isTrusted && (isScaled || e.printsTheSame || e.hasTimes && mayHaveTime && f.hasMovedFar):
		return ofClock
	case e.hasChance || !mayHaveTime:
		return unsettled
	case mayBeRatio && f.isShare && e.hasOneThread:
		return ofClock
	case mayBeRatio && f.hasMovedFar && (count <= mostCells || !strings.HasPrefix(key.kind, wordless)):
		return likely
	}
	return unsettled
}
