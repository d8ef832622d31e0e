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
