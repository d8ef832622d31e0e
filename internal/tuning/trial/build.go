package trial

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/dvmstat/dvmstat/internal/dvm"
	"github.com/dvmstat/dvmstat/internal/source/edit"
	"github.com/dvmstat/dvmstat/internal/tuning/launch"
)

// A variant is built once, in a copy of the working folder. Only the files that the edits and the
// build wrote are kept, as its products. Each of its trials lays them over a fresh copy.

func (l *Lab) products(v Variant) string { return l.work("build-" + digest(l.Origin+v.Key())) }

// build makes a variant's products, unless they exist. It returns why the build failed, if it did.
func (l *Lab) build(ctx context.Context, v Variant, log string) (failure string, err error) {
	if l.Build == "" || exists(l.products(v)) {
		return "", nil
	}
	for _, t := range l.Trials() {
		if t.Outcome == BuildFailed && len(v) > 0 && t.Variant.built().Key() == v.Key() {
			return t.Reason, nil
		}
	}
	folder := l.work("building")
	defer os.RemoveAll(folder)
	if err := l.copyBase(folder); err != nil {
		return "", err
	}
	if err := l.applyEdits(folder, v); err != nil {
		return "", err
	}
	c := Command{Arguments: l.relocate(shell(l.buildLine(v)), folder), Variables: l.Variables(v), Folder: folder}
	closeAll, err := c.open("", log, log)
	defer closeAll()
	switch err = cmp.Or(err, l.Runner.Run(ctx, c)); {
	case isExit(err):
		return "the build ended with " + err.Error(), nil
	case err != nil:
		return "", err
	}
	if stale := l.staleProgram(folder); stale != "" {
		return "the build did not write " + stale + ", and the old one is not run", nil
	}
	return "", cmp.Or(os.Remove(log), l.keepProducts(folder, l.products(v)))
}

// buildLine fills in a variant's flags and variables.
func (l *Lab) buildLine(v Variant) string {
	var flags, pairs []string
	for _, c := range v {
		flags = append(flags, c.Flags...)
	}
	for _, variable := range l.Variables(v) {
		pairs = append(pairs, "{"+variable.Name+"}", variable.Value)
	}
	return strings.NewReplacer(append(pairs, "{flags}", strings.Join(flags, " "))...).Replace(l.Build)
}

// applyEdits also makes every source newer than what was built from it, so that make builds it again.
func (l *Lab) applyEdits(folder string, v Variant) error {
	now := time.Now()
	for _, name := range l.copies.files {
		path := filepath.Join(folder, name)
		info, err := os.Lstat(path)
		if err != nil || !isSource(name) {
			continue
		}
		source := filepath.ToSlash(name)
		if slices.ContainsFunc(v, func(c edit.Change) bool { return c.Source == source }) {
			data, err := os.ReadFile(path)
			if err == nil {
				data, err = edit.Apply(source, data, v)
			}
			if err := cmp.Or(err, replaceFile(path, data, 0o666)); err != nil {
				return err
			}
		} else if info.Mode().IsRegular() {
			os.Chtimes(path, now, now) // it is ours
		}
	}
	return nil
}

func isSource(name string) bool { return dvm.LanguageOf(name) != dvm.NoLanguage || dvm.IsInclude(name) }

// sourcesHash stands for the files that a build reads.
func (l *Lab) sourcesHash() string {
	names, _ := l.listFiles(l.Working) // making the base reports that
	words, hashes := splitWords(l.Build), []string{}
	for _, name := range names {
		path := filepath.Join(l.Working, name)
		isNamed := slices.Contains(words, name) || slices.Contains(words, "./"+name)
		isRecipe := strings.HasPrefix(strings.ToLower(filepath.Base(name)), "makefile") ||
			isNamed && filepath.Ext(name) == ".sh"
		if isRecipe || isSource(name) {
			hashes = append(hashes, name, l.hash(path))
		}
	}
	return digest(strings.Join(hashes, "\n"))
}

// staleProgram returns the name of the executable that the command runs, if a build left it as it was.
func (l *Lab) staleProgram(folder string) (stale string) {
	for _, path := range l.programs(folder) {
		name, err := filepath.Rel(absolute(folder), absolute(path))
		switch {
		case err != nil || !filepath.IsLocal(name):
		case stampAt(path) != stampAt(filepath.Join(l.work(baseName), name)):
			return ""
		case launch.ScriptText(path) == "":
			stale = name
		}
	}
	return stale
}

// keepProducts leaves in a folder what differs from the base, and renames it.
func (l *Lab) keepProducts(folder, products string) error {
	for _, name := range l.copies.files {
		path := filepath.Join(folder, name)
		info, err := os.Lstat(path)
		if err != nil || info.IsDir() {
			continue
		}
		was, isShared := l.copies.shared[name]
		if !isShared {
			was = stampAt(filepath.Join(l.work(baseName), name))
		}
		if stampOf(info) == was || info.Mode().Type() == os.ModeSymlink {
			if err := os.Remove(path); err != nil {
				return fmt.Errorf("cannot clear the build's folder: %w", err)
			}
		}
	}
	return os.Rename(folder, products)
}
