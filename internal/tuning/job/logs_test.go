package job

import (
	"context"
	"fmt"
	"path/filepath"
	"testing"

	"github.com/dvmstat/dvmstat/internal/dev/clitest"
	"github.com/dvmstat/dvmstat/internal/dev/corpus"
)

type queue struct {
	answer string
	asked  []string
}

func (q *queue) Run(_ context.Context, c Command) error {
	q.asked = c.Arguments[3:]
	answer := "CLUSTER: b\n"
	if q.asked[0] == "--jobs=13" {
		answer += q.answer
	}
	_, err := fmt.Fprint(c.Output, answer)
	return err
}

func TestSlurmIsAskedAboutEveryJobOnItsCluster(t *testing.T) {
	log := corpus.Stored(t, "log", []byte("Submitted batch job 12 on cluster b\nSubmitted batch job 13 on cluster b\n"))
	for answer, want := range map[string]string{"PENDING\nRUNNING\n": "PENDING", "": ""} {
		q := &queue{answer: answer}
		state, _ := AskSlurm(t.Context(), q, SlurmNumber(log, ""), filepath.Join(t.TempDir(), "answer"))
		clitest.Equal(t, []string{"--jobs=13", "--clusters=b", want}, append(q.asked, state))
	}
}

func TestANumberAloneIsAJobsOnlyOnRequest(t *testing.T) {
	log := corpus.Stored(t, "log", []byte("4112;north\n"))
	clitest.Equal(t, []string{"4112;north", ""},
		[]string{SlurmNumber(log, "sbatch --parsable"), SlurmNumber(log, "qsub")})
}
