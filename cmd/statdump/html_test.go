package main

import (
	"html"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/dvmstat/dvmstat/internal/dev/clitest"
	"github.com/dvmstat/dvmstat/internal/dev/corpus"
)

var tag = regexp.MustCompile(`<[^>]*>`)

// wordsOf returns what a page shows without its scripts.
func wordsOf(page string) string {
	body, _, _ := strings.Cut(page[strings.Index(page, "<body>"):], "<script")
	return html.UnescapeString(tag.ReplaceAllString(body, " "))
}

func TestAPageHasTheTerminalsNotesAndNoPath(t *testing.T) {
	var paths []string
	for _, pattern := range []string{
		"*.sts*", "cases/*.gz+", "faults/*/before", "faults/*/whole.gz+", "edits/*/before", "regions/*/*",
		"balance/*/before", "studies/*/4x4", "expected/heat-s390x.pa*", "expected/*.viewer.json",
	} {
		paths = append(paths, corpus.Must(filepath.Glob(corpus.Testdata(pattern)))(t)...)
	}
	for _, f := range corpus.Outside() {
		if !f.Large() {
			paths = append(paths, f.Path)
		}
	}
	commands, patches := 0, 0
	for _, path := range paths {
		folder := filepath.Dir(path)
		if filepath.Ext(path) == "" {
			folder = path
		}
		for _, args := range [][]string{{path}, {path, "--source", folder}} {
			page := pageOf(t, args...)
			words := wordsOf(page)
			if strings.Contains(page, filepath.Dir(filepath.Dir(path))) || strings.Contains(words, `:\n`) {
				t.Errorf("%v has an absolute path, or an escaped line end", args)
			}
			patches += strings.Count(words, "statdump patch .")
			for _, note := range adviceOn(t, args...).Notes {
				// A page names a missing source without its folders. Without one, it may part the losses otherwise.
				if strings.Contains(note, "--source") || len(args) == 1 && strings.Contains(note, "is noise") {
					continue
				}
				clitest.Contains(t, words, strings.Join(strings.Fields(note), " "))
				if _, command, has := strings.Cut(note, ":\n"); has {
					clitest.Contains(t, page, `<pre class="copy">`+command+"</pre>")
					commands++
				}
			}
		}
	}
	if commands < 10 || patches < 5 {
		t.Errorf("only %d compile commands and %d patch commands were seen", commands, patches)
	}
}

func TestAPageQuotesNoSourceUnlessAsked(t *testing.T) {
	folder := corpus.Testdata("edits/order/before")
	clitest.Contains(t, pageOf(t, folder, "--source", folder), "shadow_renew")
	page := pageOf(t, folder)
	clitest.Contains(t, page, "dvm c -noH -e1 -o order order.c")
	clitest.Lacks(t, page, "shadow_renew")
}

func TestReasonsAndMarksAgreeWithTheSentences(t *testing.T) {
	study := func(name string) string { return corpus.Testdata("studies/" + name) }
	clitest.Contains(t, statdump.OK(t, "sweep", study("seidel")), "it is as good as 16x1", "21.9% Bf pipeline")
	clitest.Contains(t, statdump.OK(t, "sweep", study("lines")), "16x1x2 91.9% a pipeline and useful work",
		"Useful work grows: on 16x1x2", "0.70 2.2% pipeline")
	// The grids of 32 processes are within the noise of each other, and those of slab are not.
	clitest.Contains(t, statdump.OK(t, "sweep", study("overlap")), "32x1 17.1% more runs are needed to tell")
	clitest.Lacks(t, statdump.OK(t, "plan", study("overlap")), "32x1 takes")
	clitest.Contains(t, statdump.OK(t, "plan", study("slab")), "32x1x1 takes")
}

func TestEfficiencyMeansOneThingOnAPage(t *testing.T) {
	page := pageOf(t, "--weak", corpus.Testdata("studies/weak"))
	together, _, _ := strings.Cut(wordsOf(page), "In full:")
	together = strings.ToLower(together)
	if all := strings.Count(together, "efficiency"); all < 3 || strings.Count(together, "scaling efficiency") < all {
		t.Errorf("a figure of several runs is called efficiency in:\n%s", together)
	}
	clitest.Lacks(t, page, `"name":"eff."`)
}

func TestTheBestOfEachCountHasItsCommand(t *testing.T) {
	page := pageOf(t, corpus.Testdata("studies/wave"))
	for _, grid := range []string{"1 1", "1 2", "1 4", "1 8", "1 16", "1 32"} {
		clitest.Contains(t, page, " "+grid+" ./wave</pre>")
	}
}

func TestTheLoopInAVerdictIsALink(t *testing.T) {
	link := regexp.MustCompile(`The main cause is in <a href="#run=\d+&amp;interval=\d+"[^>]*>heat.f:16 PAR</a>`)
	clitest.Equal(t, true, link.MatchString(pageOf(t, corpus.Testdata("cases/history"))))
}

func TestFilesThatAreSkippedForOneReasonShareASentence(t *testing.T) {
	files := map[string][]byte{}
	for _, name := range strings.Split("abcdefgh", "") {
		files[name+".gz+"] = corpus.Read(t, "sweeps/stencil/2x2/r1.gz+")
	}
	page := pageOf(t, corpus.Folder(t, files))
	clitest.Equal(t, 1, strings.Count(page, "it is a copy of"))
	clitest.Contains(t, page, "Skipped each of", "and 3 more")
}
