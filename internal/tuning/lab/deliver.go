package lab

import (
	"context"
	"errors"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"al.essio.dev/pkg/shellescape"

	"github.com/dvmstat/dvmstat/internal/base/safefile"
	"github.com/dvmstat/dvmstat/internal/base/text"
	"github.com/dvmstat/dvmstat/internal/tuning/build"
	"github.com/dvmstat/dvmstat/internal/tuning/launch"
	"github.com/dvmstat/dvmstat/internal/tuning/patch"
	"github.com/dvmstat/dvmstat/internal/tuning/store"
	"github.com/dvmstat/dvmstat/internal/tuning/workspace"
)

// Deliver makes a copy of the working folder in which a candidate is built and ready, with scripts that
// build and run it there. An earlier copy of something else is moved aside, since the user may have worked in it.
func (l *Lab) Deliver(ctx context.Context, candidate store.Candidate) (d store.Delivery, err error) {
	d.Folder = filepath.Join(l.Results, store.BestName)
	if l.Build != "" {
		d.Patch = filepath.Join(l.Results, store.PatchName)
		if _, err := l.writePatch(d.Patch, candidate.Variant); err != nil {
			return d, err
		}
	}
	mark, markPath := l.Origin+candidate.Variant.Key()+"\n"+candidate.Choice.Key(),
		filepath.Join(d.Folder, store.MarkName)
	if workspace.Text(markPath) == mark {
		return d, nil
	}
	c, err := l.makeRoomForBest(d.Folder)
	if err != nil {
		return d, err
	}
	_, err = l.furnish(ctx, c, candidate.Variant, l.CompileLog())
	if failure, isFailure := errors.AsType[build.Failure](err); isFailure {
		err = errors.New("the best variant cannot be built again: " + string(failure))
	}
	if err := errors.Join(l.checkUsersFiles(), err); err != nil {
		return d, err
	}
	if err := l.writeScripts(c, candidate); err != nil {
		return d, err
	}
	return d, workspace.WriteText(markPath, mark, 0o644)
}

// makeRoomForBest returns the copy to deliver. One that needs folders around it, such as ../common, lies
// elsewhere, and a link leads to it.
func (l *Lab) makeRoomForBest(folder string) (*workspace.Copy, error) {
	earlier := folder
	if link, err := os.Readlink(folder); err == nil && strings.HasPrefix(link, filepath.Base(l.BestTree())) {
		earlier = l.BestTree()
		if err := os.Remove(folder); err != nil {
			return nil, err
		}
	}
	for _, path := range []string{earlier, l.BestTree()} {
		if _, err := os.Lstat(path); err != nil {
			continue
		}
		place, err := l.MoveAside(path)
		if err != nil {
			return nil, err
		}
		l.Say("the earlier " + folder + " is now in " + place)
	}
	if c := l.snapshot.Alone(folder); c != nil {
		return c, nil
	}
	c := l.snapshot.At(l.BestTree())
	return c, os.Symlink(filepath.Base(c.Root)+strings.TrimPrefix(c.Folder, c.Root), folder)
}

// KeepSources stores the user's sources, with the calls that compile them once those are known.
func (l *Lab) KeepSources() (err error) {
	g, size := store.Given{Files: map[string][]byte{}}, 0
	g.Working, err = filepath.Abs(l.Working)
	if err != nil {
		return err
	}
	g.Results, err = filepath.Abs(l.Results)
	if err != nil {
		return err
	}
	keep := func(name string) (content string, exists bool) {
		content, exists = l.snapshot.Original(name)
		if exists {
			g.Files[name], size = []byte(content), size+len(content)
		}
		return content, exists
	}
	for name := range l.Inputs {
		if store.IsSource(name) && size <= store.MostGiven {
			keep(name)
		}
	}
	for i := range l.Patches { // for the files that they read: each applies alone, or after those before it
		patch.Apply(l.Patches[i:i+1], keep)
		patch.Apply(l.Patches[:i+1], keep)
	}
	if size > store.MostGiven {
		g.Files = nil
	}
	if built := l.builder.Known(nil); built != nil {
		for _, call := range built.Commands {
			g.Calls = append(g.Calls, store.Call{Folder: call.Folder, Words: call.Words})
		}
	}
	return l.KeepGiven(g)
}

// KeepCorrection stores one as a diff.
func (l *Lab) KeepCorrection(v store.Variant) (diff, path string, err error) {
	path = filepath.Join(l.Results, store.CorrectionName)
	diff, err = l.writePatch(path, v)
	return diff, path, err
}

func (l *Lab) writePatch(path string, v store.Variant) (diff string, err error) {
	files, err := patch.Apply(v, l.snapshot.Original)
	if err != nil {
		return "", err
	}
	diff = files.Diff()
	if earlier, err := os.ReadFile(path); err == nil && len(earlier) > 0 && string(earlier) != diff {
		if _, err := l.MoveAside(path); err != nil {
			return "", err
		}
	}
	return diff, safefile.Write(path, func(w io.Writer) error {
		_, err := io.WriteString(w, diff)
		return err
	})
}

func (l *Lab) writeScripts(c *workspace.Copy, candidate store.Candidate) (err error) {
	const inputName = "stattune.input"
	command := l.command(c, candidate)
	scripts := map[string]string{"run.sh": launch.Shell(command.Arguments, command.Variables)}
	if l.input != "" {
		scripts["run.sh"] += " <" + inputName
		if _, err := l.placeInput(c, c.Folder, inputName); err != nil {
			return err
		}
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
	rename, err := renameUsersScripts(c, slices.Collect(maps.Keys(scripts)))
	if err != nil {
		return err
	}
	head := "#!/bin/sh\ncd -P \"$(dirname \"$0\")\" || exit\n"
	if c.NamesItself() { // or else a moved one would write into the copy that is there now
		head += "[ . -ef " + shellescape.Quote(c.Folder) + " ] || { echo 'This copy has been moved, and its scripts " +
			"have its old full path. Correct those, and remove this line.' >&2; exit 1; }\n"
	}
	for name, lines := range scripts {
		script := head + rename(lines) + "\n"
		if err := workspace.WriteText(filepath.Join(c.Folder, name), script, 0o755); err != nil {
			return err
		}
	}
	return nil
}

// renameUsersScripts frees some names in a copy. Every file of such a name gets a second one, such as run.user.sh,
// and every text that calls it uses that. It returns what does the same to another text.
func renameUsersScripts(c *workspace.Copy, names []string) (rename func(content string) string, err error) {
	names = slices.DeleteFunc(names, func(name string) bool {
		return workspace.StampAt(filepath.Join(c.Folder, name)) == workspace.Stamp{}
	})
	if len(names) == 0 {
		return func(content string) string { return content }, nil
	}
	second := func(path string) string { return strings.TrimSuffix(path, ".sh") + ".user.sh" }
	rename = func(content string) string {
		return scriptMention().ReplaceAllStringFunc(content, func(word string) string {
			isOutside := filepath.IsAbs(word) && workspace.StampAt(word) != workspace.Stamp{} && !c.Holds(word)
			if isOutside || !slices.Contains(names, strings.TrimLeft(filepath.Base(word), "-")) {
				return word
			}
			return second(word)
		})
	}
	for name, stamp := range workspace.List(c.Root) {
		path := filepath.Join(c.Root, name)
		if content := workspace.Text(path); stamp.Mode.IsRegular() && rename(content) != content {
			if err := workspace.WriteText(path, rename(content), stamp.Mode); err != nil {
				return nil, err
			}
		}
	}
	for name := range workspace.List(c.Root) {
		if path := filepath.Join(c.Root, name); slices.Contains(names, filepath.Base(name)) {
			if err := workspace.CopyFile(path, second(path), workspace.StampAt(path).Mode); err != nil {
				return nil, err
			}
		}
	}
	return rename, nil
}

var scriptMention = text.Pattern(`[\w./-]*(build|run)\.sh[\w.-]*`)
