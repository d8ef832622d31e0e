package edit_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/dvmstat/dvmstat/internal/dev/clitest"
	"github.com/dvmstat/dvmstat/internal/dev/corpus"
	"github.com/dvmstat/dvmstat/internal/source/edit"
)

func patch(t *testing.T, name, source string) (string, []edit.Change) {
	changes := edit.Safe(edit.Find(corpus.Programs(map[string]string{name: source})...))
	return string(corpus.Must(edit.Apply(name, []byte(source), changes))(t)), changes
}

// eachFixture gives a test the files of testdata/*.txt, in each of which "before" is followed by "after".
func eachFixture(t *testing.T, test func(t *testing.T, name, before, after string)) {
	for _, path := range corpus.Must(filepath.Glob("testdata/*.txt"))(t) {
		files := corpus.Must(txtar.ParseFile(path))(t).Files
		for i := 0; i < len(files); i += 2 {
			name := filepath.Base(files[i].Name)
			t.Run(name, func(t *testing.T) { test(t, name, string(files[i].Data), string(files[i+1].Data)) })
		}
	}
}

func TestFixtures(t *testing.T) {
	eachFixture(t, func(t *testing.T, name, before, after string) {
		for _, keep := range []*strings.Replacer{
			strings.NewReplacer(), strings.NewReplacer("\n", "\r\n", "comment", "\xea\xee\xec\xec\xe5\xed\xf2"),
		} {
			patched, _ := patch(t, name, keep.Replace(before))
			clitest.Equal(t, keep.Replace(after), patched)
			_, more := patch(t, name, patched)
			clitest.Equal(t, nil, more)
		}
	})
}

func TestFixturesKeepTheirResultsWithDVM(t *testing.T) {
	clitest.NeedDVM(t)
	eachFixture(t, func(t *testing.T, name, before, after string) {
		clitest.Equal(t, resultOf(t, map[string]string{name: before}, nil, "2 2", "1 3"),
			resultOf(t, map[string]string{name: after}, nil, "2 2", "1 3"))
	})
}

func TestTheCorpusGetsItsEditsAndNoTraps(t *testing.T) {
	for name, want := range map[string]string{
		"calls": "inline 28", "checksum": "reduction 16", "peak": "reduction 29", "order": "order 26 order 30",
		"strides": "order 15 order 22", "gradients": "renewal 23 renewal 30 renewal 36", "sweep": "",
		"renewals": "renewal 26 renewal 29 renewal 32 renewal 36 renewal 39",
	} {
		path := corpus.Must(filepath.Glob(corpus.Testdata("edits/" + name + "/before/" + name + ".*")))(t)[0]
		clitest.Equal(t, want,
			offered(map[string]string{filepath.Base(path): string(corpus.Must(os.ReadFile(path))(t))}, false))
	}
	for name, line := range clitest.JSON[map[string]int](t, string(corpus.Read(t, "edits/traps/lines.json"))) {
		found := offered(map[string]string{name: string(corpus.Read(t, "edits/traps/"+name))}, false)
		clitest.Lacks(t, found, fmt.Sprint(line), "inline", "reduction", "renewal")
	}
}

// offered lists the kinds and lines of the edits, or else the reasons for which others are withheld.
func offered(sources map[string]string, withheld bool) string {
	var all []string
	for _, p := range edit.Find(corpus.Programs(sources)...) {
		if withheld && p.Obstacle != nil && p.Obstacle.Gap != nil {
			all = append(all, string(p.Obstacle.Gap.Cause))
		} else if withheld && p.Obstacle != nil {
			all = append(all, string(p.Obstacle.Reason))
		} else if p.Obstacle == nil {
			all = append(all, fmt.Sprint(p.Kind, " ", p.Line))
		}
	}
	return strings.Join(all, " ")
}

func TestChangesMustFitTheirFile(t *testing.T) {
	_, err := edit.Apply("a.c", []byte("x"), []edit.Change{{Source: "a.c", Replacements: []edit.Replacement{{To: 9}}}})
	clitest.Contains(t, fmt.Sprint(err), "a.c: the edits do not fit")
}

func TestOnlyOddNamesAreQuotedInADiff(t *testing.T) {
	for name, want := range map[string]string{"a.c": "--- a/a.c", "a b.c": `--- "a/a b.c"`} {
		source := inC("", "READ READ")["a.c"]
		proposals := edit.Find(corpus.Programs(map[string]string{name: source})...)
		clitest.Contains(t, proposals[0].Diff(), want)
	}
}
