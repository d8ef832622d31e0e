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
	_, err := fmt.Fprint(c.Output, q.answer)
	return err
}

func TestSlurmIsAskedAboutEveryJobOnItsCluster(t *testing.T) {
	log := corpus.Stored(t, "log", []byte("Submitted batch job 12 on cluster b\nSubmitted batch job 13 on cluster b\n"))
	for answer, want := range map[string]string{"CLUSTER: b\nPENDING\nRUNNING\n": "PENDING", "CLUSTER: b\n": ""} {
		q := &queue{answer: answer}
		state, _ := AskSlurm(t.Context(), q, SlurmNumber(log), filepath.Join(t.TempDir(), "answer"))
		clitest.Equal(t, []string{"--jobs=12,13", "--clusters=b", want}, append(q.asked, state))
	}
}
