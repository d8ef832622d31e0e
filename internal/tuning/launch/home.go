package launch

import (
	"os"
	"path/filepath"

	"github.com/dvmstat/dvmstat/internal/base/text"
)

var absolutePath = text.Pattern(`[\s='":](/[^\s'";:]+)`)

// InstalledParameters returns the path of the usr.par that DVM uses where the working folder has
// none, or "". It looks in $dvmdir, and then in the folders that the command or dvm lead to.
func (l Launcher) InstalledParameters() string {
	for _, home := range homes(l.Command[0], nil) {
		path := filepath.Join(home, "par", "usr.par")
		if _, err := os.Stat(path); err == nil {
			return path
		}
	}
	return ""
}

// homes returns the folders in which DVM may be installed, the likeliest first. The script may be nil.
func homes(program string, script *Script) (all []string) {
	var places []string
	if script != nil {
		places = mentionedBy(script.Path, 2)
	}
	for _, name := range []string{program, "dvm"} {
		if path := lookUp(name); path != "" {
			places = append(places, mentionedBy(path, 2)...)
		}
	}
	if home := os.Getenv("dvmdir"); home != "" {
		places = append(places, home)
	}
	for _, place := range places {
		all = append(all, place, filepath.Dir(filepath.Dir(place))) // the second for bin/dvm_drv
	}
	return all
}

// lookUp returns the path of the program that a shell would start, or "". Package exec would link the code that
// starts processes into every command.
func lookUp(program string) string {
	folders := filepath.SplitList(os.Getenv("PATH"))
	if filepath.Base(program) != program {
		folders = []string{""}
	}
	for _, folder := range folders {
		path := program
		if folder != "" {
			path = filepath.Join(folder, program)
		}
		if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() && info.Mode()&0o111 != 0 {
			return path
		}
	}
	return ""
}

// mentionedBy returns the paths that a script names, and then where the script really is.
// It follows scripts that start others.
func mentionedBy(script string, depth int) (paths []string) {
	const most = 50
	if depth >= 0 {
		for _, m := range absolutePath().FindAllStringSubmatch(ScriptText(script), most) {
			paths = append(paths, mentionedBy(m[1], depth-1)...)
		}
	}
	if target, err := filepath.EvalSymlinks(script); err == nil {
		paths = append(paths, target)
	}
	return paths
}
