package job

import (
	"bytes"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dvmstat/dvmstat/internal/base/text"
	"github.com/dvmstat/dvmstat/internal/dvm"
	"github.com/dvmstat/dvmstat/internal/tuning/workspace"
	"github.com/dvmstat/dvmstat/statfile"
)

// Names tells DVM's own files from the program's. It is StatFileName in usr.par. DVM writes its statistics
// under that name or, with dvmcopy, as prog.P.K.sts beside a copy of the program. The ending tells the container.
type Names string

var (
	statisticsSuffix = text.Pattern(`^(_[0-9]+)?(\.gz\+?)?$`) // a DVM without MPI adds the rank
	numberedName     = text.Pattern(`.\.sts\.gz\+?$|\.\d+\.\d+\.sts$`)
	leftoverName     = text.Pattern(`^(current\.par|dvm\.err|dvmh_\d+\.log)$|` +
		`.\.\d+\.\d+\.(cur\.par|usr\.par|task|machinefile)$`)
	taskSuffix = text.Pattern(`^\.\d+\.\d+(\.bin)?$`)
)

// IsStatistics reports whether a file's name is that of a run's.
func (n Names) IsStatistics(name string) bool {
	return numberedName().MatchString(name) || slices.ContainsFunc([]string{filepath.Base(string(n)), "sts"},
		func(stem string) bool {
			suffix, begins := strings.CutPrefix(name, stem)
			return begins && statisticsSuffix().MatchString(suffix)
		})
}

// IsLeftover reports whether a file's name is one that DVM gives, beside those of the copies of a program.
func (n Names) IsLeftover(name string) bool {
	return n.IsStatistics(name) || leftoverName().MatchString(name)
}

// IsLeftoverAt is like IsLeftover, but tells a user's current.par from DVM's.
func (n Names) IsLeftoverAt(path string) bool {
	if filepath.Base(path) != "current.par" {
		return n.IsLeftover(filepath.Base(path))
	}
	return workspace.StampAt(path).Size == 0 || strings.Contains(workspace.Text(path), "CurrentPar[")
}

// HasStatistics reports whether a file of any name holds DVM's, or the report of dvm pa, as a script may save them.
func HasStatistics(path string) bool {
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	head := make([]byte, dvm.SignatureLength)
	n, _ := io.ReadFull(file, head) // it may be shorter
	head = head[:n]
	if bytes.HasPrefix(bytes.TrimSpace(head), []byte("Processor system=")) {
		return true
	}
	if !dvm.IsRun(head) {
		return false
	}
	_, err = statfile.ReadFile(path) // the small numbers of a result's header may look like the beginning of those
	return err == nil || errors.Is(err, statfile.ErrMemory)
}

// IsCopyOf reports whether a name is that of the copy that dvmcopy makes of a program.
func IsCopyOf(program, name string) bool {
	suffix, begins := strings.CutPrefix(name, filepath.Base(program))
	return begins && taskSuffix().MatchString(suffix)
}

// IsExecutable reports whether a path leads to a file that can be started.
func IsExecutable(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular() && info.Mode()&0o111 != 0
}
