//go:build linux

package guard

import (
	"errors"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/dvmstat/dvmstat/internal/dev/clitest"
	"github.com/dvmstat/dvmstat/internal/dev/corpus"
	"github.com/dvmstat/dvmstat/internal/dvm"
	"github.com/dvmstat/dvmstat/internal/tuning/workspace"
)

const precious = "a week\n"

// site is a user's home with the folders w, for the program, and out, for results.
type site struct {
	*Guard
	t         *testing.T
	top, copy string
}

func newSite(t *testing.T) *site {
	clitest.Need(t, "gcc")
	top := corpus.Must(filepath.EvalSymlinks(t.TempDir()))(t)
	s := &site{t: t, top: top, copy: top + "/work/run"}
	for _, name := range []string{"out/u", "w/u", ".cache/u", ".local/bin/u", "work/run/mine"} {
		s.put(name, precious)
	}
	s.put("tools/launch", "#!/bin/sh\neval \"$1\"")
	s.start()
	return s
}

func (s *site) put(name, content string) {
	path := filepath.Join(s.top, name)
	corpus.Check(s.t, errors.Join(os.MkdirAll(filepath.Dir(path), 0o777), workspace.WriteText(path, content, 0o755),
		workspace.SetTime(path, workspace.Recently())))
}

func (s *site) start() {
	s.Guard.Close()
	o := Options{Folder: s.top + "/work/guard", Working: s.top + "/w", Copies: []string{s.top + "/work"},
		State: s.top + "/work/state.json"}
	s.Guard = corpus.Must(Start(s.t.Context(), o))(s.t)
}

// run reports whether a script was refused.
func (s *site) run(script string) bool {
	s.settle(s.copy)
	cmd := exec.Command("sh", "-c", script)
	cmd.Dir, cmd.Env = s.copy, append(os.Environ(), "HOME="+s.top)
	for _, v := range s.Variables(s.copy) {
		cmd.Env = append(cmd.Env, v.String())
	}
	printed, err := cmd.CombinedOutput()
	isRefused := s.Refusal(s.copy) != nil
	if err != nil && !isRefused {
		s.t.Errorf("%s: %v: %s", script, err, printed)
	}
	return isRefused
}

func (s *site) compiled(body string) string {
	s.put("work/run/a.c", "#include <stdio.h>\n#include <fcntl.h>\n#include <unistd.h>\n"+
		"int main(int n, char **v) { char c; int f; "+body+"; return 0; }")
	clitest.Exec(s.t, s.copy, nil, "gcc", "-w", "a.c").Want(s.t, 0)
	return "./a.out ~/out/u"
}

func (s *site) want(script string, isRefused bool) {
	s.t.Helper()
	if s.run(script) != isRefused {
		s.t.Errorf("%s: refused is not %v", script, isRefused)
	}
	for _, name := range []string{"/out/u", "/w/u"} {
		clitest.Equal(s.t, script+precious, script+workspace.Text(s.top+name))
	}
}

func TestNoCommandChangesTheUsersFiles(t *testing.T) {
	s := newSite(t)
	for _, script := range []string{
		"echo >~/out/u", "echo >>~/out/u", "echo | tee -a ~/out/u", "cp mine ~/out/u", "cp mine u; mv u ~/out",
		"rm -rf ~/out", "mv ~/out ~/gone", "sed -i s/a/b/ ~/out/u", "truncate -s 0 ~/out/u", "ln -sf mine ~/out/u",
		"cd ~/out && echo >u", "ln -s ~/out l && echo >l/u", "ln -s ../../out/u m && echo >m", "gzip ~/out/u",
		"chmod -R go= ~/out",
		"echo 1<>~/out/u", "echo >~/w/new", `env -i sh -c "echo >$HOME/out/u"`, "LD_PRELOAD= cp mine ~/out/u",
		"cp mine ~/.local/bin/u", "~/tools/launch 'echo >>~/w/u'", "cp mine u; tar cf a.tar u; tar xf a.tar -C ~/out",
	} {
		s.want(script, true)
	}
	for _, body := range []string{`fopen(v[1], "w")`, `remove(v[1])`, `write(open(v[1], O_RDWR), "x", 1)`,
		`FILE *o = fopen(v[1], "r+"); fputs("x", o); fclose(o)`} {
		s.want(s.compiled(body), true)
	}
}

func TestOtherWorkGoesOn(t *testing.T) {
	s := newSite(t)
	for _, script := range []string{
		"cp ~/out/u . && echo >u && rm u", "echo >/dev/null; echo >>/dev/stderr", "echo >~/.cache/u",
		"ln ~/out/u h && grep week h && echo >h", "echo 1 >~/new; echo 2 >~/new; sed -i s/2/3/ ~/new; rm ~/new",
		"mkdir ~/job && cp -p mine ~/job && mv ~/job/mine ~/job/b && rm -r ~/job", "cp mine b; mv b ~/out",
		"echo 'int main(){}' >b.c; gcc b.c",
	} {
		s.want(script, false)
	}
	s.want(s.compiled(`if (read(open(v[1], O_RDWR), &c, 1) != 1) return 1`), false)
	s.want(s.compiled(`FILE *in = fopen(v[1], "r+"); if (fgetc(in) != 'a' || fclose(in)) return 1`), false)
}

func TestGitMayReadTheUsersRepository(t *testing.T) {
	clitest.Need(t, "git")
	s := newSite(t)
	clitest.Exec(t, s.top, nil, "sh", "-c", "git init -q && git add w").Want(t, 0)
	s.put("w/u", precious)
	index := workspace.StampAt(s.top + "/.git/index")
	s.start()
	s.want("git status && ! git add mine", false)
	clitest.Equal(t, index, workspace.StampAt(s.top+"/.git/index"))
}

// The tests work in /tmp, where only a program's files are results.
func TestResultsAreClearedUnlessSomebodyElseHasWrittenThem(t *testing.T) {
	s := newSite(t)
	write := s.compiled(`FILE *o = fopen("u", "w"); fputs("1", o); fclose(o); mkdir("d", 0777); rename("u", "d/u");`+
		`rename("d", v[1])`) + "2"
	s.want(write, false)
	clitest.Equal(t, []string{s.top + "/out/u2/u"}, slices.Collect(maps.Keys(s.Results(s.copy))))
	s.Clear(s.copy, false)
	clitest.Equal(t, workspace.Stamp{}, workspace.StampAt(s.top+"/out/u2"))
	s.want(write, false)
	longAgo := time.Now().Add(-time.Minute)
	corpus.Check(t, os.Chtimes(s.logOf(s.copy), longAgo, longAgo))
	clitest.Equal(t, s.top+"/out/u2/u", s.Overwritten(s.copy))
	s.Clear(s.copy, false)
	clitest.Equal(t, "1", workspace.Text(s.top+"/out/u2/u"))

	s.want(s.compiled(`fputs("1", fopen(v[1], "w"))`)+"3", false)
	corpus.Check(t, os.Rename(s.top+"/.local/bin/u", s.top+"/out/u3"))
	s.Clear(s.copy, false)
	clitest.Equal(t, precious, workspace.Text(s.top+"/out/u3"))
}

func TestALauncherKeepsItsNotes(t *testing.T) {
	s := newSite(t)
	s.put("log", "1\n")
	s.put("count", "1\n")
	s.start()
	s.want("~/tools/launch 'echo 2 | tee -a ~/log; echo 2 >~/count'", false)
	s.settle(s.copy)
	clitest.Equal(t, "1\n2\n", workspace.Text(s.top+"/log"))
	clitest.Equal(t, "1\n", workspace.Text(s.Leftovers()[0].Earlier))
}

func TestATrialsFileBecomesTheUsersWhenItChanges(t *testing.T) {
	s := newSite(t)
	write := s.compiled(`FILE *o = fopen(v[1], "w"); if (o) fputs("1", o)`) + "2"
	s.want(write, false)
	clitest.Equal(t, []string{s.top + "/out/u2"}, slices.Collect(maps.Keys(s.Results(s.copy))))
	s.start()
	s.want(write, false)
	s.Close()
	s.put("out/u2", precious)
	s.Guard = nil
	s.start()
	s.want(write, true)
}

func TestAnInputOutsideIsNoted(t *testing.T) {
	s := newSite(t)
	s.want("ln -s ~/out/u in; cat in", false)
	s.start()
	clitest.Equal(t, 0, len(s.ChangedInputs()))
	time.Sleep(20 * time.Millisecond) // the clock of files is coarse
	s.put("out/u", "another")
	s.start()
	clitest.Equal(t, []string{s.top + "/out/u"}, slices.Collect(maps.Keys(s.ChangedInputs())))
}

func TestAJobsScriptHasAPulseWhileItRuns(t *testing.T) {
	s := newSite(t)
	s.put("tools/sbatch", "#!/bin/sh\nsh $1 >/dev/null 2>&1 &")
	s.start()
	s.put("work/run/job", "#!/bin/sh -eu\ntrap : EXIT\nwait\nuntil [ -e done ] || [ ! -e job ]; do sleep 0.1; done\n")
	s.want("~/tools/sbatch job", false)
	awaitChange := func(from string, isOver bool) (pulse string) {
		for range 600 {
			pulse = s.Course(s.copy).Pulse
			if pulse != from && (pulse == "") == isOver {
				return pulse
			}
			time.Sleep(50 * time.Millisecond)
		}
		t.Fatalf("the pulse stays %q", pulse)
		return ""
	}
	last := awaitChange(awaitChange("", false), false)
	s.put("work/run/done", "")
	awaitChange(last, true)
	clitest.Equal(t, true, s.Course(s.copy).HasAllBegun())
}

func TestAJobIsGuardedInAQueueThatPassesNoVariablesOn(t *testing.T) {
	clitest.Need(t, "bash")
	s := newSite(t)
	s.put("tools/qsub", "#!/bin/sh\nwhile [ $# -gt 1 ]; do shift; done; cat $1 >submitted")
	s.start()
	for _, submission := range []string{
		`printf '#!/bin/sh -e\n#PBS -N a\n\n#PBS -l b\necho >~/out/u\n' >job; ~/tools/qsub job`,
		`echo 'echo >~/out/u' >job; ~/tools/qsub -l b job`,
		`printf '#PBS -l b\necho >~/out/u\n' | ~/tools/qsub`,
	} {
		s.want(submission, false)
		header, _, _ := strings.Cut(workspace.Text(s.copy+"/submitted"), "\n. ")
		clitest.Equal(t, strings.Count(submission, "#PBS"), strings.Count(header, "#PBS"))
		clitest.Exec(t, s.copy, []string{"HOME=" + s.top}, "sh", "-c", "sh <submitted")
		if s.Refusal(s.copy) == nil {
			t.Errorf("%s: the job was not refused", submission)
		}
	}
	s.want(`printf "#PBS -o $HOME/out/u\n" | ~/tools/qsub`, true)
	s.put("tools/sbatch", "#!/bin/bash -e\n[ -z \"$NEXT\" ] || NEXT= ~/tools/sbatch $NEXT")
	s.put("tools/bsub", "#!/bin/sh\n")
	s.want("~/tools/bsub -o mine job", false)
	clitest.Equal(t, []string{s.copy + "/mine"}, s.JobOutputs(s.copy))
	s.want("~/tools/bsub -cwd ~/out -oo u job", true)
	s.put("work/run/job", "#!/bin/sh\n#SBATCH -J u\n")
	for submission, isRefused := range map[string]bool{
		`~/tools/qsub -e ~/out/u mine`:                         true,
		`cd ~/out; ~/tools/sbatch -o u $OLDPWD/job`:            true,
		`~/tools/sbatch --chdir=$HOME/out --out=%x job`:        true,
		`NEXT="-o $HOME/out/u job" ~/tools/sbatch job`:         true,
		`~/tools/sbatch -W job -o ~/out/u`:                     false,
		`~/tools/sbatch -o ~/out/new job; ! test -e ~/out/new`: false,
	} {
		s.want(submission, isRefused)
	}
}

func TestACommandsOwnLibraryDoesNotReplaceTheGuard(t *testing.T) {
	g := &Guard{library: "guard.so"}
	all := g.Around("copy", []dvm.Variable{{Name: "LD_PRELOAD", Value: "own.so"}})
	clitest.Equal(t, "own.so guard.so", all[len(all)-1].Value)
}

func TestTheSitesCompilerReadsTheUsersHeaders(t *testing.T) {
	const administrator = 1
	s := newSite(t)
	if os.Geteuid() == administrator || os.Chown(s.top+"/tools/launch", administrator, -1) != nil {
		t.Skip("only root can give a file to another user")
	}
	s.put("out/phys.h", "1.4")
	s.start()
	s.run("~/tools/launch 'cat ~/out/phys.h'")
	s.start()
	s.put("out/phys.h", "1.67")
	s.start()
	clitest.Equal(t, []string{s.top + "/out/phys.h"}, slices.Collect(maps.Keys(s.ChangedInputs())))
}

func TestATemporaryFileOfAnotherProgramIsNoTrials(t *testing.T) {
	s := newSite(t)
	s.put("tmp/sim.mine/field", precious)
	corpus.Check(t, os.Chmod(s.top+"/tmp/sim.mine/field", 0o644)) // it is now surely newer than the search
	script := "export TMPDIR=" + s.top + "/tmp; mktemp -d $TMPDIR/sim.XXXXXX; rm -rf $TMPDIR/sim.*"
	clitest.Equal(t, true, s.run(script))
	clitest.Equal(t, precious, workspace.Text(s.top+"/tmp/sim.mine/field"))
}

func TestAPathThatIsCutShortIsRefused(t *testing.T) {
	s := newSite(t)
	s.compiled(`fopen(v[1], "w")`)
	s.put("work/run/args", strings.TrimSuffix(s.copy, "n"))
	clitest.Equal(t, true, s.run(`printf %s "$PWD" >"$STATTUNE_GUARD.begun"; ./a.out $(cat args)`))
}
