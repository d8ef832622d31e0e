package html_test

import (
	"fmt"
	"path/filepath"
	"regexp"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/dvmstat/dvmstat/internal/dev/clitest"
	"github.com/dvmstat/dvmstat/internal/dev/corpus"
)

func TestLeadsInChromium(t *testing.T) {
	clitest.Slow(t, "opens many pages")
	chromium := startBrowser(t)
	for name, test := range map[string]func(*testing.T, browser){
		"ranks": namedRanksStandOut, "opening": mapOpensWithTheFirstItem, "serial": serialLinesAreMarked,
		"mislabelled": mislabelledGPUsAreMarked, "laptop": fitsALaptop, "memory": remembersTheReader,
		"redraw": keepsChoicesThroughARedraw, "pair": keepsThePair, "phone": showsWhatLiesBeyondAPhone,
	} {
		t.Run(name, func(t *testing.T) { test(t, chromium) })
	}
}

// namedRanksStandOut follows every item that names ranks.
func namedRanksStandOut(t *testing.T, chromium browser) {
	namesRanks, factor := regexp.MustCompile(`\b[Rr]anks? \d`), regexp.MustCompile(`works? ([\d.]+ times the mean)`)
	paths := corpus.Must(filepath.Glob(corpus.Testdata("faults/*/before/r1.gz+")))(t)
	followed := 0
	for _, path := range append(paths, "split-amd64.sts.gz+", "cases/uneven-128.sts.gz+", heat, "balance/hill/before") {
		p := chromium.open(t, path)
		for i := 1; ; i++ {
			item := fmt.Sprintf(".overview:not([hidden]) .advice li:nth-child(%d)", i)
			words := p.text(item)
			if words == "" {
				break
			}
			if !namesRanks.MatchString(words) {
				continue
			}
			followed++
			p.click(item + " a")
			p.contains("#spread", fmt.Sprintf("Item %d of the advice names", i), "Most on")
			if said := factor.FindStringSubmatch(words); said != nil && filepath.Ext(path) == "" {
				p.contains("#detail-head", "median of 3 runs")
			} else if said != nil {
				p.contains("#spread", "here, with "+said[1])
			}
		}
	}
	if followed < 8 {
		t.Errorf("only %d items name ranks", followed)
	}
}

func mapOpensWithTheFirstItem(t *testing.T, chromium browser) {
	p := chromium.open(t, "cases/uneven-128.sts.gz+")
	p.contains("#rank-part", "item 1 of the advice names", "names 32 ranks")
	p.contains(".overview", "--source")
}

func serialLinesAreMarked(t *testing.T, chromium browser) {
	p := chromium.open(t, "faults/serial-loop/before/r1.gz+", "--source", "faults/serial-loop/before")
	p.do(chromedp.EmulateViewport(800, 600))
	p.click(".advice a")
	p.want("#excerpt", "16: do k = 1, 230400")
	p.holds(onScreen(`document.querySelector("#excerpt")`))
	p.want("#listing .chosen td:nth-child(4)", "16")
}

func mislabelledGPUsAreMarked(t *testing.T, chromium browser) {
	p := chromium.open(t, corpus.Public(t, "bt-gpu/2x2x2.sts.gz+"))
	p.load("#interval=21")
	p.contains("#device-losses", "Data reorganization 2.17 s", "of unknown kind, on ranks 1,3,5,7")
	p.contains("#detail summary", "rank 1, device 0 (Tesla M2090): left out")
	p.eval(`document.querySelectorAll("#detail details").forEach(d => d.open = true)`)
	p.contains("#device1", "Loop execution?")
	p.holds(`!/\d d\b/.test(document.querySelector("#detail").innerText)`)
}

func fitsALaptop(t *testing.T, chromium browser) {
	p := chromium.open(t, heat)
	p.do(chromedp.EmulateViewport(1280, 800))
	p.click(`#tree [data-id="9"]`)
	p.holds(onScreen(`document.querySelector("#detail .headline")`))
	for _, path := range []string{heat, "cases/uneven-128.sts.gz+", "faults/wavefront/before"} {
		p = chromium.open(t, path)
		p.do(chromedp.EmulateViewport(1280, 800))
		p.click(".overview:not([hidden]) .advice li:last-child a")
		p.holds(`(box => box.scrollWidth <= box.clientWidth)(document.querySelector("#ranks").parentElement)`)
	}
}

func keepsChoicesThroughARedraw(t *testing.T, chromium browser) {
	p := chromium.open(t, "cases/uneven-128.sts.gz+")
	p.click(`#ranks [data-key="ranks0"]`)
	p.press("#calls", kb.ArrowRight)
	call, address := p.text("#timeline-readout"), p.eval("location.hash")
	p.do(chromedp.EmulateViewport(900, 700))
	p.holds(`document.querySelector("#ranks th").ariaSort === "ascending"`)
	p.want("#timeline-readout", call)
	p.press("#calls", kb.Escape)
	p.want("#timeline-call", "")
	p.load(address)
	p.want("#timeline-readout", call)
	p = chromium.open(t, "cases/uneven-128.sts.gz+")
	slowest := p.text("#ranks tbody tr:first-child td:first-child")
	p.load("#rank=0")
	p.emulatePrint()
	p.want("#ranks tbody tr:first-child td:first-child", slowest)
	p.contains("#ranks tbody tr.chosen", "0")
}

func keepsThePair(t *testing.T, chromium browser) {
	p := chromium.open(t, "studies/wave")
	p.load("#ledger=0&a=2&b=3")
	sentence := p.text("#ledger-0 [role=status]")
	p.click("#ledger-0 [role=status] a")
	p.want("#ledger-0 [role=status]", sentence)
	p.contains("#runs", "To run the fastest", "dvm run", "scales worst")
	p.click("#runs .to-copy button")
	p.holds(`document.querySelector("#runs .to-copy button").textContent !== "Copy"`)
	p.do(chromedp.Sleep(2 * time.Second))
	p.holds(`document.querySelector("#runs .to-copy button").textContent === "Copy"`)
}

func showsWhatLiesBeyondAPhone(t *testing.T, chromium browser) {
	p := chromium.open(t, "studies/wave")
	p.do(chromedp.EmulateViewport(360, 700))
	p.holds(`document.querySelector(".overflows") !== null && [...document.querySelectorAll(".scroll, .plot")].every(
		box => box.scrollWidth <= box.clientWidth + 1 || box.matches(".overflows"))`)
	p = chromium.open(t, heat)
	p.press("#filter", "heat.fdv:31")
	p.contains("#tree tbody", "heat.fdv:29 PAR")
}

func remembersTheReader(t *testing.T, chromium browser) {
	p := chromium.open(t, heat)
	p.press(".advice li:nth-child(2) a", kb.Enter)
	p.travel(-1)
	p.holds(`document.activeElement.matches(".advice li:nth-child(2) a")`)

	p.click("#theme")
	p.do(chromedp.Reload())
	p.holds(`document.documentElement.dataset.theme === "dark"`)
	p.click("#theme")

	p.load("#interval=99")
	p.want("#detail .warning", "Interval 99 is not in this run, so this is the whole program.")
	p.holds(onScreen(`document.querySelector("#detail .warning")`))
}
