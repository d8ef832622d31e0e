package html_test

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/dvmstat/dvmstat/internal/answer/advice"
	"github.com/dvmstat/dvmstat/internal/answer/compare"
	"github.com/dvmstat/dvmstat/internal/dev/corpus"
	"github.com/dvmstat/dvmstat/internal/evidence/account"
	"github.com/dvmstat/dvmstat/internal/evidence/repeats"
	"github.com/dvmstat/dvmstat/internal/report/document"
	"github.com/dvmstat/dvmstat/internal/report/html"
	"github.com/dvmstat/dvmstat/internal/report/wording"
	"github.com/dvmstat/dvmstat/statfile"
)

// hardRuns each overflow some of a page's budgets.
func hardRuns() (crowded, long, busy *statfile.File) {
	crowded = corpus.Tree(2000, 60, corpus.Siblings)
	long = corpus.Tree(1, 20000, corpus.Chain)
	busy = corpus.Tangle(2000, 300)
	for rank, p := range crowded.Processes {
		p.Host, p.Events = strings.Repeat("<", 200)+fmt.Sprint(rank), busy.Processes[rank].Events
	}
	for i := range long.Processes[0].Intervals {
		long.Processes[0].Intervals[i].Source = strings.Repeat("&", 1000)
	}
	return crowded, long, busy
}

func TestPagesStayUnderTenMegabytes(t *testing.T) {
	if testing.Short() {
		t.Skip("builds large runs")
	}
	crowded, long, busy := hardRuns()
	var parts []*html.Run
	var sides []compare.Input
	for _, f := range []*statfile.File{crowded, long, busy} {
		run, calls := corpus.WithCalls(t, "run", f)
		summary := account.Of(run)
		report := advice.Of(advice.Evidence{Repeats: repeats.New(summary)})
		// Each takes the whole page for its own, as in an archive that is piped.
		parts = append(parts, corpus.Must(html.NewRun(wording.Diagnose(report, run), calls, 1))(t))
		sides = append(sides, compare.Input{Path: "a", Runs: []*account.Account{summary}})
	}
	for name, page := range map[string]html.Page{
		"crowded": {Runs: parts[:1]}, "long": {Runs: parts[1:2]},
		"several": {Runs: slices.Repeat(parts, 20), Document: document.Comparison(compare.Of(sides, 0.05))},
	} {
		var b strings.Builder
		corpus.Check(t, page.Write(&b))
		if b.Len() >= 10e6 || b.Len() < 1e6 {
			t.Errorf("%s: %d bytes", name, b.Len())
		}
	}
}

// BenchmarkResponse times a user's actions up to the next frame, on the largest pages, and reports the
// median of the slowest.
func BenchmarkResponse(b *testing.B) {
	chromium, heat := startBrowser(b), corpus.Load(b, "heat-s390x")
	dense := filepath.Join(b.TempDir(), "dense.gz+")
	corpus.Check(b, corpus.Dense(1024).Write(dense, heat))
	for name, path := range map[string]string{
		"dense": dense, "ranks": corpus.Save(b, corpus.Widen(heat, 10240)), "intervals": corpus.Save(b,
			corpus.Tree(4, 30000, corpus.Siblings)), "calls": corpus.Save(b, corpus.Tangle(4, 90000)),
	} {
		b.Run(name, func(b *testing.B) {
			p, times, slowest := chromium.open(b, path), map[string][]float64{}, 0.0
			for b.Loop() {
				for _, selector := range []string{
					"#unfold", "#tree tbody tr:nth-child(3)", "#tree th:nth-child(3) button", "#ranks button.link",
					"#ranks th:last-child button", "#zoom-in", "#zoom-reset", "#tree tbody tr", "#theme",
				} {
					var milliseconds float64
					fmt.Sscan(p.eval(fmt.Sprintf(`new Promise(done => {
						const start = performance.now();
						document.querySelector(%q)?.click();
						requestAnimationFrame(() => setTimeout(() => done(performance.now() - start)));
					})`, selector)), &milliseconds)
					times[selector] = append(times[selector], milliseconds)
				}
			}
			for _, all := range times {
				slices.Sort(all)
				slowest = max(slowest, all[len(all)/2])
			}
			b.ReportMetric(slowest, "ms-slowest")
			b.ReportMetric(200, "ms-target")
		})
	}
}
