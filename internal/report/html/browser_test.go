package html_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"

	"github.com/dvmstat/dvmstat/internal/dev/clitest"
	"github.com/dvmstat/dvmstat/internal/dev/corpus"
	"github.com/dvmstat/dvmstat/statfile"
)

// browser is headless Chromium, and the commands that make its pages.
type browser struct {
	ctx context.Context
	bin string
}

func startBrowser(t testing.TB) browser {
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(clitest.Need(t, "chromium")),
		chromedp.WindowSize(1400, 1000),
		chromedp.DisableGPU, chromedp.Flag("disable-component-update", true), chromedp.Flag("disable-quic", true),
		chromedp.WSURLReadTimeout(time.Minute))
	if os.Geteuid() == 0 { // it refuses to start as root otherwise
		options = append(options, chromedp.NoSandbox)
	}
	ctx, stop := chromedp.NewExecAllocator(context.Background(), options...)
	t.Cleanup(stop)
	ctx, stop = chromedp.NewContext(ctx)
	t.Cleanup(stop)
	corpus.Check(t, chromedp.Do(ctx))
	return browser{ctx: ctx, bin: clitest.Build(t)}
}

// makePage runs statdump html in testdata, and returns the page's path.
func makePage(t testing.TB, bin string, args ...string) string {
	path := filepath.Join(t.TempDir(), "report.html")
	clitest.Exec(t, corpus.Testdata(""), nil, filepath.Join(bin, "statdump"),
		append([]string{"html", "-o", path}, args...)...).Want(t, 0)
	return path
}

// tab is a report in the browser.
type tab struct {
	t   testing.TB
	ctx context.Context
	url string

	mutex     sync.Mutex
	incidents []string // console messages, exceptions and requests
}

// open shows a page. The test fails at its end if the page had an incident.
func (b browser) open(t testing.TB, args ...string) *tab {
	url := "file://" + filepath.ToSlash(makePage(t, b.bin, args...))
	ctx, stop := chromedp.NewContext(b.ctx)
	ctx, expire := context.WithTimeout(ctx, time.Minute)
	p := &tab{t: t, ctx: ctx, url: url}
	t.Cleanup(func() {
		defer expire()
		defer stop()
		if incidents := p.takeIncidents(); len(incidents) > 0 {
			t.Errorf("the page did this:\n%s", strings.Join(incidents, "\n"))
		}
	})
	corpus.Check(t, chromedp.Listen(ctx, p.observe))
	p.do(chromedp.Navigate(url))
	return p
}

// load opens an address afresh, as a link from elsewhere does.
func (p *tab) load(hash string) {
	p.do(chromedp.Navigate("about:blank"), chromedp.Navigate(p.url+hash))
}

// travel goes back or forward in the history.
func (p *tab) travel(steps int) {
	p.eval(fmt.Sprintf(`new Promise(done => { addEventListener("popstate", done); history.go(%d); })`, steps))
}

func (p *tab) observe(event any) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	switch e := event.(type) {
	case *runtime.EventConsoleAPICalled:
		p.incidents = append(p.incidents, fmt.Sprint("console.", e.Type))
	case *runtime.EventExceptionThrown:
		p.incidents = append(p.incidents, "exception "+e.ExceptionDetails.Exception.Description)
	case *log.EventEntryAdded:
		p.incidents = append(p.incidents, "log "+e.Entry.Text)
	case *network.EventRequestWillBeSent:
		if !strings.HasPrefix(e.Request.URL, p.url) {
			p.incidents = append(p.incidents, "request "+e.Request.URL)
		}
	}
}

func (p *tab) takeIncidents() (incidents []string) {
	p.eval(`new Promise(done => setTimeout(done, 50))`)
	p.mutex.Lock()
	defer p.mutex.Unlock()
	incidents, p.incidents = p.incidents, nil
	return incidents
}

// do acts as a user does, and waits for the page to draw.
func (p *tab) do(actions ...chromedp.Action[chromedp.Void]) {
	p.t.Helper()
	corpus.Check(p.t, chromedp.Do(p.ctx, actions...))
	p.eval(`new Promise(done => requestAnimationFrame(() => done()))`)
}

func (p *tab) click(selector string) {
	p.t.Helper()
	p.holds(fmt.Sprintf(`document.querySelector(%q)?.checkVisibility()`, selector)) // or Click would wait for it
	p.do(chromedp.Click(chromedp.CSS(selector)))
}

// holds ends the test unless an expression is true.
func (p *tab) holds(expression string) {
	p.t.Helper()
	if got := p.eval(expression); got != "true" {
		p.t.Fatalf("%s is %s", expression, got)
	}
}

// choose picks an option of a list by its value or its position.
func (p *tab) choose(selector, assignment string) {
	p.eval(fmt.Sprintf(`(list => { list.%s; list.dispatchEvent(new Event("change")); })(document.querySelector(%q))`,
		assignment, selector))
}

// onScreen is an expression: all of an element's width, and its top, are in view.
func onScreen(element string) string {
	return `(r => r.width > 0 && r.left >= 0 && r.right <= innerWidth && r.top >= 0 && r.top < innerHeight)(` +
		element + `.getBoundingClientRect())`
}

// placeOn returns a point on the screen, at pixels from the corner of an element.
func (p *tab) placeOn(selector string, x, y float64) (float64, float64) {
	var left, top float64
	fmt.Sscan(p.eval(fmt.Sprintf(`(e => (e.scrollIntoView({block: "nearest"}), e.getBoundingClientRect().left `+
		`+ " " + e.getBoundingClientRect().top))(document.querySelector(%q))`, selector)), &left, &top)
	return left + x, top + y
}

// pixelsOf returns how many pixels of the timeline have the colour of an operation in full.
func (p *tab) pixelsOf(op statfile.Operation) (pixels int) {
	fmt.Sscan(p.eval(fmt.Sprintf(`(() => {
		const canvas = document.querySelector("#calls");
		const copy = new OffscreenCanvas(canvas.width, canvas.height).getContext("2d");
		copy.drawImage(canvas, 0, 0);
		const d = copy.getImageData(0, 0, canvas.width, canvas.height).data;
		const want = parseInt(getComputedStyle(canvas).getPropertyValue("--op%d").slice(1), 16);
		let n = 0;
		for (let i = 0; i < d.length; i += 4) n += (d[i] << 16 | d[i + 1] << 8 | d[i + 2]) === want;
		return n;
	})()`, op)), &pixels)
	return pixels
}

func (p *tab) press(selector, keys string) {
	p.t.Helper()
	p.do(chromedp.Focus(chromedp.CSS(selector)), chromedp.KeyEvent(keys))
}

func (p *tab) eval(expression string) string {
	p.t.Helper()
	return corpus.Must(chromedp.Run(p.ctx,
		chromedp.Evaluate[string]("(async () => String(await ("+expression+")))()", chromedp.EvalAwaitPromise)))(p.t)
}

// text returns the text of the visible elements that match, with commas between them.
func (p *tab) text(selector string) string {
	p.t.Helper()
	return p.eval(fmt.Sprintf(
		`[...document.querySelectorAll(%q)].filter(e => e.checkVisibility()).map(e => e.innerText ?? `+
			`e.textContent)`, selector))
}

func (p *tab) want(selector, text string) {
	p.t.Helper()
	if got := p.text(selector); got != text {
		p.t.Errorf("%s shows %q, want %q", selector, got, text)
	}
}

func (p *tab) contains(selector string, words ...string) {
	p.t.Helper()
	clitest.Contains(p.t, p.text(selector), words...)
}

// emulatePrint applies the styles for paper, as the print dialog does. Chromium may tell the page of that only
// some frames later. It tells the page's own listener, which is older, before this one.
func (p *tab) emulatePrint() {
	p.eval(`void (window.printed = new Promise(done => {
		(window.printMedia = matchMedia("print")).onchange = () => done();
	}))`)
	corpus.Must(chromedp.Call(p.ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Media: "print"}))(p.t)
	p.eval("window.printed")
	p.do()
}
