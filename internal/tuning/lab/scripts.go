package lab

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"al.essio.dev/pkg/shellescape"

	"github.com/dvmstat/dvmstat/internal/base/text"
	"github.com/dvmstat/dvmstat/internal/tuning/build"
	"github.com/dvmstat/dvmstat/internal/tuning/job"
	"github.com/dvmstat/dvmstat/internal/tuning/launch"
	"github.com/dvmstat/dvmstat/internal/tuning/store"
	"github.com/dvmstat/dvmstat/internal/tuning/workspace"
)

func (l *Lab) writeScripts(c *workspace.Copy, candidate store.Candidate) (err error) {
	const inputName = "stattune.input"
	command := l.command(c, candidate)
	scripts := map[string]string{"run.sh": launch.Shell(command.Arguments, command.Variables)}
	if l.input != "" {
		scripts["run.sh"] += " <" + inputName
		if _, err := l.placeInput(c, c.Folder, inputName); err != nil {
			return err
		}
		lines, err := l.passInputToJob(c, inputName)
		if err != nil {
			return err
		}
		scripts["run.sh"] = lines + scripts["run.sh"]
	}
	if l.Build != "" {
		script, err := l.builder.Script(c, candidate.Variant.Built())
		if err != nil {
			return err
		}
		for _, v := range c.Environment() {
			scripts["build.sh"] += "export " + launch.Assignment(v) + "\n"
		}
		scripts["build.sh"] += script
	}
	rename, err := l.renameUsersScripts(c, slices.Collect(maps.Keys(scripts)))
	if err != nil {
		return err
	}
	head := "cd -P \"$(dirname \"$0\")\" || exit\n"
	// Or else a moved one would write into the copy that is there now.
	if c.NamesItself() || c.HasFullLinks() || l.Wait && l.input != "" || strings.Contains(scripts["run.sh"], c.Root) {
		head += "[ . -ef " + shellescape.Quote(c.Folder) + " ] || { echo 'This copy has been moved, and its scripts " +
			"have its old full path. Correct those, and remove this line.' >&2; exit 1; }\n"
	}
	for name, lines := range scripts {
		script := "#!/bin/" + job.ShellName() + "\n" + handOver(name, rename(name)) + head + rename(lines) + "\n"
		if err := workspace.WriteText(filepath.Join(c.Folder, name), script, 0o755); err != nil {
			return err
		}
	}
	return nil
}

// handOver returns the lines with which one of our scripts starts the user's, if that is what a call from within means.
func handOver(name, users string) string {
	if users == name {
		return ""
	}
	mark := "STATTUNE_" + strings.ToUpper(strings.TrimSuffix(name, ".sh"))
	return fmt.Sprintf(`[ -z "$%[1]s" ] || exec "$(dirname "$0")/%[2]s" "$@"`+"\nexport %[1]s=y\n", mark, users)
}

// passInputToJob returns the lines that put a script before each program, since a queue passes no input on. They do so
// again after a new build.
func (l *Lab) passInputToJob(c *workspace.Copy, inputName string) (lines string, err error) {
	const name = ".stattune.input.sh"
	if !l.Wait || l.isInputForCommand(c) {
		return "", nil
	}
	for _, program := range job.ProgramsOf(relocated(c, l.Launcher.Command), c) {
		if path, err := filepath.Rel(c.Folder, program); err == nil && c.Holds(program) &&
			!l.Launcher.RedirectsInput(program) {
			moved := job.MovedPath(path)
			lines += fmt.Sprintf("cmp -s %[1]s %[2]s || { mv %[2]s %[3]s && cp %[1]s %[2]s && touch -r %[3]s %[2]s; "+
				"} || exit\n",
				name, shellescape.Quote("./"+path), shellescape.Quote("./"+moved))
		}
	}
	script := "#!/bin/sh\n# This gives a queued job its input.\n" +
		`program="$(dirname "$0")/` + job.MovedPrefix + `$(basename "$0")"` + "\n" +
		`[ -e "$program" ] || program=` + shellescape.Quote(job.MovedPath(l.programIn(c))) +
		" # the job has copied it\n" + `exec "$program" "$@" <` +
		shellescape.Quote(filepath.Join(c.Folder, inputName)) + "\n"
	return lines, workspace.WriteText(filepath.Join(c.Folder, name), script, 0o755)
}

// renameUsersScripts frees some names in a copy. Every file of such a name gets a second one, such as run.user.sh,
// and every script that calls it uses that. It returns what does the same to another text.
func (l *Lab) renameUsersScripts(c *workspace.Copy, names []string) (rename func(content string) string, err error) {
	names = slices.DeleteFunc(names, func(name string) bool {
		isWritten := regexp.MustCompile(`>\s*"?(\./)?` + regexp.QuoteMeta(name)).MatchString(l.Launcher.Text())
		return !isWritten && workspace.StampAt(filepath.Join(c.Folder, name)) == workspace.Stamp{}
	})
	if len(names) == 0 {
		return func(content string) string { return content }, nil
	}
	ending := ".user.sh"
	second := func(path string) string { return strings.TrimSuffix(path, ".sh") + ending }
	isTaken := func(name string) bool {
		return workspace.StampAt(filepath.Join(c.Folder, second(name))) != workspace.Stamp{}
	}
	for slices.ContainsFunc(names, isTaken) {
		ending = ".user" + ending
	}
	rename = func(content string) string {
		return scriptMention().ReplaceAllStringFunc(content, func(word string) string {
			path := launch.Expanded(strings.ReplaceAll(word, `"`, ""), content)
			if !filepath.IsAbs(path) {
				path = filepath.Join(c.Folder, path)
			}
			isOutside := workspace.StampAt(path) != workspace.Stamp{} && !c.Holds(path)
			if isOutside || !slices.Contains(names, strings.TrimLeft(filepath.Base(word), "-")) {
				return word
			}
			return second(word)
		})
	}
	for name, stamp := range workspace.List(c.Root) {
		path := filepath.Join(c.Root, name)
		content := workspace.Text(path)
		if stamp.Mode.IsRegular() && rename(content) != content && l.mayBeScript(c, path) {
			if err := workspace.WriteText(path, rename(content), stamp.Mode); err != nil {
				return nil, err
			}
			if err := workspace.SetTime(path, time.Unix(0, stamp.Modified)); err != nil { // or make would compile it
				return nil, err
			}
		}
	}
	for name := range workspace.List(c.Root) {
		if path := filepath.Join(c.Root, name); slices.Contains(names, filepath.Base(name)) {
			if err := giveSecondName(path, second, names); err != nil {
				return nil, err
			}
		}
	}
	return rename, nil
}

func (l *Lab) mayBeScript(c *workspace.Copy, path string) bool {
	isStarted := regexp.MustCompile(`\b(sh|bash|sbatch|qsub|bsub)\s(.*[\s/<])?` + quoted(filepath.Base(path)))
	return job.IsExecutable(path) || workspace.HasScriptEnding(path) || launch.ScriptText(path) != "" ||
		build.IsMakefile(path) || c.IsSourced(path) || isStarted.MatchString(l.Launcher.Text()+"\n"+l.Build)
}

// giveSecondName keeps a link one, since a script may look for its files beside its target.
func giveSecondName(path string, second func(path string) string, renamed []string) error {
	target, err := os.Readlink(path)
	if err != nil {
		return workspace.CopyFile(path, second(path), workspace.StampAt(path).Mode)
	}
	if slices.Contains(renamed, filepath.Base(target)) {
		target = second(target)
	}
	return os.Symlink(target, second(path))
}

var scriptMention = text.Pattern(`(~|\$\{\w+\}"?|\$\(\w+\)|\$\w+"|\$)?[\w./-]*(build|run)\.sh[\w.-]*`)
