package convert

import (
	"fmt"
	"hash/maphash"
	"strings"

	"github.com/dvmstat/dvmstat/statfile"
)

// containerFor returns the container that the ending of an output's name asks
// for, or else fallback.
func containerFor(path string, fallback statfile.Container) statfile.Container {
	switch {
	case strings.HasSuffix(path, ".gz+"):
		return statfile.GzPlus
	case strings.HasSuffix(path, ".gz"):
		return statfile.Gzip
	}
	return fallback
}

// pitfalls is what dvm pa 5.0 will crash on.
type pitfalls struct {
	intervals         uint64 // a hash of the last process's
	seen, differ      bool
	notDepthFirst     bool
	longestSourceName int
}

var hashSeed = maphash.MakeSeed()

func (f *pitfalls) inspect(p *statfile.Process) {
	type site struct {
		parent     int
		source     string
		line, expr int64
	}
	var ancestors []int
	var hash maphash.Hash
	hash.SetSeed(hashSeed)
	for i := range p.Intervals {
		iv := &p.Intervals[i]
		maphash.WriteComparable(&hash, site{parent: iv.Parent, source: iv.Source, line: iv.Line, expr: iv.Expr})
		f.longestSourceName = max(f.longestSourceName, len(iv.Source))
		// In depth-first order, an interval's parent is on the way from the root to the one before it.
		for len(ancestors) > 0 && ancestors[len(ancestors)-1] != iv.Parent {
			ancestors = ancestors[:len(ancestors)-1]
		}
		f.notDepthFirst = f.notDepthFirst || i > 0 && len(ancestors) == 0
		ancestors = append(ancestors, i)
	}
	f.differ = f.differ || f.seen && hash.Sum64() != f.intervals
	f.intervals, f.seen = hash.Sum64(), true
}

// ReaderWarnings says why dvm pa will not read the output, or not read it right.
func (p *Plan) ReaderWarnings() (warnings []string) {
	const fatalName = 60 // bytes, about
	h, path := p.to, p.path
	switch {
	case h.Generation == statfile.Classic:
		warnings = append(warnings, "dvm pa 5.0 crashes on a classic file; that of 4.07 reads it")
	case h.Generation != statfile.DVMH22:
		warnings = append(warnings,
			fmt.Sprintf("dvm pa 5.0 knows only dvmh22, and silently misreads the GPU figures of %v", h.Generation))
	}
	if p.pitfalls.differ {
		warnings = append(warnings,
			"dvm pa 5.0 crashes on, or misreads, processes with different intervals; statdump pa reads them")
	}
	if p.pitfalls.notDepthFirst {
		warnings = append(warnings, "dvm pa 5.0 crashes on, or misreads, intervals that are not stored depth-first; "+
			"statdump pa reads them, and this sorts them: "+
			"statdump records --json IN | jq 'del(.intervals[].ninter)' | statconv - OUT")
	}
	if longest := p.pitfalls.longestSourceName; longest >= fatalName {
		warnings = append(warnings,
			fmt.Sprintf("dvm pa 5.0 crashes on a source name of about %d bytes or more, and one has %d",
				fatalName, longest))
	}
	switch namedGzPlus := strings.Contains(path, ".gz+"); {
	case h.Container != statfile.GzPlus && namedGzPlus:
		warnings = append(warnings,
			fmt.Sprintf("dvm pa will take this %v file for gz+ because of its name, and fail", h.Container))
	case h.Container != statfile.GzPlus:
		warnings = append(warnings, fmt.Sprintf("dvm pa 5.0 reads only the gz+ container, not %v", h.Container))
	case !namedGzPlus && path != "-":
		warnings = append(warnings, `dvm pa reads a gz+ file only if ".gz+" is in its name`)
	}
	if h.Arch.Short != 2 || h.Arch.Double != 8 {
		warnings = append(warnings, "dvm pa reads only files with short=2 and double=8")
	}
	return warnings
}
