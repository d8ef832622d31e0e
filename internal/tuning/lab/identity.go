package lab

import (
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dvmstat/dvmstat/internal/base/text"
	"github.com/dvmstat/dvmstat/internal/tuning/build"
	"github.com/dvmstat/dvmstat/internal/tuning/launch"
	"github.com/dvmstat/dvmstat/internal/tuning/store"
	"github.com/dvmstat/dvmstat/internal/tuning/workspace"
)

var (
	// Those of DVM, of its launchers, and of MPI and OpenMP.
	tuningVariable = text.Pattern(`^(DVMH_|dvm|queuemode$|SBATCH_|` +
		`(G?OMP|KMP|I_MPI|OMPI_MCA|MPICH|MPIR_CVAR|HYDRA|MV2|UCX|GFORTRAN|MKL|OPENBLAS)_|` +
		`F_UFMTENDIAN$|FORT_|LD_PRELOAD$|LD_LIBRARY_PATH$)`)
	// Loading a module puts others of these on PATH.
	tools = strings.Fields("dvm mpirun mpiexec mpicc mpic++ mpicxx mpif90 mpifort mpiicc mpiifort mpiicx mpiifx " +
		"cc gcc gfortran clang icc icx ifort ifx nvcc pgcc")
	// A search that runs as a batch job has other values of these each time.
	jobsOwn   = text.Pattern(`^\$((SLURM|PBS|LSB)_\w*(JOB_?ID|NODELIST|NODEFILE|HOSTS)|HOSTNAME)$`)
	patchName = text.Pattern(`\.(patch|diff)$`)
	// What an earlier call has printed.
	logsName = text.Pattern(`(?i)log|\.(out|err|txt|json)$`)
	ownLog   = text.Pattern(`(?m)^stattune: run \d+ of |^\d+ runs? made(?s:.*)^Best so far: |` +
		`\A\{.*"trials":\d+,"baseline":.*"left_out":`)
)

// isOwnLog includes the empty output of a job, since a call that is cut off prints no summary.
func (l *Lab) isOwnLog(name string) bool {
	path := filepath.Join(l.Working, name)
	if info, err := os.Stat(path); err == nil && info.Size() == 0 {
		return batchName().MatchString(filepath.Base(name)) && !l.snapshot.Names(filepath.Base(name))
	}
	return logsName().MatchString(name) && ownLog().MatchString(workspace.Text(path))
}

// logsOfCalls returns the names of the files that this call and earlier ones, or their jobs, have printed into.
func (l *Lab) logsOfCalls() ([]string, error) {
	path := l.Content("logs")
	known := text.Distinct{}
	for name := range strings.FieldsFuncSeq(workspace.Text(path), func(r rune) bool { return r == '\n' }) {
		known.Add(name)
	}
	for _, stream := range []string{"/proc/self/fd/1", "/proc/self/fd/2"} {
		if log, err := os.Readlink(stream); err == nil && l.snapshot.Has(filepath.Dir(log)) {
			known.Add(l.snapshot.Name(log))
		}
	}
	for _, log := range l.snapshot.OpenLogs() {
		known.Add(log)
	}
	if known.Names == nil {
		return nil, nil
	}
	return known.Names, workspace.WriteText(path, strings.Join(known.Names, "\n"), 0o600)
}

// inputs returns all that the user gave and that can change a run's time or its verdict, each under a name for people.
// Trials with different inputs are never pooled.
func (l *Lab) inputs() (map[string]string, error) {
	all := l.snapshot.Fingerprints()
	logs, err := l.logsOfCalls()
	if err != nil {
		return nil, err
	}
	mayApplyPatches := l.snapshot.Names("patch") || l.snapshot.Names("apply")
	maps.DeleteFunc(all, func(name, _ string) bool {
		isNamed := l.snapshot.Names(filepath.Base(name))
		isPatch := patchName().MatchString(name) && !mayApplyPatches && !l.snapshot.Names("*"+filepath.Ext(name)) &&
			strings.Contains(workspace.Text(filepath.Join(l.Working, name)), "\n@@ ")
		return jobsOwn().MatchString(name) || l.isOwnLog(name) || !isNamed && (isPatch || slices.Contains(logs, name))
	})
	for _, p := range l.Patches { // a variant has the text of its own
		delete(all, filepath.Clean(p.Names[0]))
	}
	note := func(name, value string) { all[name] = store.Digest(value) }
	note("the command", fmt.Sprintf("%q %v %v", l.Launcher.Command, l.Wait, l.Launcher.IdlesHost))
	note("--node-cores", fmt.Sprint(l.Launcher.NodeCores))
	if l.Shared != nil {
		note("--share", fmt.Sprintf("%q", l.Shared))
	}
	if l.HasNoGuard { // a result then has fewer files
		note("--no-guard", "")
	}
	note("--build", l.Build)
	note("the variables of make", build.MakesOverrides())
	note("--try", fmt.Sprintf("%q", l.Defaults))
	note("--check", l.Check)
	note("--ignore", fmt.Sprintf("%q %q", l.Ignore, l.IgnoreFiles))
	note("--tolerance", fmt.Sprint(l.Tolerance))
	note("DVM's usr.par", workspace.Text(l.Launcher.InstalledParameters()))
	if script := launch.FindScript("dvm"); script != nil {
		note("the dvm script", workspace.Text(script.Path))
	}
	for _, name := range tools {
		if path, err := exec.LookPath(name); err == nil {
			path, _ = filepath.EvalSymlinks(path) // it was just found
			note("the program "+name, path)
		}
	}
	for _, pair := range os.Environ() {
		name, value, _ := strings.Cut(pair, "=")
		if tuningVariable().MatchString(name) || slices.Contains(build.CompilersVariables, name) {
			note("$"+name, value)
		}
	}
	// Files that only the guard has seen enter when they change, since they are not known before the first run.
	const seenMark = " (read by trials)"
	for name, value := range l.Inputs {
		if strings.HasSuffix(name, seenMark) {
			all[name] = value
		}
	}
	for path, value := range l.guard.ChangedInputs() {
		if name := l.snapshot.Name(path); all[name] == "" && !l.Holds(filepath.Dir(path)) {
			note(name+seenMark, value)
		}
	}
	if l.input == "" {
		return all, nil
	}
	hash, err := hashFile(l.input)
	all["the standard input"] = hash
	return all, err
}
