package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/dvmstat/dvmstat/internal/dev/corpus"
)

func TestPlantedFaults(t *testing.T) {
	faults := corpus.Must(judgeFaults())(t)
	if right, runs, gainError := faults.totals(); runs != 33 || 10*right < 9*runs || gainError > 0.07 || faults.largestClean > 0.12 {
		t.Errorf("right in %d of %d runs, gain off by %v, %v in a clean run", right, runs, gainError, faults.largestClean)
	}
	for _, f := range faults.all {
		rewritten := map[string]int{"many-reductions": 1}[f.name]
		if !f.wholeRight || f.paired != len(f.SameLoops) || f.wrong > rewritten || f.reverse || !f.gate && f.Before > 1.4*f.After {
			t.Errorf("%+v", *f)
		}
	}
}

func TestForecasts(t *testing.T) {
	all := corpus.Must(judgeForecasts())(t)
	if medianError, held, widest := all.totals(); len(all) != 8 || medianError > 0.12 || 10*held < 7*len(all) || widest >= 2 {
		t.Errorf("median error %v; %d of %d ranges hold, the widest %v", medianError, held, len(all), widest)
	}
}

func TestTheManualHasTodaysFigures(t *testing.T) {
	var tables strings.Builder
	corpus.Check(t, report(&tables))
	page := corpus.Must(os.ReadFile(filepath.Join(corpus.Root(), "docs", "accuracy.md")))(t)
	for line := range strings.Lines(tables.String()) {
		if !strings.Contains(string(page), line) {
			t.Errorf("docs/accuracy.md lacks %q", line)
		}
	}
}
