package job

import (
	"context"
	"fmt"
	"path/filepath"
	"testing"

	"github.com/dvmstat/dvmstat/internal/dev/clitest"
)

type queue struct {
	answer, reason string
	asked          []string
}

func (q *queue) Run(_ context.Context, c Command) error {
	q.asked = c.Arguments[3:]
	answer := "CLUSTER: b\n"
	switch {
	case c.Arguments[2] == "--format=%r":
		answer += q.reason
	case q.asked[0] == "--jobs=13":
		answer += q.answer
	}
	_, err := fmt.Fprint(c.Output, answer)
	return err
}

func TestSlurmIsAskedAboutEveryJobOnItsCluster(t *testing.T) {
	log := "Submitted batch job 12 on cluster b\nSubmitted batch job 13 on cluster b\n"
	for answer, want := range map[string]string{"PENDING\nRUNNING\n": "PENDING", "": ""} {
		q := &queue{answer: answer}
		state, _ := AskSlurm(t.Context(), q, SlurmNumber(log, false), filepath.Join(t.TempDir(), "answer"))
		clitest.Equal(t, []string{"--jobs=13", "--clusters=b", want}, append(q.asked, state))
	}
}

func TestAJobThatCanNeverStartHasEnded(t *testing.T) {
	for reason, want := range map[string]string{"Dependency": "PENDING", "DependencyNeverSatisfied": ""} {
		q := &queue{answer: "PENDING", reason: reason}
		state, _ := AskSlurm(t.Context(), q, "12,13;b", filepath.Join(t.TempDir(), "answer"))
		clitest.Equal(t, want, state)
	}
}

func TestANumberAloneIsAJobsOnlyOnRequest(t *testing.T) {
	log := "4112;north\n4113\n"
	clitest.Equal(t, []string{"4112,4113;north", ""},
		[]string{SlurmNumber(log, true), SlurmNumber(log, false)})
}
