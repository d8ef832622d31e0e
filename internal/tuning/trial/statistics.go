package trial

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dvmstat/dvmstat/internal/base/text"
	"github.com/dvmstat/dvmstat/internal/evidence/account"
	"github.com/dvmstat/dvmstat/statfile"
	"github.com/dvmstat/dvmstat/statfile/analysis"
)

// statisticsNames is StatFileName in usr.par. DVM writes its statistics under that name, which each
// run replaces, or as prog.P.K.sts under a number that is not yet taken. The ending tells the container.
type statisticsNames string

var (
	statisticsSuffix = text.Pattern(`^(_[0-9]+)?(\.gz\+?)?$`) // a DVM without MPI adds the rank
	numberedName     = text.Pattern(`.\.sts(\.gz\+?)?$`)
)

// isReplaced reports whether a run may overwrite the file at a path.
func (n statisticsNames) isReplaced(path string) bool {
	return slices.ContainsFunc([]string{filepath.Base(string(n)), "sts"}, func(stem string) bool {
		suffix, begins := strings.CutPrefix(filepath.Base(path), stem)
		return begins && statisticsSuffix().MatchString(suffix)
	})
}

func (n statisticsNames) matches(path string) bool {
	return n.isReplaced(path) || numberedName().MatchString(filepath.Base(path))
}

// folders returns where a run in a folder may leave statistics.
func (n statisticsNames) folders(folder string) []string {
	own := filepath.Dir(string(n))
	if !filepath.IsAbs(own) {
		own = filepath.Join(folder, own)
	}
	return slices.Compact([]string{filepath.Clean(folder), own})
}

// in returns the paths of the statistics files that runs in a folder have left. With an ending,
// it returns those that have been renamed with it, without that ending.
func (n statisticsNames) in(folder, ending string) (paths []string) {
	for _, place := range n.folders(folder) {
		entries, _ := os.ReadDir(place) // what cannot be read has none
		for _, entry := range entries {
			name, ends := strings.CutSuffix(entry.Name(), ending)
			path := filepath.Join(place, entry.Name())
			// StatFileName is often the program's own name.
			isProgram := filepath.Ext(name) == "" && isExecutable(path)
			if ends && !entry.IsDir() && n.matches(name) && !isProgram {
				paths = append(paths, filepath.Join(place, name))
			}
		}
	}
	return paths
}

func (l *Lab) readStatistics(path string) (*account.Account, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	options := analysis.Options{Input: statfile.ReadOptions{Name: path, MaxMemory: l.MaxMemory}, SkipPairing: true}
	run, err := options.Read(file)
	if err != nil {
		return nil, err
	}
	a := account.Of(run)
	if !a.Choice().IsValid() {
		return nil, fmt.Errorf("%s has more axes or cores than a search can plan for", path)
	}
	return a, nil
}
