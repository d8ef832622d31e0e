//go:build unix

package trial_test

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"testing"

	"github.com/dvmstat/dvmstat/internal/dev/clitest"
	"github.com/dvmstat/dvmstat/internal/dev/corpus"
	"github.com/dvmstat/dvmstat/internal/dev/mockdvm"
	"github.com/dvmstat/dvmstat/internal/source/edit"
	"github.com/dvmstat/dvmstat/internal/tuning/trial"
)

// building returns a lab whose build writes its command into prog, and removes a.o.
func building(t *testing.T, m *mockdvm.Machine) *trial.Lab {
	m.Shell = func(c trial.Command) error {
		write(t, filepath.Join(c.Folder, "prog"), c.Arguments[2]+"\x00")
		return os.RemoveAll(filepath.Join(c.Folder, "a.o"))
	}
	o := m.Options()
	o.Build, o.Isolate = "cc {flags}", true
	return open(t, o)
}

func TestACopyHasFoldersAndLinksOfItsOwn(t *testing.T) {
	m := mockdvm.New(t, map[string][]byte{"data/mesh": []byte("old"), "a.o": nil})
	corpus.Check(t, os.Symlink(m.Path("data/mesh"), m.Path("link")))
	m.Program = func(r *mockdvm.Run) {
		write(t, filepath.Join(r.Folder, "link"), "new")
		clitest.Equal(t, true, r.Has("data/mesh", "new"))
	}
	clitest.Equal(t, trial.Good, submit(t, building(t, m), 2).Outcome)
	clitest.Equal(t, "old", read(t, m.Path("data/mesh")))
	_, err := os.Stat(m.Runs[0].Folder)
	clitest.Equal(t, true, errors.Is(err, fs.ErrNotExist))
}

func TestADeliveryLosesNoWorkOfTheUsers(t *testing.T) {
	m := mockdvm.New(t, nil)
	lab := building(t, m)
	for i, rows := range []int{2, 2, 4, 8} {
		d := corpus.Must(lab.Deliver(t.Context(), request(rows).Candidate))(t)
		write(t, filepath.Join(d.Folder, fmt.Sprint("note", i)), "mine")
	}
	for _, note := range []string{".earlier/best-1/note0", ".earlier/best-1/note1", ".earlier/best-2/note2",
		"best/note3"} {
		clitest.Equal(t, "mine", read(t, m.Path("results/"+note)))
	}
}

func TestOnlyTheDeliveredVariantHasItsSources(t *testing.T) {
	m := mockdvm.New(t, nil)
	lab, changed := building(t, m), request(2)
	changed.Variant = trial.Variant{{Kind: edit.Flag, Flags: []string{"-noH"}}}
	corpus.Check(t, lab.Submit(t.Context(), changed))
	submit(t, lab, 2)
	for _, delivered := range lab.Trials() {
		corpus.Must(lab.Deliver(t.Context(), delivered.Candidate))(t)
		for _, made := range lab.Trials() {
			folder := trial.DeliveryOf(made.Account.Name, made.Account.Record)
			clitest.Equal(t, made == delivered && made.Variant != nil, folder == m.Path("results/best"))
		}
	}
}

func TestTheSummaryIsKept(t *testing.T) {
	m := mockdvm.New(t, nil)
	lab, summary := open(t, m.Options()), &trial.Summary{Title: "3 runs made"}
	clitest.Equal(t, nil, trial.ReadSummary(lab.Results))
	corpus.Check(t, lab.KeepSummary(*summary))
	clitest.Equal(t, summary, trial.ReadSummary(lab.Results))
}

func TestAllTrialsBeginWithTheFilesOfTheFirst(t *testing.T) {
	m := mockdvm.New(t, map[string][]byte{"mesh": []byte("old")})
	m.Program = func(r *mockdvm.Run) { clitest.Equal(t, true, r.Has("mesh", "old")) }
	o := m.Options()
	o.Isolate = true
	lab := open(t, o)
	submit(t, lab, 2)
	write(t, m.Path("mesh"), "new")
	submit(t, lab, 4)
}
