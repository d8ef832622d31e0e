package workspace

import (
	"crypto/sha256"
	"debug/elf"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
)

// StringsOf returns the constant text of an executable, a string on each line. It is empty for another file.
// Debugging information is left out: it names the folder of the build, which no run uses.
func StringsOf(path string) string {
	const shortest, largest = 3, 64 << 20
	file, err := elf.Open(path)
	if err != nil {
		return ""
	}
	defer file.Close()
	var all strings.Builder
	for _, section := range file.Sections {
		if section.Name != ".rodata" && section.Name != ".data" {
			continue
		}
		content, _ := io.ReadAll(io.LimitReader(section.Open(), largest)) // what cannot be read has none
		for piece := range strings.FieldsFuncSeq(string(content), func(r rune) bool { return r < ' ' }) {
			if len(piece) >= shortest {
				all.WriteString(piece + "\n")
			}
		}
	}
	return all.String()
}

func libraryFolders(file *elf.File) []string {
	folders, _ := file.DynString(elf.DT_RUNPATH) // most have none
	older, _ := file.DynString(elf.DT_RPATH)
	return filepath.SplitList(strings.Join(append(folders, older...), ":"))
}

// upwardLibraries returns, a line for each, the folders such as ../lib in which an executable looks for its libraries.
func upwardLibraries(path string) (lines string) {
	file, err := elf.Open(path)
	if err != nil {
		return ""
	}
	defer file.Close()
	for _, folder := range append(libraryFolders(file), filepath.SplitList(os.Getenv("LD_LIBRARY_PATH"))...) {
		folder = strings.Replace(folder, "${ORIGIN}", "$ORIGIN", 1)
		own, isBeside := strings.CutPrefix(folder+"/", "$ORIGIN/")
		switch {
		case strings.HasPrefix(own, "../"):
			lines += strings.TrimRight(own, "/") + "\n"
		case isBeside: // the program itself may lie outside the working folder
			found, _ := filepath.Glob(filepath.Join(filepath.Dir(path), own, "*.so*")) // a bad pattern matches nothing
			for _, library := range found {
				lines += filepath.Join("..", filepath.Base(filepath.Dir(path)), own, filepath.Base(library)) + "\n"
			}
		}
	}
	return lines
}

// IsCompiled reports whether a file is an executable, a library or an object in the ELF format.
func IsCompiled(path string) bool {
	if !StampAt(path).Mode.IsRegular() {
		return false
	}
	file, err := elf.Open(path)
	if err == nil {
		file.Close()
	}
	return err == nil
}

// Names reports whether a file of a copy holds the copy's own path, and so works only there.
func (c *Copy) Names(path string) bool {
	file, err := elf.Open(path)
	if err != nil {
		return strings.Contains(Text(path), c.Root)
	}
	defer file.Close()
	for line := range strings.Lines(StringsOf(path) + strings.Join(libraryFolders(file), "\n")) {
		if c.hasPieceIn(line) && !isSource(strings.TrimSpace(line)) {
			return true
		}
	}
	code := file.Section(".text")
	if code == nil {
		return false
	}
	content, _ := code.Data() // what cannot be read has none
	return c.hasPieceIn(string(content))
}

// hasPieceIn reports whether some bytes hold a word from the end of the copy's path. A compiler may cut a string into
// words, and put some among the instructions.
func (c *Copy) hasPieceIn(content string) bool {
	const word = 8
	ending := c.Root[max(len(c.Root)-2*word, 0):] + "/"
	for at := 0; at+word <= len(ending); at++ {
		if strings.Contains(content, ending[at:at+word]) {
			return true
		}
	}
	return false
}

// CodeHash stands for what a file of a copy does when it is run, wherever it was built.
func (c *Copy) CodeHash(path string) string {
	hash := sha256.New()
	if file, err := elf.Open(path); err == nil {
		defer file.Close()
		for _, section := range file.Sections {
			if section.Flags&elf.SHF_ALLOC != 0 && section.Type != elf.SHT_NOTE && section.Type != elf.SHT_NOBITS {
				io.Copy(hash, section.Open()) // a part that cannot be read changes the hash too
			}
		}
	} else if content := Text(path); content != "" {
		io.WriteString(hash, strings.ReplaceAll(content, c.Root, ""))
	} else if file, err := os.Open(path); err == nil {
		defer file.Close()
		io.Copy(hash, file)
	}
	return fmt.Sprintf("%.8x", hash.Sum(nil))
}
