//go:build unix

package safefile

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"syscall"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantFolder(t *testing.T, want map[string]string) {
	t.Helper()
	entries, err := os.ReadDir(".")
	must(t, err)
	got := map[string]string{}
	for _, e := range entries {
		content, _ := os.ReadFile(e.Name())
		got[e.Name()] = string(content)
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func writeNew(w io.Writer) error {
	_, err := io.WriteString(w, "new")
	return err
}

func TestFailureKeepsTheOldFile(t *testing.T) {
	t.Chdir(t.TempDir())
	must(t, os.WriteFile("out", []byte("old"), 0o600))
	err := Write("out", func(w io.Writer) error { return errors.Join(writeNew(w), syscall.ENOSPC) })
	if !errors.Is(err, syscall.ENOSPC) {
		t.Errorf("error %v", err)
	}
	wantFolder(t, map[string]string{"out": "old"})
}

func TestLinksAndPermissionsSurvive(t *testing.T) {
	t.Chdir(t.TempDir())
	must(t, os.WriteFile("real", []byte("old"), 0o600))
	must(t, errors.Join(os.Symlink("real", "link"), os.Symlink("future", "dangling")))
	must(t, errors.Join(Write("link", writeNew), Write("dangling", writeNew)))
	wantFolder(t, map[string]string{"real": "new", "link": "new", "future": "new", "dangling": "new"})
	if info, _ := os.Stat("real"); info.Mode().Perm() != 0o600 {
		t.Errorf("permissions became %v", info.Mode())
	}
}

func TestPipeIsWrittenNotReplaced(t *testing.T) {
	pipe := filepath.Join(t.TempDir(), "pipe")
	must(t, syscall.Mkfifo(pipe, 0o600))
	received := make(chan []byte)
	go func() {
		content, _ := os.ReadFile(pipe)
		received <- content
	}()
	must(t, Write(pipe, writeNew))
	if info, _ := os.Stat(pipe); info.Mode().IsRegular() || string(<-received) != "new" {
		t.Errorf("the pipe became %v, or got other bytes", info.Mode())
	}
}

func TestAllOrNone(t *testing.T) {
	t.Chdir(t.TempDir())
	must(t, os.WriteFile("a", []byte("old"), 0o600))
	err := WriteAll([]string{"a", "b", "c"}, func(w []io.Writer) error {
		// The folder makes the last rename fail, after the others were done.
		return errors.Join(writeNew(w[0]), writeNew(w[1]), writeNew(w[2]), os.Mkdir("c", 0o700))
	})
	if err == nil {
		t.Error("no error")
	}
	wantFolder(t, map[string]string{"a": "old", "c": ""})
}
