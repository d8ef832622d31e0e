package paraver_test

import (
	"bufio"
	"regexp"
	"strings"
	"testing"

	"github.com/dvmstat/dvmstat/internal/dev/corpus"
	"github.com/dvmstat/dvmstat/internal/export/paraver"
	"github.com/dvmstat/dvmstat/statfile"
)

const callEvent = 70000001

func export(t *testing.T, f *statfile.File) (prv, pcf, row string) {
	var files [3]strings.Builder
	writers := []*bufio.Writer{bufio.NewWriter(&files[0]), bufio.NewWriter(&files[1]), bufio.NewWriter(&files[2])}
	corpus.Check(t, paraver.Write(writers, corpus.Timeline(t, f)))
	for _, w := range writers {
		w.Flush()
	}
	return files[0].String(), files[1].String(), files[2].String()
}

func TestCorpusPassesTheChecker(t *testing.T) {
	corpus.Each(t, func(t *testing.T, file corpus.File) {
		f, calls := corpus.Load(t, file.Name), 0
		for _, p := range f.Processes {
			for _, e := range p.Events {
				if !e.Kind.IsReturn() {
					calls++
				}
			}
		}
		if calls == 0 {
			t.Skip("no records")
		}
		// A call that another interrupts is opened again afterwards.
		c := corpus.Must(check(export(t, f)))(t)
		if got := c.opened[callEvent]; got < calls || got >= 2*calls || len(c.threads) != len(f.Processes) {
			t.Errorf("%d regions for %d calls, %d tasks for %d processes", got, calls, len(c.threads), len(f.Processes))
		}
	})
}

func TestTangledSalvagePassesTheChecker(t *testing.T) {
	f := corpus.Tangle(4, 600)
	f.Processes, f.Missing = f.Processes[1:], []int{0}
	f.Processes[0].Host, f.Processes[1].Host = " ", "two\n\nlines"
	c := corpus.Must(check(export(t, f)))(t)
	if len(c.threads) != 4 || c.stateEnd[[2]int64{1, 1}] != 0 || c.stateEnd[[2]int64{4, 1}] != c.end {
		t.Errorf("tasks %v, whose states end at %v", c.threads, c.stateEnd)
	}
}

func TestCheckerIsStrict(t *testing.T) {
	prv, pcf, row := export(t, corpus.Load(t, "heat-i386"))
	for pattern, damage := range map[string]string{
		`:4\(`: ":5(", `(?m)^1:0:1:1:1:0:`: "1:0:1:1:1:1:", `(?m)^2:0:1:4:`: "2:0:1:5:", `:70000001:0:`: ":70000001:1:",
		`\d+_ns`:        "9_ns",
		`(?m)^8 Wait\n`: "", `\nEVENT_TYPE`: " \nEVENT_TYPE", `rank 1 \(.*\n`: "",
	} {
		spoil := func(s string) string { return regexp.MustCompile(pattern).ReplaceAllString(s, damage) }
		if _, err := check(spoil(prv), spoil(pcf), spoil(row)); err == nil {
			t.Errorf("it accepts %q for %s", damage, pattern)
		}
	}
}
