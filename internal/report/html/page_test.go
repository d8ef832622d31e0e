package html_test

import (
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/dvmstat/dvmstat/internal/dev/clitest"
	"github.com/dvmstat/dvmstat/internal/dev/corpus"
)

const (
	unevenLoop = "faults/uneven-loop/before/r1.gz+"
	heat       = "heat-s390x.sts.gz+"
	ids        = "#tree td:first-child"
	chosenID   = `#tree [aria-selected="true"] td:first-child`
)

func TestInChromium(t *testing.T) {
	chromium := startBrowser(t)
	for name, test := range map[string]func(*testing.T, browser){
		"incidents": incidentsAreNoticed, "names": namesStayText, "advice": adviceLeads, "sweep": sweepLeads,
		"history": addressHoldsTheState,
	} {
		t.Run(name, func(t *testing.T) { test(t, chromium) })
	}
}

func TestEveryViewInChromium(t *testing.T) {
	clitest.Slow(t, "opens many pages")
	chromium := startBrowser(t)
	for name, test := range map[string]func(*testing.T, browser){
		"every file": everyFileShows, "odd runs": oddRunsShow,
		"source": sourceFollows, "GPUs": gpusLead, "real GPUs": realGPUsLead, "tree": treeKeepsTheChoice,
		"flame": flameFollows,
		"ranks": ranksAreHonest, "many ranks": oneSlowRankShows, "starts": startsAreEstimated,
		"timeline": timelineAnswers, "limits": timelineSaysItsLimits, "latecomer": lastToEnterIsNamed,
		"paper": printsWhole, "phone": fitsAPhone,
	} {
		t.Run(name, func(t *testing.T) { test(t, chromium) })
	}
}

func incidentsAreNoticed(t *testing.T, chromium browser) {
	p := chromium.open(t, heat)
	p.eval(`console.error("x"), setTimeout(() => missing()), new Image().src = "beside.png"`)
	clitest.Contains(t, strings.Join(p.takeIncidents(), " "), "console.error", "missing is not defined", "beside.png")
}

func (p *tab) hasNoLeftovers() {
	p.t.Helper()
	text := p.text("main")
	if strings.Contains(text, "NaN") || strings.Contains(text, "undefined") || strings.Contains(text, "[object") ||
		strings.Contains(text, "null") {
		p.t.Errorf("the page shows a script's leftovers:\n%s", text)
	}
}

func everyFileShows(t *testing.T, chromium browser) {
	for _, file := range append(corpus.Local(), corpus.Outside()...) {
		t.Run(file.Name, func(t *testing.T) {
			p := chromium.open(t, file.Path)
			p.hasNoLeftovers()
			p.click("#tree tbody tr:last-child td")
			p.contains("#detail", "Ranks", "Collective operations")
			p.hasNoLeftovers()
		})
	}
}

func namesStayText(t *testing.T, chromium browser) {
	const attack = `</script><!--<img src=x onerror="alert(1)">`
	made := corpus.Load(t, "accel-amd64")
	for _, p := range made.Processes {
		p.Host = attack
		p.Platform = attack
		p.Devices[0].Name = attack
		p.Intervals[0].Source = attack
		p.Intervals[2].Source = attack
	}
	p := chromium.open(t, "odd-names.sts.gz+", corpus.Save(t, made))
	p.contains("#ranks", `node<0>&\xff`)
	for _, iv := range corpus.Analyze(t, corpus.Load(t, "odd-names")).Intervals[1:] {
		p.holds(fmt.Sprintf(`[...document.querySelectorAll("#tree [title]")].some(e => e.title === %s)`,
			corpus.Must(json.Marshal(iv.String()))(t)))
	}
	p.choose("#run", "selectedIndex = 1")
	for _, selector := range []string{"#runs", ".overview", "#flame", "#tree", "#ranks", "#detail summary"} {
		p.contains(selector, attack)
	}
	p.holds(`document.querySelectorAll("img, h1 b, td b, script").length === 2`)
}

func oddRunsShow(t *testing.T, chromium browser) {
	f := corpus.Tree(20, 3, corpus.Siblings)
	f.Processes[1].Intervals[1].Times[0].Productive = math.NaN()
	chromium.open(t, corpus.Save(t, f)).contains("main", "NaN or infinite", "efficiency n/a")

	p := chromium.open(t, corpus.Save(t, corpus.Tree(1, 8000, corpus.Chain)))
	p.click("#unfold")
	p.contains("#intervals", "Rows 1 to 100 of", "did not fit this page")
	p.load("#interval=3000")
	p.want(chosenID, "3000")
	p.contains("#flame .chosen", "made.c:3000")
}

func adviceLeads(t *testing.T, chromium browser) {
	p := chromium.open(t, unevenLoop)
	p.holds(onScreen(`document.querySelector(".advice li")`))
	p.click(".advice a")
	p.want("#detail h2", "plate.f:15 PAR")
	p.want("#ranks .named td:first-child", "3,7,11")
	p.contains("#spread", "Most on rank 7")
	p.contains("#hosts", "node3")
	p.holds(onScreen(`document.activeElement`) + ` && document.activeElement.id === "detail"`)
	// The source lies beside the run, but was not asked for.
	p.holds(`!document.documentElement.outerHTML.includes("SHADOW_RENEW") && document.querySelector("#source").hidden`)
}

func sourceFollows(t *testing.T, chromium browser) {
	p := chromium.open(t, heat, "--source", "programs")
	p.contains(".advice pre", "29: !DVM$ PARALLEL")
	p.contains("#listing .warning", "1. runtime overhead")
	p.click(`#tree [data-id="9"]`)
	p.contains("#listing .chosen", "38 !DVM$ PARALLEL", "REDUCTION")
	p.click(`#listing [data-key="line29"]`)
	p.want(chosenID, "7")
}

func gpusLead(t *testing.T, chromium browser) {
	p := chromium.open(t, "accel-amd64.sts.gz+")
	p.click("#detail details:nth-of-type(2) summary")
	p.contains("#detail", "Threads", "rank 0, device 0 (Test Device A)", "Kernel executions 4 10.0 ms")

	p = chromium.open(t, "cases/no-region.sts.gz+")
	p.contains(".verdict", "Threads: 2 per process")
	p.click(".verdict a")
	p.holds(`document.querySelector("#figure").value === "threads"`)
	p.contains("#tree thead", "Σ threads")
}

func realGPUsLead(t *testing.T, chromium browser) {
	p := chromium.open(t, corpus.Public(t, "bt-gpu/2x2x2.sts.gz+"))
	p.click(`#tree th:nth-child(7) button`)
	p.contains(`#tree [aria-sort="descending"]`, "Σ GPU")
	p.contains("#tree tbody tr:nth-child(4)", "x_solve_mpi.fdv:32 PAR")
	p.click(".advice a")
	p.want("#ranks .named td:first-child", "4,5,6,7")
	p.holds(`document.querySelector("#figure").value.startsWith("own waiting for edges")`)
	p.click(".verdict a")
	p.holds(`document.querySelector("#figure").value === "GPU, productive"`)
}

func treeKeepsTheChoice(t *testing.T, chromium browser) {
	p := chromium.open(t, "split-amd64.sts.gz+")
	p.want(".overview .headline dd", "172 ms,7.5%,955 ms,86.6%")
	p.contains(".overview .headline", "lost, summed over 6 ranks")
	p.click(`#tree th:nth-child(3) button`)
	p.want(ids, "0,1,2,4,3")
	p.click(`#tree [data-id="4"]`)
	p.contains("#detail-head", "on 4 of 6 processes")
	p.want("#ranks td:first-child", "2,3,4,5")
	p.click("#fold")
	p.want(chosenID, "4")
	p.click(`#tree [data-id="1"] .twisty`)
	p.want(ids, "0,1")
	p.want(chosenID, "1")
	p.press(`#tree [tabindex="0"]`, kb.ArrowRight+kb.ArrowDown)
	p.want("#detail h2", "split.fdv:14 USER -5")
	p.holds(`document.activeElement.dispatchEvent(new KeyboardEvent("keydown", {key: "ArrowLeft", altKey: ` +
		`true, bubbles: true, cancelable: true}))`)

	p = chromium.open(t, heat)
	for query, want := range map[string]string{
		"USER 2": "4", "user 1": "1", "#9": "9", "13": "13", "29 par": "7,11", "line 29": "7,11", "line 39": "9,13",
		"no such": "",
	} {
		p.eval(fmt.Sprintf(
			`(f => { f.value = %q; f.dispatchEvent(new Event("input")); })(document.querySelector("#filter"))`, query))
		p.want("#tree tbody tr:not(.context) td:first-child", want)
		p.want(chosenID, "0")
	}
}

func flameFollows(t *testing.T, chromium browser) {
	p := chromium.open(t, heat)
	p.click(`#flame [data-id="9"]`)
	p.want("#flame .chosen", "heat.fdv:38 PAR · 211 ms")
	p.contains(`#tree [aria-selected="true"]`, "211 ms")
	p.click("#flame-in")
	p.contains("#flame-zoom", "Zoomed to heat.fdv:38 PAR")
	p.click(`#tree [data-id="13"]`)
	p.contains("#flame-zoom", "Zoomed to heat.fdv:26 SEQ")
	p.contains("#flame .chosen", "157 ms")
	p.click("#flame-out")
	p.want("#flame-zoom", "The whole run.")
}

func ranksAreHonest(t *testing.T, chromium browser) {
	p := chromium.open(t, "cases/uneven-128.sts.gz+")
	p.click(".advice a")
	p.contains("#rank-part", "Most on rank 103 (node25)", "own work 0 s 22.5 ms", "16×8 grid", "part the hosts")
	p.press("#heat-map", kb.ArrowRight+kb.ArrowDown+kb.ArrowRight)
	p.contains("#heat-readout", "rank 9 (node2): own work", "productive", "serial", "communication", "idle",
		"imbalance")
	p.want("#ranks .chosen td:first-child", "9")
	p.click(`#tree [data-id="0"]`)
	p.choose("#figure", `value = "wall time"`)
	p.contains("#rank-part", "wall time 0 s 31.8 ms")

	even := corpus.Tree(16, 1, corpus.Chain)
	even.Processes[2].Intervals[0].Times[0].Lost += 1e-5
	chromium.open(t, corpus.Save(t, even)).contains("#spread", "No rank stands out")
}

func oneSlowRankShows(t *testing.T, chromium browser) {
	f := corpus.Widen(corpus.Load(t, "heat-s390x"), 1024)
	slow := f.Processes[777]
	slow.Intervals = slices.Clone(slow.Intervals)
	slow.Intervals[7].Times = slices.Clone(slow.Intervals[7].Times)
	slow.Intervals[7].Times[0].Productive += 2
	p := chromium.open(t, corpus.Save(t, f))
	p.click(".advice a")
	p.contains("#spread", "Most on rank 777")
	p.want("#ranks .named td:first-child", "777")
	p.contains("#timeline-view", "2 ranks to a line")
	p.pointAt(0.11, 388.5)
	p.contains("#timeline-readout", "ranks 776–777")
}

func sweepLeads(t *testing.T, chromium browser) {
	p := chromium.open(t, "sweeps/stencil/8x4", "sweeps/stencil/2x2", "sweeps/stencil/1x1", "sweeps/stencil/4x2")
	p.contains("#runs", "Fastest: 8x4", "against 1x1", "Scaling by loop", "On 64 processes: about",
		"On 128 processes: about")
	p.contains("#runs .plot", "plate.f: time", "plate.f: speed-up", "plate.f: scaling efficiency")
	p.click("#table-1 th:last-child button")
	p.click("#table-1 th:last-child button")
	p.click("#table-1 tbody tr:first-child td:last-child")
	p.want("#detail h2", "plate.f:14 SEQ")
	p.click("#table-0 tbody tr:nth-child(2) a")
	p.contains(".overview", "4 processes")
}

func addressHoldsTheState(t *testing.T, chromium browser) {
	p := chromium.open(t, "heat-ppc32.sts.gz+", heat, "split-amd64.sts.gz+")
	const shown = "#detail-head, #timeline-view, .overview > .note, #flame-zoom"
	var seen []string
	for _, act := range []func(){
		func() {}, func() { p.choose("#run", "selectedIndex = 2") }, func() { p.click(`#tree [data-id="4"]`) },
		func() { p.click("#zoom-in") }, func() { p.click("#flame-in") },
	} {
		act()
		seen = append(seen, p.text(shown)+p.eval(`document.querySelector("#run").value`))
	}
	last := len(seen) - 1
	want := func(step int) {
		t.Helper()
		got := p.text(shown) + p.eval(`document.querySelector("#run").value`)
		if got != seen[step] || step > 0 && got == seen[step-1] {
			t.Errorf("step %d shows\n%s\nnot\n%s", step, got, seen[step])
		}
	}
	p.click("#detail .term")
	p.travel(-1)
	for step := last; step > 0; step-- {
		want(step)
		p.travel(-1)
	}
	want(0)
	p.travel(last)
	p.do(chromedp.Reload())
	want(last)
	p.load(p.eval("location.hash"))
	want(last)
	p.load("#run=99&interval=-3&figure=__proto__&span=0&first=5&last=1&op=7&advice=9")
	p.hasNoLeftovers()
}

func printsWhole(t *testing.T, chromium browser) {
	p := chromium.open(t, "cases/uneven-128.sts.gz+")
	const background = `getComputedStyle(document.querySelector("section")).backgroundColor`
	const picture = `document.querySelector("#calls").toDataURL()`
	light := p.eval(picture)
	p.press("#theme", kb.Enter)
	if p.eval(background) == "rgb(255, 255, 255)" || p.eval(picture) == light {
		t.Error("the dark theme is white")
	}
	p.emulatePrint()
	p.holds(background + ` === "rgb(255, 255, 255)"`)
	p.want("input, .toolbar button, header button, th button", "")
	p.holds(`[".bar span", "#flame div", ".legend i"].every(s => ` +
		`getComputedStyle(document.querySelector(s)).printColorAdjust === "exact")`)
	p.holds(`[...document.querySelectorAll(".scroll")].every(e => getComputedStyle(e).overflow === ` +
		`"visible") && !document.querySelector("details:not([open])")`)
	p.holds(`document.querySelectorAll("#ranks tbody tr").length === 128`)
}

func fitsAPhone(t *testing.T, chromium browser) {
	p := chromium.open(t, "accel-amd64.sts.gz+")
	p.do(chromedp.EmulateViewport(375, 600))
	p.eval(`document.querySelectorAll("#detail details").forEach(d => d.open = true)`)
	p.holds(`document.querySelector("#device0 th:last-child").getBoundingClientRect().right <= innerWidth`)

	p = chromium.open(t, heat, "--source", "programs")
	p.do(chromedp.EmulateViewport(375, 600))
	p.holds(`document.documentElement.scrollWidth <= innerWidth`)
	p.holds(`[...document.querySelectorAll("#tree td, #ranks td")].every(e => ` +
		`e.getBoundingClientRect().right <= innerWidth && e.scrollWidth <= e.clientWidth + 1)`)
	p.contains("#ranks thead", "rank", "host", "wall time", "imbalance")
	p.eval(`document.querySelector("#ranks tbody tr:nth-child(2)").scrollIntoView()`)
	p.holds(`Math.abs(document.querySelector("#ranks thead").getBoundingClientRect().top) < 1`)
	p.holds(`document.querySelector("#listing .code").clientWidth > 280`)
	p.click(".advice a")
	p.holds(onScreen("document.activeElement"))
	for _, keys := range []string{kb.End, kb.ArrowUp, kb.Home} {
		p.press(`#tree [tabindex="0"]`, keys)
		p.holds(`(r => document.activeElement.contains(document.elementFromPoint(r.left + 9, r.top + ` +
			`r.height / 2)))(document.activeElement.getBoundingClientRect())`)
	}
}
