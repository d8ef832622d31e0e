package workspace

import (
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dvmstat/dvmstat/internal/base/text"
	"github.com/dvmstat/dvmstat/internal/dvm"
)

// A copy's full paths are longer than the user's, and Fortran often reads a name into 80 characters. A relative path is
// short, but right only for a program that starts in the working folder.

// habits are what the texts show of that.
type habits struct {
	hasC, hasFortran bool
	changesFolder    bool
	usesPBS          bool // whose jobs begin in the home folder
	entersWorking    bool
	usesFoldersName  bool
	hasShortPaths    bool // some input has got them
}

var (
	changeOfFolder = text.Pattern(`(?i)(\b(cd|pushd|chdir|cwd)\b|\s--?(wdir|wd|directory)\b|` +
		`^#(SBATCH|PBS) +-d\b|(?:make|env|sbatch|srun)\W.*\s(?-i:-[CD]))(.*)`)
	toWorking   = text.Pattern(`^\s+"?\$\{?(PBS_O_WORKDIR|SLURM_SUBMIT_DIR|LS_SUBCWD|PWD)}?"?\s*($|[;|&#])`)
	toOwnFolder = text.Pattern(`^\s+"?(\$\(|` + "`" + `)dirname "?\$0"?.?"?\s*($|[;|&#])`)
	foldersName = text.Pattern(`(?i)(basename|notdir)\b.{0,30}` +
		`(pwd|curdir|cwd|dirname|workdir|submit_dir)|(pwd|dir)##`)
	objectsRule = text.Pattern(`\.(o|mod)[ \t]*:`) // which a compiler has written for make
	pbsWord     = text.Pattern(`\bqsub\b`)
)

func (f *follower) noteHabits(d *document) {
	language := dvm.LanguageOf(d.name)
	f.hasC, f.hasFortran = f.hasC || language == dvm.C, f.hasFortran || language.IsFortran()
	f.usesFoldersName = f.usesFoldersName || d.kind != executable && foldersName().MatchString(d.content)
	isOfBuild := isMakefile(d.name) && !strings.Contains(f.Commands[0], "make")
	if d.kind == data || d.kind == executable || isOfBuild {
		return
	}
	for line := range strings.Lines(d.content) {
		if d.isComment(line) {
			continue
		}
		f.usesPBS = f.usesPBS || pbsWord().MatchString(line)
		for m := changeOfFolder().FindStringSubmatch(line); m != nil; m = changeOfFolder().FindStringSubmatch(m[5]) {
			stays := toWorking().MatchString(m[5]) || toOwnFolder().MatchString(m[5]) && filepath.Dir(d.name) == "."
			f.entersWorking, f.changesFolder = f.entersWorking || stays, f.changesFolder || !stays
		}
	}
}

func (h habits) mayBeFortran() bool { return h.hasFortran || !h.hasC }

func (h habits) startsInWorking() bool { return !h.changesFolder && (!h.usesPBS || h.entersWorking) }

// MayCutPaths reports whether the program may have no room for the full paths that it gets in the copy.
func (c *Copy) MayCutPaths() bool { return c.snapshot.hasFortran && c.NamesItself() }

// CheckStarts takes the folders in which a trial has started DVM. It fails if relative paths are wrong in one of them.
func (c *Copy) CheckStarts(folders []string) error {
	isOther := func(folder string) bool { return folder != c.Folder }
	if c.snapshot.hasShortPaths && slices.ContainsFunc(folders, isOther) {
		return errors.New("an input has a full path that is too long in a copy, and the program starts in another " +
			"folder; write that path as a relative one")
	}
	return nil
}

// RelocateInput is like Relocate, for what a program reads. A line that may outgrow its room in Fortran gets
// relative paths, if those are right.
func (c *Copy) RelocateInput(content string) string {
	const widest = 80
	mayShorten := c.snapshot.mayBeFortran() && c.snapshot.startsInWorking() && !objectsRule().MatchString(content)
	var result strings.Builder
	for line := range strings.Lines(content) {
		moved := line
		if !strings.HasPrefix(line, "# ") { // a script may check the sum of a file whose heading only tells its origin
			moved = c.Relocate(line)
		}
		if mayShorten && len(moved) > len(line) && (c.snapshot.hasFortran || len(moved) > widest) {
			c.snapshot.hasShortPaths = true
			moved = c.snapshot.respell(line, func(path string) string {
				relative, _ := filepath.Rel(c.snapshot.Working, path) // both are absolute
				return relative
			})
		}
		result.WriteString(moved)
	}
	return result.String()
}
