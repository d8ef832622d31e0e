package advice_test

import (
	"fmt"
	"math"
	"path/filepath"
	"strings"
	"testing"

	"github.com/dvmstat/dvmstat/internal/answer/advice"
	"github.com/dvmstat/dvmstat/internal/base/text"
	"github.com/dvmstat/dvmstat/internal/dev/clitest"
	"github.com/dvmstat/dvmstat/internal/dev/corpus"
	"github.com/dvmstat/dvmstat/internal/evidence/account"
	"github.com/dvmstat/dvmstat/internal/evidence/outline"
	"github.com/dvmstat/dvmstat/internal/evidence/repeats"
	"github.com/dvmstat/dvmstat/internal/evidence/source"
	"github.com/dvmstat/dvmstat/statfile"
)

// fixture is a program with one loop, at the first PARALLEL, that loses half of the run to one cause.
type fixture struct {
	name, source string
	cause        account.Cause
	grid         []int
}

func (f fixture) advise(t *testing.T) advice.Item {
	return f.report(t, func(*account.Account) {}).Items[0]
}

func (f fixture) report(t *testing.T, alter func(run *account.Account)) *advice.Report {
	run := account.Of(corpus.Analyze(t, corpus.Timed(f.grid, 1, 1)))
	before, _, _ := strings.Cut(strings.ToLower(f.source), "parallel")
	root := &outline.Node{Site: outline.Site{Source: f.name, Line: 1, Type: statfile.TypeUser}}
	loop := &outline.Node{
		Site:   outline.Site{Source: f.name, Line: int64(strings.Count(before, "\n") + 1), Type: statfile.TypeParallel},
		Parent: root,
	}
	run.Outline, run.HasLoops = nil, true
	run.Outline.Add(root)
	run.Outline.Add(loop)
	run.Outline.Add(&outline.Node{
		Site: outline.Site{Source: f.name, Line: 1, Type: statfile.TypeSequential - 1}, Parent: root,
	})
	run.Outline.NamePlaces()
	place := &account.Place{Node: loop, Entries: 10, Operations: &[statfile.Operations]account.Operation{}}
	place.Costs[f.cause], place.Costs[account.Useful] = 0.5, 0.5
	for op := range place.Operations {
		place.Operations[op] = account.Operation{Calls: 10000, Messages: 0.3, Runtime: 0.2}
	}
	run.Places = []*account.Place{place}
	alter(run)
	dir := corpus.Folder(t, map[string][]byte{f.name: []byte(f.source)})
	sources := (&source.Library{MaxMemory: 1 << 30}).Find(run.Outline, filepath.Join(dir, "run"), dir)
	return advice.Of(advice.Evidence{Repeats: repeats.New(run), Sources: sources})
}

// offered lists the grids and the edits of an item's fixes.
func offered(it advice.Item) string {
	var all []string
	for _, f := range it.Fixes {
		all = append(all, strings.TrimSpace(f.Action.Kind()+" "+text.Join(f.Grid, "x")+string(f.Change.Kind)+f.Name))
	}
	return strings.Join(all, "; ")
}

func fortran(clauses, body string) string {
	return "real a(100,100), b(100,100)\n!dvm$ distribute (block,block) :: a, b\ndo k = 1, 9\n" +
		"!dvm$ parallel (j,i) on a(i,j), " + clauses + "\ndo j = 1, 100\ndo i = 1, 100\n" + body +
		"\nenddo\nenddo\nenddo"
}

func inRegion(program string) string {
	return strings.Replace(program, "!dvm$ parallel", "!dvm$ region\n!dvm$ parallel", 1)
}

func c(clauses string) string {
	return "#pragma dvm array distribute[block][block]\nfloat a[100][100], b[100][100];\n" +
		"main() { int i, j, k; for (k = 0; k < 9; k++)\n" +
		"#pragma dvm parallel([i][j] on a[i][j]) " + clauses +
		"\nfor (i = 0; i < 9; i++)\nfor (j = 0; j < 9; j++)\na[i][j] = b[i][j] + b[i - k][j]; }"
}

func TestOnlyFixesThatApply(t *testing.T) {
	const stencil = "a(i,j) = b(i-1,j)"
	line, square := []int{1, 16}, []int{4, 4}
	for _, want := range []struct {
		fixture
		fixes string
	}{
		{fixture{"a.f90", fortran("shadow_renew(b)", stencil), account.Shadow, line}, ""},
		{fixture{"a.f90", fortran("shadow_renew(b)", ""), account.Shadow, line}, "edit renewal"},
		{fixture{"a.f90", fortran("shadow_wait g", ""), account.Shadow, line}, ""},
		{fixture{"a.c", c("shadow_renew(b)"), account.Shadow, line}, "grid 8x2"},
		{fixture{"a.c", c("shadow_renew(b)"), account.Shadow, []int{8, 2}}, ""},
		{fixture{"a.f90", fortran("across(a(0:0,1:1))", ""), account.Pipeline, square}, "grid 16x1"},
		{fixture{"a.f90", fortran("across(a(0:1,1:1)), stage(2)", ""), account.Pipeline, line}, "grid 16x1"},
		{fixture{"a.f90", fortran("across(a(1:1,0:0))", ""), account.Pipeline, line}, ""},
		{fixture{"a.c", c("across(a[1:1][1:1])"), account.Pipeline, square}, "grid 1x16"},
		{fixture{"a.c", c("across(a[1:1][1:1])"), account.Pipeline, line}, "flag"},
		{fixture{"a.c", c("across(a[1:1][1:1]) stage(4)"), account.Pipeline, line}, ""},
		{fixture{"a.f90", fortran("remote_access(b(1,j))", "a(i,j) = 0"), account.Remote, line}, "edit b"},
		{fixture{"a.f90", fortran("remote_access(b(1,j))", "read *, b"), account.Remote, line}, ""},
		{fixture{"a.f90", fortran("remote_access(a(1,j))", "a(i,j) = 0"), account.Remote, line}, ""},
		{fixture{"a.c", c("remote_access(b[0][j])"), account.Remote, line}, "edit b"},
		{fixture{"a.c", c("remote_access(b[k][j])"), account.Remote, line}, ""},
		{fixture{"a.f90", fortran("reduction(sum(x))", ""), account.Reduction, line}, ""},
		{fixture{"a.f90", fortran("private(x)", ""), account.Redistribution, line}, ""},
		{fixture{"a.f90", fortran("private(x)", ""), account.IdleThreads, line}, "flag; edit"},
		{fixture{"a.f90", fortran("shadow_wait g", ""), account.IdleThreads, line}, "flag"},
		{fixture{"a.f90", inRegion(fortran("private(x)", "")), account.GPUIdle, line}, ""},
		{fixture{"a.c", c(""), account.GPUCopies, line}, ""},
	} {
		if got := offered(want.advise(t)); got != want.fixes {
			t.Errorf("%v on %v in\n%s\ngets %q, want %q", want.cause, want.grid, want.source, got, want.fixes)
		}
	}
}

func TestACostIsNoGain(t *testing.T) {
	it := fixture{"a.c", c("shadow_renew(b)"), account.Shadow, []int{1, 16}}.advise(t)
	clitest.Equal(t, "costs 0.500, saves 0.406", fmt.Sprintf("costs %.3f, saves %.3f", it.Seconds, it.Gain))
	calling := (fixture{"a.f90", fortran("remote_access(b(1,j))", "call f(b)"), account.Remote, []int{2, 1}}).advise(t)
	if !math.IsNaN(calling.Gain) {
		t.Errorf("a gain of %v is promised, though a call may change the array", calling.Gain)
	}
}

func TestABuildWithoutRegionsIsNotToldToDropThem(t *testing.T) {
	source := strings.Replace(c(""), "#pragma dvm parallel", "#pragma dvm region\n{\n#pragma dvm parallel", 1) + "}"
	for isLoopTimed, want := range map[bool]string{true: "", false: "flag"} {
		r := fixture{"a.c", source, account.Overhead, []int{2, 1}}.report(t, func(run *account.Account) {
			root := run.Outline.Root()
			if !isLoopTimed {
				run.Outline, root.Children = run.Outline[:1], nil
			}
			run.Places[0].Node = root
		})
		clitest.Equal(t, want, offered(r.Items[0]))
	}
}
