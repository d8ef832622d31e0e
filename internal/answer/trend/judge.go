package trend

import (
	"math"
	"slices"

	"github.com/dvmstat/dvmstat/internal/base/stats"
)

// The fit only proposes changes. Each is backed if it passes three tests: it is beyond noise among all that were
// tried, no single version makes it, and `compare` finds it too.

// Judgement is what the times of one setup show. Its numbers are positions of versions.
type Judgement struct {
	Times            []float64 // of each version: the median, without the disturbed runs
	Findings         []Finding // in order
	Spikes, Disputed []int
}

// Finding is a change in the time.
type Finding struct {
	IsBacked, IsDrift bool
	IsShapeUnsure     bool // a drift may be a step or two, or a step a drift
	IsTakenBack       bool // by the next version, so it is not backed
	// Version makes a step, or the largest part of it. A drift starts from it.
	Version          int
	Base             int // the version before that of a step, or before the spikes there
	First, Last      int // the versions that have a part in it
	Earliest, Latest int // those that may have
	Before, After    float64
	Old, New         Stretch // the versions that show the time before and after it, but for the spikes
}

// Stretch is some versions in a row, without To.
type Stretch struct{ From, To int }

// Change returns the share by which the time grew.
func (f Finding) Change() float64 { return f.After/f.Before - 1 }

const (
	leastChange = 0.03 // the share of the time below which none is reported
	window      = 9    // how many of the nearest versions give the time of a level
)

// Judge takes the times of the runs of each version of each setup.
func Judge(setups [][]stats.Sample) (all []Judgement) {
	for _, s := range fitAll(setups) {
		findings := slices.DeleteFunc(s.findings(), func(f Finding) bool { return math.Abs(f.Change()) < leastChange })
		spikes := slices.DeleteFunc(s.spikes, func(at int) bool { // one that makes a step is told as that
			return slices.ContainsFunc(findings, func(f Finding) bool { return f.Version == at })
		})
		all = append(all,
			Judgement{Times: s.times, Findings: findings, Spikes: spikes, Disputed: s.disputed(findings)})
	}
	return all
}

// findings goes from piece to piece. A version that is a piece of its own has no level that holds, so it is on the way
// between two others, unless the time turns there.
func (s *series) findings() (all []Finding) {
	old, start, from := s.pieces[0], s.pieces[0].Head(), 0
	var between []stats.Point
	finish := func(end stats.Point, last stats.Piece) {
		if !old.IsLevel() {
			all = append(all, s.drift(old, start, end, Stretch{from, stretchOf(last.Points).To}))
		}
	}
	for i, next := range s.pieces[1:] {
		isLone := len(next.Points) == 1 && i+2 < len(s.pieces)
		if isLone && (next.Head().Y-s.pieces[i].Tail().Y)*(s.pieces[i+2].Head().Y-next.Head().Y) > 0 {
			between = append(between, next.Points[0])
			continue
		}
		if end, begin, isJoined := s.join(old, next); isJoined && between == nil {
			finish(end, levelOr(next, old))
			start, from = begin, int(levelOr(old, next).Head().X)
		} else {
			finish(old.Tail(), old)
			f := s.step(old, between, next)
			// The next step is measured from this version, so with its repeats both count, or else their sum is wrong.
			if isLone && f.First == f.Last && !s.isMeasured(f.Version) {
				kept := math.Log(s.times[int(s.pieces[i+2].Head().X)]/f.Before) / math.Log1p(f.Change())
				f.IsTakenBack = kept < 0.5
				f.IsBacked = f.IsBacked && !f.IsTakenBack
			}
			all, start, from = append(all, f), next.Head(), int(next.Head().X)
		}
		old, between = next, nil
	}
	finish(old.Tail(), old)
	return append(all, s.latest(old)...)
}

func levelOr(p, other stats.Piece) stats.Piece {
	if p.IsLevel() {
		return p
	}
	return other
}

// join reports whether the slope of one of two pieces explains the gap between them. It returns where the first
// then ends, and where the second begins.
func (s *series) join(old, next stats.Piece) (end, begin stats.Point, isJoined bool) {
	end, begin = old.Tail(), next.Head()
	gap, slopes := begin.Y-end.Y, [2]float64{}
	if old.End == end.X {
		slopes[0] = math.Copysign(begin.X-end.X, gap) * old.Slope()
	}
	if next.Start == begin.X {
		slopes[1] = math.Copysign(begin.X-end.X, gap) * next.Slope()
	}
	explained := max(slopes[0], slopes[1], 0)
	isJoined = !(old.IsLevel() && next.IsLevel()) && !s.exceeds(math.Abs(gap)-explained, 1/end.Weight+1/begin.Weight, 1)
	switch {
	case explained == 0 || math.Abs(gap) < explained/2:
		return end, begin, isJoined
	case explained == slopes[0]:
		return begin, begin, isJoined
	}
	return end, end, isJoined
}

// drift judges a line, which may reach to the last figure of the piece before it, or the first of the next. All is
// its versions, with those of the levels that it joins.
func (s *series) drift(line stats.Piece, start, end stats.Point, all Stretch) Finding {
	if line.Start > line.Head().X {
		start = line.At(line.Start)
	}
	if line.End < line.Tail().X {
		end = line.At(line.End)
	}
	from, last := int(start.X), int(end.X)
	count := last + 1 - from
	f := Finding{
		IsDrift: true, Version: from, First: from + 1, Last: last, Earliest: from + 1, Latest: last,
		Before: s.timeNear(start), After: s.timeNear(end),
		Old: Stretch{from, from + 1}, New: Stretch{last, last + 1},
		IsShapeUnsure: !s.rulesOut(stats.SquaresOfTwoSteps(line.Points) - line.Squares()),
	}
	direction := math.Copysign(1, f.Change())
	slopes := func(points []stats.Point, tries int) bool {
		p := stats.Ramp(points, line.Start, line.End)
		return s.exceeds(direction*p.Slope(), p.SlopeVariance(), tries)
	}
	half := count / 2
	earlier, later := Stretch{min(all.From, from), from + half}, Stretch{last + 1 - half, max(all.To, last+1)}
	f.IsBacked = slopes(line.Points, s.tries()) && slopes(line.Points[1:], 1) &&
		slopes(line.Points[:len(line.Points)-1], 1) && s.compareAgrees(earlier, later, direction)
	if !f.IsBacked {
		f.Before, f.After = s.times[from], s.times[last]
	}
	return f
}

// timeNear returns the time of the version at an end of a line. Of one that is far from the line, it takes only a part
// of the distance, so that one odd run cannot size a drift.
func (s *series) timeNear(p stats.Point) float64 {
	const deviations = 2
	reach := deviations * math.Sqrt(s.factor()/s.points[int(p.X)].Weight)
	own, near := s.times[int(p.X)], s.near(int(p.X))
	return min(max(min(max(own, math.Exp(p.Y-reach)), math.Exp(p.Y+reach)), own/near), own*near)
}

// near returns the factor by which a time that is stated for a version may differ from its own.
func (s *series) near(version int) float64 {
	if s.isMeasured(version) {
		return 1.1
	}
	return 1.25
}

// step judges the change between two pieces, by way of some versions that are on neither.
func (s *series) step(old stats.Piece, between []stats.Point, next stats.Piece) Finding {
	from, to := old.Tail(), next.Head()
	direction := math.Copysign(1, to.Y-from.Y)
	before, after := old.Points, next.Points
	if !old.IsLevel() { // only the nearest version of a line has its time
		before = before[len(before)-1:]
	}
	if !next.IsLevel() {
		after = after[:1]
	}
	f := s.betweenLevels(before, after)
	s.place(&f, old, between, next)
	holds := f.First < f.Last ||
		s.holds(old, to, -direction) && (f.Last < f.New.From || s.holds(next, from, direction))
	if isBroken := len(next.Points) == 2 && next.Tail().X > to.X+1; isBroken { // as when two times take turns
		holds = holds && s.moves(from, s.points[int(to.X)+1], direction, 1)
	}
	f.IsBacked = s.moves(from, to, direction, s.tries()) && holds && direction*f.Change() > 0 &&
		s.compareAgrees(nearTo(old, f.Old, to), nearTo(next, f.New, from), direction)
	if both := slices.Concat(old.Points, between, next.Points); f.First == f.Last && len(both) >= stats.FewestOnALine {
		f.IsShapeUnsure = !s.rulesOut(stats.Line(both).Squares() - old.Squares() - next.Squares())
	}
	return f
}

// betweenLevels describes a change from some versions to others. It takes the nearest that one time can stand for.
func (s *series) betweenLevels(before, after []stats.Point) Finding {
	before, after = before[max(len(before)-window, 0):], after[:min(len(after), window)]
	for !s.areAlike(before) {
		before = before[1:]
	}
	for !s.areAlike(after) {
		after = after[:len(after)-1]
	}
	at := int(after[0].X)
	return Finding{
		Version: at, Base: int(before[len(before)-1].X), First: at, Last: at, Earliest: at, Latest: at,
		Old: stretchOf(before), New: stretchOf(after), Before: s.median(before), After: s.median(after),
	}
}

func (s *series) median(points []stats.Point) float64 {
	return stats.SampleOf(points, func(p stats.Point) float64 { return s.times[int(p.X)] }).Median()
}

func (s *series) areAlike(points []stats.Point) bool {
	median := s.median(points)
	return !slices.ContainsFunc(points, func(p stats.Point) bool { return s.isFar(int(p.X), median) })
}

// isFar reports whether a time cannot stand for a version's.
func (s *series) isFar(version int, time float64) bool {
	own, runs := s.times[version], s.runs[version]
	return max(own/time, time/own) > s.near(version) && (time < runs.Low() || runs.High() < time)
}

// place finds the versions that have a part in a step, and those that may have.
func (s *series) place(f *Finding, old stats.Piece, between []stats.Point, next stats.Piece) {
	from, to := old.Tail(), next.Head()
	direction, largest := math.Copysign(1, f.Change()), math.Inf(-1)
	way := slices.Concat([]stats.Point{from}, between, []stats.Point{to})
	for i, p := range way[1:] {
		if part := direction * math.Log(s.times[int(p.X)]/s.times[int(way[i].X)]); part > largest {
			f.Version, f.Base, largest = int(p.X), int(way[i].X), part
		}
	}
	f.First, f.Last = f.Version, f.Version
	for i, p := range between {
		tries := s.tries()
		if s.isFar(int(p.X), f.Before) && s.isFar(int(p.X), f.After) { // neither time can stand for it
			tries = 1
		}
		if s.moves(from, p, direction, tries) && s.moves(p, to, direction, tries) {
			f.First, f.Last = min(f.First, int(p.X)), max(f.Last, int(way[i+2].X))
		}
	}
	// A spike that goes beyond the new level, by less than the step itself, has made that step.
	for at := f.First - 1; between == nil && at > int(from.X); at-- {
		p := s.points[at]
		if math.Abs(p.Y-to.Y) >= math.Abs(to.Y-from.Y) || !s.moves(from, p, direction, s.tries()) {
			break
		}
		f.Version, f.First, f.Last, f.Latest = at, at, at, at
	}
	f.Earliest = min(int(way[1].X), f.First)
	f.Earliest -= s.mayCross(f.Earliest-1, int(old.Head().X), -1, old, next)
	f.Latest += s.mayCross(f.Latest, int(next.Tail().X), 1, next, old)
}

// mayCross returns how many versions, from one towards another, may belong to the other piece instead of their own.
func (s *series) mayCross(from, to, by int, own, other stats.Piece) (count int) {
	more := 0.0
	for at := from; at != to; at += by {
		p := s.points[at]
		here, there := own.At(p.X).Y, other.At(p.X).Y
		middle := math.Exp((here + there) / 2)
		if straddles := s.isSplit[at] && s.runs[at].Low() < middle && middle < s.runs[at].High(); !straddles {
			added := p.Weight * ((p.Y-there)*(p.Y-there) - (p.Y-here)*(p.Y-here))
			if slices.Contains(s.spikes, at) { // it may be on either level, but speaks for no other version
				added = max(added, 0)
			}
			more += added
		}
		if s.rulesOut(more) {
			break
		}
		count++
	}
	return count
}

// holds reports whether a piece lies in a direction from a figure even without its farthest version. At an end of the
// history, one version will do if it has repeats.
func (s *series) holds(p stats.Piece, other stats.Point, direction float64) bool {
	if len(p.Points) == 1 {
		return len(s.runs[int(p.Points[0].X)]) > 1
	}
	farthest := 0
	for i, point := range p.Points {
		if direction*point.Y > direction*p.Points[farthest].Y {
			farthest = i
		}
	}
	rest := stats.Ramp(slices.Concat(p.Points[:farthest], p.Points[farthest+1:]), p.Start, p.End)
	return s.moves(other, rest.At(other.X), direction, 1)
}

// nearTo returns the stated versions of a level, all of a long one, or the few of a line that are nearest to a figure.
func nearTo(p stats.Piece, stated Stretch, other stats.Point) Stretch {
	const few = 3
	switch {
	case p.IsLevel() && len(p.Points) <= window:
		return stated
	case p.IsLevel():
		return stretchOf(p.Points)
	case other.X < p.Head().X:
		return stretchOf(p.Points[:few])
	}
	return stretchOf(p.Points[len(p.Points)-few:])
}

func stretchOf(points []stats.Point) Stretch {
	return Stretch{int(points[0].X), int(points[len(points)-1].X) + 1}
}

func (s *series) compareAgrees(old, later Stretch, direction float64) bool {
	c := s.compared(old, later, 1)
	return c.Differs() && direction*c.Share > 0
}

// latest returns an unsure change if the fit leaves the last version on a level, but `compare` sets it apart from that.
func (s *series) latest(p stats.Piece) []Finding {
	last := len(p.Points) - 1
	if !p.IsLevel() || last == 0 {
		return nil
	}
	f := s.betweenLevels(p.Points[:last], p.Points[last:])
	if !s.compared(stretchOf(p.Points[max(last-window, 0):last]), f.New, s.setups).Differs() {
		return nil
	}
	from := slices.IndexFunc(p.Points, func(p stats.Point) bool { return int(p.X) == f.Old.From })
	if from > max(last-window, 0) && !s.isFar(f.Version, f.Before) { // it is like the nearest, so the change is earlier
		f = s.betweenLevels(p.Points[:from], p.Points[from:])
	}
	return []Finding{f}
}

// disputed returns the split versions whose far runs may be a change that lasts, or may move one. Any other lies
// between two that are not split, and could only be a spike.
func (s *series) disputed(findings []Finding) (versions []int) {
	for at, isSplit := range s.isSplit {
		isWithin := func(f Finding) bool { return !f.IsDrift && f.Earliest <= at && at < f.Latest }
		if isSplit && (at == 0 || at == len(s.isSplit)-1 || s.isSplit[at-1] || s.isSplit[at+1] ||
			slices.ContainsFunc(findings, isWithin)) {
			versions = append(versions, at)
		}
	}
	return versions
}
