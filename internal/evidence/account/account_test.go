package account_test

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/dvmstat/dvmstat/internal/dev/clitest"
	"github.com/dvmstat/dvmstat/internal/dev/corpus"
	"github.com/dvmstat/dvmstat/internal/evidence/account"
	"github.com/dvmstat/dvmstat/statfile/analysis"
)

// Nothing clamps the costs, so this fails if any second is charged twice, or to nobody.
func TestCostsAddUpToTheRun(t *testing.T) {
	paths := corpus.Must(filepath.Glob(corpus.Testdata("faults/*/*/r1.gz+")))(t)
	for _, f := range corpus.Local() {
		paths = append(paths, f.Path)
	}
	for _, path := range paths {
		a := account.Of(corpus.Must(analysis.ReadFile(path))(t))
		total := a.Total()
		least := 0.97 // waiting that has no cause in any place stays uncharged
		if !strings.Contains(path, "faults") {
			least = 0.5
		}
		if share := total.Sum() / a.Time; share > 1+1e-9 || share < least || slices.Min(total[:]) < -1e-9 {
			t.Errorf("%s: the costs are %v of the run: %v", path, share, total)
		}
	}
}

func TestWaitingGoesToWhatCausedIt(t *testing.T) {
	a := account.Of(corpus.Must(analysis.ReadFile(corpus.Testdata("faults/uneven-loop/before/r1.gz+")))(t))
	loss := a.Losses()[0]
	p := loss.Largest()
	clitest.Equal(t, "imbalance 56 ms at 15, waiting at 26",
		fmt.Sprintf("%v %.0f ms at %d, waiting at %d", loss.Cause, 1000*loss.Seconds, p.Node.Line,
			p.Profiles.WaitsAt.Line))
}
