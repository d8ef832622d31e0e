package trial

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"testing"

	"github.com/dvmstat/dvmstat/internal/dev/clitest"
	"github.com/dvmstat/dvmstat/internal/dev/corpus"
)

// squeue answers every command alike.
type squeue struct {
	answer string
	err    error
}

func (s squeue) Run(_ context.Context, c Command) error {
	_, err := c.Output.WriteString(s.answer)
	return cmp.Or(s.err, err)
}

func TestWhatSlurmSaysOfAJob(t *testing.T) {
	failure := ExitError("exit status 1")
	for _, c := range []struct {
		job string
		squeue
		want string
	}{
		{"7", squeue{"PENDING\n", nil}, "{PENDING 0}"},
		{"7", squeue{"", nil}, "{ 2}"},
		{"7", squeue{"error: Invalid job id specified", failure}, "{ 2}"},
		{"7", squeue{"Unable to contact slurm controller", failure}, "{ 0}"},
		{"", squeue{"", nil}, "{ 0}"},
	} {
		l := &Lab{Options: Options{Runner: c.squeue, Results: t.TempDir()}, Folder: &Folder{}}
		corpus.Check(t, os.Mkdir(l.work(""), 0o777))
		state := l.stateOf(t.Context(), &Trial{IsQueued: true, Job: c.job}, jobState{endings: 1})
		clitest.Equal(t, c.want, fmt.Sprint(state))
	}
}
