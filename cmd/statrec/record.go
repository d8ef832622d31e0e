package main

import (
	"cmp"
	"math"
	"os"
	"time"

	"github.com/spf13/pflag"

	"github.com/dvmstat/dvmstat/internal/cli"
	"github.com/dvmstat/dvmstat/internal/recording/journal"
	"github.com/dvmstat/dvmstat/statfile"
)

const lastTask = statfile.MaxProcesses - 1

var initCommand = cli.Command{
	Name: "init", Args: "TASKID SLOTS", Summary: "start a task with that many slots",
	Details: `Tasks count from 0. Those on several nodes may share one folder.

Example:
  statrec init "$SLURM_PROCID" 4`,
	Define: func(flags *pflag.FlagSet) cli.Action {
		dir := dirFlag(flags)
		return func(_ *cli.Env, args []string) error {
			id, idErr := number("TASKID", args[0], 0, lastTask)
			slots, slotsErr := number("SLOTS", args[1], 1, statfile.MaxThreads)
			if err := cmp.Or(idErr, slotsErr); err != nil {
				return err
			}
			return journal.Init(dir(), id, slots, time.Now())
		}
	},
}

var emitCommand = cli.Command{
	Name: "emit", Args: "SLOT TYPE VALUE", Summary: "open an interval, or with VALUE 0 close it",
	Details: `Slots count from 0. Reports show the interval as TEXT:TYPE USER VALUE.
A VALUE of 0 closes the innermost interval of that TYPE.

Example:
  statrec emit --name unpack 0 1 1
  tar xf input.tar
  statrec emit 0 1 0`,
	Define: func(flags *pflag.FlagSet) cli.Action {
		task := flags.String("task", "", "record for task `ID`; needed if there are several (default $STATREC_TASK)")
		name, dir := flags.String("name", "stage", "call the interval `TEXT`"), dirFlag(flags)
		return func(_ *cli.Env, args []string) error {
			now := time.Now()
			eventType, typeErr := number[int64]("TYPE", args[1], 0, math.MaxUint32)
			value, valueErr := number[int64]("VALUE", args[2], 0, math.MaxInt64)
			slot, slotErr := number("SLOT", args[0], 0, statfile.MaxThreads-1)
			switch err := cmp.Or(slotErr, typeErr, valueErr); {
			case err != nil:
				return err
			case value == statfile.NoExpr:
				return cli.Usage("VALUE: a statistics file uses %d to mean no value; choose another", value)
			case len(*name) > journal.MaxName:
				return cli.Usage("--name is longer than %d bytes", journal.MaxName)
			}
			t, err := openTask(dir(), *task)
			if err != nil {
				return err
			}
			if slot >= t.Slots {
				return cli.Usage("SLOT: task %d has the slots 0 to %d, and no slot %d", t.ID, t.Slots-1, slot)
			}
			return t.Emit(slot, journal.Event{Time: now, Type: eventType, Value: value, Name: *name})
		}
	},
}

// openTask opens the task that a flag or the environment names, or else the only one.
func openTask(dir, flag string) (*journal.Task, error) {
	origin, given := "--task", flag
	if given == "" {
		origin, given = "$STATREC_TASK", os.Getenv("STATREC_TASK")
	}
	if given != "" {
		id, err := number(origin, given, 0, lastTask)
		if err != nil {
			return nil, err
		}
		return journal.Open(dir, id)
	}
	ids, err := journal.IDs(dir)
	if err != nil {
		return nil, err
	}
	if len(ids) > 1 {
		return nil, cli.Usage("%s holds %d tasks; say which with --task or $STATREC_TASK", dir, len(ids))
	}
	return journal.Open(dir, ids[0])
}
