package edit_test

import (
	"maps"
	"strings"
	"testing"

	"github.com/dvmstat/dvmstat/internal/dev/clitest"
	"github.com/dvmstat/dvmstat/internal/dev/corpus"
	"github.com/dvmstat/dvmstat/internal/source/program"
)

// withoutMain returns a file of C with the arrays of inC and some functions.
func withoutMain(functions string) string {
	text, _, _ := strings.Cut(inC(functions, "")["a.c"], "\nint main(int n")
	return text + "\n"
}

// with returns some sources and further ones, each as its name and its text.
func with(sources map[string]string, more ...string) map[string]string {
	sources = maps.Clone(sources)
	for i := 0; i < len(more); i += 2 {
		sources[more[i]] = more[i+1]
	}
	return sources
}

// verdictOf returns the kind of the first edit, or the reason or the cause for withholding it.
func verdictOf(sources map[string]string) string {
	verdict, _, _ := strings.Cut(offered(sources, true), " ")
	return verdict
}

func TestAnotherProgramMayCallAProcedure(t *testing.T) {
	main := func(before, body string) string { return inC("void f(void), help(void);\n"+before, body)["a.c"] }
	one := map[string]string{"s/a.c": main("", "READ f();"), "s/f.c": withoutMain("void f(void) { READ }")}
	included := with(one, "s/a.c", main(`#include "f.c"`, "READ f();"),
		"s/f.c", strings.TrimPrefix(one["s/f.c"], strings.TrimSpace(withoutMain(""))))
	for name, c := range map[string]struct {
		want    string
		sources map[string]string
	}{
		"unrelated":      {"renewal", with(one, "s/b.c", main("", "help();"))},
		"own version":    {"renewal", with(one, "t/b.c", main("", "f(); @;"), "t/f.c", "void f(void) {}")},
		"own folder":     {"", with(one, "t/b.c", main("", "f(); help();"), "t/h.c", "void help(void) {}")},
		"pointer":        {"", with(one, "s/b.c", main("", "atexit(f);"))},
		"unread":         {"", with(one, "s/b.c", main("", "@ f();"))},
		"other flags":    {"", with(one, "s/b.c", "#ifdef TEST\n"+main("", "f();")+"\n#endif")},
		"only included":  {"renewal", included},
		"and linked too": {"", with(included, "s/b.c", main("", "f();"))},
	} {
		t.Run(name, func(t *testing.T) { clitest.Equal(t, c.want, verdictOf(c.sources)) })
	}
}

func TestAModuleBelongsToEachProgramThatUsesIt(t *testing.T) {
	module := "module m\ninterface g\nmodule procedure f\nend interface\n" +
		inFortran("", "contains\nsubroutine f\nREAD\nend subroutine", "")["a.f90"]
	one := map[string]string{"m.f90": module, "a.f90": "use m\n!dvm$ parallel (j) on u(1,j), shadow_renew(u)\n" +
		"do j=2,9\nv(1,j) = u(1,j-1)\nenddo\ncall f\nend"}
	clitest.Equal(t, "renewal", verdictOf(one))
	clitest.Equal(t, "", offered(with(one, "b.f90", "use m\ncall g\nend"), false))
}

func TestOtherFlagsMayTakeAFunctionFromAnotherFile(t *testing.T) {
	sources := with(inC("void f(void);", "READ f(); READ"), "off.c", "#ifndef HEAT\nvoid f(void) {}\n#endif")
	clitest.Equal(t, "renewal", verdictOf(sources))
	sources["on.c"] = withoutMain("#ifdef HEAT\nvoid f(void) { FILL }\n#endif")
	clitest.Equal(t, "chosen", verdictOf(sources))
}

func TestHiddenProceduresAreNamedIfTheyMatter(t *testing.T) {
	for function, want := range map[string]int{"void f(void) { FILL }": 1, "int main() {}": 1, "void f(void) {}": 0} {
		sources := map[string]string{"a.c": withoutMain("#ifdef MORE\n" + function + "\n#endif")}
		read := program.ReadingOf(corpus.Programs(sources)...)
		clitest.Equal(t, []int{want, want, 1 - want}, []int{len(read.Gaps), read.Procedures.All, read.Files.Understood})
	}
}
