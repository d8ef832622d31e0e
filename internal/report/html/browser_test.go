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

	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"

	"github.com/dvmstat/dvmstat/internal/dev/clitest"
	"github.com/dvmstat/dvmstat/internal/dev/corpus"
	"github.com/dvmstat/dvmstat/statfile"
)

// startBrowser starts headless Chromium for the length of the test.
func startBrowser(t *testing.T) context.Context {
	if testing.Short() {
		t.Skip("needs a browser")
	}
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(clitest.Need(t, "chromium")), chromedp.WindowSize(1400, 1000),
		chromedp.DisableGPU, chromedp.Flag("disable-component-update", true), chromedp.Flag("disable-quic", true), chromedp.WSURLReadTimeout(time.Minute))
	if os.Geteuid() == 0 { // it refuses to start as root otherwise
		options = append(options, chromedp.NoSandbox)
	}
	ctx, stop := chromedp.NewExecAllocator(context.Background(), options...)
	t.Cleanup(stop)
	ctx, stop = chromedp.NewContext(ctx)
	t.Cleanup(stop)
	corpus.Check(t, chromedp.Do(ctx))
	return ctx
}

// tab is a report in the browser.
type tab struct {
	t   *testing.T
	ctx context.Context

	mutex     sync.Mutex
	incidents []string // console messages, exceptions and requests
}

// open shows a report. The test fails at its end if the page had an incident.
func open(t *testing.T, browser context.Context, files ...*statfile.File) *tab {
	path := filepath.Join(t.TempDir(), "report.html")
	corpus.Check(t, os.WriteFile(path, []byte(render(t, files...)), 0o666))
	ctx, stop := chromedp.NewContext(browser)
	ctx, expire := context.WithTimeout(ctx, 2*time.Minute)
	p := &tab{t: t, ctx: ctx}
	t.Cleanup(func() {
		if incidents := p.takeIncidents(); len(incidents) > 0 {
			t.Errorf("the page did this:\n%s", strings.Join(incidents, "\n"))
		}
		stop()
		expire()
	})
	corpus.Check(t, chromedp.Listen(ctx, p.observe))
	p.do(chromedp.Navigate("file://" + filepath.ToSlash(path)))
	return p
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
		if !strings.HasSuffix(e.Request.URL, "/report.html") {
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
	p.do(chromedp.Click(chromedp.CSS(selector)))
}

func (p *tab) press(selector, keys string) {
	p.t.Helper()
	p.do(chromedp.Focus(chromedp.CSS(selector)), chromedp.KeyEvent(keys))
}

func (p *tab) eval(expression string) string {
	p.t.Helper()
	return corpus.Must(chromedp.Run(p.ctx, chromedp.Evaluate[string]("(async () => String(await ("+expression+")))()", chromedp.EvalAwaitPromise)))(p.t)
}

// text returns the text of the visible elements that match, with commas between them.
func (p *tab) text(selector string) string {
	p.t.Helper()
	return p.eval(fmt.Sprintf(`[...document.querySelectorAll(%q)].filter(e => e.checkVisibility()).map(e => e.innerText ?? e.textContent)`, selector))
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
