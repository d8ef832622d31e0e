package trial

import (
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/dvmstat/dvmstat/internal/dvm"
)

// An isolated trial runs in a fresh copy of the working folder. That folder is copied once, to the
// base. Trials copy the small files of the base, and share the large ones through hard links. A
// program that writes to a shared file spoils only the base, which is then made again.

const baseName = "base"

// copies is the state of the base.
type copies struct {
	files   []string         // relative paths, a folder before its content; nil until the base is made
	shared  map[string]stamp // the files that trials link to
	written map[string]bool  // large files that a trial has changed, so that each needs its own
}

// listFiles returns what a copy of a folder holds. It leaves out the results of searches, the history
// of version control, and statistics.
func (l *Lab) listFiles(folder string) (names []string, err error) {
	const most = 100_000
	results, _ := os.Stat(l.Results)
	names = []string{}
	err = fs.WalkDir(os.DirFS(folder), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || name == "." {
			return err
		}
		path := filepath.Join(folder, name)
		info, _ := entry.Info()
		switch {
		case len(names) == most:
			return fmt.Errorf("%s has over %d files, which is too many to copy for each trial", absolute(folder), most)
		case entry.IsDir() && (entry.Name() == ".git" || os.SameFile(info, results) || IsFolder(path)):
			return fs.SkipDir
		case entry.Type()&^(fs.ModeDir|fs.ModeSymlink) != 0, strings.HasSuffix(name, asideEnding):
		case entry.IsDir() || !l.names.matches(name) || isExecutable(path):
			names = append(names, filepath.FromSlash(name))
		}
		return nil
	})
	return names, err
}

// Base returns the folder with the copy of the user's files that isolated trials begin with.
func (l *Lab) Base() (string, error) {
	const large = 1 << 20
	base := l.work(baseName)
	if l.copies.files != nil {
		return base, nil
	}
	names, err := l.listFiles(l.Working)
	if err := cmp.Or(err, os.RemoveAll(base)); err != nil {
		return "", err
	}
	if err := copyFiles(l.Working, base, names, nil); err != nil {
		return "", err
	}
	l.copies.files, l.copies.shared = names, map[string]stamp{}
	for _, name := range names {
		info, err := os.Lstat(filepath.Join(base, name))
		if err == nil && info.Mode().IsRegular() && info.Size() >= large && !l.copies.written[name] &&
			!isBuilt(name, info) {
			l.copies.shared[name] = stampOf(info)
		}
	}
	return base, nil
}

// isBuilt reports whether a compiler may read or write a file.
func isBuilt(name string, info fs.FileInfo) bool {
	isObject := map[string]bool{".o": true, ".a": true, ".so": true, ".mod": true}[filepath.Ext(name)]
	return isObject || dvm.LanguageOf(name) != dvm.NoLanguage || info.Mode()&0o111 != 0 && filepath.Ext(name) == ""
}

// noteWrites sees whether a trial has changed a shared file.
func (l *Lab) noteWrites() {
	for name, was := range l.copies.shared {
		if stampAt(filepath.Join(l.work(baseName), name)) != was {
			if l.copies.written == nil {
				l.copies.written = map[string]bool{}
			}
			l.copies.written[name], l.copies.files = true, nil
		}
	}
}

// copyBase fills a new folder with the user's files.
func (l *Lab) copyBase(to string) error {
	l.noteWrites()
	base, err := l.Base()
	if err := cmp.Or(err, os.RemoveAll(to)); err != nil {
		return err
	}
	return copyFiles(base, to, l.copies.files, l.copies.shared)
}

// copyFiles copies some files of a folder with their times, or links to those that are shared.
func copyFiles(from, to string, names []string, shared map[string]stamp) error {
	if err := os.MkdirAll(to, 0o777); err != nil {
		return err
	}
	for _, name := range names {
		source, target := filepath.Join(from, name), filepath.Join(to, name)
		if _, isShared := shared[name]; isShared && os.Link(source, target) == nil {
			continue
		}
		if err := copyEntry(from, name, target); err != nil {
			return err
		}
	}
	return nil
}

func copyEntry(folder, name, target string) error {
	source := filepath.Join(folder, name)
	info, err := os.Lstat(source)
	switch {
	case err != nil:
		return err
	case info.IsDir():
		return os.MkdirAll(target, 0o777)
	}
	os.Remove(target) // a build's file takes the place of the user's
	if info.Mode().Type() == fs.ModeSymlink {
		return copyLink(folder, name, target)
	}
	file, err := os.OpenFile(target, os.O_WRONLY|os.O_CREATE|os.O_EXCL, info.Mode().Perm()|0o200)
	if err != nil {
		return err
	}
	return cmp.Or(appendFile(file, source), file.Close(), os.Chtimes(target, info.ModTime(), info.ModTime()))
}

// copyLink makes a link within the folder lead to the copy, and any other to where it led.
func copyLink(folder, name, target string) error {
	destination, err := os.Readlink(filepath.Join(folder, name))
	if err != nil {
		return err
	}
	home := filepath.Dir(filepath.Join(absolute(folder), name))
	if !filepath.IsAbs(destination) {
		destination = filepath.Join(home, destination)
	}
	if inside, err := filepath.Rel(absolute(folder), destination); err == nil && filepath.IsLocal(inside) {
		destination, _ = filepath.Rel(home, destination) // both are absolute
	}
	return os.Symlink(destination, target)
}

// prepare makes the folder of an isolated trial. If the build fails, it ends the trial.
func (l *Lab) prepare(ctx context.Context, t *Trial) error {
	if !l.Isolate {
		return nil
	}
	if failure, err := l.build(ctx, t.Variant.built(), t.Log); err != nil {
		return err
	} else if failure != "" {
		return l.fail(t, BuildFailed, failure)
	}
	return l.furnish(l.place(t), t.Variant)
}

// furnish makes a folder in which a variant that has been built is ready to run.
func (l *Lab) furnish(folder string, v Variant) error {
	if err := l.copyBase(folder); err != nil {
		return err
	}
	if l.Build != "" {
		products := l.products(v.built())
		names, err := l.listFiles(products)
		if err := cmp.Or(err, copyFiles(products, folder, names, nil)); err != nil {
			return err
		}
	}
	if settings := v.Settings(); settings != nil {
		return replaceFile(filepath.Join(folder, parametersName), l.parameters.With(settings), 0o666)
	}
	return nil
}
