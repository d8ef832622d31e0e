package corpus

import (
	"maps"
	"slices"
	"strings"

	"github.com/dvmstat/dvmstat/internal/source/program"
	"github.com/dvmstat/dvmstat/internal/source/syntax"
)

// Programs reads some sources, which are given by their names. Those that end in .h or .inc are only included.
func Programs(sources map[string]string) []*program.Program {
	files := map[string]*syntax.File{}
	var units []*syntax.File
	for _, name := range slices.Sorted(maps.Keys(sources)) {
		files[name] = syntax.NewFile(name, sources[name])
		if !strings.HasSuffix(name, ".h") && !strings.HasSuffix(name, ".inc") {
			units = append(units, files[name])
		}
	}
	return program.Read(units, func(name string) *syntax.File { return files[name] })
}
