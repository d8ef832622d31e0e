package check_test

import (
	"testing"

	"github.com/dvmstat/dvmstat/internal/base/health"
	"github.com/dvmstat/dvmstat/internal/dev/corpus"
	"github.com/dvmstat/dvmstat/internal/files/check"
	"github.com/dvmstat/dvmstat/statfile"
)

func TestARankThatEndsEarlyHasLostTheRest(t *testing.T) {
	f := corpus.Tree(2, 1, corpus.Chain)
	f.Processes[0].Intervals[0].Times = statfile.Matrix{{Productive: 4}}
	f.Processes[1].Intervals[0].Times = statfile.Matrix{
		{Productive: 1}, {Row: statfile.GroupWaitShadow, Column: statfile.GroupMessagePassing, Lost: 1},
	}
	run := corpus.Analyze(t, f)
	for limits, want := range map[check.Limits]health.State{
		check.NoLimits(): health.Running, {Warn: 75, Error: 80}: health.Running, {Warn: 74, Error: 80}: health.Warning,
		{Warn: 10, Error: 74}: health.Error,
	} {
		result := check.Judge(run, limits)
		p := result.Processes[1]
		if result.State != want || p.Idle != 0.5 || p.Wait != 0.25 || p.Unused != 0.75 ||
			result.Processes[0].State != health.Running {
			t.Errorf("%v: %v, with %+v", limits, result.State, p)
		}
	}
	run.Warnings = []string{"odd"}
	if got := check.Judge(run, check.NoLimits()).State; got != health.Warning {
		t.Errorf("a run with a warning is %v", got)
	}
}
