package study_test

import (
	"testing"

	"github.com/dvmstat/dvmstat/internal/dev/clitest"
	"github.com/dvmstat/dvmstat/internal/dev/corpus"
	"github.com/dvmstat/dvmstat/study"
)

func TestACandidateKeepsItsGPUs(t *testing.T) {
	for gpus := range 3 {
		candidates := []study.Configuration{{Grid: []int{1, 16}, GPUs: gpus}}
		plan, err := load("studies/wave/4x4").Plan(study.Search{Candidates: candidates})
		if err != nil || len(plan.Next) != 1 || plan.Next[0].GPUs != gpus {
			t.Errorf("with %d GPUs, the next runs are %+v, and the error %v", gpus, plan.Next, err)
		}
	}
}

func TestDifferentProgramsAreNotCompared(t *testing.T) {
	load := func(path string) *study.Runs { return corpus.Must(study.Load(corpus.Testdata(path)))(t) }
	c := corpus.Must(study.Compare(load("studies/lower/1"), load("studies/slab/1x4x4")))(t)
	clitest.Contains(t, c.Verdict+c.Warning, "unsure", "a different program")
}
