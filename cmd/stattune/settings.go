package main

import (
	"bytes"
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"time"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/spf13/pflag"

	"github.com/dvmstat/dvmstat/cmd/internal/wiring"
	"github.com/dvmstat/dvmstat/internal/base/text"
	"github.com/dvmstat/dvmstat/internal/cli"
	"github.com/dvmstat/dvmstat/internal/dvm"
	"github.com/dvmstat/dvmstat/internal/evidence/source"
	"github.com/dvmstat/dvmstat/internal/source/edit"
	"github.com/dvmstat/dvmstat/internal/tuning/job"
	"github.com/dvmstat/dvmstat/internal/tuning/lab"
	"github.com/dvmstat/dvmstat/internal/tuning/launch"
	"github.com/dvmstat/dvmstat/internal/tuning/patch"
	"github.com/dvmstat/dvmstat/internal/tuning/search"
	"github.com/dvmstat/dvmstat/internal/tuning/store"
)

// settings are what the command line gave.
type settings struct {
	lab    lab.Options
	search search.Search

	choices  []choice
	library  *source.Library
	patches  []string
	planning *wiring.Planning
	sources  *wiring.Sources
	in       *wiring.Input
	asJSON   *bool
	verifies bool
}

func defineSettings(flags *pflag.FlagSet) *settings {
	const mostRuns = 10_000
	flags.SetInterspersed(false) // the command has flags of its own
	s := &settings{lab: lab.Options{Working: ".", Runner: job.System{}}}
	flags.StringVar(&s.lab.Build, "build", "", "build the program with this shell `COMMAND`, and try edits and flags")
	flags.BoolVar(&s.verifies, "verify", false, "do not tune: find the first loop that differs from the serial program")
	flags.StringArrayVar(&s.patches, "patch", nil, "also try your own change, the diff in `FILE`; may be repeated")
	flags.Func("try", "also try these `NAME=VALUES`, as {NAME} and as a variable; may be repeated", s.addChoice)
	flags.StringVar(&s.lab.Results, "dir", store.UsualName, "keep the runs and their logs in `DIR`")
	cli.Parsed(flags, &s.search.Runs, "runs", "", "stop after `N` runs in all (default 10, or 30 with --build)",
		cli.Between(1, mostRuns))
	cli.Parsed(flags, &s.search.Time, "time", "", "end the whole search within `TIME`, such as 30m or 2h", parseTime)
	cli.Parsed(flags, &s.lab.Timeout, "timeout", "",
		"stop a run that takes longer than `TIME` (default: a few times the baseline's)", parseTime)
	flags.Bool("isolate", true, "has no effect: every trial runs in a fresh copy")
	flags.MarkHidden("isolate") // the flag exists
	flags.StringArrayVar(&s.lab.Shared, "share", nil,
		"link the large input `PATH` in place of copying it; may be repeated")
	flags.BoolVar(&s.lab.HasNoGuard, "no-guard", false, "do not load the library that keeps trials from your files")
	flags.BoolVar(&s.lab.Wait, "wait", false, "the command only submits a job: wait for its statistics")
	flags.Func("ignore", "do not compare the lines of output that match `REGEXP`; may be repeated", s.addIgnored)
	flags.Func("ignore-file", "do not compare the written files that match `PATTERN`; may be repeated",
		s.addIgnoredFile)
	cli.Parsed(flags, &s.lab.Tolerance, "tolerance", "", "let printed numbers differ by this `SHARE`, such as 1e-6",
		parseTolerance)
	flags.StringVar(&s.lab.Check, "check", "", "let the shell `COMMAND` judge each run: exit 0 means a right result")
	s.planning, s.sources = wiring.PlanFlags(flags), wiring.SourceFlag(flags)
	s.asJSON, s.in = cli.JSONFlag(flags, "the result of the search"), wiring.InputFlags(flags)
	return s
}

// complete checks the settings, and adds what follows from them.
func (s *settings) complete(env *cli.Env, command []string) (err error) {
	const usualRuns, usualWithBuild = 10, 30
	s.search.Question, err = s.planning.Question(env)
	if err != nil {
		return err
	}
	line := strings.Join(command, " ")
	if !strings.Contains(line, "{grid}") && !strings.Contains(line, "{processes}") {
		return cli.Usage("the command has neither {grid} nor {processes}, so every run would have the same grid")
	}
	if strings.Contains(s.lab.Build, "{grid}") || strings.Contains(s.lab.Build, "{processes}") {
		return cli.Usage("one build serves all grids, so --build cannot have {grid} or {processes}")
	}
	if err := s.checkVerify(); err != nil {
		return err
	}
	loader := s.in.Loader(env)
	if err := s.sources.Attach(env, loader); err != nil {
		return err
	}
	if s.lab.Build != "" {
		s.search.Runs = cmp.Or(s.search.Runs, usualWithBuild)
	}
	s.search.Runs, s.search.LeastGain = cmp.Or(s.search.Runs, usualRuns), search.UsualLeastGain
	s.library = loader.Sources
	if err := s.readPatches(env); err != nil {
		return err
	}
	s.takeChoices(s.lab.Build + line)
	s.lab.Launcher, s.lab.MaxMemory, s.lab.Say = s.planning.Equip(launch.New(command)), loader.MaxMemory, env.Say
	s.lab.Input = env.Redirected()
	if doubt := s.lab.Launcher.DoubtOfThreads(); doubt != "" && s.search.Question.Threads == nil &&
		s.search.Question.Candidates == nil {
		env.Say("warning: " + doubt + ", so the baseline may have other threads than your usual run; give --threads N")
	}
	s.takeThreads()
	for _, stream := range []*os.File{os.Stdout, os.Stderr} {
		if info, err := stream.Stat(); err == nil {
			s.lab.Logs = append(s.lab.Logs, info)
		}
	}
	if s.lab.Wait {
		s.search.Queue = max(s.search.Question.Batch, 1)
	}
	if s.lab.Wait && s.lab.Launcher.NodeCores == 0 {
		env.Say("without --node-cores N, DVMH_PPN is not set, and DVM's batch scripts put all processes on one node")
	}
	return nil
}

func (s *settings) readPatches(env *cli.Env) error {
	const largest = 1 << 20
	if s.patches != nil && s.lab.Build == "" {
		return cli.Usage("--patch needs --build COMMAND, which builds the changed program")
	}
	for _, path := range s.patches {
		diff, err := env.ReadFile(path, largest)
		if err != nil {
			return err
		}
		diff, _, _ = transform.Bytes(unicode.BOMOverride(transform.Nop), diff)
		if !slices.ContainsFunc(s.lab.Patches, func(known edit.Change) bool { return bytes.Equal(known.Diff, diff) }) {
			s.lab.Patches = append(s.lab.Patches, edit.Change{
				Kind: edit.UserPatch, Names: []string{text.InputName(path)}, Diff: diff,
				Folder: folderInRepository(diff),
			})
		}
	}
	return nil
}

// folderInRepository returns the path from the top of a repository to the working folder, if a diff's names
// begin there.
func folderInRepository(diff []byte) string {
	top, _ := filepath.Abs(".") // without it, there is no repository
	top, _ = filepath.EvalSymlinks(top)
	exists := func(name string) bool {
		_, err := os.Lstat(filepath.Join(top, name))
		return err == nil
	}
	folder := ""
	for ; !exists(".git"); top = filepath.Dir(top) {
		if top == filepath.Dir(top) {
			return ""
		}
		folder = filepath.Join(filepath.Base(top), folder)
	}
	if !patch.NamesFrom(diff, exists) {
		return ""
	}
	return filepath.ToSlash(folder)
}

func (s *settings) addIgnored(pattern string) error {
	ignored, err := regexp.Compile(pattern)
	s.lab.Ignore = append(s.lab.Ignore, ignored)
	return err
}

func (s *settings) addIgnoredFile(pattern string) error {
	s.lab.IgnoreFiles = append(s.lab.IgnoreFiles, pattern)
	_, err := filepath.Match(pattern, "")
	return err
}

// ignored returns the patterns of both flags.
func (s *settings) ignored() []string {
	all := slices.Clone(s.lab.IgnoreFiles)
	for _, pattern := range s.lab.Ignore {
		all = append(all, pattern.String())
	}
	return all
}

// takeThreads gives the baseline the threads that the user's own settings would.
func (s *settings) takeThreads() {
	q := &s.search.Question
	s.search.MayAddThreads = q.Threads == nil && q.Candidates == nil && s.lab.Build != ""
	nodeCores := runtime.NumCPU()
	if s.lab.Wait {
		nodeCores = cmp.Or(s.planning.NodeCores(), q.Cores)
	}
	if usual, isSet := s.lab.Launcher.UsualThreads(); isSet {
		s.planning.Prefer(q, max(usual, 1))
	} else if q.From != nil && q.Cores > 0 { // DVM shares a node's cores among its processes
		threads := max(min(q.Cores, nodeCores)/q.From.Processes(), 1)
		if perNode := s.lab.Launcher.PerNode; perNode > 0 && s.lab.Wait {
			threads = max(min(q.Cores/q.From.Processes(), nodeCores/min(perNode, q.From.Processes())), 1)
		}
		s.planning.Prefer(q, threads)
		if l := &s.lab.Launcher; l.PerNode > 0 && s.planning.NodeCores() == 0 {
			l.NodeCores = l.PerNode * threads
		}
	}
	if other, isWanted := s.planning.OtherOfNoneAndOne(s.lab.Launcher); isWanted {
		s.search.Tries = append(s.search.Tries,
			edit.Change{Kind: edit.Try, Variables: []dvm.Variable{launch.Threads(other)}})
	}
}

// parseTime takes a bare number for seconds.
func parseTime(s string) (time.Duration, error) {
	if _, err := strconv.ParseFloat(s, 64); err == nil {
		s += "s"
	}
	limit, err := time.ParseDuration(s)
	if err != nil || limit <= 0 {
		return 0, fmt.Errorf("%q is not a time such as 90s or 2h", s)
	}
	return limit, nil
}

func parseTolerance(s string) (float64, error) {
	share, err := strconv.ParseFloat(s, 64)
	if err != nil || !(share > 0 && share < 1) {
		return 0, fmt.Errorf("%q is not a number between 0 and 1, such as 1e-6", s)
	}
	return share, nil
}
