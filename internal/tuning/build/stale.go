package build

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/dvmstat/dvmstat/internal/base/text"
	"github.com/dvmstat/dvmstat/internal/tuning/store"
	"github.com/dvmstat/dvmstat/internal/tuning/workspace"
)

// A copy has what the user's own last build has left, and make would take that for up to date.

var madeByCompiler = text.Pattern(`\.(o|a|so|mod)$|\.DVMH[._]`)

var longAgo = time.Date(1990, 1, 1, 0, 0, 0, 0, time.UTC)

// IsProduct reports whether a compiler has made a file.
func IsProduct(path string) bool {
	if filepath.Ext(path) == ".mod" { // or else it is the text of a model
		content := workspace.Text(path)
		return content == "" || strings.HasPrefix(content, "GFORTRAN") || strings.HasPrefix(content, "V3")
	}
	return madeByCompiler().MatchString(path) || workspace.IsCompiled(path)
}

// age makes all that a compiler has made older than any source, so that make builds it again. It returns the times
// that the other programs among that had, by path.
func age(c *workspace.Copy, program string) (tools map[string]int64, err error) {
	tools = map[string]int64{}
	for name, stamp := range workspace.List(c.Root) {
		path := filepath.Join(c.Root, name)
		isOld := path == program || (madeByCompiler().MatchString(name) || filepath.Ext(name) == ".obj") &&
			IsProduct(path)
		isTool := !isOld && stamp.Mode&0o111 != 0 && workspace.IsCompiled(path)
		if !stamp.Mode.IsRegular() || !isOld && !isTool {
			continue
		}
		if err := workspace.SetTime(path, longAgo); err != nil {
			return nil, err
		}
		if isTool {
			tools[path] = stamp.Modified
		}
	}
	return tools, nil
}

// buildAnew compiles all of a variant, and returns how the copy was before. If that links a tool anew, make may replace
// the input that the user has made with it. Then a plain build shows which files the user's own make would replace.
func (b *Builder) buildAnew(ctx context.Context, c *workspace.Copy, v store.Variant,
	log string) (before workspace.Listing, built *Built, err error) {
	tools, err := age(c, b.ProgramIn(c))
	if err != nil {
		return nil, nil, err
	}
	before, err = b.change(c, v)
	if err != nil {
		return nil, nil, err
	}
	changed := workspace.List(c.Root)
	built, err = b.runWithoutLibraries(ctx, c, v, log)
	if err != nil || len(tools) == 0 && !makesFileWith(c, b.ProgramIn(c)) {
		return before, built, err
	}
	if replaced := b.replacedData(c, v, changed); replaced != nil {
		return b.buildKeeping(ctx, c, v, log, replaced)
	}
	return before, built, b.catchUp(ctx, c, v, log, tools, before)
}

// catchUp builds once more with the true times of the tools that make has not linked, since one may be newer than its
// output.
func (b *Builder) catchUp(ctx context.Context, c *workspace.Copy, v store.Variant, log string,
	tools map[string]int64, before workspace.Listing) error {
	isNeeded := false
	for path, modified := range tools {
		if workspace.StampAt(path).Modified == longAgo.UnixNano() && makesFileWith(c, path) {
			isNeeded = true
			if err := workspace.SetTime(path, time.Unix(0, modified)); err != nil {
				return err
			}
			name, _ := filepath.Rel(c.Root, path)  // both are absolute
			before[name] = workspace.StampAt(path) // so it is no product
		}
	}
	if !isNeeded {
		return nil
	}
	_, err := b.run(ctx, c, v, log)
	return err
}

// change makes the edits of a variant, and returns how the copy was before. The user's choices may go into the files
// that make generates, so those are then dated back too.
func (b *Builder) change(c *workspace.Copy, v store.Variant) (before workspace.Listing, err error) {
	var generated []string
	if variables := v.VariablesOver(b.Defaults); len(variables) > 0 {
		generated = append(generatedSources(c), madeWith(c, variables)...)
	}
	aged := longAgo.AddDate(1, 0, 0) // but newer than what is compiled from them
	for _, path := range generated {
		if err := workspace.SetTime(path, aged); err != nil {
			return nil, err
		}
	}
	before = workspace.List(c.Root)
	if err := Change(c, v); err != nil {
		return nil, err
	}
	for _, path := range generated {
		if workspace.StampAt(path).Modified != aged.UnixNano() {
			return nil, Failure(c.NameOf(path) + " cannot be changed, since make generates it anew for each --try")
		}
	}
	return before, nil
}

var ofBuilds = text.Pattern(`\.(d|log)$|CMake`)

// replacedData returns the names of the files that have changed since a listing, and that a run may read.
func (b *Builder) replacedData(c *workspace.Copy, v store.Variant, before workspace.Listing) (names []string) {
	listing := workspace.List(c.Root)
	makefiles := makefilesIn(c, listing)
	for name, now := range listing {
		was, existed := before[name]
		path := filepath.Join(c.Root, name)
		if existed && was != now && store.IsSource(name) && !madeByCompiler().MatchString(name) &&
			len(v.VariablesOver(b.Defaults)) == 0 { // a choice may have to change it
			if original, _ := c.Original(c.NameOf(path)); original != workspace.Text(path) {
				names = append(names, name)
			}
		}
		if existed && was != now && was.Mode.IsRegular() && now.Mode.IsRegular() && now.Mode&0o111 == 0 &&
			!store.IsSource(name) && !madeByCompiler().MatchString(name) && !ofBuilds().MatchString(name) &&
			!makefiles[filepath.Base(name)] {
			names = append(names, name)
		}
	}
	return names
}

// buildKeeping begins again, and keeps some files as a plain build leaves them.
func (b *Builder) buildKeeping(ctx context.Context, c *workspace.Copy, v store.Variant, log string,
	names []string) (before workspace.Listing, built *Built, err error) {
	if err := c.Make(); err != nil {
		return nil, nil, err
	}
	before, err = b.change(c, v)
	if err != nil {
		return nil, nil, err
	}
	if _, err := b.run(ctx, c, v, log); err != nil {
		return nil, nil, err
	}
	for _, name := range names {
		path := filepath.Join(c.Root, name)
		if err := workspace.CopyFile(path, path+asideEnding, workspace.StampAt(path).Mode); err != nil {
			return nil, nil, err
		}
		if err := workspace.SetTime(path, time.Now().Add(time.Hour)); err != nil { // so that make leaves it
			return nil, nil, err
		}
	}
	if _, err := age(c, b.ProgramIn(c)); err != nil {
		return nil, nil, err
	}
	built, err = b.runWithoutLibraries(ctx, c, v, log)
	for _, name := range names {
		path := filepath.Join(c.Root, name)
		err = errors.Join(err, os.Rename(path+asideEnding, path))
	}
	return before, built, err
}

func stemOf(path string) string { return strings.TrimSuffix(path, filepath.Ext(path)) }
