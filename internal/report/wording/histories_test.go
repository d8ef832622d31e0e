package wording_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/dvmstat/dvmstat/internal/answer/compare"
	"github.com/dvmstat/dvmstat/internal/answer/trend"
	"github.com/dvmstat/dvmstat/internal/base/stats"
	"github.com/dvmstat/dvmstat/internal/dev/made"
	"github.com/dvmstat/dvmstat/internal/report/wording"
)

// randomHistory has two loops that change both ways, for good or for a version. A study has more grids, without loops.
func randomHistory(t *testing.T, random *rand.Rand) []compare.Input {
	versions := make([]compare.Input, 3+random.IntN(10))
	repeats, noise := 1+2*random.IntN(2), []float64{0.005, 0.015, 0.04}[random.IntN(3)]
	rests := []float64{0.3, 0.6, 0.95}[random.IntN(3)]
	for grid := range 1 + 2*random.IntN(2) {
		loops := [2]float64{1, 1}
		for i := range versions {
			factor := []float64{0.3, 0.5, 0.75, 1.3, 2, 4}[random.IntN(6)]
			if random.Float64() > rests {
				loops[random.IntN(2)] *= factor
			}
			own := loops
			if random.IntN(15) == 0 {
				own[random.IntN(2)] *= factor
			}
			v := &versions[i]
			v.Path = fmt.Sprintf("v%02d", i)
			for range repeats {
				by := math.Exp(noise * random.NormFloat64())
				if grid == 0 {
					v.Runs = append(v.Runs, made.Loops(t, 10, by*own[0], by*own[1]))
				} else {
					v.Runs = append(v.Runs, made.Timed(t, []int{2 * grid}, by*(own[0]+own[1]))...)
				}
			}
		}
	}
	return versions
}

func TestAnyHistoryIsToldWholeAndTrue(t *testing.T) {
	random, jumps := rand.New(rand.NewPCG(17, 18)), 0
	for range 1500 {
		versions := randomHistory(t, random)
		first := trend.Of(versions)
		var pairs [][]compare.Pair
		for i := range versions[1:] {
			pairs = append(pairs, compare.Of(versions[i:i+2], stats.UsualTolerance).Sides[1].Pairs)
		}
		for _, h := range append(first.Others, first) {
			said := wording.HistoryNotes(first)
			for _, s := range first.Steps {
				said = append(said, wording.Step(first, s))
			}
			for _, d := range first.Drifts {
				said = append(said, wording.Drift(first, d))
			}
			said = slices.DeleteFunc(said, func(note string) bool {
				if h == first {
					return strings.HasPrefix(note, "On ") || strings.Contains(note, "stands out on")
				}
				return !strings.HasPrefix(note, "On "+wording.Setup(h.Versions[0].Setup)+":")
			})
			words := strings.Join(said, " ")
			faults := untruths(h)
			for i, own := range pairs {
				isOwn := func(p compare.Pair) bool { return p.First.Key() == h.Versions[0].Key() }
				if p := own[slices.IndexFunc(own, isOwn)]; p.Differs() && math.Abs(p.Share) >= 0.1 {
					jumps++
					if !isTold(h, words, i+1, p.Share) || strings.Contains(words, "No lasting change") {
						faults = append(faults, fmt.Sprint("nothing tells the change at ", i+1))
					}
				}
			}
			if faults != nil {
				var times []float64
				for _, v := range h.Versions {
					times = append(times, v.Time)
				}
				t.Errorf("%d runs of %.2f: %q in: %s", len(h.Versions[0].Runs), times, faults, words)
			}
		}
	}
	if jumps < 1000 {
		t.Errorf("only %d changes between neighbours", jumps)
	}
}

// isTold reports whether a change from the version before is a part of one that some words name.
func isTold(h *trend.History, words string, at int, share float64) bool {
	names := func(version int) bool { return strings.Contains(words, h.Versions[version].Label) }
	return h.IsSpike(at) && names(at) || h.IsSpike(at-1) && names(at-1) ||
		slices.ContainsFunc(slices.Concat(h.Changes(), h.Unsure, h.Jumps), func(s trend.Step) bool {
			return s.First <= at && at <= s.Last && s.Change()*share > 0 && (names(s.Version) || names(s.New.From))
		})
}

// untruths checks the figures of a history against its versions.
func untruths(h *trend.History) (faults []string) {
	check := func(isTrue bool, fault string, s trend.Step) {
		if !isTrue {
			faults = append(faults, fmt.Sprint(fault, " at ", s.Version))
		}
	}
	isNear := func(time float64, r trend.Stretch) bool {
		for at := r.From; at < r.To; at++ {
			v, near := h.Versions[at], 1.251
			if len(v.Runs) > 1 {
				near = 1.101
			}
			if !h.IsSpike(at) && (time < v.Times.Low()/near || time > v.Times.High()*near) {
				return false
			}
		}
		return true
	}
	for _, s := range slices.Concat(h.Changes(), h.Unsure, h.Jumps) {
		check(isNear(s.Before, s.Old) && isNear(s.After, s.New), "a time that its versions do not take", s)
		check(!slices.ContainsFunc([]int{s.Version, s.First, s.Last, s.Old.To - 1, s.New.From}, func(at int) bool {
			return h.IsSpike(at) && !(s.IsDrift && at == s.First)
		}), "a change that rests on a spike", s)
		if s.IsBacked && !s.IsDrift && s.First < s.Last {
			check((h.Versions[s.Version].Time-h.Versions[s.Base].Time)*s.Change() > 0, "a part of the other sign", s)
		}
		if s.Part != nil { // the larger of two loops has half of a change at least
			share := s.Seconds / (s.After - s.Before)
			check(share > 0.3, "a cause that is too small", s)
			check(share <= 1.1 || strings.Contains(wording.Step(h, s), "other way"), "a cause that is too large", s)
		}
	}
	lone := 0
	for _, s := range h.Spikes {
		if !h.IsSpike(s.Version-1) && !h.IsSpike(s.Version+1) {
			lone++
		}
	}
	if lone < len(h.Spikes) && lone < 3 {
		faults = append(faults, "spikes in a row")
	}
	return faults
}
