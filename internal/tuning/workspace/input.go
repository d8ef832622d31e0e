package workspace

import (
	"path/filepath"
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
}

var (
	changeOfFolder = text.Pattern(`(?i)(\b(cd|pushd|chdir|cwd)\b|\s-(wdir|wd|cwd)\b|^#(SBATCH|PBS) +-d\b)(.*)`)
	toWorking      = text.Pattern(`^\s+"?\$\{?(PBS_O_WORKDIR|SLURM_SUBMIT_DIR|LS_SUBCWD|PWD)}?"?\s*($|[;|&#])`)
	toOwnFolder    = text.Pattern(`^\s+"?(\$\(|` + "`" + `)dirname "?\$0"?.?"?\s*($|[;|&#])`)
	foldersName    = text.Pattern(`(?i)(basename|notdir)\b.{0,30}` +
		`(pwd|curdir|cwd|dirname|workdir|submit_dir)|(pwd|dir)##`)
	pbsWord = text.Pattern(`\bqsub\b`)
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

// RelocateInput is like Relocate, for what a program reads. A line that would outgrow Fortran's usual room gets
// relative paths, if those are right.
func (c *Copy) RelocateInput(content string) string {
	const widest = 80
	if !c.snapshot.mayBeFortran() || !c.snapshot.startsInWorking() {
		return c.Relocate(content)
	}
	var result strings.Builder
	for line := range strings.Lines(content) {
		moved := c.Relocate(line)
		if len(moved) > max(widest, len(line)) {
			moved = c.snapshot.respell(line, func(path string) string {
				relative, _ := filepath.Rel(c.snapshot.Working, path) // both are absolute
				return relative
			})
		}
		result.WriteString(moved)
	}
	return result.String()
}
