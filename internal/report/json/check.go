package json

import (
	"bufio"

	"github.com/dvmstat/dvmstat/internal/base/health"
	"github.com/dvmstat/dvmstat/internal/files/check"
)

type checkedFile struct {
	Schema    int              `json:"schema"`
	Path      string           `json:"path"`
	Status    string           `json:"status"`
	Error     string           `json:"error,omitempty"`
	Warnings  []string         `json:"warnings"`
	Processes []checkedProcess `json:"processes"`
}

type checkedProcess struct {
	Rank              int     `json:"rank"`
	Host              string  `json:"host"`
	State             string  `json:"state"`
	CallsPerSecond    number  `json:"calls_per_second"`
	MessagesPerSecond *number `json:"messages_per_second"`
	BusyPerCall       number  `json:"busy_per_call"`
	Idle              number  `json:"idle_percent"`
	Wait              number  `json:"wait_percent"`
	Lost              number  `json:"lost_percent"`
}

// Check writes the verdict on a file on one line.
func Check(w *bufio.Writer, path string, r check.Result) {
	processes := each(r.Processes, func(p check.Process) checkedProcess {
		out := checkedProcess{p.Rank, p.Host, p.State.String(), number(p.CallsPerSecond), nil, number(p.BusyPerCall),
			number(100 * p.Idle), number(100 * p.Wait), number(100 * p.Unused)}
		if r.MessagesRecorded {
			out.MessagesPerSecond = new(number(p.MessagesPerSecond))
		}
		return out
	})
	writeLine(w, checkedFile{
		Schema: schema, Path: path, Status: r.State.Verdict(), Warnings: list(r.Warnings), Processes: processes,
	})
}

// Unreadable writes the line of a file that could not be checked.
func Unreadable(w *bufio.Writer, path string, err error) {
	writeLine(w, checkedFile{schema, path, health.Error.Verdict(), err.Error(), []string{}, []checkedProcess{}})
}
