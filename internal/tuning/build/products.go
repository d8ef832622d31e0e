package build

import (
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/dvmstat/dvmstat/internal/base/safefile"
	"github.com/dvmstat/dvmstat/internal/base/text"
	"github.com/dvmstat/dvmstat/internal/dvm"
	"github.com/dvmstat/dvmstat/internal/tuning/launch"
	"github.com/dvmstat/dvmstat/internal/tuning/store"
	"github.com/dvmstat/dvmstat/internal/tuning/workspace"
)

// products is all that a build changed in its copy.
type products struct {
	Built
	Files   []product
	BoundTo string // the copy's folder, if one of the files holds its path

	folder string
}

type product struct {
	Name   string // from the copy's folder
	Mode   fs.FileMode
	Link   string
	IsGone bool
}

func (f product) isUsersFile() bool {
	return !f.IsGone && f.Mode.IsRegular() && !strings.Contains(f.Name, standInsName) && filepath.Base(f.Name) != "dvm"
}

func (f product) isCode() bool {
	return f.isUsersFile() && (f.Mode&0o111 != 0 || filepath.Ext(f.Name) == ".so")
}

const (
	productsPrefix = "build-"
	listName       = "products"
)

func (b *Builder) productsPath(v store.Variant) string {
	return b.Folder.Work(productsPrefix + b.Folder.Origin + "-" + v.Key())
}

// products returns nil unless a variant's are whole.
func (b *Builder) products(v store.Variant) *products {
	p, err := safefile.ReadNote[*products](filepath.Join(b.productsPath(v), listName))
	if err != nil {
		return nil
	}
	p.folder = b.productsPath(v)
	return p
}

// RemoveOthers deletes the builds of other searches, which no trial can use again, and those that may have failed.
func RemoveOthers(f *store.Folder) error {
	entries, _ := os.ReadDir(f.Work("")) // what cannot be read has none
	for _, e := range entries {
		rest, isBuild := strings.CutPrefix(e.Name(), productsPrefix)
		if !isBuild {
			continue
		}
		p, err := safefile.ReadNote[products](filepath.Join(f.Work(e.Name()), listName))
		if err == nil && !p.LacksProgram && strings.HasPrefix(rest, f.Origin) {
			continue
		}
		if err := workspace.Remove(f.Work(e.Name())); err != nil {
			return err
		}
	}
	return nil
}

func newProducts(c *workspace.Copy, before workspace.Listing, folder string, built Built) *products {
	p, after := &products{Built: built, folder: folder}, workspace.List(c.Root)
	all := maps.Clone(before)
	maps.Copy(all, after)
	for _, listed := range slices.Sorted(maps.Keys(all)) {
		stamp, exists := after[listed]
		if stamp == before[listed] {
			continue
		}
		path := filepath.Join(c.Root, listed)
		link, _ := os.Readlink(path) // most are none
		p.Files = append(p.Files, product{Name: c.NameOf(path), Mode: stamp.Mode, Link: link, IsGone: !exists})
		if strings.Contains(link, c.Root) || stamp.Mode.IsRegular() && c.Names(path) {
			p.BoundTo = c.Folder
		}
	}
	p.Executable, p.Data = p.codeHash(c), p.dataHash(c)
	return p
}

// codeHash stands for the executables and libraries or, if there are none, for all but the sources.
func (p *products) codeHash(c *workspace.Copy) string {
	var code, others []string
	for _, f := range p.Files {
		switch {
		case !f.isUsersFile():
		case f.isCode():
			code = append(code, f.Name)
		case dvm.LanguageOf(f.Name) == dvm.NoLanguage && !dvm.IsInclude(f.Name):
			others = append(others, f.Name)
		}
	}
	if code == nil {
		code = others
	}
	for i, name := range code {
		code[i] = c.CodeHash(filepath.Join(c.Folder, name))
	}
	return store.Digest(strings.Join(code, " "))
}

var ofBuildOnly = text.Pattern(`(?i)(^|[._-]|make|build)log($|[._-])|\.(d|dep)$`)

// dataHash stands for those that are neither code nor sources, such as a generated input.
func (p *products) dataHash(c *workspace.Copy) string {
	var hashes []string
	for _, f := range p.Files {
		name, path := filepath.Base(f.Name), filepath.Join(c.Folder, f.Name)
		if f.isUsersFile() && !f.isCode() && !store.IsSource(name) && !IsMakefile(name) &&
			!madeByCompiler().MatchString(name) && !ofBuildOnly().MatchString(name) && !launch.IsSteered(path) {
			hashes = append(hashes, c.CodeHash(path))
		}
	}
	return store.Digest(strings.Join(hashes, " "))
}

func (p *products) has(c *workspace.Copy, path string) bool {
	wanted, _ := os.Stat(path) // it exists
	return slices.ContainsFunc(p.Files, func(f product) bool {
		info, err := os.Stat(filepath.Join(c.Folder, f.Name))
		return err == nil && os.SameFile(info, wanted)
	})
}

// Wrote reports whether the build of a variant has written a file, by its name from the copy's folder.
func (b *Builder) Wrote(v store.Variant, name string) bool {
	p := b.products(v.Built())
	return p != nil && slices.ContainsFunc(p.Files, func(f product) bool { return f.Name == name })
}

// HasCodeOf reports whether that build has made an executable with the same code as a file.
func (b *Builder) HasCodeOf(c *workspace.Copy, v store.Variant, path string) bool {
	p, code := b.products(v.Built()), c.CodeHash(path)
	if p == nil {
		return false
	}
	for number, f := range p.Files {
		if f.Mode.IsRegular() && f.Mode&0o111 != 0 && c.CodeHash(p.stored(number)) == code {
			return true
		}
	}
	return false
}

func (p *products) stored(number int) string { return filepath.Join(p.folder, strconv.Itoa(number)) }

func (p *products) keep(c *workspace.Copy) error {
	if err := workspace.Remove(p.folder); err != nil {
		return err
	}
	if err := os.MkdirAll(p.folder, 0o700); err != nil {
		return err
	}
	now := workspace.Recently()
	for number, f := range p.Files {
		if f.IsGone || !f.Mode.IsRegular() {
			continue
		}
		path := filepath.Join(c.Folder, f.Name)
		if err := workspace.CopyFile(path, p.stored(number), 0o600); err != nil {
			return err
		}
		if err := workspace.SetTime(path, now); err != nil {
			return err
		}
	}
	return safefile.WriteNote(filepath.Join(p.folder, listName), p)
}

// fit reports whether the products work in a copy.
func (p *products) fit(c *workspace.Copy) bool {
	return (p.BoundTo == "" || p.BoundTo == c.Folder) && !slices.ContainsFunc(p.Files, func(f product) bool {
		return !c.Holds(filepath.Dir(filepath.Join(c.Folder, f.Name)))
	})
}

func (p *products) layOver(c *workspace.Copy) error {
	now := workspace.Recently()
	for number, f := range p.Files {
		if err := f.place(filepath.Join(c.Folder, f.Name), p.stored(number), now); err != nil {
			return err
		}
	}
	return nil
}

func (f product) place(path, stored string, modified time.Time) error {
	defer workspace.Unlock(filepath.Dir(path))()
	if info, err := os.Lstat(path); err == nil && (!info.IsDir() || !f.Mode.IsDir()) {
		if err := workspace.Remove(path); err != nil {
			return err
		}
	}
	switch {
	case f.IsGone:
		return nil
	case f.Mode.IsDir():
		return os.MkdirAll(path, 0o777)
	case f.Link != "":
		return os.Symlink(f.Link, path)
	case !f.Mode.IsRegular():
		return nil
	}
	if err := workspace.CopyFile(stored, path, f.Mode); err != nil {
		return err
	}
	return workspace.SetTime(path, modified)
}
