//go:build linux

package job

import (
	"errors"
	"os"
	"path/filepath"
	"testing"

	"github.com/dvmstat/dvmstat/internal/dev/clitest"
	"github.com/dvmstat/dvmstat/internal/dev/corpus"
	"github.com/dvmstat/dvmstat/internal/tuning/workspace"
)

func TestAJobsProgramsAreThoseOutsideItsComments(t *testing.T) {
	working, work := t.TempDir(), t.TempDir()
	own := string(corpus.Must(os.ReadFile(corpus.Must(os.Executable())(t)))(t)) // it has the mark of DVM's library
	for name, content := range map[string]string{
		"old": own, "init": own, "solve": own, "job.sh": "#dvm run ./old\ndvm run ./init\ndvm run ./solve # ./old\n",
	} {
		corpus.Check(t, workspace.WriteText(filepath.Join(working, name), content, 0o755))
	}
	never := func(string) bool { return false }
	options := workspace.Options{Working: working, Store: work + "/store", IsSkipped: never, IsLeftover: never}
	c := corpus.Must(workspace.Take(t.Context(), options))(t).At(work + "/run")
	corpus.Check(t, c.Make())
	command := []string{"sbatch", "job.sh"}
	clitest.Equal(t, c.Folder+"/init", ProgramOf(command, c))
	clitest.Equal(t, []string{c.Folder + "/init", c.Folder + "/old", c.Folder + "/solve"}, ProgramsOf(command, c))

	corpus.Check(t, errors.Join(os.Remove(c.Folder+"/init"), os.Remove(c.Folder+"/old"),
		workspace.WriteText(c.Folder+"/plot", "#!/bin/sh\n", 0o755),
		workspace.WriteText(c.Folder+"/job.sh", "cd out; dvm run ../sol$V; cd ..; ./plot", 0o755)))
	clitest.Equal(t, []string{c.Folder + "/solve"}, ProgramsOf(command, c))
}
