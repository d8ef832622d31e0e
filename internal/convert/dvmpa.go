package convert

import (
	"fmt"
	"strings"

	"github.com/dvmstat/dvmstat/statfile"
)

// ContainerFor returns the container that the ending of an output's name asks
// for, or else fallback.
func ContainerFor(path string, fallback statfile.Container) statfile.Container {
	switch {
	case strings.HasSuffix(path, ".gz+"):
		return statfile.GzPlus
	case strings.HasSuffix(path, ".gz"):
		return statfile.Gzip
	}
	return fallback
}

// ReaderWarnings says why dvm pa will not read a file written to path, which may be "-".
func ReaderWarnings(h statfile.Header, path string) (warnings []string) {
	switch namedGzPlus := strings.Contains(path, ".gz+"); {
	case h.Container != statfile.GzPlus && namedGzPlus:
		warnings = append(warnings, fmt.Sprintf("dvm pa will take this %v file for gz+ because of its name, and fail", h.Container))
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
