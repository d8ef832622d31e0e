package trial

import (
	"errors"
	"io/fs"
	"path/filepath"
	"testing"

	"github.com/dvmstat/dvmstat/internal/dev/clitest"
)

func TestWhatCannotBeReadGivesNothing(t *testing.T) {
	folder := t.TempDir()
	_, err := (&Lab{}).listFiles(filepath.Join(folder, "missing"))
	clitest.Equal(t, true, errors.Is(err, fs.ErrNotExist))
	clitest.Equal(t, "", hashFile(folder))
	clitest.Equal(t, true, readOutput(folder, nil) == nil)
}

func TestACommandMeansTheSameInACopy(t *testing.T) {
	l := &Lab{Options: Options{Working: "/home/work"}}
	words := []string{"../mesh", "--in=/home/work/a", "b"}
	clitest.Equal(t, words, l.relocate(words, l.Working))
	clitest.Equal(t, []string{"/home/mesh", "--in=/copy/a", "b"}, l.relocate(words, "/copy"))
}

func TestARecordLiesBesideItsStatistics(t *testing.T) {
	clitest.Equal(t, []string{"2-t1/003.trial.json", ""},
		[]string{RecordBeside("2-t1/003.sts.gz+"), RecordBeside("2-t1/003.txt")})
}
