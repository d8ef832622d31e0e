package build

import (
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/dvmstat/dvmstat/internal/base/text"
	"github.com/dvmstat/dvmstat/internal/dvm"
	"github.com/dvmstat/dvmstat/internal/tuning/launch"
	"github.com/dvmstat/dvmstat/internal/tuning/workspace"
)

// CompilersVariables are read by DVM, by compilers, or by the rules of make and CMake, though no file names them.
var CompilersVariables = strings.Fields(`PCC PCXX PFORT USER_LIBS optcconv optfconv CC CXX CPP FC F77 F90 AR AS LD
	CFLAGS CXXFLAGS CPPFLAGS FFLAGS FCFLAGS F77FLAGS F90FLAGS LDFLAGS LDLIBS LOADLIBES TARGET_ARCH VPATH MAKEFILES
	CPATH C_INCLUDE_PATH CPLUS_INCLUDE_PATH LIBRARY_PATH LD_RUN_PATH PKG_CONFIG_PATH CMAKE_PREFIX_PATH CMAKE_BUILD_TYPE
	MPICH_CC MPICH_CXX MPICH_FC OMPI_CC OMPI_CXX OMPI_FC I_MPI_CC I_MPI_CXX I_MPI_F90 I_MPI_FC`)

var secretName = text.Pattern(`(?i)token|secret|passw|key|credential`)

// inherited returns the lines that give a build its settings from the environment, which another shell may lack. They
// only name what may be a secret.
func inherited(c *workspace.Copy) (lines string) {
	export := func(name, value string) {
		lines += "export " + launch.Assignment(dvm.Variable{Name: name, Value: c.Relocate(value)}) + "\n"
	}
	names := slices.Concat(c.BuildVariables(), CompilersVariables)
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		switch value := os.Getenv(name); {
		case value == "":
		case secretName().MatchString(name) && !strings.HasPrefix(value, "-"):
			const warning = `[ -n "$%[1]s" ] || echo "warning: %[1]s is not set, as it was in the search" >&2`
			lines += fmt.Sprintf(warning+"\n", name)
		default:
			export(name, value)
		}
	}
	if overrides := MakesOverrides(); overrides != "" {
		export("MAKEFLAGS", "-- "+overrides)
	}
	return lines
}

// MakesOverrides returns the assignments on the command line of a make that has started this process.
func MakesOverrides() string {
	_, overrides, _ := strings.Cut(" "+os.Getenv("MAKEFLAGS"), " -- ")
	return overrides
}
