package trial

import (
	"cmp"
	"context"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/dvmstat/dvmstat/internal/base/safefile"
	"github.com/dvmstat/dvmstat/internal/base/text"
)

// A trial's NNN.out has what the program wrote to standard output, and NNN.log has that and its errors.
// A batch system, or DVM with dvmoutfile, writes those streams to files of its own.

var (
	slurmJob     = text.Pattern(`Submitted batch job (\d+)`)
	runtimeError = text.Pattern(`\*\*\* RTS (fatal )?err[^\r\n]*`)
	jobOutput    = text.Pattern(`^(slurm-\d+\.out|dvmstd\.out|.*\.o\d+|.*\.\d+/output)$`)
	jobErrors    = text.Pattern(`^(dvmstd\.err|.*\.e\d+|.*\.\d+/errors?)$`)
)

// search returns the first match of a pattern in the beginning or the end of a file.
func search(path string, pattern *regexp.Regexp) []string {
	const most = 256 << 10
	file, err := os.Open(path)
	if err != nil {
		return nil
	}
	defer file.Close()
	head, _ := io.ReadAll(io.LimitReader(file, most)) // what cannot be read has no match
	return pattern.FindStringSubmatch(string(head) + "\n" + endOf(file, most))
}

func endOf(file *os.File, most int64) string {
	if _, err := file.Seek(-most, io.SeekEnd); err != nil { // it is shorter
		file.Seek(0, io.SeekStart)
	}
	end, _ := io.ReadAll(file)
	return string(end)
}

func submittedJob(output string) string {
	if m := search(output, slurmJob()); m != nil {
		return m[1]
	}
	return ""
}

// RuntimeError returns the message with which DVM stopped the trial, or "".
func (t *Trial) RuntimeError() string {
	if m := search(t.Log, runtimeError()); m != nil {
		return strings.TrimPrefix(m[0], "*** ")
	}
	return ""
}

// LastLines returns the end of the trial's log.
func (t *Trial) LastLines() []string {
	const mostBytes, mostLines = 4096, 10
	log, err := os.Open(t.Log)
	if err != nil {
		return nil
	}
	defer log.Close()
	lines := strings.FieldsFunc(endOf(log, mostBytes), func(r rune) bool { return r == '\n' || r == '\r' })
	return lines[max(len(lines)-mostLines, 0):]
}

// jobFiles returns the files of a kind that a trial's job has written. In a folder that other
// jobs share, only a name with the job's number is sure to be its own.
func (l *Lab) jobFiles(t *Trial, kind *regexp.Regexp) (paths []string) {
	place := l.place(t)
	isShared := slices.ContainsFunc(l.all, func(o *Trial) bool { return o != t && o.isOpen() && l.place(o) == place })
	entries, _ := os.ReadDir(place) // what cannot be read has none
	for _, entry := range entries {
		names := []string{entry.Name()}
		if entry.IsDir() {
			names = []string{entry.Name() + "/output", entry.Name() + "/error", entry.Name() + "/errors"}
		}
		for _, name := range names {
			path := filepath.Join(place, name)
			isOwn := !isShared || t.Job != "" && name == "slurm-"+t.Job+".out"
			if isOwn && kind.MatchString(name) && !t.Started.IsZero() && mayBeNewer(path, t.Started) {
				paths = append(paths, path)
			}
		}
	}
	return paths
}

func (l *Lab) jobShowsError(t *Trial) bool {
	paths := slices.Concat(l.jobFiles(t, jobOutput()), l.jobFiles(t, jobErrors()), []string{t.Log})
	return slices.ContainsFunc(paths, func(path string) bool { return search(path, runtimeError()) != nil })
}

// awaitOutput lets a job end. DVM writes its statistics before the program's last output is flushed.
func (l *Lab) awaitOutput(ctx context.Context, t *Trial) {
	const pause, mostPauses, quiet = 100 * time.Millisecond, 600, 3
	written := func() (size int64) {
		for _, path := range append(l.jobFiles(t, jobOutput()), t.file(outputEnding)) {
			size += stampAt(path).size
		}
		return size
	}
	for pauses, calm, last := 0, 0, written(); pauses < mostPauses && calm < quiet; pauses++ {
		if sleep(ctx, pause) != nil {
			return
		}
		calm++
		if now := written(); now != last {
			calm, last = 0, now
		}
		if calm == quiet {
			if state, _ := l.askSlurm(ctx, t); state == "RUNNING" {
				calm = -10 * quiet / 3 // ask once a second
			}
		}
	}
}

// gatherOutput completes a trial's output and log.
func (l *Lab) gatherOutput(t *Trial) error {
	output := t.file(outputEnding)
	if !exists(output) {
		return nil
	}
	join := func(target string, paths ...string) error {
		return safefile.Write(target, func(w io.Writer) (err error) {
			for _, path := range paths {
				err = cmp.Or(err, appendFile(w, path))
			}
			return err
		})
	}
	if own := l.jobFiles(t, jobOutput()); own != nil {
		if err := join(output, own...); err != nil {
			return err
		}
	}
	return join(t.Log, append([]string{output, t.Log}, l.jobFiles(t, jobErrors())...)...)
}
