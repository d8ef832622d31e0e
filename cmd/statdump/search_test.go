package main

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/dvmstat/dvmstat/internal/dev/clitest"
	"github.com/dvmstat/dvmstat/internal/dev/corpus"
	"github.com/dvmstat/dvmstat/internal/dvm"
	"github.com/dvmstat/dvmstat/internal/evidence/source"
	"github.com/dvmstat/dvmstat/internal/source/edit"
	"github.com/dvmstat/dvmstat/internal/tuning/patch"
	"github.com/dvmstat/dvmstat/internal/tuning/store"
)

const (
	inlineAdvice = "Put the expression of spread"
	callLine     = "+ spread(i, j) / 8"
)

// searched is a folder in which a search has tried the edit of edits/calls, on the grid of its recorded runs.
type searched struct {
	*store.Folder
	t                *testing.T
	working          string
	baseline, winner store.Candidate
}

func newSearched(t *testing.T) *searched {
	original := corpus.Read(t, "edits/calls/before/calls.c")
	s := &searched{t: t, working: corpus.Folder(t, map[string][]byte{"calls.c": original})}
	s.Folder = corpus.Must(store.ReadFolder(filepath.Join(s.working, "results")))(t)
	corpus.Check(t, s.Prepare())
	corpus.Must(s.Begin([]string{"dvm", "run", "{grid}", "./solver"}, map[string]string{"calls.c": "1"}))(t)
	corpus.Check(t, s.KeepGiven(store.Given{
		Working: s.working, Results: s.Path, Files: map[string][]byte{"calls.c": original},
		Calls: []store.Call{{Folder: ".", Words: []string{"c", "-o", "solver", "calls.c"}}},
	}))
	edits := edit.Safe((&source.Library{Given: []string{s.working}, MaxMemory: 1 << 30}).All().Edits())
	s.baseline.Choice = dvm.Choice{Grid: []int{4, 4}, Threads: 1}
	s.winner = store.Candidate{Choice: s.baseline.Choice, Variant: edits}
	s.add(store.Trial{Request: store.Request{Candidate: s.baseline, Purpose: store.Baseline}}, "before/r1.gz+")
	s.add(store.Trial{Request: store.Request{Candidate: s.winner, Trying: s.winner.Variant.Names()}}, "after/r1.gz+")
	return s
}

func (s *searched) add(trial store.Trial, run string) {
	if run != "" {
		trial.Outcome = store.Good
	}
	corpus.Check(s.t, s.Add(&trial))
	if run != "" {
		s.write(trial.File(store.StatisticsEnding), string(corpus.Read(s.t, "edits/calls/"+run)))
	}
}

func (s *searched) write(path, content string) {
	corpus.Check(s.t, os.MkdirAll(filepath.Dir(path), 0o777))
	corpus.Check(s.t, os.WriteFile(path, []byte(content), 0o666))
}

// finish delivers a candidate, and returns its text.
func (s *searched) finish(best store.Candidate) string {
	files := corpus.Must(patch.Apply(best.Variant, func(name string) (string, bool) {
		return string(corpus.Read(s.t, "edits/calls/before/"+name)), true
	}))(s.t)
	edited, _ := files.Content("calls.c")
	for name, content := range map[string]string{
		"best.patch": files.Diff(), "best/calls.c": edited, "best/build.sh": "#!/bin/sh\ncd here\nmake solver\n",
		"best/.stattune": s.Origin + best.Variant.Key() + "\n" + best.Choice.Key(),
	} {
		s.write(filepath.Join(s.Path, name), content)
	}
	corpus.Check(s.t, s.KeepSummary(store.Summary{Title: "2 runs made", Best: &best, Paragraphs: []store.Paragraph{
		{Kind: "verdict", Text: "Best so far: 4x4, 1 s in 1 run."}, {Kind: "heading", Text: "Next"},
		{Kind: "sentence", Text: "The largest remaining loss is a guess."},
		{Kind: "sentence", Text: "Your patch /home/someone/a.patch."},
		{Kind: "sentence", Text: "To run it:"},
		{Kind: "code", Text: fmt.Sprintf("sh %s/best/run.sh   # dvmdir=/opt/dvm DVMH_NUM_THREADS=1 "+
			"/opt/dvm/bin/dvm_drv run 4 4 %s/solver", s.Path, s.working)},
	}}))
	return edited
}

// overviews returns the top of the page, and the advice on each run.
func (s *searched) overviews(flags ...string) (page, top string, runs []string) {
	page = pageOf(s.t, append(flags, s.Path)...)
	parts := strings.Split(page[:strings.Index(page, "<noscript")], `<section class="overview"`)
	return page, parts[0], parts[1:]
}

func TestThePageOfASearchHasOneWinnerAndItsRecipe(t *testing.T) {
	s := newSearched(t)
	s.winner.Variant = s.winner.Variant.With(
		edit.Change{Kind: edit.Compiler, Additions: []dvm.Variable{{Name: "PCC", Value: "-O3 -march=native -g"}}},
		edit.Change{Kind: edit.Stage, Settings: []dvm.Setting{{Name: "AcrossGroupNumber", Values: []float64{8}}}})
	s.add(store.Trial{Request: store.Request{Candidate: s.winner}}, "after/r2.gz+")
	s.add(store.Trial{Request: store.Request{Candidate: s.baseline, Bound: 1.5}, Outcome: store.Slower}, "")
	s.add(store.Trial{Request: store.Request{Candidate: s.baseline}, Outcome: store.Failed, Reason: "exit 7"}, "")
	s.add(store.Trial{Request: store.Request{Candidate: s.winner, Purpose: store.Probe}, Outcome: store.Probed}, "")
	s.finish(s.winner)
	page, top, runs := s.overviews()
	for _, code := range []string{
		"--- a/calls.c", "patch -p1 &lt; results/best.patch<", "-O3 -march=native -g<", "AcrossGroupNumber=8;<",
		"touch -c calls.c ", "DVMH_NUM_THREADS=1 dvm run 4 4 ./solver ", "sh results/best/run.sh<",
	} {
		clitest.Contains(t, top, `<pre class="copy">`+code)
	}
	clitest.Contains(t, page, "make solver<", "Trial 3, the winner: 4x4 with inline of spread", `"over 1.50 s"`,
		`"failed: exit 7"`, `"not timed"`, "slower than this", "no time that counts")
	clitest.Lacks(t, page, "Fastest", "is a guess", s.working, "/opt/dvm", "/home/someone", "not finished")
	clitest.Equal(t, 1, strings.Count(top, `class="verdict"`))
	clitest.Equal(t, false, strings.HasPrefix(runs[2], " hidden"))
	_, loss, _ := strings.Cut(top, "The largest remaining loss is ")
	clitest.Contains(t, runs[2], loss[:strings.Index(loss, "%)")])
	clitest.Lacks(t, runs[0], "<pre>") // no source was asked for
}

func TestTheRecipeWorksOutsideTheCopy(t *testing.T) {
	s := newSearched(t)
	s.finish(s.winner)
	_, top, _ := s.overviews()
	clitest.Contains(t, top, `<pre class="copy">make solver<`) // the patch makes the source newer
	clitest.Lacks(t, top, "standard input", "would override")

	s.write(filepath.Join(s.Path, "best/run.sh"), "#!/bin/sh\ncd here\ndvm run 4 4 ./solver <stattune.input\n")
	s.write(filepath.Join(s.Path, "best/build.sh"),
		"#!/bin/sh\ncd here\nPATH=\"$PWD/.stattune-dvm:$PATH\"\nmake solver\n")
	_, top, _ = s.overviews()
	clitest.Contains(t, top, "./solver &lt; results/best/stattune.input ", "would override",
		`<pre class="copy">make solver<`)
}

func TestASearchKeepsItsNamesAndItsWinnerBesideOtherRuns(t *testing.T) {
	s := newSearched(t)
	s.finish(s.winner)
	_, top, runs := s.overviews(corpus.Testdata("studies/wave"))
	clitest.Contains(t, top, "Trial 1 in ", "results, the winner: 4x4 with inline of spread")
	shown := runs[slices.IndexFunc(runs, func(run string) bool { return !strings.HasPrefix(run, " hidden") })]
	_, loss, _ := strings.Cut(top, "The largest remaining loss is ")
	clitest.Contains(t, shown, loss[:strings.Index(loss, "%)")])
}

func TestTheSummaryOfASearchIsOfItsWinner(t *testing.T) {
	s := newSearched(t)
	s.finish(s.baseline) // the edit was faster, but is not confirmed
	clitest.Contains(t, statdump.Run(s.Path).Stdout, "Took 83.4 ms")
}

func TestASearchIsComparedByItsWinnerAlone(t *testing.T) {
	s := newSearched(t)
	s.finish(s.winner)
	r := statdump.Run("compare", corpus.Testdata("edits/calls/before"), s.Path)
	clitest.Contains(t, r.Stdout, "Faster: ", "6.10 ms")
	clitest.Contains(t, r.Stderr, "this is about calls.c (with inline of spread")
}

func TestTheSerialBuildIsNotSaidToHaveThreads(t *testing.T) {
	s := newSearched(t)
	serial := store.Candidate{Choice: s.baseline.Choice, Variant: store.Variant{{Kind: edit.Serial}}}
	s.add(store.Trial{Request: store.Request{Candidate: serial}}, "before/r2.gz+")
	_, _, runs := s.overviews()
	clitest.Contains(t, runs[2], "The serial build, 1 process on ")
	clitest.Lacks(t, runs[1], "The serial build")
}

func TestAVerificationAloneNamesItsProgram(t *testing.T) {
	s := newSearched(t)
	corpus.Check(t, os.RemoveAll(filepath.Join(s.Path, "4x4-t1")))
	agrees := store.Paragraph{Kind: "verdict", Text: "Agrees."}
	corpus.Check(t, s.KeepVerification(store.Summary{Paragraphs: []store.Paragraph{agrees}}))
	clitest.Contains(t, pageOf(t, s.Path), "<title>calls.c ")
}

func TestARunHasTheSourceThatItWasBuiltFrom(t *testing.T) {
	for _, isOfVersion2 := range []bool{false, true} {
		s := newSearched(t)
		s.write(filepath.Join(s.working, "calls.c"), s.finish(s.winner)+"/* later */\n")
		if isOfVersion2 {
			corpus.Check(t, os.Remove(s.GivenPath(s.Origin)))
			s.write(filepath.Join(s.Path, "summary.json"), `{"title":"2 runs made","paragraphs":[`+
				`{"kind":"verdict","text":"Best so far: 4x4, 1 s in 1 run."}]}`)
		}
		page, top, runs := s.overviews("--source", s.working)
		clitest.Contains(t, top, "earlier build: your copy of calls.c has changed", "Trial 2, the winner")
		clitest.Contains(t, runs[0], inlineAdvice)
		clitest.Lacks(t, runs[1], inlineAdvice, "no source", "do not fit")
		listings := strings.Split(page, `"sources":[`)[1:]
		clitest.Contains(t, listings[0], callLine)
		clitest.Contains(t, listings[1], "4 * u[i][j]) / 8")
	}
}

func TestTheWinnerIsNotToldWhatTheSearchRejected(t *testing.T) {
	s := newSearched(t)
	s.finish(s.baseline)
	_, top, runs := s.overviews()
	clitest.Contains(t, top, "Trial 1, the winner: 4x4 (")
	clitest.Contains(t, runs[0], "has already tried")
	clitest.Lacks(t, runs[0], inlineAdvice)
}

func TestAnUnfinishedOrEarlierSearchSaysSo(t *testing.T) {
	s := newSearched(t)
	_, top, _ := s.overviews()
	clitest.Contains(t, top, "has not finished", "Best so far: 4x4 with inline of spread")
	probed := store.Trial{Request: store.Request{Candidate: s.winner, Purpose: store.Probe}, Outcome: store.Probed}
	probed.Arrays = &store.Check{Verdict: store.Different, Reason: "u differs"}
	s.add(probed, "")
	_, top, _ = s.overviews()
	clitest.Contains(t, top, "Best so far: 4x4, ")

	s.finish(s.baseline)
	s.add(store.Trial{Request: store.Request{Candidate: s.baseline}}, "before/r2.gz+")
	_, top, _ = s.overviews()
	clitest.Contains(t, top, "went on after this summary, for 1 more run")

	corpus.Must(s.Begin(s.Command, map[string]string{"calls.c": "2"}))(t)
	_, top, _ = s.overviews()
	clitest.Contains(t, top, "earlier build: stattune has since been given other")
	s.add(store.Trial{Request: store.Request{Candidate: s.baseline}}, "before/r3.gz+")
	_, top, _ = s.overviews()
	clitest.Contains(t, top, "An earlier search", "Its best: 4x4, 1 s", "Trial 5, the best so far")
	clitest.Equal(t, 1, strings.Count(top, "Best so far"))
}

func TestAVerificationStandsBesideASearch(t *testing.T) {
	s := newSearched(t)
	s.finish(s.winner)
	corpus.Check(t, s.KeepVerification(store.Summary{Paragraphs: []store.Paragraph{
		{Kind: "sentence", Text: "Differs: u."}, {Kind: "code", Text: "patch -p1 < " + s.Path + "/correction.patch"},
	}}))
	page, top, _ := s.overviews()
	clitest.Contains(t, top, "does not compute what the serial one does", "Differs: u.",
		"&lt; results/correction.patch")
	clitest.Lacks(t, page, s.working)
}

func TestARunIsNotToldToUseAFlagThatItHas(t *testing.T) {
	run := corpus.Read(t, "edits/order/before/r1.gz+")
	record := `{"number":1,"grid":[4,4],"threads":1,"origin":"a","outcome":"good","changes":[%s]}`
	for changes, isTold := range map[string]bool{"": true, `{"kind":"flag","flags":["-noH"]}`: false} {
		folder := corpus.Folder(t, map[string][]byte{
			"4x4-t1/001.sts.gz+": run, "4x4-t1/001.trial.json": fmt.Appendf(nil, record, changes),
		})
		clitest.Equal(t, isTold, strings.Contains(statdump.OK(t, folder), "-noH"))
	}
}

func TestACommandSaysThatItsProgramIsAGuess(t *testing.T) {
	const guess = "name in the commands is a guess"
	home := corpus.Folder(t, map[string][]byte{"bin/dvm_drv": nil})
	script := "#!/bin/sh\ndvmdir='" + home + "'\nexport DVMH_NUM_THREADS='8'\n" +
		"exec \"$dvmdir/bin/dvm_drv\" \"$@\"\n"
	corpus.Check(t, os.WriteFile(filepath.Join(home, "dvm"), []byte(script), 0o777))
	t.Setenv("PATH", home)
	study := corpus.Testdata("studies/wave")
	clitest.Contains(t, statdump.OK(t, "plan", study), guess, "dvm_drv")
	page := pageOf(t, study)
	clitest.Contains(t, page, guess, "DVMH_NUM_THREADS=1 dvm run 1 32 ./wave # your dvm script must not set")
	clitest.Lacks(t, page, home)
}

func TestAnAppliedPatchIsNotOfferedAgain(t *testing.T) {
	s := newSearched(t)
	s.write(filepath.Join(s.working, "calls.c"), s.finish(s.winner))
	_, top, _ := s.overviews()
	clitest.Contains(t, top, "already have these changes", "--- a/calls.c")
	clitest.Lacks(t, top, "patch -p1", "earlier build")
}

func TestCommandsHaveTheNameThatTheFolderHasNow(t *testing.T) {
	for name, want := range map[string]string{"old/first": "old/first", "first try": "&#39;first try&#39;"} {
		s := newSearched(t)
		s.finish(s.winner)
		moved := filepath.Join(s.working, name)
		corpus.Check(t, os.MkdirAll(filepath.Dir(moved), 0o777))
		corpus.Check(t, os.Rename(s.Path, moved))
		s.Path = moved
		s.write(filepath.Join(s.working, "calls.c"), "another text")
		_, top, _ := s.overviews()
		clitest.Contains(t, top, "sh "+want+"/best/run.sh<", name+"/best.patch", "calls.c has changed")
		clitest.Lacks(t, top, "results/best")
	}
}

func TestTheCourseSaysWhatWasTriedAndWhoWon(t *testing.T) {
	s := newSearched(t)
	s.add(store.Trial{Request: store.Request{Candidate: s.baseline, Trying: []string{"the default stages"}}},
		"before/r2.gz+")
	s.finish(s.winner)
	page, _, _ := s.overviews()
	clitest.Contains(t, page, `"the default stages"`)
	clitest.Lacks(t, page, `"a grid"`, "the search recommends")

	serial := store.Candidate{Choice: s.baseline.Choice, Variant: store.Variant{{Kind: edit.Serial}}}
	s.add(store.Trial{Request: store.Request{Candidate: serial}}, "before/r3.gz+")
	s.add(store.Trial{Request: store.Request{Candidate: serial}, Outcome: store.Differs}, "")
	s.finish(s.baseline)
	page, _, _ = s.overviews()
	clitest.Contains(t, page, "but the search recommends 4x4.", "it and the parallel build compute different")
}

func TestTheGridsOfASearchAreNoVersions(t *testing.T) {
	s := newSearched(t)
	other := store.Candidate{Choice: dvm.Choice{Grid: []int{16, 1}, Threads: 1}}
	s.add(store.Trial{Request: store.Request{Candidate: other}}, "before/r2.gz+")
	statdump.Run("trend", s.Path).Want(t, 0, "this is a folder of stattune")
}

func TestAVerificationOfTheSameSourcesOutdatesNoSearch(t *testing.T) {
	for added, isSame := range map[string]bool{"": true, "/* later */": false} {
		s := newSearched(t)
		s.finish(s.winner)
		given := *s.Given(s.Origin)
		given.Files["calls.c"] = append(given.Files["calls.c"], added...)
		corpus.Must(s.Begin(s.Command, map[string]string{"--build": "another"}))(t)
		corpus.Check(t, s.KeepGiven(given))
		differs := store.Paragraph{Kind: "sentence", Text: "Differs: u."}
		corpus.Check(t, s.KeepVerification(store.Summary{Paragraphs: []store.Paragraph{differs}}))
		_, top, _ := s.overviews()
		clitest.Equal(t, !isSame, strings.Contains(top, "earlier build"))
		clitest.Equal(t, isSame, strings.Contains(top, "does not compute what the serial one does"))
	}
}
