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

	"github.com/dvmstat/dvmstat/internal/base/safefile"
	"github.com/dvmstat/dvmstat/internal/tuning/build"
	"github.com/dvmstat/dvmstat/internal/tuning/job"
	"github.com/dvmstat/dvmstat/internal/tuning/patch"
	"github.com/dvmstat/dvmstat/internal/tuning/store"
	"github.com/dvmstat/dvmstat/internal/tuning/workspace"
)

// Deliver makes a copy of the working folder in which a candidate is built and ready, with scripts that
// build and run it there. An earlier copy of something else is moved aside, since the user may have worked in it.
func (l *Lab) Deliver(ctx context.Context, candidate store.Candidate) (d store.Delivery, err error) {
	d.Folder, d.Shell = filepath.Join(l.Results, store.BestName), job.ShellName()
	if l.Build != "" {
		d.Patch = filepath.Join(l.Results, store.PatchName)
		if _, err := l.writePatch(d.Patch, candidate.Variant); err != nil {
			return d, err
		}
	}
	mark, markPath := l.Origin+candidate.Variant.Key()+"\n"+candidate.Choice.Key()+l.snapshot.Working,
		filepath.Join(d.Folder, store.MarkName)
	program, isSame := strings.CutPrefix(workspace.Text(markPath), mark+"\n")
	if isSame && job.IsExecutable(filepath.Join(d.Folder, "run.sh")) &&
		(program == "" || workspace.StampAt(d.Folder+"/"+program).Size > 0) { // make clean may have removed it
		d.Edited = l.editedIn(d.Folder, workspace.StampAt(markPath).Modified)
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
	if strings.HasPrefix(c.Root, l.snapshot.Working+"/") && build.SearchesAllFolders(c) {
		l.Say("warning: your Makefile collects sources with find, so it will also find the copies in " + l.Results +
			". Move that folder out of this one before you build, and give --dir a place outside next time")
	}
	program, _ = filepath.Rel(c.Folder, l.programIn(c)) // it is empty if none is known
	return d, workspace.WriteText(markPath, mark+"\n"+program, 0o644)
}

// editedIn returns the user's files that have changed in a ready copy since some time, but for those that its runs and
// builds write.
func (l *Lab) editedIn(folder string, since int64) (names []string) {
	written := map[string]bool{}
	for _, t := range l.Trials() {
		for _, part := range t.Result {
			written[part.Name] = true
		}
	}
	for _, name := range slices.Sorted(maps.Keys(l.Inputs)) {
		path := folder + "/" + name // the folder may be a link
		if stamp := workspace.StampAt(path); stamp.Mode.IsRegular() && stamp.Changed > since && !written[name] &&
			!build.IsProduct(path) {
			names = append(names, name)
		}
	}
	return names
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
