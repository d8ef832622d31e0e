package source_test

import (
	"path/filepath"
	"testing"

	"github.com/dvmstat/dvmstat/internal/dev/clitest"
	"github.com/dvmstat/dvmstat/internal/dev/corpus"
	"github.com/dvmstat/dvmstat/internal/dvm"
	"github.com/dvmstat/dvmstat/internal/evidence/outline"
	"github.com/dvmstat/dvmstat/internal/evidence/source"
	"github.com/dvmstat/dvmstat/internal/source/syntax"
	"github.com/dvmstat/dvmstat/statfile"
)

// found returns a source as a run with one loop would find it, and that run's root.
func found(t *testing.T, name, content string, loopLine int64) (*source.File, *outline.Node) {
	var o outline.Outline
	root := &outline.Node{Site: outline.Site{Source: name, Line: 1, Type: statfile.TypeUser}}
	o.Add(root)
	o.Add(&outline.Node{
		Site: outline.Site{Source: name, Line: loopLine, Type: statfile.TypeParallel}, Parent: root,
		EndLine: loopLine + 3,
	})
	dir := corpus.Folder(t, map[string][]byte{name: []byte(content)})
	return (&source.Library{MaxMemory: 1 << 30}).Find(o, filepath.Join(dir, "run"), dir).Of(name), root
}

func TestStatementsAreQuotedWhole(t *testing.T) {
	for name, c := range map[string]struct{ content, head, remote string }{
		"a.f": {
			"      x = 1\nCDVM$ PARALLEL (i) ON a(i),\nCDVM$* REDUCTION(SUM(x))\n      do i = 1, 9\n      " +
				"enddo\nCDVM$ REMOTE_ACCESS\nCDVM$* (a(1))\n      do k = 1, n\n      enddo",
			"CDVM$ PARALLEL (i) ON a(i), REDUCTION(SUM(x))", "CDVM$ REMOTE_ACCESS (a(1))",
		},
		"a.f90": {
			"x = 1\r\n !dvm$ parallel (i) on a(i), &\r\n !dvm$ reduction(sum(x))\r\ndo i = 1, " +
				"9\r\nenddo\r\n!dvm$ remote_access &\r\n!dvm$& (a(1))\r\ndo k = 1, n\r\nenddo",
			"!dvm$ parallel (i) on a(i), reduction(sum(x))", "!dvm$ remote_access (a(1))",
		},
		"a.c": {
			"main() {\n#pragma dvm parallel([i] on a[i]) \\\n\treduction(sum(x))\nfor (;;)\n{}\n#pragma dvm " +
				"\\\n remote_access(a[1])\nfor (;;)\n{}}",
			"#pragma dvm parallel([i] on a[i]) reduction(sum(x))", "#pragma dvm remote_access(a[1])",
		},
	} {
		f, root := found(t, name, c.content, 2)
		clitest.Equal(t, source.Quote{Line: 2, Text: c.head}, f.Quotes(f.Own(root.Children[0]))[0])
		remote := f.Directives(root, "remote_access")[0].Stmt
		clitest.Equal(t, []source.Quote{{Line: 6, Text: c.remote}}, f.Quotes([]*syntax.Stmt{remote}))
		serial, _ := f.SerialWork(root)
		clitest.Equal(t, int64(8), serial[0].Line())
	}
}

func TestASourceMustFit(t *testing.T) {
	if f, _ := found(t, "a.c", "x = 1;\ny = 2;\n\n\n\n\n", 2); f != nil {
		t.Error("a file with no directive at the loop's line is taken")
	}
}

func TestEdgesAcrossTheContiguousDimensionAreDear(t *testing.T) {
	var none *source.Set
	inFortran, inC := none.Layout(dvm.FixedFortran, 2), none.Layout(dvm.C, 2)
	clitest.Equal(t, []float64{8, 2, 2, 8}, []float64{
		inFortran.Edges([]int{4, 1}), inFortran.Edges([]int{1, 4}), inC.Edges([]int{4, 1}), inC.Edges([]int{1, 4}),
	})
}
