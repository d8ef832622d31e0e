package fuzz

import (
	"strings"
	"testing"

	"github.com/dvmstat/dvmstat/internal/dev/clitest"
	"github.com/dvmstat/dvmstat/internal/dev/corpus"
	"github.com/dvmstat/dvmstat/internal/dvm"
	"github.com/dvmstat/dvmstat/internal/evidence/directive"
)

// FuzzDirectives reads any text as each language, and asks all that advice does.
func FuzzDirectives(f *testing.F) {
	for _, name := range []string{
		"lines/lines.f90", "lower/lower.f", "overlap/overlap.f", "seidel/seidel.f", "wave/wave.c",
	} {
		f.Add(string(corpus.Read(f, "studies/"+name)))
	}
	f.Fuzz(func(t *testing.T, content string) {
		lines := strings.Split(content, "\n")
		for _, language := range []dvm.Language{dvm.FixedFortran, dvm.FreeFortran, dvm.C} {
			p, last := directive.Parse(lines, language), int64(0)
			p.Axes()
			for _, d := range p.Directives {
				if d.Line <= last || d.EndLine < d.Line || d.EndLine > int64(len(lines)) {
					t.Fatalf("%q is on lines %d to %d, after %d", d.Text, d.Line, d.EndLine, last)
				}
				last = d.EndLine
				question(p, d)
			}
		}
	})
}

func question(p *directive.Program, d *directive.Directive) {
	p.Mapping(d)
	p.Dependences(d)
	p.Drifts(d)
	p.Spell(directive.Grouped(d, d.Keyword(), d.Group("reduction")) + directive.Without(d, "on"))
	if loop := p.Around(d.Line); loop != nil {
		p.SharesEveryDimension(loop)
		for _, array := range d.References("remote_access") {
			p.Section(d, loop, array)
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
