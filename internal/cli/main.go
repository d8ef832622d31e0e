package cli

import (
	"cmp"
	"io"
	"os"
	"os/signal"
	"runtime"
	"runtime/debug"
	"slices"
	"sync"
	"syscall"

	"github.com/dvmstat/dvmstat/internal/base/safefile"
)

// Main runs a program on the process's own command line, and exits. If it is
// interrupted, it first removes the temporary files of unfinished outputs.
func Main(run func(args []string, stdin io.Reader, stdout, stderr io.Writer) int) {
	delayFirstCollection()
	guardOutputs, limitHeap = sync.OnceFunc(catchSignals), setHeapLimit
	var growing sync.Once
	growHeap = func(inputSize int64) { growing.Do(func() { prepareLargeHeap(inputSize) }) }
	os.Exit(run(os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
}

// guardOutputs must come before any temporary file. It starts threads, so a
// command that writes no file does without.
var guardOutputs = func() {}

// EndingSignals returns those that ask a command to stop, without any that are ignored, as under nohup.
func EndingSignals() []os.Signal {
	return slices.DeleteFunc([]os.Signal{os.Interrupt, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGQUIT},
		signal.Ignored)
}

func catchSignals() {
	signals := make(chan os.Signal, 1)
	for _, s := range EndingSignals() {
		signal.Notify(signals, s)
	}
	go func() {
		s := <-signals
		safefile.Abandon()
		os.Exit(128 + int(s.(syscall.Signal)))
	}()
}

// delayFirstCollection lets the heap reach 12 MiB instead of 4 before the garbage
// collector first runs. Most runs end sooner, and would spend a tenth of their time on it.
// A user who sets GOGC has the last word.
func delayFirstCollection() {
	if os.Getenv("GOGC") != "" {
		return
	}
	debug.SetGCPercent(3 * usualGCPercent)
	runtime.AddCleanup(new([64]byte), func(percent int) { debug.SetGCPercent(percent) }, usualGCPercent)
}

// Version returns the module's version from the build information. In a build
// from a checkout, Go derives it from the tag or the commit.
func Version() string {
	version := ""
	if info, ok := debug.ReadBuildInfo(); ok {
		version = info.Main.Version
	}
	return cmp.Or(version, "(devel)")
}
