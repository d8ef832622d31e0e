package lab

import (
	"context"
	"os"
	"path/filepath"
	"slices"

	"github.com/dvmstat/dvmstat/internal/dvm"
	"github.com/dvmstat/dvmstat/internal/source/probe"
	"github.com/dvmstat/dvmstat/internal/tuning/job"
	"github.com/dvmstat/dvmstat/internal/tuning/store"
	"github.com/dvmstat/dvmstat/internal/tuning/verdict"
	"github.com/dvmstat/dvmstat/internal/tuning/workspace"
)

const probesName = "probes"

// NewProbeFolder returns an empty one for the reports of a run. It lasts until the lab is closed.
func (l *Lab) NewProbeFolder() (string, error) {
	all, err := filepath.Abs(l.Work(probesName))
	if err != nil {
		return "", err
	}
	if err := os.MkdirAll(all, 0o700); err != nil {
		return "", err
	}
	return os.MkdirTemp(all, "")
}

// RunToEnd makes a trial, and waits for it even in a queue.
func (l *Lab) RunToEnd(ctx context.Context, r store.Request) (*store.Trial, error) {
	if err := l.Submit(ctx, r); err != nil {
		return nil, err
	}
	all := l.Trials()
	t := all[len(all)-1]
	for t.Outcome == store.Pending {
		if err := l.Collect(ctx); err != nil {
			return nil, err
		}
	}
	return t, nil
}

// probeVariables keeps a run with probes off GPUs, whose sums have no fixed order.
func probeVariables(t *store.Trial) []dvm.Variable {
	if t.Probes == "" {
		return nil
	}
	all := []dvm.Variable{{Name: probe.Variable, Value: t.Probes}, {Name: "DVMH_NUM_CUDAS", Value: "0"}}
	if t.Variant.IsSerial() { // glibc then fills new memory with zeros, as DisArrayFill does in a parallel run
		all = append(all, dvm.Variable{Name: "MALLOC_PERTURB_", Value: "255"})
	}
	return all
}

func (l *Lab) trialCommand(c *workspace.Copy, t *store.Trial) job.Command {
	command := l.command(c, t.Candidate)
	command.Variables = slices.Concat(command.Variables, l.watching(t), probeVariables(t))
	return command
}

// acceptProbed ends a trial whose statistics, if it has any, say only how it ran.
func (l *Lab) acceptProbed(ctx context.Context, t *store.Trial, f finished) (err error) {
	if err := l.completeLog(t); err != nil {
		return err
	}
	isRefused := false
	if t.Step == store.OfVerify {
		isRefused, err = l.check(ctx, t, f)
		if err != nil {
			return err
		}
		if err := l.keepResult(t, f); err != nil {
			return err
		}
	}
	if f.run != nil {
		t.Timed, t.Hosts = f.run.Time, verdict.Hosts(f.run)
		if err := l.noteConfiguration(t, f.run); err != nil {
			return err
		}
	}
	t.Outcome, t.Reason = store.Probed, ""
	if isRefused {
		t.Reason = verdict.Refused
	}
	return l.end(t)
}
