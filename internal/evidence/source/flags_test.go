package source_test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/dvmstat/dvmstat/internal/dev/clitest"
	"github.com/dvmstat/dvmstat/internal/dev/corpus"
	"github.com/dvmstat/dvmstat/internal/evidence/source"
	"github.com/dvmstat/dvmstat/internal/source/program"
	"github.com/dvmstat/dvmstat/internal/source/syntax"
)

func TestTheFlagsOfACommand(t *testing.T) {
	top := t.TempDir()
	const command = "dvm c -O2 -Iinc -I .. -DN=4 -D F(x)=x -DON -U OFF -o b.c a.c sub/c.f90 a.h a.o -I"
	words := append(strings.Fields(command), top, "-D")
	clitest.Equal(t, source.Flags{
		Sources: []string{filepath.Join(top, "src", "a.c"), filepath.Join(top, "src", "sub", "c.f90")},
		Folders: []string{filepath.Join(top, "src", "inc"), top, top},
		Macros: []syntax.Macro{
			{Name: "N", Value: "4"}, {Name: "F(x)", Value: "x"}, {Name: "ON", Value: "1"},
			{Name: "OFF", IsUndefined: true},
		},
	}, source.ParseFlags(filepath.Join(top, "src"), words))
}

func TestEachSourceHasItsOwnFlags(t *testing.T) {
	top := corpus.Folder(t, map[string][]byte{
		"main.c":  []byte("void f(void); int main() { f(); return A + ALL; }"),
		"lib/f.c": []byte("void f(void) { A + B; }"),
	})
	undeclared := func(commands ...string) (names []string) {
		library := &source.Library{MaxMemory: 1 << 30}
		read := func() *source.Model {
			return library.WithNeighbours(top, []string{top}, []string{filepath.Join(top, "main.c")})
		}
		read() // what it has read before must not hide the flags
		for _, command := range commands {
			library.AddFlags(source.ParseFlags(top, strings.Fields(command)))
		}
		for _, gap := range program.ReadingOf(read().Programs...).Gaps {
			names = append(names, gap.File.Name+" "+gap.Name)
		}
		return names
	}
	clitest.Equal(t, []string{"lib/f.c A"}, undeclared("-DALL", "-DA main.c", "-DB lib/f.c"))
	clitest.Equal(t, []string{"main.c A"},
		undeclared("-DALL -DA -DB lib/f.c", "-DALL -DA=1 main.c", "-DALL -DA=2 main.c"))
}

func TestSubfoldersThatAddNothingAreLeftOut(t *testing.T) {
	const f = "void f(void) {}"
	top := corpus.Folder(t, map[string][]byte{
		"main.c": []byte("void f(void), g(void); int main() { f(); g(); }"), "f.c": []byte(f), "old/f.c": []byte(f),
	})
	library := &source.Library{MaxMemory: 1 << 30}
	m := library.WithNeighbours(top, []string{top}, []string{filepath.Join(top, "main.c")})
	clitest.Equal(t, []int{2, 1}, []int{len(m.Programs[0].Units), m.Programs[0].Lacks()})
}
