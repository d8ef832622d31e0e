package launch

import (
	"os"
	"os/exec"
	"path/filepath"

	"github.com/dvmstat/dvmstat/internal/base/text"
)

var absolutePath = text.Pattern(`[\s='":](/[^\s'";:]+)`)

// InstalledParameters returns the path of the usr.par that DVM uses where the working folder has
// none, or "". It looks in $dvmdir, and then in the folders that the command or dvm lead to.
func (l Launcher) InstalledParameters() string {
	var places []string
	for _, program := range []string{l.Command[0], "dvm"} {
		if path, err := exec.LookPath(program); err == nil {
			places = append(places, mentionedBy(path, 2)...)
		}
	}
	if home := os.Getenv("dvmdir"); home != "" {
		places = append(places, home)
	}
	for _, place := range places {
		for _, home := range []string{place, filepath.Dir(filepath.Dir(place))} { // the second for bin/dvm_drv
			path := filepath.Join(home, "par", "usr.par")
			if _, err := os.Stat(path); err == nil {
				return path
			}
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
