package html_test

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/chromedp/chromedp/kb"

	"github.com/dvmstat/dvmstat/internal/dev/clitest"
	"github.com/dvmstat/dvmstat/internal/dev/corpus"
	"github.com/dvmstat/dvmstat/internal/report/html"
	"github.com/dvmstat/dvmstat/statfile"
)

func render(t testing.TB, files ...*statfile.File) string {
	report := html.New(len(files))
	for i, f := range files {
		corpus.Check(t, report.Add(corpus.WithCalls(t, fmt.Sprint("<b>run", i), f)))
	}
	var page strings.Builder
	corpus.Check(t, report.Write(&page, "test"))
	return page.String()
}

func TestPagesStayUnderTenMegabytes(t *testing.T) {
	if testing.Short() {
		t.Skip("builds large runs")
	}
	crowded, busy := corpus.Tree(2000, 60, corpus.Siblings), corpus.Tangle(2000, 300)
	for rank, p := range crowded.Processes {
		p.Host, p.Events = strings.Repeat("<", 200)+fmt.Sprint(rank), busy.Processes[rank].Events
	}
	long := corpus.Tree(1, 20000, corpus.Chain)
	for i := range long.Processes[0].Intervals {
		long.Processes[0].Intervals[i].Source = strings.Repeat("&", 1000)
	}
	for name, files := range map[string][]*statfile.File{"crowded": {crowded}, "long": {long}, "several": {crowded, long, busy}} {
		if size := len(render(t, files...)); size >= 10e6 {
			t.Errorf("%s: %d bytes", name, size)
		}
	}
}

func TestInBrowser(t *testing.T) {
	browser := startBrowser(t)
	const ids = "#tree td:first-child"
	const picture = `document.querySelector("#timeline canvas").toDataURL()`

	t.Run("incidents are noticed", func(t *testing.T) {
		p := open(t, browser, corpus.Load(t, "heat-i386"))
		p.eval(`console.error("x"), setTimeout(() => missing()), new Image().src = "beside.png"`)
		clitest.Contains(t, strings.Join(p.takeIncidents(), " "), "console.error", "missing is not defined", "beside.png")
	})

	t.Run("every file", func(t *testing.T) {
		for _, file := range append(corpus.Local(), corpus.Outside()...) {
			t.Run(file.Name, func(t *testing.T) {
				p := open(t, browser, corpus.Load(t, file.Name))
				p.click("#tree tbody tr:last-child td")
				p.contains("#detail", "Ranks", "Collective operations")
				if text := p.text("main"); strings.Contains(text, "NaN") || strings.Contains(text, "undefined") {
					t.Errorf("the page shows a script's leftovers:\n%s", text)
				}
			})
		}
	})

	t.Run("tree", func(t *testing.T) {
		p := open(t, browser, corpus.Load(t, "split-amd64"))
		p.want(".overview .headline dd", "7.5%,172 ms,955 ms,86.6%,8.6%")
		p.want(ids, "0,1,2,3,4")
		p.click(`#tree th[data-key="time"] button`)
		p.want(ids, "0,1,2,4,3")
		p.click(`#tree th[data-key="time"] button`)
		p.want(ids, "0,1,2,3,4")
		p.click(`#tree [data-id="1"] .twisty`)
		p.want(ids, "0,1")
		p.press("#filter", ":18")
		p.want(ids, "0,1,2,3")
		p.click(`.findings [data-interval="4"]`)
		p.want("#detail h2", "split.fdv:28 PAR")
		p.want("#ranks td:first-child", "2,3,4,5")
		p.click(`#flame [data-id="1"]`)
		p.want(`#tree [aria-selected="true"] td:first-child`, "1")
		p.press(`#tree [tabindex="0"]`, kb.ArrowDown+kb.ArrowLeft)
		p.want("#detail h2", "split.fdv:14 USER -5")
		p.want(ids, "0,1,2")
	})

	t.Run("devices, threads and theme", func(t *testing.T) {
		p := open(t, browser, corpus.Load(t, "accel-amd64"))
		p.contains("#detail", "Threads", "rank 0, device 0 (Test Device A)", "Kernel executions 4 10.0 ms")
		const background = "getComputedStyle(document.body).backgroundColor"
		before := p.eval(background)
		if p.press("#theme", kb.Enter); p.eval(background) == before {
			t.Errorf("the background stays %s", before)
		}
	})

	t.Run("many ranks", func(t *testing.T) {
		p := open(t, browser, corpus.Widen(corpus.Load(t, "heat-s390x"), 1024))
		p.press("#heat-map", kb.ArrowRight+kb.ArrowDown+kb.ArrowRight)
		p.contains("#detail", "256×4 processor grid", "rank 5 (vm): lost")
		p.contains("#timeline-note", "Ranks are binned, 2 to a line")
	})

	t.Run("timeline", func(t *testing.T) {
		for note, f := range map[string]*statfile.File{"every call is drawn": corpus.Load(t, "heat-amd64"), "binned into": corpus.Tangle(2, 75000)} {
			p := open(t, browser, f)
			p.contains("#timeline-note", note)
			whole := p.eval(picture)
			if p.press("#timeline canvas", "++"+kb.ArrowLeft); p.eval(picture) == whole {
				t.Error("zooming changes nothing")
			}
			if p.click("#zoom-reset"); p.eval(picture) != whole {
				t.Error("the whole run looks different after zooming")
			}
			p.click("#timeline canvas")
			p.contains("#timeline-readout", "rank ")
		}
		open(t, browser, corpus.Load(t, "nosync-amd64")).contains("#timeline", "IsTimeVariation=1")
	})

	t.Run("several runs", func(t *testing.T) {
		p := open(t, browser, corpus.Load(t, "heat-ppc32"), corpus.Load(t, "heat-amd64"))
		p.contains("#comparison", "B <b>run1 4 113 ms", "heat.fdv:26 SEQ")
		p.want(".chart .letter", "A,B,A,B")
		p.want("#ranks td:first-child", "0")
		p.press("#run", kb.ArrowDown)
		p.want("#ranks td:first-child", "0,1,2,3")
		p.contains(".overview", "4 processes")
	})

	t.Run("names stay text", func(t *testing.T) {
		const attack = `</script><!--<img src=x onerror="alert(1)">`
		odd, made := corpus.Load(t, "odd-names"), corpus.Load(t, "accel-amd64")
		for _, p := range made.Processes {
			p.Host, p.Platform, p.Devices[0].Name, p.Intervals[2].Source = attack, attack, attack, attack
		}
		made.Warnings = []string{attack}
		p := open(t, browser, odd, made)
		p.contains("#ranks", `node<0>&\xff`)
		for _, iv := range corpus.Analyze(t, odd).Intervals[1:] {
			p.contains("#tree", iv.String())
		}
		p.press("#run", kb.ArrowDown)
		for _, selector := range []string{"#comparison", ".warning", ".findings", "#flame", "#tree", "#ranks", "#detail summary"} {
			p.contains(selector, attack)
		}
		if n := p.eval(`document.querySelectorAll("img, h1 b, td b, script").length`); n != "2" {
			t.Errorf("%s elements where the page's two scripts belong", n)
		}
	})

	t.Run("odd figures and deep trees", func(t *testing.T) {
		f := corpus.Tree(20, 3, corpus.Siblings)
		f.Processes[1].Intervals[1].Times[0].Productive = math.NaN()
		open(t, browser, f).contains("main", "NaN or infinite", "efficiency n/a")
		p := open(t, browser, corpus.Tree(1, 30000, corpus.Chain))
		p.click("#unfold")
		p.contains("#tree-note", "400 of", "did not fit this page")
	})
}
