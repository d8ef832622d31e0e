//go:build linux

package lab_test

import (
	"path/filepath"
	"testing"

	"github.com/dvmstat/dvmstat/internal/dev/clitest"
	"github.com/dvmstat/dvmstat/internal/dev/corpus"
	"github.com/dvmstat/dvmstat/internal/dev/mockdvm"
	"github.com/dvmstat/dvmstat/internal/dvm"
	"github.com/dvmstat/dvmstat/internal/source/edit"
	"github.com/dvmstat/dvmstat/internal/tuning/job"
	"github.com/dvmstat/dvmstat/internal/tuning/launch"
	"github.com/dvmstat/dvmstat/internal/tuning/store"
	"github.com/dvmstat/dvmstat/statfile"
)

func TestSettingsReachTheFolderOfTheRunOrAreNotTried(t *testing.T) {
	clitest.Need(t, "cc")
	for steps, want := range map[string]store.Outcome{
		"cd case":                           store.Good,
		"mkdir new; cp usr.par new; cd new": store.Good,
		"mkdir new; cd new":                 store.NoEffect,
	} {
		m := mockdvm.New(t, nil)
		corpus.Check(t, statfile.WriteFile(m.Path("made"), corpus.Timed([]int{2}, 1, 1)))
		write(t, m.Path("usr.par"), "AcrossGroupNumber=0;\n")
		write(t, m.Path(filepath.Join("case", "input")), "1")
		write(t, m.Path("dvm_run"), "#!/bin/sh\ncp ../made sts.gz+\n")
		write(t, m.Path("go.sh"), steps+"\n../dvm_run\n")
		o := m.Options()
		o.Runner, o.Launcher = job.System{}, launch.New([]string{"sh", "go.sh", "{grid}"})
		l, r := open(t, o), request(2)
		submit(t, l, r)
		r.Variant = store.Variant{
			{Kind: edit.Stage, Settings: []dvm.Setting{{Name: "AcrossGroupNumber", Values: []float64{4}}}},
		}
		clitest.Equal(t, want, submit(t, l, r).Outcome)
	}
}
