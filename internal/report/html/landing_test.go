package html

import (
	"math"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/dvmstat/dvmstat/internal/answer/advice"
	"github.com/dvmstat/dvmstat/internal/dev/corpus"
	"github.com/dvmstat/dvmstat/internal/evidence/repeats"
	"github.com/dvmstat/dvmstat/internal/evidence/source"
	"github.com/dvmstat/dvmstat/internal/files/load"
	"github.com/dvmstat/dvmstat/internal/report/wording"
	"github.com/dvmstat/dvmstat/statfile"
	"github.com/dvmstat/dvmstat/statfile/analysis"
)

// TestEveryLinkLandsOnItsFigure follows each item of advice, on every run of the corpus.
func TestEveryLinkLandsOnItsFigure(t *testing.T) {
	var paths []string
	for _, pattern := range []string{"*.sts*", "cases/*.gz+", "*/*/*/r1.gz+", "expected/*.pa*.txt",
		"expected/*.viewer.json", "faults/*/before", "balance/*/before"} {
		paths = append(paths, corpus.Must(filepath.Glob(corpus.Testdata(pattern)))(t)...)
	}
	for _, f := range corpus.Outside() {
		if !f.Large() {
			paths = append(paths, f.Path)
		}
	}
	followed := 0
	for _, path := range paths {
		l := &load.Loader{MaxMemory: statfile.DefaultMaxMemory, Observer: &load.Quiet{}}
		l.Sources = &source.Library{MaxMemory: l.MaxMemory}
		runs := corpus.Must(l.Accounts([]string{path}, load.KeepFigures))(t)
		all := repeats.New(runs.All()...)
		run := all.Typical
		report := advice.Of(advice.Evidence{Repeats: all, Sources: l.SourcesOf(runs, run)})
		d := wording.Diagnose(report, runs.Detail(run).Run)
		for _, a := range shownAdvice(d) {
			followed++
			if fault := landing(d, a); fault != "" {
				t.Errorf("%s: %s: %s", path, a.Title(), fault)
			}
		}
	}
	if followed < 300 {
		t.Errorf("only %d links were followed", followed)
	}
}

// landing says what is wrong with the figure that an item leads to.
func landing(d *wording.Diagnosis, a wording.Advice) string {
	l, f := newLead(d, a, 1), figureFor(d, a)
	iv := d.Run.Intervals[l.Interval]
	var most, mean, named float64
	exceeds := false
	for _, m := range iv.Members {
		exceeds = exceeds || f.of(m) > m.Times.Execution+2e-4 // a report is rounded
		most, mean = max(most, f.of(m)), mean+f.of(m)/float64(len(iv.Members))
		if slices.Contains(l.Ranks, m.Process.Rank) {
			named += f.of(m) / float64(len(l.Ranks))
		}
	}
	isOfDevices := strings.HasPrefix(f.name, "GPU") || f.name == "threads" // those run side by side
	switch {
	case !slices.Contains(newTree(d, 1).ids, l.Interval):
		return "its interval is not on the page"
	case !(most > 0) && !d.Lacks.Has(analysis.LacksRanks):
		return f.name + " is empty"
	case exceeds && !strings.Contains(f.name, "Σ") && !isOfDevices:
		return f.name + " exceeds its rank's wall time"
	case intervalsOf(d, a) > 1 && l.Note == "":
		return "it does not say that the line has more intervals"
	case len(d.Repeats.Runs) > 1: // one run may differ from their median
	case len(l.Ranks) > 0 && !(named > mean):
		return "its ranks do not stand out in " + f.name
	case hasProfile(a) && a.Factor > 0 && math.Abs(named/mean/a.Factor-1) > 0.01:
		return "its factor is not that of " + f.name
	}
	return ""
}
