package wording_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/dvmstat/dvmstat/internal/answer/compare"
	"github.com/dvmstat/dvmstat/internal/answer/trend"
	"github.com/dvmstat/dvmstat/internal/dev/clitest"
	"github.com/dvmstat/dvmstat/internal/dev/made"
	"github.com/dvmstat/dvmstat/internal/report/wording"
)

func TestEachChangeOfConfigurationIsNamedOnce(t *testing.T) {
	for want, processes := range map[string][]int{
		"The configuration changed at v1, from 1x2 to 4x2.": {1, 4, 4, 4, 4},
		"The configuration changed at v4, from 1x2 to 4x2.": {1, 1, 1, 1, 4},
		"The configuration changed there, from 1x2 to 4x2.": {1, 1, 1, 4, 4, 4},
	} {
		var versions []compare.Input
		for i, count := range processes {
			runs := made.Timed(t, []int{count, 2}, 1/float64(count))
			versions = append(versions, compare.Input{Path: fmt.Sprint("v", i), Runs: runs})
		}
		h := trend.Of(versions)
		notes := wording.HistoryNotes(h)
		for _, step := range h.Steps {
			notes = append(notes, wording.StepNotes(h, step)...)
		}
		got := strings.Join(notes, " ")
		clitest.Contains(t, got, want)
		clitest.Equal(t, 1, strings.Count(got, "The configuration changed"))
	}
}

func TestEveryConfigurationOfAHistoryIsAccountedFor(t *testing.T) {
	// told takes the time of each version on each number of processes, or 0 where it has no run.
	told := func(seconds map[int][]float64) string {
		versions := make([]compare.Input, 4)
		for i := range versions {
			versions[i].Path = fmt.Sprint("v", i)
			for processes, times := range seconds {
				if times[i] > 0 {
					runs := made.Timed(t, []int{processes}, times[i], 1.01*times[i])
					versions[i].Runs = append(versions[i].Runs, runs...)
				}
			}
		}
		h := trend.Of(versions)
		return wording.HistoryTitle(h) + ". " + strings.Join(wording.HistoryNotes(h), " ")
	}
	level := []float64{4, 4, 4, 4}
	clitest.Contains(t, told(map[int][]float64{2: {1, 1, 5, 5}, 4: {2, 3, 3, 3}, 8: level, 16: {0, 0, 0, 1}}),
		" on 2: 4 versions, 1 lasting step", "On 4: From v1 on, the time goes from 2.01 s to 3.02 s",
		"No lasting change stands out on 8.", "no two versions have it: 16.")
	clitest.Contains(t, told(map[int][]float64{2: {0, 1, 5, 5}, 8: level}),
		" on 2: 3 versions, 1 lasting step", "no runs on 2 in v0", "No lasting change stands out on 8.")
	// Each is missing from a version, and no step is taken from one to the other.
	clitest.Contains(t, told(map[int][]float64{2: {9, 0, 9, 9}, 8: {1, 1, 0, 1.5}}),
		" on 8: 3 versions, 1 lasting step", "stands out on 2 (in 3 of the versions, up to v3).")
	clitest.Contains(t, told(map[int][]float64{2: {9, 0, 0, 9}, 8: {0, 1, 1, 0}}), "0 lasting steps. No lasting change")
	clitest.Contains(t, told(map[int][]float64{2: {1, 2, 1, 1}}), "1 passing change", "v1 (2.01 s, between 1.00 s and")
}
