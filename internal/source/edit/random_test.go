package edit_test

import (
	"flag"
	"fmt"
	"slices"
	"testing"

	"github.com/dvmstat/dvmstat/internal/dev/clitest"
	"github.com/dvmstat/dvmstat/internal/dev/corpus"
	"github.com/dvmstat/dvmstat/internal/dev/random"
	"github.com/dvmstat/dvmstat/internal/source/edit"
)

var programs = flag.Int("programs", 6, "how many random programs to run with DVM")

func randomSource(seed int) (p *random.Program, name, source string) {
	p, name = random.New(uint64(seed)), []string{"random.c", "random.f90"}[seed%2]
	return p, name, p.Source(seed%2 == 0)
}

func TestEveryReadOfARandomProgramGetsTheSameEdges(t *testing.T) {
	const seeds = 400
	dropped := 0
	for seed := range seeds {
		p, name, source := randomSource(seed)
		patched, changes := patch(t, name, source)
		isDropped := func(line int, array string) bool {
			return slices.ContainsFunc(changes, func(c edit.Change) bool {
				return c.Kind == edit.Renewal && c.Line == line && slices.Contains(c.Names, array)
			})
		}
		if !slices.Equal(p.Trace(func(int, string) bool { return false }), p.Trace(isDropped)) {
			t.Fatalf("seed %d: a read gets other edges in\n%s", seed, patched)
		}
		if _, more := patch(t, name, patched); more != nil {
			t.Fatalf("seed %d: a second call finds %s in\n%s", seed, more[0].Name(), patched)
		}
		dropped += len(changes)
	}
	if dropped < 3*seeds {
		t.Errorf("only %d edits were made, so little was tested", dropped)
	}
}

func TestRandomProgramsKeepTheirResultsWithDVM(t *testing.T) {
	clitest.NeedDVM(t)
	for seed := range *programs {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			_, name, source := randomSource(seed)
			patched, changes := patch(t, name, source)
			t.Log("edits:", len(changes))
			clitest.Equal(t, resultOf(t, name, source, "2 2"), resultOf(t, name, patched, "2 2"))
		})
	}
}

func resultOf(t *testing.T, name, source string, grids ...string) (outputs []string) {
	folder := corpus.Folder(t, map[string][]byte{name: []byte(source)})
	clitest.CompileWithDVM(t, folder, name)
	for _, grid := range grids {
		outputs = append(outputs, clitest.RunWithDVM(t, folder, grid))
	}
	return outputs
}
