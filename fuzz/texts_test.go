package fuzz

import (
	"testing"

	"github.com/dvmstat/dvmstat/internal/dev/clitest"
	"github.com/dvmstat/dvmstat/internal/dev/corpus"
	"github.com/dvmstat/dvmstat/internal/dev/random"
	"github.com/dvmstat/dvmstat/internal/dvm"
	"github.com/dvmstat/dvmstat/internal/report/wording"
	"github.com/dvmstat/dvmstat/internal/source/edit"
	"github.com/dvmstat/dvmstat/internal/source/program"
	"github.com/dvmstat/dvmstat/internal/source/syntax"
)

// FuzzDirectives reads any text as each language, and asks all that advice does.
func FuzzDirectives(f *testing.F) {
	for _, name := range []string{
		"studies/lines/lines.f90", "studies/lower/lower.f", "studies/overlap/overlap.f", "studies/wave/wave.c",
		"edits/calls/before/calls.c", "edits/checksum/before/checksum.c", "edits/peak/before/peak.f",
		"edits/strides/before/strides.f", "edits/gradients/before/gradients.f90", "edits/traps/neighbour-in-macro.c",
		"edits/traps/written-in-call.f", "edits/order/before/order.c", "edits/hard/unrenewed-malloc.c",
		"edits/hard/unrenewed-allocatable.f90", "edits/hard/sum-of-chosen-type.c", "edits/hard/jump-out-of-switch.c",
		"edits/hard/inline-with-local.c", "edits/hard/sum-element-by-element.f",
		"edits/hard/order-with-private-array.f",
	} {
		f.Add(string(corpus.Read(f, name)))
	}
	for seed := range uint64(4) {
		f.Add(random.New(seed).Source)
	}
	f.Fuzz(func(t *testing.T, content string) {
		for _, name := range []string{"a.f", "a.f90", "a.c"} {
			file := syntax.NewFile(name, content)
			programs := program.Read([]*syntax.File{file}, func(string) *syntax.File { return file })
			for _, p := range programs {
				question(t, p)
			}
			for _, gap := range program.ReadingOf(programs...).Gaps {
				clitest.Lacks(t, wording.GapPlace(gap), ":0")
				wording.Gap(gap)
			}
			proposals := edit.Find(programs...)
			for _, p := range proposals {
				if p.Obstacle != nil {
					wording.Withheld(p)
				}
			}
			corpus.Must(edit.Diff(name, content, edit.Safe(proposals)))(t)
		}
	})
}

func question(t *testing.T, p *program.Program) {
	p.Axes()
	for _, bug := range p.StaleReads() {
		wording.Bug(bug)
		wording.BugFix(bug)
	}
	p.SumsOnlyDoubles()
	for _, u := range p.Units {
		p.SerialCode(p.Statements(u.File))
		for _, s := range p.Statements(u.File) {
			if s.IsLoop() && s.Around((*syntax.Stmt).IsLoop) == nil {
				p.SerialNest(s, 2)
			}
		}
	}
	for _, d := range p.Directives {
		if d.EndLine() < d.Line() || d.To > len(d.File.Text) {
			t.Fatalf("%q is on lines %d to %d", d, d.Line(), d.EndLine())
		}
		_, _ = d.String(), d.Draft().Add("private", syntax.Item{Name: "t"}).Lines()
		if n := p.Nest(d); n != nil {
			n.Shadows()
		}
		p.Mapping(d)
		p.Dependences(d)
		if d.Stmt != nil {
			program.Drifts(d)
			p.TakesStages(d, []int{2, 1})
		}
	}
}

// FuzzParFile checks that a copy with new weights has them.
func FuzzParFile(f *testing.F) {
	f.Add([]byte(
		"/* a */ CoordWeightSign=0;\r\nCoordWeightList1= 1, /* b */ 2,\n3;ProcWeightSign=0; ProcWeightList=1,1;"))
	f.Fuzz(func(t *testing.T, content []byte) {
		grid, want := []int{2, 2}, dvm.Weights{{3, 1}, {2, 1}}
		file, err := dvm.ParseParFile("in", content)
		if err == nil {
			_, err = file.Weights(grid, dvm.C)
		}
		if err != nil {
			clitest.Contains(t, err.Error(), "in: line ")
			return
		}
		copied := corpus.Must(dvm.ParseParFile("out", file.With(want.Settings(dvm.C))))(t)
		clitest.Equal(t, dvm.Weights{{9, 3}, {8, 4}}, corpus.Must(copied.Weights(grid, dvm.C))(t))
	})
}
