package html_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/dvmstat/dvmstat/internal/base/text"
	"github.com/dvmstat/dvmstat/internal/dev/corpus"
	"github.com/dvmstat/dvmstat/statfile"
)

// pointAt moves the mouse to a share of the timeline's width, and pixels from its top.
func (p *tab) pointAt(share, down float64) (x, y float64) {
	const labels = 72
	var width float64
	fmt.Sscan(p.eval(`document.querySelector("#calls").clientWidth`), &width)
	x, y = p.placeOn("#calls", labels+share*(width-labels), down)
	p.do(chromedp.MouseEvent("mouseMoved", x, y))
	return x, y
}

func startsAreEstimated(t *testing.T, chromium browser) {
	p := chromium.open(t, heat)
	p.pointAt(0.16, 10)
	p.contains("#timeline-readout", "rank 0 (vm): the start of Reduction returned at", "66.9 ms is an estimate")
	p.pointAt(0.16, 50) // rank 1 is the late one, and still computes
	p.contains("#timeline-readout", "rank 1 (vm)", "no stamped call")
	p.contains("#timeline-notes", "do not show who came late")
}

func timelineAnswers(t *testing.T, chromium browser) {
	p := chromium.open(t, heat)
	const top = `document.querySelector("#calls").getBoundingClientRect().top`
	const picture = `document.querySelector("#calls").toDataURL()`
	whole, shadows := p.eval(picture), p.pixelsOf(statfile.OpShadow)
	if p.pixelsOf(statfile.OpIO) < 4*7*20 {
		t.Error("the calls of I/O, which take microseconds, have vanished")
	}
	p.press("#calls", "++")
	if p.eval(picture) == whole {
		t.Error("zooming changes nothing")
	}
	p.click("#zoom-reset")
	if p.eval(picture) != whole {
		t.Error("the whole run looks different after zooming")
	}
	for _, hash := range []string{"#op=2", "#interval=7", "#rank=1"} {
		p.load(hash)
		picked := p.pixelsOf(statfile.OpShadow)
		if picked == 0 || hash != "#op=2" && picked >= shadows ||
			hash != "#rank=1" && p.pixelsOf(statfile.OpReduction) > 0 {
			t.Errorf("%s picks out %d of %d pixels of shadows, or reductions too", hash, picked, shadows)
		}
	}

	p.load("")
	x, y := p.pointAt(0.16, 10)
	before := p.eval(top)
	p.do(chromedp.MouseClickXY(x, y))
	p.want(chosenID, "9")
	p.contains("#timeline-call", "marked on 4 ranks", "rank 1 (vm) came last to the reductions")
	p.holds("Math.abs(" + top + " - " + before + ") < 1") // a page scrolls by whole pixels
	p.holds(`document.querySelector("#calls").dispatchEvent(new WheelEvent("wheel", {deltaY: 100, cancelable: true}))`)
	p.press("#calls", kb.ArrowRight)
	p.contains("#timeline-readout", "rank 0 (vm): Reduction wait from 260.", "in heat.fdv:38 PAR")
	p.contains("#timeline-call", "marked on 4 ranks", "it waits least in them, 9.29 ms")
	call := p.text("#timeline-call")
	for _, rank := range []int{1, 2, 3, 3} {
		p.press("#calls", kb.ArrowDown)
		p.contains("#timeline-readout", fmt.Sprintf("rank %d (vm): Reduction wait", rank))
		p.want("#timeline-call", call)
	}

	for _, bad := range []string{"3-1", "2-9", "x"} {
		p.choose("#rank-range", fmt.Sprintf("value = %q", bad))
		p.contains("#range-error", "within 0-3")
	}
	p.choose("#rank-range", `value = "1-2"`)
	p.want("#range-error", "")
	p.holds(`location.hash.includes("first=1&last=2")`)
}

func timelineSaysItsLimits(t *testing.T, chromium browser) {
	p := chromium.open(t, "smallbuff-amd64.sts.gz+")
	p.contains("#timeline-notes", "Recording stopped at the red mark on ranks 0-1")
	p.pointAt(0.95, 10)
	p.contains("#timeline-readout", "not recorded")

	p = chromium.open(t, corpus.Save(t, corpus.Tangle(1100, 40)))
	p.contains("#timeline-notes", "summed in bins of", "statconv --to trace -o trace.json ")
	p.press("#calls", kb.ArrowRight)
	p.contains("#timeline-readout", "not one call")

	p = chromium.open(t, "cases/clock-step.sts.gz+")
	p.contains("#timeline-notes", "many may not be seen")
	p.holds(`!document.body.innerText.includes("Every recorded call")`)

	chromium.open(t, "nosync-amd64.sts.gz+").contains("#timeline", "IsTimeVariation=1")
}

func lastToEnterIsNamed(t *testing.T, chromium browser) {
	f := corpus.Load(t, "collectives-amd64")
	_, calls := corpus.WithCalls(t, "run", f)
	var entries []time.Duration // into each rank's first call
	corpus.Check(t, calls.Finish(corpus.Analyze(t, f)))
	for _, track := range calls.Tracks {
		for span := range track.Calls.All {
			entries = append(entries, span.Begin)
			break
		}
	}
	first, last := slices.Min(entries), slices.Max(entries)
	p := chromium.open(t, "collectives-amd64.sts.gz+")
	for range 3 {
		p.press("#calls", kb.ArrowRight)
		if strings.Contains(p.text("#timeline-call"), "Last to enter") {
			break
		}
	}
	p.contains("#timeline-call", fmt.Sprintf("Last to enter: rank %d (vm), %s after rank %d",
		slices.Index(entries, last), text.Seconds((last-first).Seconds()), slices.Index(entries, first)))
}
