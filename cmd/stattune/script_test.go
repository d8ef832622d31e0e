//go:build unix

package main

import (
	"fmt"
	"os"
	"os/exec"
	"strconv"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/dvmstat/dvmstat/internal/dev/clitest"
	"github.com/dvmstat/dvmstat/internal/dev/corpus"
	"github.com/dvmstat/dvmstat/statfile"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"stattune": main, "leave": leave, "bare": bare})
}

// bare starts a command as a batch system may, without the variables of the guard.
func bare() {
	os.Unsetenv("LD_PRELOAD")
	os.Unsetenv("STATTUNE_GUARD")
	exec.Command(os.Args[1], os.Args[2:]...).Run() // a job's end is not that of its submission
}

// leave writes the statistics of a mock run: leave FILE SECONDS AXIS...
func leave() {
	seconds, _ := strconv.ParseFloat(os.Args[2], 64)
	threads, _ := strconv.Atoi(os.Getenv("DVMH_NUM_THREADS"))
	var grid []int
	for _, word := range os.Args[3:] {
		size, _ := strconv.Atoi(word)
		grid = append(grid, size)
	}
	if err := statfile.WriteFile(os.Args[1], corpus.Timed(grid, threads, seconds)); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func TestScripts(t *testing.T) {
	clitest.Need(t, "sh")
	testscript.Run(t, testscript.Params{Dir: "testdata/scripts", RequireExplicitExec: true})
}

func TestScriptsThatWait(t *testing.T) {
	clitest.Slow(t, "they wait for jobs that never end")
	clitest.Need(t, "sh")
	testscript.Run(t, testscript.Params{Dir: "testdata/waiting", RequireExplicitExec: true})
}
