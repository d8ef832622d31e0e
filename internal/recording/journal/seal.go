package journal

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

// A recording ends without a lock. seal leaves a mark before anything is read, and
// Emit looks for it after writing. So an event whose Emit saw no mark was written before
// the reading began. Removal takes the mark away only with the whole folder, by one
// rename, and Emit then finds its task gone.

func (t *Task) markPath() string { return filepath.Join(t.dir, "ending") }

// seal makes every later Emit fail. If the recording is not removed after all, unseal lets them go on.
func seal(tasks []*Task) (unseal func(), err error) {
	var marks []string
	unseal = func() {
		for _, mark := range marks {
			os.Remove(mark)
		}
	}
	for _, t := range tasks {
		beforeStep()
		switch err := os.Mkdir(t.markPath(), 0o777); {
		case err == nil:
			marks = append(marks, t.markPath())
		case !errors.Is(err, fs.ErrExist): // else an earlier ending was killed
			unseal()
			return nil, err
		}
	}
	return unseal, nil
}

func (t *Task) checkRecording() error {
	if _, err := os.Stat(t.markPath()); err == nil {
		return fmt.Errorf("statrec fini is ending task %d, so this event comes too late; if it was killed, "+
			"run it again, or remove %s to go on", t.ID, t.markPath())
	}
	if now, err := Open(filepath.Dir(t.dir), t.ID); err != nil || now.manifest != t.manifest {
		return fmt.Errorf("statrec fini has ended task %d, so this event comes too late", t.ID)
	}
	return nil
}
