package build

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"al.essio.dev/pkg/shellescape"

	"github.com/dvmstat/dvmstat/internal/dvm"
	"github.com/dvmstat/dvmstat/internal/tuning/workspace"
)

// Compilation is one call of a compiler.
type Compilation struct {
	Folder string // from the working one
	Words  []string
	// IsSeen says that the call itself was seen. Otherwise it is a line of the command, or of what make printed.
	IsSeen bool
}

// watcher is a folder that goes first on PATH, with a dvm that notes each call and then makes it.
type watcher string

const wordEnd, callEnd = "\x1f", "\x1e"

func (w watcher) log() string { return filepath.Join(string(w), "calls") }

// install returns the variables of a build.
func (w watcher) install(c *workspace.Copy) ([]dvm.Variable, error) {
	variables := c.Environment()
	usual, err := exec.LookPath("dvm")
	if err != nil {
		return variables, nil
	}
	folder, err := filepath.Abs(string(w))
	if err != nil {
		return nil, err
	}
	if err := os.RemoveAll(folder); err != nil {
		return nil, err
	}
	script := "#!/bin/sh\n" + `printf '%s\036' "$(printf '%s\037' "$(pwd -P)" "$@")" >>` +
		shellescape.Quote(watcher(folder).log()) + "\nexec " + shellescape.Quote(c.Relocate(usual)) + ` "$@"` + "\n"
	path := dvm.Variable{Name: "PATH", Value: folder + string(filepath.ListSeparator) + c.Relocate(os.Getenv("PATH"))}
	return append(variables, path), writeStandIn(filepath.Join(folder, "dvm"), script)
}

// read returns the calls that were seen or, if none was, those among the lines of a text.
func (w watcher) read(c *workspace.Copy, printed string) (all []Compilation) {
	for call := range strings.SplitSeq(workspace.Text(w.log()), callEnd) {
		words := strings.Split(strings.TrimSuffix(call, wordEnd), wordEnd)
		if folder, err := filepath.Rel(c.Folder, words[0]); err == nil {
			all = append(all, newCompilation(c, folder, words[1:], true))
		}
	}
	if all != nil {
		return all
	}
	for _, line := range strings.FieldsFunc(printed, func(r rune) bool { return strings.ContainsRune("\n;&", r) }) {
		words := strings.Fields(strings.NewReplacer(`"`, "", "'", "").Replace(line))
		if slices.ContainsFunc(words, func(word string) bool { return dvm.LanguageOf(word) != dvm.NoLanguage }) {
			all = append(all, newCompilation(c, ".", words, false))
		}
	}
	return all
}

// newCompilation makes the paths of the copy relative, so that they hold in the user's folder too.
func newCompilation(c *workspace.Copy, folder string, words []string, isSeen bool) Compilation {
	root, _ := filepath.Rel(filepath.Join(c.Folder, folder), c.Root) // both are absolute
	working, _ := filepath.Rel(filepath.Join(c.Folder, folder), c.Folder)
	relative := strings.NewReplacer(c.Folder, working, c.Root, root)
	for i, word := range words {
		words[i] = relative.Replace(word)
	}
	return Compilation{Folder: folder, Words: words, IsSeen: isSeen}
}
