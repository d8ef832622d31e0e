package job

import (
	"cmp"
	_ "embed"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"al.essio.dev/pkg/shellescape"

	"github.com/dvmstat/dvmstat/internal/base/safefile"
	"github.com/dvmstat/dvmstat/internal/base/text"
	"github.com/dvmstat/dvmstat/internal/dvm"
	"github.com/dvmstat/dvmstat/internal/tuning/workspace"
)

// Batch systems differ in where a job's output goes, when it arrives and what they add to it, and none passes
// standard input on. So a script takes the program's place, and records what the program itself does.

//go:embed recorder.sh
var recorderScript string

// Recorder is the folder in which that script keeps what it sees of one job.
type Recorder string

// MovedPrefix begins the name of a program whose place a script has taken.
const MovedPrefix = ".stattune-"

// MovedPath returns where such a program is.
func MovedPath(program string) string {
	return filepath.Join(filepath.Dir(program), MovedPrefix+filepath.Base(program))
}

// Install puts the script in the place of a program of a copy. The input may be empty, and the limit 0.
// It returns what the job must start, which is another path only for a program outside the copy.
func (r Recorder) Install(c *workspace.Copy, program, input string, limit time.Duration,
	variables []dvm.Variable) (string, error) {
	script, moved := program, MovedPath(program)
	if !c.Holds(filepath.Dir(program)) {
		script, moved = filepath.Join(string(r), filepath.Base(program)), program
	} else if err := os.Rename(program, moved); err != nil {
		return "", err
	}
	settings := fmt.Sprintf("_input=%s\n_records=%s\n_copy=%s\n_limit=%d\n",
		shellescape.Quote(input), shellescape.Quote(string(r)), shellescape.Quote(c.Root), int(limit.Seconds()+0.999))
	for _, v := range variables {
		value := shellescape.Quote(v.Value)
		if v.Name == "LD_PRELOAD" { // the job's script may load libraries too
			value = `"$LD_PRELOAD "` + value
		}
		settings += "export " + v.Name + "=" + value + "\n"
	}
	if err := workspace.WriteText(r.Script(), settings+recorderScript, 0o644); err != nil {
		return "", err
	}
	// A job may list its files, so this one has the same size in each.
	caller := "#!/bin/sh\n_program=" + shellescape.Quote(moved) + "\n. " + shellescape.Quote(r.Script()) + callersEnd
	if err := workspace.WriteText(script, caller, 0o755); err != nil {
		return "", err
	}
	// A job that calls make must find it as old as the program.
	if err := workspace.SetTime(script, time.Unix(0, workspace.StampAt(moved).Modified)); err != nil {
		return "", err
	}
	mark := filepath.Join(string(r), "submitted")
	if err := workspace.WriteText(mark, "", 0o600); err != nil {
		return "", err
	}
	return script, workspace.SetTime(mark, workspace.Recently())
}

const callersEnd = " # stattune's recorder\n"

// Script returns the path of the text that does the recording, which the guard may start too.
func (r Recorder) Script() string { return filepath.Join(string(r), ".recorder") }

// IsRecorder reports whether a file is that script, which a job may copy along with its results.
func IsRecorder(path string) bool {
	const largest = 64 << 10
	return workspace.StampAt(path).Size < largest && strings.HasSuffix(workspace.Text(path), callersEnd)
}

// State is how a job's processes stand.
type State struct {
	Started time.Time // zero if none has
	Ended   time.Time // zero unless all that started have, or one has failed
	Host    string    // of one of them
	Code    int       // the first that is not 0
	// Handled has instead those after which the job has started the program again.
	Handled []int
}

// IsOverLimit reports whether the script has ended the program.
func (s State) IsOverLimit() bool { return s.Code == overLimit }

// MayBeHandled reports whether the program has chosen its code itself, so that the job's script may act on it.
func (s State) MayBeHandled() bool { return s.Code < overLimit }

const overLimit = 124 // higher codes are those of a shell, or of a signal

// hasRunAgain tells a later run from a process that was slow to start.
func (r Recorder) hasRunAgain() bool {
	return workspace.StampAt(filepath.Join(string(r), "runs")).Size > 0
}

// processes returns the folder of each, by rank.
func (r Recorder) processes() (folders []string) {
	entries, _ := os.ReadDir(string(r)) // what cannot be read has none
	for _, e := range entries {
		if strings.HasPrefix(e.Name(), "rank.") {
			folders = append(folders, filepath.Join(string(r), e.Name()))
		}
	}
	rankOf := func(folder string) string { return strings.TrimSuffix(folder, filepath.Ext(folder)) }
	calls := map[string]string{}
	if r.HasOverlap() { // then chance decides which run begins first
		for _, folder := range folders {
			calls[folder] = workspace.Text(filepath.Join(folder, "call"))
		}
	}
	slices.SortFunc(folders, func(a, b string) int {
		return cmp.Or(text.CompareNaturally(rankOf(a), rankOf(b)), cmp.Compare(calls[a], calls[b]),
			cmp.Compare(startOf(a), startOf(b)))
	})
	return folders
}

// Runs returns how often the program has been started.
func (r Recorder) Runs() int {
	return len(slices.DeleteFunc(r.processes(), func(folder string) bool {
		return !strings.HasPrefix(filepath.Base(folder), "rank.0.")
	}))
}

// HasOverlap reports whether a run began before another had ended. Written then has only a part of their files.
func (r Recorder) HasOverlap() bool {
	_, err := os.Stat(filepath.Join(string(r), "overlap"))
	return err == nil
}

func startOf(folder string) int64 {
	return workspace.StampAt(filepath.Join(folder, "started")).Modified
}

// Start returns when the first process began, as the time of a file, or 0 if none has.
func (r Recorder) Start() (first int64) {
	for _, folder := range r.processes() {
		if at := startOf(folder); first == 0 || at < first {
			first = at
		}
	}
	return first
}

// State reads how they stand. Its times are from the clocks of the job's hosts.
func (r Recorder) State() (s State) {
	isRunning, lastStart := false, int64(0)
	folders := r.processes()
	for _, folder := range folders {
		lastStart = max(lastStart, startOf(folder))
	}
	for _, folder := range folders {
		var started, ended int64
		var code int
		fmt.Sscan(workspace.Text(filepath.Join(folder, "started")), &started, &s.Host) // it may not be written yet
		if at := time.Unix(started, 0); started > 0 && (s.Started.IsZero() || at.Before(s.Started)) {
			s.Started = at
		}
		_, err := fmt.Sscan(workspace.Text(filepath.Join(folder, "ended")), &code, &ended)
		if code != 0 && code < overLimit && workspace.StampAt(filepath.Join(folder, "ended")).Modified < lastStart &&
			r.hasRunAgain() {
			s.Handled, code = append(s.Handled, code), 0
		}
		isRunning, s.Code = isRunning || err != nil, cmp.Or(s.Code, code)
		if at := time.Unix(ended, 0); err == nil && at.After(s.Ended) {
			s.Ended = at
		}
	}
	if isRunning && s.Code == 0 {
		s.Ended = time.Time{}
	}
	return s
}

// Gather writes the standard output and the errors of all processes into two files.
func (r Recorder) Gather(output, errorOutput string) error {
	for name, target := range map[string]string{"out": output, "err": errorOutput} {
		err := safefile.Write(target, func(w io.Writer) error {
			for _, folder := range r.processes() {
				if err := appendFile(w, filepath.Join(folder, name)); err != nil {
					return err
				}
			}
			return nil
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// appendFile takes a file that does not exist for an empty one.
func appendFile(w io.Writer, path string) error {
	file, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return err
	}
	defer file.Close()
	_, err = io.Copy(w, file)
	return err
}

// Written returns the folder with the files that changed while the program ran, as they lay in the copy then.
func (r Recorder) Written() string { return filepath.Join(string(r), "written") }
