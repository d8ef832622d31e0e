package html_test

import (
	"fmt"
	"testing"

	"github.com/dvmstat/dvmstat/internal/dev/clitest"
)

func TestStudiesInChromium(t *testing.T) {
	clitest.Slow(t, "opens many pages")
	chromium := startBrowser(t)
	for name, test := range map[string]func(*testing.T, browser){
		"study": studyOpensWithItsWinners, "next runs": partOfAStudyIsPlanned, "repeats": repeatsOpenWithAdvice,
		"history": versionsMakeAHistory, "weak": weakScalingShows, "comparison": comparisonLeads,
	} {
		t.Run(name, func(t *testing.T) { test(t, chromium) })
	}
}

func studyOpensWithItsWinners(t *testing.T, chromium browser) {
	p := chromium.open(t, "studies/slab")
	p.want("h1", "slab.f")
	p.contains("#table-0 tbody tr:nth-child(5)", "16 1x8x2", "16x1x1", "shadow edges at slab.f:17")
	p.holds(onScreen(`document.querySelector("#table-0 tbody tr:last-child")`))
	p.holds(`document.querySelector("#table-0 td .term").title.includes("edges of arrays")`)
	p.contains("#runs .plot", "The grids of 32 processes", "32x1x1", "predicted")
	p.contains("#ledger-0", "32x1x1 takes 3.82 times as long as 1x4x8", "slab.f:17 PAR", "shadow edges 4.39 ms 66.5 ms")
	p.choose("#ledger-0 select", "selectedIndex = 0")
	p.contains("#ledger-0 thead", "A 1x1x1", "B 32x1x1")

	const every = "#table-2"
	p.contains(every+" thead", "proc.")
	p.want(every+" .wins td:first-child", "1x1x1,1x2x1,1x4x1,1x4x2,1x8x2,1x4x8")
	p.holds(`(box => box.scrollHeight <= box.clientHeight)(document.querySelector("` + every + `").parentElement)`)
	p.holds(`[...document.querySelectorAll("` + every +
		` tbody tr")].filter(row => row.querySelector("a[data-show]")).length === 56`)
	const notInFull = every + ` a[data-show="ledger-0"]`
	grid := p.eval(fmt.Sprintf(`document.querySelector(%q).textContent`, notInFull))
	p.click(notInFull)
	p.contains("#ledger-0 thead", "B "+grid)
	p.holds(onScreen(`document.querySelector("#account-0")`))
	p.hasNoLeftovers()
}

func partOfAStudyIsPlanned(t *testing.T, chromium browser) {
	p := chromium.open(t, "studies/slab/32x1x1", "studies/slab/4x4x2", "studies/slab/4x2x2", "studies/slab/2x2x2")
	p.contains("#runs", "Run next:")
	p.contains("#runs .copy", "dvm run ")
	p.contains("#runs .plot", "1x4x8")
	p.click("#runs .to-copy button")
	p.holds(`getSelection().toString().includes("dvm run ")`)
}

func repeatsOpenWithAdvice(t *testing.T, chromium browser) {
	p := chromium.open(t, "balance/ramp/before", "--source", "balance/ramp")
	p.want("#runs", "")
	p.holds(onScreen(`document.querySelector(".overview:not([hidden]) .advice li")`))
	p.contains(".overview", "holds for the 3 runs", "efficiency 52.8%")
	p.contains(".advice .copy", "CoordWeightList2=")
	p.contains(".advice .plot", "Before", "After")
}

func versionsMakeAHistory(t *testing.T, chromium browser) {
	for _, paths := range [][]string{
		{"cases/history"}, {"cases/history/v1", "cases/history/v2", "cases/history/v3", "cases/history/v4"},
	} {
		p := chromium.open(t, paths...)
		p.contains("#runs .verdict", "From v3 on", "heat.f:16 PAR")
		p.contains("#runs .plot", "a lasting step")
		p.click("#runs .verdict a")
		p.want("#detail h2", "heat.f:16 PAR")
		p.contains("#which-run", "v3/")
		p.click("#table-0 tbody tr:nth-child(3) a")
		p.holds(`/v[23]\//.test(document.querySelector("#run").value)`)
	}
	chromium.open(t, "--trend", "faults/clean/before").contains("#runs", "3 versions")
}

func weakScalingShows(t *testing.T, chromium browser) {
	chromium.open(t, "studies/weak").contains("#runs .warning", "--weak")
	p := chromium.open(t, "--weak", "studies/weak")
	p.contains("#runs", "Weak scaling", "76.8%", "dvm run 8 4")
	p.want("#runs .warning", "")
}

func comparisonLeads(t *testing.T, chromium browser) {
	p := chromium.open(t, "faults/uneven-loop/before", "faults/uneven-loop/after")
	p.contains("#runs", "B takes 37.0% less time than A, which is beyond noise")
	p.holds(`!document.querySelector("#runs .plot")`)
	p.want("#runs .sentence a", "plate.f:15→17 PAR")
	p.click("#table-1 tbody tr:nth-child(2) a")
	p.want("#detail h2", "plate.f:17 PAR")
	p.contains("#which-run", "In B: after")
	p.holds(onScreen(`document.querySelector("#which-run")`))
	p.click("#which-run button")
	p.want("#detail h2", "plate.f:15 PAR")
	p.contains("#which-run", "In A: before")
}
