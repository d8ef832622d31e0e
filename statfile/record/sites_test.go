package record_test

import (
	"testing"

	"github.com/dvmstat/dvmstat/internal/dev/clitest"
	"github.com/dvmstat/dvmstat/internal/dev/corpus"
	"github.com/dvmstat/dvmstat/statfile/record"
)

func inA(s *record.Slot) {
//line a/util.go:3
	s.Begin()
}

func inB(s *record.Slot) {
//line b/util.go:3
	s.Begin()
}

//line sites_test.go:25
func TestFilesOfOneNameStayApart(t *testing.T) {
	recorder := corpus.Must(record.Start(record.Config{Tasks: 1, Slots: 1}))(t)
	for _, begin := range []func(*record.Slot){inA, inB} {
		begin(recorder.Slots()[0])
		recorder.Slots()[0].End()
	}
	var sources []string
	for _, iv := range corpus.Must(recorder.Close())(t).Processes[0].Intervals[1:] {
		sources = append(sources, iv.Source)
	}
	clitest.Equal(t, []string{"a/util.go", "b/util.go"}, sources)
}
