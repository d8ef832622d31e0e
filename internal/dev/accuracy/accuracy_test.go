package main

import (
	"io"
	"math"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/dvmstat/dvmstat/internal/answer/balance"
	"github.com/dvmstat/dvmstat/internal/answer/predict"
	"github.com/dvmstat/dvmstat/internal/base/stats"
	"github.com/dvmstat/dvmstat/internal/dev/clitest"
	"github.com/dvmstat/dvmstat/internal/dev/corpus"
)

func TestPlantedFaults(t *testing.T) {
	faults := corpus.Must(judgeFaults())(t)
	right, runs, gainError := faults.totals()
	if runs != 33 || 10*right < 9*runs || gainError > 0.07 || faults.largestClean > 0.12 {
		t.Errorf("right in %d of %d runs, gain off by %v, %v in a clean run", right, runs, gainError,
			faults.largestClean)
	}
	for _, f := range faults.all {
		rewritten := map[string]int{"many-reductions": 1}[f.name]
		if !f.wholeRight || f.paired != len(f.SameLoops) || f.wrong > rewritten || f.reverse ||
			!f.gate && f.Before > 1.4*f.After {
			t.Errorf("%+v", *f)
		}
	}
}

func TestForecasts(t *testing.T) {
	all := corpus.Must(judgeForecasts())(t)
	medianError, held, widest := all.totals()
	if len(all) != 8 || medianError > 0.12 || 10*held < 7*len(all) || widest >= 2 {
		t.Errorf("median error %v; %d of %d ranges hold, the widest %v", medianError, held, len(all), widest)
	}
}

func TestForecastsOfTheStudies(t *testing.T) {
	all := forecastStudies(studies(t))
	medianError, held, widest := all.totals()
	if len(all) != 12 || medianError > 0.15 || 5*held < 4*len(all) || widest >= 2.5 {
		t.Errorf("median error %v; %d of %d ranges hold, the widest %v", medianError, held, len(all), widest)
	}
}

var readOnce = sync.OnceValues(readStudies)

func studies(t *testing.T) []study {
	if testing.Short() {
		t.Skip("reads over 500 runs")
	}
	return corpus.Must(readOnce())(t)
}

func TestAdviceOnTheStudies(t *testing.T) {
	for _, pooled := range []bool{true, false} {
		for _, withSource := range []bool{true, false} {
			s := judgeAdvice(studies(t), pooled, withSource)
			isSound := 20*s.untrue < s.reports && 10*s.slower <= s.grids && stats.Median(s.gainErrors) < 0.12
			if !isSound || pooled && 20*s.uneven >= s.evenReports || withSource && 2*s.grids < s.reports {
				t.Errorf("pooled %v, with the source %v: %+v", pooled, withSource, s)
			}
		}
	}
}

func TestWeights(t *testing.T) {
	for _, c := range corpus.Must(judgeWeights())(t) {
		want := map[string]balance.Reason{"even": balance.Even, "diagonal": balance.Shape}[c.name]
		ours, stored := c.unevenness(c.answer.Weights), c.unevenness(c.Weights)
		missesGain := want == balance.Helps && math.Abs(c.answer.Gain-(c.Before-c.After)) > c.Before/10
		if c.answer.Declined != want || ours > 1.015*stored || missesGain {
			t.Errorf("%s: declined %v, unevenness %v against %v, gain %v", c.name, c.answer.Declined, ours, stored,
				c.answer.Gain)
		}
	}
}

func TestTheGate(t *testing.T) {
	if testing.Short() {
		t.Skip("makes 12,000 comparisons")
	}
	limits := map[int]gateRates{
		2: {falseAlarms: 0.025, found: 0.9}, 3: {falseAlarms: 0.015, found: 0.95}, 5: {falseAlarms: 0.01, found: 0.989},
	}
	for _, rates := range judgeGate() {
		if limit := limits[rates.runs]; rates.falseAlarms > limit.falseAlarms || rates.found < limit.found {
			t.Errorf("%+v", rates)
		}
	}
}

func TestHistories(t *testing.T) {
	for _, r := range judgeHistories() {
		isPlain := r.versions >= 10 && r.repeats > 1 && r.noise+r.daily < 0.05
		for kind, tried := range r.tried {
			if 20*r.invented[kind] > tried || isPlain && 20*r.placed[kind] < 19*tried {
				t.Errorf("%s: %+v", plotNames[kind], r)
			}
		}
	}
}

func TestPlans(t *testing.T) {
	sets := corpus.Must(judgePlans(studies(t), []predict.Settings{predict.Usual}))(t)
	for _, set := range sets {
		const stated = 6.0 / 7 // by wording.HowOftenEstimatesHold
		if s := set.score(sets); math.Abs(float64(s.held)/float64(s.ranges)-stated) > 0.07 {
			t.Errorf("%s: %v of %v ranges hold", set.name, s.held, s.ranges)
		}
		if s := set.score(sets); s.afterTen > 0.03 || s.afterSix > 0.05 || s.worst > 0.15 {
			t.Errorf("%s: %+v", set.name, s)
		}
	}
}

func wantInManual(t *testing.T, print func(io.Writer) error) {
	var tables strings.Builder
	corpus.Check(t, print(&tables))
	page := corpus.Must(os.ReadFile(filepath.Join(corpus.Root(), "docs", "accuracy.md")))(t)
	for line := range strings.Lines(tables.String()) {
		if !strings.Contains(string(page), line) {
			t.Errorf("docs/accuracy.md lacks %q", line)
		}
	}
}

func TestTheManualHasTodaysFigures(t *testing.T) {
	studies(t)
	wantInManual(t, report)
}

func TestTheManualHasTodaysPlans(t *testing.T) {
	clitest.Slow(t, "replays each study with 64 settings")
	corpus.Public(t, "speedups.csv")
	wantInManual(t, reportPlans)
}
