package edit_test

import (
	"io/fs"
	"maps"
	"os"
	"path"
	"strings"
	"testing"

	"github.com/dvmstat/dvmstat/internal/dev/clitest"
	"github.com/dvmstat/dvmstat/internal/dev/corpus"
	"github.com/dvmstat/dvmstat/internal/source/edit"
)

// hardVerdicts has what each program in testdata/edits/hard gets when no flags are given: an edit, the reason
// or the cause for withholding one, the warning of a bug, or nothing.
var hardVerdicts = map[string]string{
	"align-colons.f": "", "macro-in-unfound-header": "missing_include", "include-under-ifdef": "",
	"extern-wide-shadow": "", "max-with-else-block.c": "carried", "fractional-bound.c": "unlisted",
	"sizeof-local-array.c": "unmovable", "guarded-subscript.c": "may_not_exist", "guarded-difference.f": "reduction",
	"nan-residual.c": "nan", "macro-of-macro-argument.c": "inline", "function-renamed-by-flag.c": "chosen",
	"cpp-overload.cpp": "dialect", "jump-out-of-switch.c": "carried",

	"kind-of-1d0.f90": "unmovable", "real16-sum.f": "unmovable", "register-sum.c": "unmovable",
	"local-typedef.c": "unmovable", "local-prototype": "unmovable", "unnamed-struct-reduction.c": "unmovable",
	"omp-pragma-before-loop.c": "other_pragma", "row-macro.c": "layout",

	"hoisted-functions.f": "moves_call", "costly-argument": "repeats_call",

	"border-by-less-than.c": "", "border-strip.f": "", "unrenewed-malloc.c": "bug", "unrenewed-allocatable.f90": "bug",
	"unrenewed-point-source.c": "bug", "unrenewed-after-ifdef.c": "bug", "unrenewed-in-else.c": "bug",
	"unrenewed-index-variable.f": "bug", "unrenewed-second-sweep.c": "bug",

	"renewal-past-ifdef.c": "renewal", "sum-before-ifdef.c": "reduction", "complex-sum.f": "reduction",
	"sum-of-function.f": "reduction", "sum-element-by-element.f": "reduction", "order-with-max-macro.c": "order",
	"order-with-private-array.f": "order", "order-with-goto-continue.f": "order", "order-with-dcosh.f": "order",
	"renewal-before-usleep.c": "renewal", "inline-with-local.c": "inline", "inline-with-typedef": "inline",
	// One of its types is float. DVM's compiler stops at a reduction of a long long. Of equal maxima, MAXLOC
	// takes another on 2x2 than a serial loop.
	"sum-of-chosen-type.c": "chosen", "long-long-count.c": "unmovable", "maximum-with-place.f": "ties",
}

type hardCase struct{ Grid, Flags string }

func eachHardCase(t *testing.T, test func(t *testing.T, name string, c hardCase, sources map[string]string)) {
	folder := os.DirFS(corpus.Testdata("edits/hard"))
	for name, c := range clitest.JSON[map[string]hardCase](t, string(corpus.Read(t, "edits/hard/cases.json"))) {
		sources := map[string]string{}
		corpus.Check(t, fs.WalkDir(folder, name, func(file string, entry fs.DirEntry, err error) error {
			if err == nil && !entry.IsDir() {
				sources[strings.TrimPrefix(file, name+"/")] = string(corpus.Read(t, path.Join("edits/hard", file)))
			}
			return err
		}))
		t.Run(name, func(t *testing.T) { test(t, name, c, sources) })
	}
}

func TestHardCases(t *testing.T) {
	eachHardCase(t, func(t *testing.T, name string, _ hardCase, sources map[string]string) {
		verdict := strings.TrimRight(offered(sources, true), " 0123456789")
		if corpus.Programs(sources)[0].StaleReads() != nil {
			verdict += "bug"
		}
		clitest.Equal(t, hardVerdicts[name], verdict)
	})
}

func TestHardCasesKeepTheirResultsWithDVM(t *testing.T) {
	clitest.NeedDVM(t)
	eachHardCase(t, func(t *testing.T, _ string, c hardCase, sources map[string]string) {
		changes, patched := edit.Safe(edit.Find(corpus.Programs(sources)...)), maps.Clone(sources)
		if changes == nil {
			t.Skip("it gets no edit")
		}
		for name, source := range sources {
			patched[name] = string(corpus.Must(edit.Apply(name, []byte(source), changes))(t))
		}
		flags := strings.Fields(c.Flags)
		clitest.Equal(t, resultOf(t, sources, flags, c.Grid, "1 3"), resultOf(t, patched, flags, c.Grid, "1 3"))
	})
}
