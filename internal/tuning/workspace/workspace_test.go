//go:build linux

package workspace

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/dvmstat/dvmstat/internal/dev/clitest"
	"github.com/dvmstat/dvmstat/internal/dev/corpus"
)

// home makes some files, in which @ stands for the folder that holds them. The user works in w.
func home(t *testing.T, files map[string]string) string {
	top := physical(t.TempDir())
	for name, content := range files {
		path := filepath.Join(top, name)
		corpus.Check(t, os.MkdirAll(filepath.Dir(path), 0o777))
		content = strings.ReplaceAll(content, "@", top)
		if target, isLink := strings.CutPrefix(content, "-> "); isLink {
			corpus.Check(t, os.Symlink(target, path))
		} else {
			corpus.Check(t, os.WriteFile(path, []byte(content), 0o640))
		}
	}
	return top
}

func take(t *testing.T, top, command string, shared ...string) (*Snapshot, error) {
	return Take(t.Context(), Options{
		Working: filepath.Join(top, "w"), Store: filepath.Join(t.TempDir(), "store"), Shared: shared,
		Commands:   []string{strings.ReplaceAll(command, "@", top)},
		IsSkipped:  func(string) bool { return false },
		IsLeftover: func(path string) bool { return filepath.Base(path) == "sts" },
	})
}

func made(t *testing.T, s *Snapshot) *Copy {
	c := s.At(filepath.Join(t.TempDir(), "copy"))
	corpus.Check(t, c.Make())
	return c
}

func TestACopyHasWhatTheTextsReach(t *testing.T) {
	t.Setenv("SCRATCH", "")
	for want, script := range map[string]string{
		"":                                 "echo go.md wait... 1..5; ls /usr/bin; # @/data/big",
		"common/a.c common/a.h":            "cc ../common/a.c",
		"common/a.c common/a.h common/b.c": "cc ../common/*.c",
		"common/b.c":                       "ld $(dirname $0)/../common/b.o",
		"data/small":                       "mkdir -p run/a; cd run/a; cp ../../../data/small .",
		"size.h":                           "cc -I.. main.c",
		"data/big":                         "D=@\nprog >$D/data/big",
		"data/big data/small":              "prog -o@/data",
	} {
		top := home(t, map[string]string{
			"w/go.sh": script, "w/main.c": `#include "size.h"`, "w/old.log": "@/data/big",
			"w/go.md": "@/data/big", "w/notes": "@",
			"w/sts": "", "size.h": "",
			"common/a.c": `#include "a.h"`, "common/a.h": "", "common/b.c": "", "data/big": "1", "data/small": "2",
		})
		c := made(t, corpus.Must(take(t, top, "sh go.sh"))(t))
		listing := List(c.Root)
		maps.DeleteFunc(listing, func(name string, s Stamp) bool { return s.Mode.IsDir() || isWithin(name, "w") })
		clitest.Equal(t, want, strings.Join(slices.Sorted(maps.Keys(listing)), " "))
		clitest.Equal(t, []Stamp{{}}, []Stamp{StampAt(filepath.Join(c.Folder, "sts"))})
		clitest.Equal(t, 0o640, StampAt(filepath.Join(c.Folder, "main.c")).Mode)
	}
}

func TestPathsLeadToTheCopy(t *testing.T) {
	top := home(t, map[string]string{"w/go.sh": "cd ~/w/a; cd $HOME/w; cd @/alias/b", "alias": "-> w"})
	t.Setenv("HOME", top)
	c := made(t, corpus.Must(take(t, top, "sh go.sh"))(t))
	clitest.Equal(t, "cd #/a; cd #; cd #/b", strings.ReplaceAll(Text(filepath.Join(c.Folder, "go.sh")), c.Folder, "#"))
	for written, want := range map[string]string{
		"@/w": "#", "-I@/w/inc": "-I#/inc", "a=@/w:@/w/b": "a=#:#/b", "@/work": "@/work", "/mnt@/w": "/mnt@/w",
	} {
		moved := c.Relocate(strings.ReplaceAll(written, "@", top))
		clitest.Equal(t, want, strings.NewReplacer(c.Folder, "#", top, "@").Replace(moved))
	}
}

func TestNoLinkLeadsOutOfACopy(t *testing.T) {
	top := home(t, map[string]string{
		"w/in": "-> @/w/a", "w/a": "1", "w/out": "-> ../data", "data/deeper": "-> ../far/b", "far/b": "2",
		"w/future": "-> @/far/new", "w/up": "-> ..", "w/null": "-> /dev/null", "w/loop": "-> loop",
	})
	s := corpus.Must(take(t, top, ""))(t)
	c := made(t, s)
	for _, name := range []string{"in", "out/deeper", "future", "up/w/a", "null"} {
		corpus.Check(t, os.WriteFile(filepath.Join(c.Folder, name), []byte("trial"), 0o666))
	}
	corpus.Check(t, s.Check(t.TempDir()))
	clitest.Equal(t, "1 2 ", Text(top+"/w/a")+" "+Text(top+"/far/b")+" "+Text(top+"/far/new"))
}

func TestWhatIsRefused(t *testing.T) {
	for source, want := range map[string]string{
		`f = fopen("@/w/new.dat", "w");`:  "line 2 of a.c names",
		`f = fopen("@/data/big", mode);`:  "line 2 of a.c names",
		`f = fopen("@/data/big", "rb");`:  "<nil>",
		`#include "@/w/a.h"`:              "<nil>",
		`// f = fopen("@/data/big", "w")`: "<nil>",
	} {
		top := home(t, map[string]string{"w/a.c": "\n" + source, "w/a.h": "", "data/big": "1"})
		_, err := take(t, top, "cc a.c")
		clitest.Contains(t, fmt.Sprint(err), want)
	}
}

func TestNoScriptReplacesAFileOutside(t *testing.T) {
	clitest.Need(t, "sh")
	for script, isRefused := range map[string]bool{
		`cp u.dat "$HOME"/results/`:                                               false,
		`cp u.dat "@/my results/u.dat"`:                                           false,
		`cp u.dat @/my\ results/u.dat`:                                            false,
		`cp u.dat @/.local/bin/u.dat`:                                             false,
		"D=@/w\nD=@\necho >$D/results/u.dat":                                      false,
		`echo >$(cat $(echo ca)se.in)`:                                            false,
		`cp u.dat "${OUT:-results}"/`:                                             false,
		`rm -rf "${OUT:?}"/*`:                                                     false,
		"OUT=${OUT:-x}\ncp u.dat $OUT":                                            false,
		`cp u.dat "${NONE:-@/results}"/`:                                          false,
		`cp u.dat $(git rev-parse --show-toplevel)/results/`:                      false,
		`mkdir @/results/job_$$ && rmdir @/results/job_$$`:                        false,
		". ./env.sh\ncp u.dat $RES/u.dat":                                         false,
		`echo >"$(cat $(echo fol)der.in)/u.dat"`:                                  false,
		`for s in post/*.sh; do sh $s; done`:                                      false,
		`cp u.dat @/Re=1,5/u.dat`:                                                 false,
		"N=${1:-results}\ncp u.dat @/$N/":                                         true,
		"if true; then B=@; else B=/nowhere; fi\ncp u.dat $B/results/":            false,
		"set -- 1,5\ncp u.dat @/Re=$1/":                                           true,
		"cp u.dat \\\n  ~/":                                                       true,
		`echo $(git tag --points-at HEAD) $(git tag | tail -1) $(git stash list)`: false,
		`git tag v1`:                     true,
		`git commit -am run`:             true,
		`cc -fsyntax-only old.c || true`: false,
		`cp u.dat $(git -C "$(dirname "$0")" rev-parse --show-toplevel 2>/dev/null)/results/`: false,
		`cp u.dat ${HOME:-/tmp}/results/`: false,
		`save`:                            true,
		`cp u.dat ~/`:                     true,
		`cp u.dat @/.local/bin`:           true,
		`n=u; echo >@/$(echo $n).dat`:     true,
		`cc prefix.c`:                     true,
	} {
		files := map[string]string{
			"w/go.sh": script, "w/u.dat": "trial", "w/case.in": "@/results/u.dat", ".local/lib/a": "",
			".local/include/a": "", ".git/HEAD": "", "w/env.sh": ". ./top.sh\nRES=$TOP/results",
			"w/top.sh":    "TOP=$HOME",
			"w/old.c":     "/* it was\n\"@/results/u.dat\" */ int i; // \"@/u.dat\"",
			"w/folder.in": "@/more",
			"w/post/a.sh": "echo >@/results/u.dat",
			"w/prefix.c":  `strcpy(s, "@/results/u");`,
		}
		own := []string{"u.dat", "more/u.dat", "Re=1,5/u.dat", "results/u.dat", "my results/u.dat", ".local/bin/u.dat"}
		for _, name := range own {
			files[name] = "a week"
		}
		top := home(t, files)
		t.Setenv("HOME", top)
		corpus.Check(t, os.Mkdir(top+"/bin", 0o777))
		corpus.Check(t, WriteText(top+"/bin/save", "cp u.dat $HOME/results/", 0o755))
		t.Setenv("PATH", top+"/bin:"+os.Getenv("PATH"))
		t.Setenv("OUT", top+"/results")
		s, err := take(t, top, "sh go.sh")
		if (err != nil) != isRefused {
			t.Errorf("%s: %v", script, err)
		} else if err == nil {
			c := made(t, s)
			clitest.Exec(t, c.Folder, []string{"OUT=" + c.Relocate(top+"/results")}, "sh", "go.sh").Want(t, 0)
		}
		for _, name := range own {
			clitest.Equal(t, script+": a week", script+": "+Text(filepath.Join(top, name)))
		}
	}
}

func TestTheUsersOwnLibraryIsAnInput(t *testing.T) {
	top := home(t, map[string]string{"w/go.sh": "./prog", "libs/libf.so": "1"})
	t.Setenv("HOME", top)
	t.Setenv("LD_LIBRARY_PATH", top+"/libs")
	s := corpus.Must(take(t, top, "sh go.sh"))(t)
	clitest.Equal(t, true, s.entries[top+"/libs/libf.so"].hash != "")
}

func TestAMakefilesVariablesAreKnown(t *testing.T) {
	t.Setenv("SIZE", "5")
	top := home(t, map[string]string{"w/Makefile": "SIZE ?= 1\nall:\n\tcc -DN=$(SIZE) $(UNSET)"})
	clitest.Equal(t, []string{"SIZE"}, made(t, corpus.Must(take(t, top, "make"))(t)).BuildVariables())
}

func TestAVariableKeepsTheValueThatItIsGiven(t *testing.T) {
	clitest.Need(t, "sh")
	top := home(t, map[string]string{
		"w/go.sh":       "OLD=\"$PATH\"\nPATH=@/w:$PATH\nOLD=$PATH\nCASE=${1:-small}\ncat @/cases/$CASE/n",
		"cases/small/n": "1", "cases/big/n": "959",
	})
	t.Setenv("PATH", top+"/w:"+os.Getenv("PATH"))
	c := made(t, corpus.Must(take(t, top, "sh go.sh big"))(t))
	clitest.Equal(t, "959", clitest.Exec(t, c.Folder, nil, "sh", "go.sh", "big").Want(t, 0).Stdout)
	clitest.Contains(t, Text(filepath.Join(c.Folder, "go.sh")), "OLD=$PATH")
}

func TestATargetThatNothingMakesIsNoObstacle(t *testing.T) {
	top := home(t, map[string]string{"w/Makefile": "all: prog\ninstall: prog\n\tcp prog ~/\n", "prog": "old"})
	t.Setenv("HOME", top)
	corpus.Must(take(t, top, "make"))(t)
	_, err := take(t, top, "make install")
	clitest.Contains(t, fmt.Sprint(err), "could change your own files")
}

func TestARecipesOwnVariableIsFollowed(t *testing.T) {
	top := home(t, map[string]string{"w/Makefile": "all:\n\tcp prog $$HOME/tools/\n", "tools/prog": "old"})
	t.Setenv("HOME", top)
	c := made(t, corpus.Must(take(t, top, "make"))(t))
	clitest.Contains(t, Text(filepath.Join(c.Folder, "Makefile")), "cp prog "+c.Root)
}

func TestAFolderAboveLeadsToTheCopy(t *testing.T) {
	clitest.Need(t, "sh")
	for _, script := range []string{
		"cd @; echo >results/u.dat", "TOP=@\ncd $TOP && echo >results/u.dat", "@/scripts/run",
		"read d <case.in; echo >$d/results/u.dat",
	} {
		top := home(t, map[string]string{"w/go.sh": script, "w/case.in": "@\n", "results/u.dat": "a week"})
		corpus.Check(t, os.Mkdir(top+"/scripts", 0o777))
		corpus.Check(t, WriteText(top+"/scripts/run", "#!/bin/sh\necho >$(dirname $0)/../results/u.dat", 0o755))
		c := made(t, corpus.Must(take(t, top, "sh go.sh"))(t))
		clitest.Exec(t, c.Folder, nil, "sh", "go.sh").Want(t, 0)
		clitest.Equal(t, "a week", Text(filepath.Join(top, "results/u.dat")))
		clitest.Equal(t, "\n", Text(filepath.Join(c.Folder, "../results/u.dat")))
	}
}

func TestALauncherMayAppendOnlyItsNotes(t *testing.T) {
	for script, isRefused := range map[string]bool{
		`echo "$1" >> @/all.dat`: false, `cat u.dat >> @/runs.log`: false,
		`dvm run $1 ./prog @/all.dat`: true, `open("@/all.dat", "w")`: true,
		`cat u.dat >> @/all.dat`: true, `"$@" >> @/all.dat`: true, `./prog | tee -a @/all.dat`: true,
	} {
		top := home(t, map[string]string{"w/prog": "", "all.dat": "a week", "runs.log": "a week"})
		script = strings.ReplaceAll(script, "@/", top+"/")
		corpus.Check(t, os.WriteFile(filepath.Join(top, "launch"), []byte(script), 0o755))
		if _, err := take(t, top, "@/launch ./prog"); (err != nil) != isRefused {
			t.Errorf("%s: %v", script, err)
		}
	}
}

func TestAnotherJobsFileIsLeftAsItIs(t *testing.T) {
	top := home(t, map[string]string{"w/a": "", "results/u": "old"})
	s, aside := corpus.Must(take(t, top, "ls ../results"))(t), t.TempDir()
	corpus.Check(t, errors.Join(os.WriteFile(top+"/results/u", []byte("new"), 0o666),
		os.Mkdir(top+"/results/more", 0o777)))
	corpus.Check(t, WriteText(top+"/w/slurm-77.out", "of a job on another host", 0o666))
	corpus.Check(t, errors.Join(s.Check(aside), s.Check(aside)))
	clitest.Equal(t, "new old", Text(top+"/results/u")+" "+Text(s.Strays()[0].Earlier))
}

func TestChangesAreUndoneAndKept(t *testing.T) {
	top := home(t, map[string]string{"w/a": "one", "w/sub/b": "two", "w/touched": "same", "w/l": "-> a", "mesh": "big"})
	s, aside := corpus.Must(take(t, top, "", "../mesh"))(t), t.TempDir()
	before := s.Fingerprints()
	for name, content := range map[string]string{"w/a": "ONE", "w/new": "x", "w/touched": "same", "mesh": "BIG"} {
		corpus.Check(t, os.WriteFile(filepath.Join(top, name), []byte(content), 0o666))
	}
	corpus.Check(t, errors.Join(os.RemoveAll(top+"/w/sub"), os.Remove(top+"/w/l")))
	changed, _ := errors.AsType[*ChangeError](s.Check(aside))
	clitest.Equal(t, &ChangeError{Restored: []string{"../mesh", "a", "l", "new", "sub", "sub/b"}, Aside: aside},
		changed)
	clitest.Equal(t, before, corpus.Must(take(t, top, "", "../mesh"))(t).Fingerprints())
	clitest.Equal(t, "ONE x", Text(aside+"/a")+" "+Text(aside+"/new"))
}

func TestFindMustSeeIntoASharedFolder(t *testing.T) {
	for line, isRefused := range map[string]bool{
		"find data -type f": true, "D=@/w/data\nn=$(find . \"$D\" | wc -l)": true,
		"find -H data": false, "find data/": false, "find . -name data": false,
	} {
		top := home(t, map[string]string{"w/go.sh": line, "w/data/a": "1"})
		if _, err := take(t, top, "sh go.sh", filepath.Join(top, "w/data")); (err != nil) != isRefused {
			t.Errorf("%q gives %v", line, err)
		}
	}
}

func TestFreshFilesKeepTheirOrder(t *testing.T) {
	top := home(t, map[string]string{"w/size.h": "300", "w/size.txt": "900"})
	corpus.Check(t, SetTime(top+"/w/size.txt", time.Now().Add(time.Hour)))
	c := made(t, corpus.Must(take(t, top, "make"))(t))
	header, input := StampAt(c.Folder+"/size.h").Modified, StampAt(c.Folder+"/size.txt").Modified
	clitest.Equal(t, []bool{true, true}, []bool{header < input, input <= Recently().UnixNano()})
}
