package lab

import (
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"time"

	"github.com/dvmstat/dvmstat/internal/base/text"
	"github.com/dvmstat/dvmstat/internal/tuning/workspace"
)

// storeInput reads standard input to its end. Nothing can interrupt a read, so that has a goroutine of its own.
func (l *Lab) storeInput(ctx context.Context) error {
	const patience = 3 * time.Second
	path := l.Work("input")
	os.Remove(path) // there may be none
	if l.Input == nil {
		return nil
	}
	stored := make(chan error, 1)
	go func() { stored <- storeAll(path, l.Input) }()
	for reminder := time.After(patience); ; {
		select {
		case <-reminder:
			l.Say("reading standard input to its end, since every run gets it; without input, add < " + os.DevNull)
		case <-ctx.Done():
			return ctx.Err()
		case err := <-stored:
			if workspace.StampAt(path).Size > 0 {
				l.input = path
			}
			return err
		}
	}
}

func storeAll(path string, input io.Reader) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	defer file.Close()
	size, err := io.Copy(file, io.LimitReader(input, workspace.MostBytes+1))
	if err != nil {
		return err
	}
	if size > workspace.MostBytes {
		return errors.New("standard input has over " + text.Bytes(size-1) + "; let the program read a file")
	}
	return file.Close()
}

// placeInput writes the input of a copy into a folder, and returns its path, or "" if there is none.
func (l *Lab) placeInput(c *workspace.Copy, folder, name string) (string, error) {
	if l.input == "" {
		return "", nil
	}
	path := filepath.Join(folder, name)
	if content := workspace.Text(l.input); content != "" {
		return path, workspace.WriteText(path, c.RelocateInput(content), 0o600)
	}
	return path, workspace.CopyFile(l.input, path, 0o600)
}
