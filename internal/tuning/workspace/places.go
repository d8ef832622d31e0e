package workspace

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
)

var systemFolders = []string{
	"/bin", "/boot", "/dev", "/etc", "/lib", "/lib32", "/lib64", "/nix", "/proc", "/run", "/sbin", "/sys", "/usr",
	"/var/cache", "/var/lib", "/var/lock", "/var/log", "/var/spool",
}

// isSystem reports whether a path is part of the system, or of DVM.
func (s *Snapshot) isSystem(path string) bool {
	for folder := path; !s.isBroad(folder); folder = filepath.Dir(folder) {
		if has(folder, "bin/dvm_drv") {
			return true
		}
	}
	return !isWithin(path, "/dev/shm") && slices.ContainsFunc(systemFolders, func(folder string) bool {
		return isWithin(path, folder) && !isWithin(s.Working, folder)
	})
}

// isInstalled reports whether it is that, or part of a compiler or a library.
func (s *Snapshot) isInstalled(path string) bool {
	for folder := path; !s.isBroad(folder); folder = filepath.Dir(folder) {
		isPrefix := has(folder, "bin") && has(folder, "include") && (has(folder, "lib") || has(folder, "lib64")) &&
			!has(folder, "Makefile") // or else the user builds it
		part, _, _ := strings.Cut(strings.TrimPrefix(path[len(folder):], "/"), "/")
		if isPrefix && slices.Contains(prefixParts, part) {
			return true
		}
	}
	return s.isSystem(path)
}

// isEnvironment reports whether a folder is one of Python or conda, whose programs need all of it around them.
func isEnvironment(folder string) bool { return has(folder, "pyvenv.cfg") || has(folder, "conda-meta") }

func has(folder, name string) bool { return StampAt(filepath.Join(folder, name)) != Stamp{} }

var prefixParts = []string{"", "bin", "etc", "include", "lib", "lib64", "libexec", "share"}

// isAbove reports whether a folder holds the working one, and is the project's own.
func (s *Snapshot) isAbove(path string) bool {
	return path != s.Working && isWithin(s.Working, path) && !isCommon(path)
}

// isBroad reports whether a folder holds far more than one program's files.
func (s *Snapshot) isBroad(path string) bool { return isWithin(s.Working, path) || isCommon(path) }

func isCommon(path string) bool {
	home, _ := os.UserHomeDir() // there may be none
	return isWithin(physical(os.TempDir()), path) || path == filepath.Dir(path) ||
		home != "" && isWithin(physical(home), path) || filepath.Dir(path) == "/" && StampAt(path).Mode.IsDir() ||
		path == "/var/tmp" || path == "/dev/shm"
}
