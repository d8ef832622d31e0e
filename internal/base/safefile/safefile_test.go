//go:build unix

package safefile

import (
	"errors"
	"fmt"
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

func TestADescriptorIsAppendedTo(t *testing.T) {
	t.Chdir(t.TempDir())
	must(t, os.WriteFile("log", []byte("old "), 0o600))
	log, err := os.OpenFile("log", os.O_WRONLY|os.O_APPEND, 0)
	must(t, err)
	defer log.Close()
	must(t, Write(fmt.Sprint("/dev/fd/", log.Fd()), writeNew))
	wantFolder(t, map[string]string{"log": "old new"})
}

func TestTheOwnerSurvives(t *testing.T) {
	t.Chdir(t.TempDir())
	must(t, os.WriteFile("out", []byte("old"), 0o600))
	if os.Chown("out", 12, 34) != nil {
		t.Skip("needs the right to give a file away")
	}
	must(t, Write("out", writeNew))
	info, err := os.Stat("out")
	must(t, err)
	if owner := info.Sys().(*syscall.Stat_t); owner.Uid != 12 || owner.Gid != 34 {
		t.Errorf("it belongs to %d:%d", owner.Uid, owner.Gid)
	}
}
