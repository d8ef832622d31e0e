package outline

import (
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/dvmstat/dvmstat/statfile"
)

// loops returns a program with a loop of each extent, from a line on, with a line between them.
func loops(first int64, extents []int64) (o Outline) {
	root := &Node{Site: Site{Source: "a.f", Line: 1}, Count: 1}
	o.Add(root)
	for _, extent := range extents {
		o.Add(&Node{
			Parent: root, Site: Site{Source: "a.f", Line: first, Type: statfile.TypeParallel},
			EndLine: first + extent, Count: 1,
		})
		first += extent + 2
	}
	root.EndLine = first
	return o
}

func randomExtents(count int) []int64 {
	random, extents := rand.New(rand.NewPCG(1, 2)), make([]int64, count)
	for i := range extents {
		extents[i] = 2 + random.Int64N(6)
	}
	return extents
}

func TestLongListsSurviveEdits(t *testing.T) {
	const count, odd = 10_000, 40
	for name, before := range map[string][]int64{
		"varied": randomExtents(count), "alike": slices.Repeat([]int64{3}, count),
	} {
		for _, inserted := range [][]int{nil, {0}, {5000}, {9000, 4000, 10}} {
			after := slices.Clone(before)
			for _, at := range inserted {
				after = slices.Insert(after, at, odd)
			}
			next, paired := 1, 0
			for _, m := range Align(loops(5, before), loops(10, after))[1:] {
				if m[0] == nil || m[1] == nil {
					continue
				}
				for after[next-1] == odd {
					next++
				}
				if m[1].ID != next {
					t.Fatalf("%s with %v inserted: loop %d is paired with %d, not %d", name, inserted, m[0].ID,
						m[1].ID, next)
				}
				next++
				paired++
			}
			if paired != count {
				t.Errorf("%s with %v inserted: %d pairs", name, inserted, paired)
			}
		}
	}
}

func TestALoopAmongItsLikeIsDoubtful(t *testing.T) {
	alike := slices.Repeat([]int64{3}, 2000)
	for more, want := range []bool{false, true} {
		m := Align(loops(5, alike[:1999]), loops(7, alike[:1999+more]))[1000]
		if Doubtful(m[0], m[1]) != want {
			t.Errorf("with %d more loops, doubt is not %t", more, want)
		}
	}
}

func TestPlacesKeepTheFoldersThatTellThemApart(t *testing.T) {
	var o Outline
	for _, source := range []string{"/home/x/main.f", "/home/x/a/util.f", "/home/x/b/util.f"} {
		o.Add(&Node{Site: Site{Source: source}})
	}
	o.NamePlaces()
	if got := o[0].Place.File + " " + o[1].Place.File + " " + o[2].Place.File; got != "main.f a/util.f b/util.f" {
		t.Error(got)
	}
}

// BenchmarkAlign reports how many times longer ten times the loops take.
func BenchmarkAlign(b *testing.B) {
	var times [2]time.Duration
	for b.Loop() {
		for i, count := range []int{10_000, 100_000} {
			extents := randomExtents(count)
			before, after := loops(5, extents), loops(9, slices.Insert(slices.Insert(extents, count-99, 40), 99, 40))
			start := time.Now()
			Align(before, after)
			times[i] += time.Since(start)
		}
	}
	b.ReportMetric(float64(times[1])/float64(times[0]), "x-time")
}
