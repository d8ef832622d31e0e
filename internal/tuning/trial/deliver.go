package trial

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"

	"github.com/dvmstat/dvmstat/internal/base/safefile"
	"github.com/dvmstat/dvmstat/internal/base/text"
	"github.com/dvmstat/dvmstat/internal/evidence/account"
	"github.com/dvmstat/dvmstat/internal/source/edit"
	"github.com/dvmstat/dvmstat/internal/tuning/launch"
)

// The names of what a search delivers, in the results.
const (
	bestName, patchName, summaryName = "best", "best.patch", "summary.json"
	markName                         = ".stattune" // in best: what it is a copy of
	inputName                        = "stattune.input"
)

// Delivery is where a candidate is ready to use.
type Delivery struct {
	Folder string
	Patch  string // empty unless the lab builds
}

// Deliver makes a copy of the working folder in which a candidate is built and ready, with scripts that
// build and run it there. It needs a lab that isolates. An earlier copy of something else is moved aside, since
// the user may have worked in it.
func (l *Lab) Deliver(ctx context.Context, c Candidate) (d Delivery, err error) {
	d.Folder = filepath.Join(l.Results, bestName)
	if l.Build != "" {
		d.Patch = filepath.Join(l.Results, patchName)
		if err := l.writePatch(d.Patch, c.Variant); err != nil {
			return d, err
		}
	}
	mark := l.Origin + c.Variant.Key() + "\n" + c.Choice.Key()
	if known, _ := os.ReadFile(filepath.Join(d.Folder, markName)); string(known) == mark {
		return d, nil
	}
	failure, err := l.build(ctx, c.Variant.built(), l.work("build.log"))
	if failure != "" {
		err = errors.New("the best variant cannot be built again: " + failure)
	}
	fresh := l.work(bestName)
	if err := cmp.Or(err, l.furnish(fresh, c.Variant)); err != nil {
		return d, err
	}
	err = cmp.Or(l.writeScripts(fresh, d.Folder, c), os.WriteFile(filepath.Join(fresh, markName), []byte(mark), 0o666))
	if err == nil && exists(d.Folder) {
		err = l.moveAside(d.Folder)
	}
	if err != nil {
		return d, err
	}
	return d, os.Rename(fresh, d.Folder)
}

func (l *Lab) moveAside(folder string) error {
	for number := 1; ; number++ {
		place := filepath.Join(l.Results, earlierName, fmt.Sprint(bestName, "-", number))
		if !exists(place) {
			l.Say("the earlier " + folder + " is now " + place)
			return cmp.Or(os.MkdirAll(filepath.Dir(place), 0o777), os.Rename(folder, place))
		}
	}
}

func (l *Lab) writePatch(path string, v Variant) error {
	base, err := l.Base()
	if err != nil {
		return err
	}
	patch, err := edit.Patch(v, func(source string) string {
		content, _ := os.ReadFile(filepath.Join(base, source)) // the edits then do not fit
		return string(content)
	})
	return safefile.Write(path, func(w io.Writer) error {
		_, writeErr := io.WriteString(w, patch)
		return cmp.Or(err, writeErr)
	})
}

var scriptName = text.Pattern(`(^|[\s;&|('"]|\./)(build|run)\.sh\b`)

// writeScripts writes into a folder that will get another name. The user's own scripts of those names
// are renamed, here and in the commands.
func (l *Lab) writeScripts(folder, finalName string, c Candidate) (err error) {
	rename := func(command string) string { return scriptName().ReplaceAllString(command, "$1$2.user.sh") }
	arguments, variables := l.CurrentLauncher().Start(c.Choice, l.Variables(c.Variant)...)
	arguments = l.relocate(arguments, finalName)
	for i := range arguments {
		arguments[i] = rename(arguments[i])
	}
	scripts := map[string]string{"run.sh": launch.Shell(arguments, variables)}
	if l.input != "" {
		scripts["run.sh"] += " <" + inputName
		err = copySafely(l.input, filepath.Join(folder, inputName))
	}
	if l.Build != "" {
		for _, v := range l.Variables(c.Variant) {
			scripts["build.sh"] += "export " + launch.Assignment(v) + "\n"
		}
		scripts["build.sh"] += rename(l.relocate([]string{l.buildLine(c.Variant)}, finalName)[0])
	}
	for _, name := range []string{"build.sh", "run.sh"} {
		path := filepath.Join(folder, name)
		if slices.Contains(l.copies.files, name) {
			err = cmp.Or(err, os.Rename(path, filepath.Join(folder, rename(name))))
		}
		if command, isWanted := scripts[name]; isWanted {
			script := "#!/bin/sh\ncd \"$(dirname \"$0\")\" || exit\n" + command + "\n"
			err = cmp.Or(err, replaceFile(path, []byte(script), 0o777))
		}
	}
	return err
}

// DeliveryOf returns the folder in which a trial's own changed program was delivered, or "". It
// takes the path of the trial's statistics.
func DeliveryOf(statistics string, r account.Record) string {
	if r.Variant == "" {
		return ""
	}
	folder := filepath.Join(filepath.Dir(filepath.Dir(statistics)), bestName)
	mark, _ := os.ReadFile(filepath.Join(folder, markName))
	if want := r.Version() + "\n"; len(mark) < len(want) || string(mark[:len(want)]) != want {
		return ""
	}
	return folder
}

// Summary is the account that a search ended with.
type Summary struct {
	Title      string      `json:"title"`
	Paragraphs []Paragraph `json:"paragraphs"`
}

// Paragraph is a piece of it.
type Paragraph struct {
	Kind string `json:"kind"`
	Text string `json:"text"`
}

// KeepSummary stores one in the folder.
func (f *Folder) KeepSummary(s Summary) error {
	return writeJSON(filepath.Join(f.Path, summaryName), s)
}

// ReadSummary returns the one in a folder of results, or nil.
func ReadSummary(folder string) *Summary {
	s := &Summary{}
	if !IsFolder(folder) || readJSON(filepath.Join(folder, summaryName), s) != nil {
		return nil
	}
	return s
}
