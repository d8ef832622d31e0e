// Package guard stops a trial's processes from changing the user's files, however they compute their paths.
// A small library is loaded into each process. It refuses such a change, and notes what else is written outside the
// copies.
package guard

import (
	"cmp"
	"context"
	"crypto/sha256"
	_ "embed"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"time"

	"github.com/dvmstat/dvmstat/internal/base/safefile"
	"github.com/dvmstat/dvmstat/internal/dvm"
	"github.com/dvmstat/dvmstat/internal/tuning/workspace"
)

var (
	//go:embed library/paths.c
	paths string
	//go:embed library/records.c
	records string
	//go:embed library/writers.c
	writers string
	//go:embed library/rules.c
	rules string
	//go:embed library/misses.c
	misses string
	//go:embed library/lost.c
	lost string
	//go:embed library/calls.c
	calls string
	//go:embed library/start.c
	start string
	//go:embed library/clocks.c
	clocks string
	//go:embed library/submit.sh
	submitScript string
)

// Options say what is guarded. All paths are absolute, and have no links in them.
type Options struct {
	State   string   // a file that tells the next call what trials have read, even if the folder has been removed
	Folder  string   // the guard's own, which lies in one of the Copies
	Working string   // the user's folder
	Copies  []string // the folders in which trials may do anything
	Logs    []string // that the user's launchers plainly keep for themselves
	Jobs    []string // the folders of those that an earlier call has left in the queue
}

// Guard watches the commands of one search. A nil one watches nothing.
type Guard struct {
	folder    string
	library   string
	clocked   map[string]string // the libraries with other clocks, by the folders of the copies that get them
	seen      map[string]Write  // what earlier commands have left outside, by path
	changed   []string
	statePath string
	lookups   []workspace.Lookup
	folders   []string // that trials have made, and that are still to be removed
}

// Start builds the library, and sees that it works. The guard must be closed.
func Start(ctx context.Context, o Options) (*Guard, error) {
	if runtime.GOOS != "linux" {
		return nil, errors.New("it needs Linux")
	}
	g := &Guard{folder: o.Folder, statePath: o.State, seen: map[string]Write{}, clocked: map[string]string{}}
	if o.Jobs == nil {
		os.RemoveAll(filepath.Join(g.folder, jobsName)) // what stays does no harm
	}
	for _, kind := range []string{made, numbers, moved, lent, read, named, turned, logs, kept, jobsName} {
		if err := os.MkdirAll(filepath.Join(g.folder, kind), 0o700); err != nil {
			return nil, err
		}
	}
	var err error
	g.library, err = g.build(ctx, "")
	if err != nil {
		return nil, err
	}
	if err := g.takeUpMarks(o.Jobs); err != nil {
		return nil, err
	}
	for _, path := range o.Logs {
		os.Symlink(path, g.markOf(logs, path)) // it may be there
	}
	search := append([]string{strconv.Itoa(os.Getpid()), o.Working}, o.Copies...)
	for name, content := range map[string]string{"search": strings.Join(search, "\x00"), "submit.sh": submitScript} {
		err := safefile.Write(filepath.Join(g.folder, name), func(w io.Writer) error { // a job may be reading it
			_, err := io.WriteString(w, content)
			return err
		})
		if err != nil {
			return nil, err
		}
	}
	return g, g.try(ctx)
}

// SetClocks makes those of the commands in a copy's folder go some times as fast. With 0 they are the true ones.
func (g *Guard) SetClocks(ctx context.Context, folder string, rate float64) (err error) {
	if g == nil {
		return nil
	}
	delete(g.clocked, folder)
	if rate != 0 {
		g.clocked[folder], err = g.build(ctx, fmt.Sprintf("#define CLOCK_RATE %g\n%s", rate, clocks))
	}
	return err
}

func (g *Guard) libraryOf(folder string) string { return cmp.Or(g.clocked[folder], g.library) }

// build returns the path of the library with some more code.
func (g *Guard) build(ctx context.Context, more string) (library string, err error) {
	source, place := paths+records+writers+rules+misses+lost+calls+start+more, g.folder
	if strings.ContainsAny(place, " :") { // LD_PRELOAD cannot hold those
		cache, err := os.UserCacheDir()
		if err != nil {
			return "", err
		}
		place = filepath.Join(cache, "stattune")
	}
	library = filepath.Join(place, fmt.Sprintf("%s%.4x.so", libraryName, sha256.Sum256([]byte(source))))
	if _, err := os.Stat(library); err == nil {
		return library, nil
	}
	if err := os.MkdirAll(place, 0o700); err != nil {
		return "", err
	}
	compiler := "/usr/bin/cc" // one on PATH may link a cluster's libraries into every process
	if _, err := os.Stat(compiler); err != nil {
		compiler = "gcc"
	}
	fresh := fmt.Sprint(library, ".", os.Getpid())
	cmd := exec.CommandContext(ctx, compiler, "-std=gnu99", "-w", "-U_FORTIFY_SOURCE", "-shared", "-fPIC", "-pipe",
		"-Wl,-Bsymbolic", "-x", "c", "-", "-o", fresh, "-ldl")
	cmd.Env = append(os.Environ(), "PATH=/usr/bin:"+os.Getenv("PATH"))
	cmd.Stdin = strings.NewReader(source)
	if printed, err := cmd.CombinedOutput(); err != nil {
		first, _, _ := strings.Cut(string(printed), "\n")
		return "", fmt.Errorf("its library cannot be compiled: %w %s", err, first)
	}
	return library, os.Rename(fresh, library)
}

const (
	libraryName = "stattune-guard-"
	logVariable = "STATTUNE_GUARD"
	jobsName    = "jobs" // the folder in which submit.sh keeps their scripts
)

// try starts one process with the library, which a file system may forbid.
func (g *Guard) try(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	cmd := exec.CommandContext(ctx, "/bin/sh", "-c", ":")
	cmd.Env = []string{"LD_PRELOAD=" + g.library}
	if printed, err := cmd.CombinedOutput(); err != nil || len(printed) > 0 {
		return fmt.Errorf("its library %s cannot be loaded", g.library)
	}
	return nil
}

// Variables returns those that put a command under the guard. The folder is the copy's, in which it starts.
func (g *Guard) Variables(folder string) []dvm.Variable {
	if g == nil {
		return nil
	}
	return []dvm.Variable{
		{Name: logVariable, Value: g.logOf(folder)},
		{Name: "LD_PRELOAD", Value: strings.TrimSpace(os.Getenv("LD_PRELOAD") + " " + g.libraryOf(folder))},
		{Name: "PYTHONDONTWRITEBYTECODE", Value: "1"}, // beside the user's own modules
		// The address sanitizer would refuse to start after another library.
		{Name: "ASAN_OPTIONS", Value: "verify_asan_link_order=0:" + os.Getenv("ASAN_OPTIONS")},
	}
}

// Around adds them to a command's own variables, which may load other libraries too.
func (g *Guard) Around(folder string, own []dvm.Variable) []dvm.Variable {
	all := g.Variables(folder)
	for _, v := range own {
		if v.Name == "LD_PRELOAD" && g != nil {
			v.Value = strings.TrimSpace(v.Value + " " + g.libraryOf(folder))
		}
		all = append(all, v)
	}
	return all
}
