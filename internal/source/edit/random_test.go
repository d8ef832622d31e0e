package edit_test

import (
	"flag"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/dvmstat/dvmstat/internal/dev/clitest"
	"github.com/dvmstat/dvmstat/internal/dev/corpus"
	"github.com/dvmstat/dvmstat/internal/dev/random"
	"github.com/dvmstat/dvmstat/internal/source/edit"
	"github.com/dvmstat/dvmstat/internal/source/program"
)

var (
	interpreted = flag.Int("interpreted", 200, "how many random programs to interpret")
	compiled    = flag.Int("programs", 8, "how many random programs to run with DVM")
)

func TestRandomProgramsKeepTheirResults(t *testing.T) {
	made := map[string]int{}
	for seed := range *interpreted {
		p := random.New(uint64(seed))
		model := corpus.Programs(map[string]string{p.Name: p.Source})[0]
		if gaps := program.ReadingOf(model).Gaps; gaps != nil {
			t.Fatalf("seed %d: line %d is not understood (%s) in\n%s", seed, gaps[0].Line(), gaps[0].Cause, p.Source)
		}
		before, changes := p.Run(p.Source), edit.Safe(edit.Find(model))
		// stattune tries any part of the edits.
		some := slices.DeleteFunc(slices.Clone(changes), func(c edit.Change) bool { return (c.Line+seed)%2 == 0 })
		for _, changes := range [][]edit.Change{changes, some} {
			patched := string(corpus.Must(edit.Apply(p.Name, []byte(p.Source), changes))(t))
			if after := p.Run(patched); !slices.Equal(before.Printed, after.Printed) {
				t.Fatalf("seed %d: %v becomes %v with\n%s", seed, before.Printed, after.Printed,
					corpus.Must(edit.Diff(p.Name, p.Source, changes))(t))
			}
		}
		for _, bug := range model.StaleReads() {
			if isStale, hasRun := before.ReadStale[bug.Directive.Line()]; hasRun && !isStale {
				t.Fatalf("seed %d: line %d reads no old edge in\n%s", seed, bug.Directive.Line(), p.Source)
			}
			made["bug"]++
		}
		for _, c := range changes {
			made[string(c.Kind)]++
		}
	}
	t.Log(made)
	for _, kind := range []string{"inline", "reduction", "order", "renewal", "bug"} {
		if made[kind] < *interpreted/50 {
			t.Errorf("%s was found only %d times, so little was tested", kind, made[kind])
		}
	}
}

func TestRandomProgramsKeepTheirResultsWithDVM(t *testing.T) {
	clitest.NeedDVM(t)
	made, agreed := map[edit.Kind]int{}, 0
	for seed := range *compiled {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			p := random.New(uint64(seed))
			patched, changes := patch(t, p.Name, p.Source)
			var flags []string
			for _, name := range p.Macros {
				flags = append(flags, "-D"+name)
			}
			before := resultOf(t, map[string]string{p.Name: p.Source}, flags, "2 2")[0]
			clitest.Equal(t, before, resultOf(t, map[string]string{p.Name: patched}, flags, "2 2")[0])
			for _, c := range changes {
				made[c.Kind]++
			}
			// Where no old edge is read, the interpreter must agree with DVM.
			want := p.Run(p.Source)
			if !p.HasDiagonal && !slices.Contains(slices.Collect(maps.Values(want.ReadStale)), true) {
				agreed++
				clitest.Equal(t, want.Printed, numbersIn(t, before))
			}
		})
	}
	t.Log(made, "; compared with the interpreter:", agreed)
}

func numbersIn(t *testing.T, output string) (numbers []float64) {
	for word := range strings.FieldsSeq(output) {
		numbers = append(numbers, corpus.Must(strconv.ParseFloat(word, 64))(t))
	}
	return numbers
}

// resultOf compiles some sources with DVM, and returns what they print on each grid.
func resultOf(t *testing.T, sources map[string]string, flags []string, grids ...string) (outputs []string) {
	files := map[string][]byte{}
	var units []string
	for _, name := range slices.Sorted(maps.Keys(sources)) {
		files[name] = []byte(sources[name])
		if isUnit(name) {
			units = append(units, name)
		}
	}
	folder := corpus.Folder(t, files)
	clitest.CompileWithDVM(t, folder, units[0], slices.Concat(flags, units[1:])...)
	for _, grid := range grids {
		outputs = append(outputs, clitest.RunWithDVM(t, folder, grid))
	}
	return outputs
}

func isUnit(name string) bool {
	return !strings.HasSuffix(name, ".h") && !strings.HasSuffix(name, ".inc")
}
