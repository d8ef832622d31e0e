package load_test

import (
	"bytes"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/dvmstat/dvmstat/internal/dev/clitest"
	"github.com/dvmstat/dvmstat/internal/dev/corpus"
	"github.com/dvmstat/dvmstat/internal/dvm"
	"github.com/dvmstat/dvmstat/internal/files/load"
)

func TestWhatCountsInAFolder(t *testing.T) {
	timed := func(seconds float64) []byte { return corpus.Encode(t, corpus.Timed([]int{1}, 1, seconds)) }
	heat, overrun := corpus.Read(t, "heat-s390x.sts.gz+"), corpus.Read(t, "cases/overrun/sts.gz+")
	report := corpus.Read(t, "expected/heat-s390x.pa.txt")
	for name, c := range map[string]struct {
		files         map[string][]byte
		want, warning string
	}{
		"repeats":              {map[string][]byte{"a": timed(1), "b": timed(2)}, "a b", ""},
		"a copy":               {map[string][]byte{"a": timed(1), "b": timed(1)}, "a", "copies are not repeats"},
		"a run and its report": {map[string][]byte{"a.txt": report, "b": heat}, "b", ""},
		"a report below a log": {
			map[string][]byte{"a": append(bytes.Repeat([]byte("step done\n"), 50), report...)}, "a", "",
		},
		"other files":        {map[string][]byte{"a": timed(1), "notes.txt": []byte("text")}, "a", ""},
		"a cut file":         {map[string][]byte{"a": timed(1), "b.gz+": heat[:900]}, "a", "skipped"},
		"a stopped run":      {map[string][]byte{"a": timed(1), "b": overrun}, "a", "skipped"},
		"only a stopped run": {map[string][]byte{"b": overrun}, "b", ""},
		"the ranks of one run": {map[string][]byte{"sts_0.gz+": timed(1), "sts_1.gz+": timed(2)}, "sts_1.gz+",
			"ranks"},
		"a packed run":          {map[string][]byte{"a.gz": corpus.Gzip(heat)}, "a.gz", ""},
		"runs in other folders": {map[string][]byte{"x/a": timed(1), "y/b": timed(2)}, "a b", ""},
	} {
		t.Run(name, func(t *testing.T) {
			observer := &load.Quiet{}
			loader := load.Loader{MaxMemory: 1 << 30, Observer: observer}
			set := corpus.Must(loader.Accounts([]string{corpus.Folder(t, c.files)}, load.KeepAccounts))(t)
			var names []string
			for _, run := range set.All() {
				names = append(names, filepath.Base(run.Name))
			}
			clitest.Equal(t, c.want, strings.Join(names, " "))
			clitest.Contains(t, fmt.Sprint(observer.Warnings), c.warning)
			clitest.Equal(t, c.warning == "", observer.Warnings == nil)
		})
	}
}

func TestARunHasTheWeightsBesideIt(t *testing.T) {
	run := corpus.Encode(t, corpus.Timed([]int{2}, 1, 1))
	for parameters, want := range map[string]dvm.Weights{
		"ProcWeightList=3,1;": {{3, 1}}, "ProcWeightList=2,2;": nil, "no statement": nil,
	} {
		loader := load.Loader{MaxMemory: 1 << 30, Observer: &load.Quiet{}}
		folder := corpus.Folder(t, map[string][]byte{"sts.gz+": run, "usr.par": []byte(parameters)})
		clitest.Equal(t, want, corpus.Must(loader.Accounts([]string{folder}, load.KeepAccounts))(t).All()[0].Weights)
	}
}

func TestOneRunMeansOne(t *testing.T) {
	loader := load.Loader{MaxMemory: 1 << 30, Observer: &load.Quiet{}}
	for folder, want := range map[string]string{
		corpus.Testdata("balance/ramp/before"): "statistics files, such as",
		t.TempDir():                            "no statistics file can be read",
	} {
		_, _, err := loader.OneRun(folder)
		clitest.Contains(t, fmt.Sprint(err), want)
	}
}
