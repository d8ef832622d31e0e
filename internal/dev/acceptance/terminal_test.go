//go:build linux

package acceptance

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/dvmstat/dvmstat/internal/dev/clitest"
	"github.com/dvmstat/dvmstat/internal/dev/corpus"
)

func TestOnATerminal(t *testing.T) {
	clitest.Need(t, "script")
	first, second := corpus.Named(t, "heat-s390x").Bytes(t), corpus.Named(t, "heat-i386").Bytes(t)
	dir := corpus.Folder(t, map[string][]byte{"1.gz+": first, "2.gz+": second})
	env := []string{"PATH=" + clitest.Build(t) + ":" + os.Getenv("PATH"), "NO_COLOR=1", "TERM=xterm", "STATREC_DIR="}
	typed := func(answer, line string) string {
		return shell(t, dir, env, fmt.Sprintf("echo %s | script -qc '%s' /dev/null", answer, line))
	}
	isKept := func() bool { return bytes.Equal(corpus.Must(os.ReadFile(filepath.Join(dir, "2.gz+")))(t), second) }

	for line := range strings.Lines(typed("",
		"stty cols 50; statdump 1.gz+; statdump compare 1.gz+ 2.gz+; statdump 1.gz+ --interval 0")) {
		if utf8.RuneCountInString(strings.TrimRight(line, "\r\n")) > 50 {
			t.Errorf("too wide: %q", line)
		}
	}
	for _, line := range []string{
		"statconv --anonymize 1.gz+ 2.gz+", "statrec init 0 1; statrec fini 2.gz+",
		"statdump records --json 1.gz+ | statconv - 2.gz+", "cat 1.gz+ | statconv /dev/stdin 2.gz+",
	} {
		clitest.Contains(t, typed("n", line), "holds a different run")
		if !isKept() {
			t.Fatalf("%s replaced the run", line)
		}
	}
	clitest.Lacks(t, typed("n", "statconv --arch i386 1.gz+ 1.gz+"), "different run")
	clitest.Lacks(t, typed("n", "statdump records --json 1.gz+ | statconv - 1.gz+"), "different run")
	clitest.Lacks(t, typed("y", "cp 2.gz+ 3.gz+; cat 1.gz+ | statconv - 3.gz+ && cmp 1.gz+ 3.gz+"), "kept", "differ:")
	shell(t, dir, env, "statconv 1.gz+ 2.gz+")
	if isKept() {
		t.Error("a script was stopped")
	}
	clitest.Contains(t, shell(t, dir, env, "echo earlier > log; statdump pa 1.gz+ /dev/stderr 2>> log; head -2 log"),
		"earlier Processor system")
}
