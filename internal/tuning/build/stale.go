package build

import (
	"debug/elf"
	"math"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/dvmstat/dvmstat/internal/base/text"
	"github.com/dvmstat/dvmstat/internal/tuning/job"
	"github.com/dvmstat/dvmstat/internal/tuning/store"
	"github.com/dvmstat/dvmstat/internal/tuning/workspace"
)

// A copy has what the user's own last build has left, and make would take that for up to date.

var madeByCompiler = text.Pattern(`\.(o|a|so|mod)$|\.DVMH[._]`)

// age makes all that a compiler has made older than any source, so that make builds it again. It returns the tools
// instead: the programs that no run starts.
func age(c *workspace.Copy, program, runs string) (tools []string, err error) {
	longAgo := time.Date(1990, 1, 1, 0, 0, 0, 0, time.UTC)
	for name, stamp := range workspace.List(c.Root) {
		path := filepath.Join(c.Root, name)
		isOld := path == program || madeByCompiler().MatchString(name)
		isOther := !isOld && stamp.Mode&0o111 != 0 && workspace.IsCompiled(path)
		switch {
		case !stamp.Mode.IsRegular() || !isOld && !isOther:
		case isOther && !strings.Contains(runs, filepath.Base(name)) && (program != "" || !job.HasRuntime(path)):
			tools = append(tools, path)
		default:
			if err := workspace.SetTime(path, longAgo); err != nil {
				return nil, err
			}
		}
	}
	return tools, nil
}

// holdTools keeps make from linking anew those whose sources have not changed. It would then replace the input that the
// user has made with one. So they are dated ahead, with all data that is newer. It returns the true times.
func holdTools(c *workspace.Copy, tools []string) (times map[string]time.Time, err error) {
	listing, since := workspace.List(c.Root), int64(math.MaxInt64)
	times = map[string]time.Time{}
	makefiles := makefilesIn(c)
	for _, tool := range tools {
		own, modified, isCurrent := sourcesOf(tool), workspace.StampAt(tool).Modified, true
		for name, stamp := range listing {
			isOwn := store.IsSource(name) && own[stemOf(filepath.Base(name))]
			isCurrent = isCurrent && !(isOwn && stamp.Modified > modified)
		}
		if isCurrent {
			times[tool], since = time.Unix(0, modified), min(since, modified)
		}
	}
	for name, stamp := range listing {
		path := filepath.Join(c.Root, name)
		if stamp.Mode.IsRegular() && stamp.Mode&0o111 == 0 && stamp.Modified >= since && !store.IsSource(name) &&
			!madeByCompiler().MatchString(name) && !makefiles[filepath.Base(name)] {
			times[path] = time.Unix(0, stamp.Modified)
		}
	}
	ahead := time.Since(time.Unix(0, since)) + 24*time.Hour
	for path, modified := range times {
		if err := os.Chtimes(path, modified, modified.Add(ahead)); err != nil {
			return nil, err
		}
	}
	return times, nil
}

// releaseTools gives those times back to the files that the build has not written.
func releaseTools(times map[string]time.Time) {
	for path, modified := range times {
		if workspace.StampAt(path).Modified > time.Now().UnixNano() {
			os.Chtimes(path, modified, modified) // it has just been done once
		}
	}
}

// sourcesOf returns the names, without their endings, of those that an executable's symbols show.
func sourcesOf(executable string) map[string]bool {
	stems := map[string]bool{}
	file, err := elf.Open(executable)
	if err != nil {
		return nil
	}
	defer file.Close()
	symbols, _ := file.Symbols() // a stripped one has none
	for _, symbol := range symbols {
		if elf.ST_TYPE(symbol.Info) == elf.STT_FILE {
			stems[stemOf(filepath.Base(symbol.Name))] = true
		}
	}
	return stems
}

func stemOf(path string) string { return strings.TrimSuffix(path, filepath.Ext(path)) }
