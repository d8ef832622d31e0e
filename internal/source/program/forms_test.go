package program_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/dvmstat/dvmstat/internal/dev/clitest"
	"github.com/dvmstat/dvmstat/internal/dev/corpus"
	"github.com/dvmstat/dvmstat/internal/dvm"
	"github.com/dvmstat/dvmstat/internal/source/edit"
	"github.com/dvmstat/dvmstat/internal/source/forms"
	"github.com/dvmstat/dvmstat/internal/source/program"
)

// samples has the programs that hold every known form, and the edits that each must get.
var samples = map[string]string{
	"around.c": "renewal", "around.f90": "renewal", "moved.c": "reduction reduction reduction",
	"moved.f90": "reduction reduction reduction reduction",
}

func sample(t *testing.T, name string) (source, patched string, p *program.Program) {
	source = string(corpus.Must(os.ReadFile("testdata/" + name))(t))
	p = read(name, source)
	for _, gap := range program.ReadingOf(p).Gaps {
		t.Errorf("%s:%d is not understood: %s %s", name, gap.Line(), gap.Cause, gap.Name)
	}
	changes, kinds := edit.Safe(edit.Find(p)), []string{}
	for _, c := range changes {
		kinds = append(kinds, string(c.Kind))
	}
	clitest.Equal(t, samples[name], strings.Join(kinds, " "))
	return source, string(corpus.Must(edit.Apply(name, []byte(source), changes))(t)), p
}

func TestEveryKnownFormIsInASampleThatGetsItsEdits(t *testing.T) {
	used := map[forms.Form]bool{}
	for name := range samples {
		_, _, p := sample(t, name)
		p.NoteForms(used)
	}
	for _, list := range forms.All() {
		for _, language := range []dvm.Language{dvm.C, dvm.FreeFortran} {
			for _, word := range list.Of(language) {
				if form := forms.New(language, list.Group, word); !used[form] {
					t.Errorf("no sample has %+v", form)
				}
			}
		}
	}
}

func TestEveryKnownFormKeepsItsResultWithDVM(t *testing.T) {
	clitest.NeedDVM(t)
	for name := range samples {
		t.Run(name, func(t *testing.T) {
			source, patched, _ := sample(t, name)
			flags := mpiFolders(t)
			if strings.HasSuffix(name, ".c") {
				flags = append(flags, "-D_DEFAULT_SOURCE") // for M_PI
			}
			var outputs []string
			for _, text := range []string{source, patched} {
				folder := corpus.Folder(t, map[string][]byte{name: []byte(text)})
				clitest.CompileWithDVM(t, folder, name, flags...)
				outputs = append(outputs, clitest.RunWithDVM(t, folder, "1 1"), clitest.RunWithDVM(t, folder, "2 2"))
			}
			clitest.Contains(t, outputs[0], ".")
			clitest.Lacks(t, strings.ToLower(outputs[0]), "nan", "inf", "*")
			for _, output := range outputs[1:] {
				clitest.Equal(t, outputs[0], output)
			}
		})
	}
}

// mpiFolders returns the flags with which DVM's converters find the headers of MPI.
func mpiFolders(t *testing.T) []string {
	command := strings.Fields(clitest.Exec(t, "", nil, "mpicc", "-show").Want(t, 0).Stdout)
	return slices.DeleteFunc(command, func(word string) bool { return !strings.HasPrefix(word, "-I") })
}

func TestTheManualHasTheKnownForms(t *testing.T) {
	cell := func(words []string) string {
		if words == nil {
			return " "
		}
		return " `" + strings.Join(words, "`, `") + "` "
	}
	table := "| | C | Fortran |\n|---|---|---|\n"
	for _, list := range forms.All() {
		table += "| " + string(list.Group) + " |" + cell(list.Of(dvm.C)) + "|" + cell(list.Of(dvm.FreeFortran)) + "|\n"
	}
	page := string(corpus.Must(os.ReadFile(filepath.Join(corpus.Root(), "docs", "editing.md")))(t))
	if !strings.HasSuffix(page, "\n\n"+table) {
		t.Errorf("docs/editing.md must end with this table:\n%s", table)
	}
}
