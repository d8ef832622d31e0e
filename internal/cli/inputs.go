package cli

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"sync"

	"github.com/dvmstat/dvmstat/internal/base/text"
)

// An output never replaces something that the command read, unless it holds all that
// was there. Readers note their files, and Write refuses those: before it begins, and
// again before it replaces, as a command may read while it writes.

// inputs are the files that a command has read. Several goroutines may add to them.
type inputs struct {
	sync.Mutex
	files []readFile
}

type readFile struct {
	fs.FileInfo
	rewritable bool
}

// NoteRead keeps outputs from replacing a file. If it is rewritable, Rewrite may.
func (e *Env) NoteRead(file fs.FileInfo, rewritable bool) {
	e.read.Lock()
	defer e.read.Unlock()
	if last := len(e.read.files) - 1; last < 0 || !os.SameFile(e.read.files[last].FileInfo, file) || !rewritable {
		e.read.files = append(e.read.files, readFile{FileInfo: file, rewritable: rewritable})
	}
}

// spareInputs refuses paths that the command has read. With holdsAll, it lets rewritable ones pass.
func (e *Env) spareInputs(holdsAll bool, paths ...string) error {
	e.read.Lock()
	defer e.read.Unlock()
	for _, path := range paths {
		info, err := os.Stat(path)
		if err != nil || path == "-" {
			continue
		}
		for _, file := range e.read.files {
			if os.SameFile(file.FileInfo, info) && !(holdsAll && file.rewritable) {
				return fmt.Errorf(
					"%s is an input, and the output would not hold all that is in it; name another output", path)
			}
		}
	}
	return nil
}

// ReadFile reads a small file that a flag names, and notes it as an input.
func (e *Env) ReadFile(path string, most int64) ([]byte, error) {
	content := e.stdin
	if path != "-" {
		file, err := os.Open(path)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", path, errors.Unwrap(err))
		}
		defer file.Close()
		if info, err := file.Stat(); err == nil {
			e.NoteRead(info, true)
		}
		content = file
	} else if err := e.Claim(path); err != nil {
		return nil, err
	}
	data, err := io.ReadAll(io.LimitReader(content, most+1))
	if int64(len(data)) > most {
		return nil, fmt.Errorf("%s is larger than the %s that such a file may have", text.InputName(path),
			text.Bytes(most))
	}
	return data, err
}
