// Package paraver writes a timeline as a Paraver trace, the format of Extrae.
package paraver

import (
	"bufio"
	"fmt"
	"strings"

	"github.com/dvmstat/dvmstat/internal/base/text"
	"github.com/dvmstat/dvmstat/internal/evidence/timeline"
	"github.com/dvmstat/dvmstat/internal/report/wording"
	"github.com/dvmstat/dvmstat/statfile"
)

const mostThreads = 65535

// Event types. Extrae uses these numbers for callers, so its caller views show our
// events. They stay, since users' view files name them.
const (
	callEvent = 70000001 + iota
	intervalEvent
	flightEvent
)

// Extrae's states.
const (
	running            = 1
	waiting            = 8
	inputOutput        = 12
	groupCommunication = 13
)

// Paths returns the names of the three files for an output named out.
func Paths(out string) []string {
	base := strings.TrimSuffix(out, ".prv")
	return []string{base + ".prv", base + ".pcf", base + ".row"}
}

// Write writes the files that Paths names. Each rank is a task. Its first thread
// holds the calls, and the others the spans from starts to waits.
func Write(files []*bufio.Writer, t *timeline.Timeline) error {
	// Ranks lost in a salvage stay as empty tasks, as far as task = rank + 1 needs them.
	tracks := make([]timeline.Track, t.Run.Processes[len(t.Run.Processes)-1].Rank+1)
	for _, track := range t.Tracks {
		tracks[track.Process.Rank] = track
	}
	var (
		hosts   text.Distinct
		cpus    []int // by node
		tasks   []string
		threads []*thread
		labels  []string
		end     = max(t.Length, 1)
	)
	for rank, track := range tracks {
		host := "missing"
		if track.Process != nil {
			host = visible(wording.Host(track.Process))
		}
		node := hosts.Add(host)
		if node == len(cpus) {
			cpus = append(cpus, 0)
		}
		cpus[node] += 1 + len(track.Lanes)
		tasks = append(tasks, fmt.Sprintf("%d:%d", 1+len(track.Lanes), node+1))
		for i, row := range track.Rows() {
			th := newThread(rank+1, i+1, row, i == 0 && track.Process != nil)
			name := fmt.Sprintf("rank %d (%s)", rank, host)
			if i > 0 {
				name = fmt.Sprintf("rank %d in flight %d", rank, i)
			}
			end = max(end, flatEnd(row))
			threads, labels = append(threads, th), append(labels, name)
		}
		if len(threads) > mostThreads {
			return fmt.Errorf(
				"the timeline needs more than the %d threads that Paraver takes; --to trace has no such limit",
				mostThreads)
		}
	}

	prv, pcf, row := files[0], files[1], files[2]
	fmt.Fprintf(prv, "#Paraver (%s):%d_ns:%d(%s):1:%d(%s),0\n",
		t.Start().Format("02/01/2006 at 15:04"), end, len(cpus), text.Join(cpus, ","), len(tasks),
		strings.Join(tasks, ","))
	writeRecords(prv, threads, end)
	writeConfiguration(pcf, wording.Intervals(t.Run))
	fmt.Fprintf(row, "LEVEL NODE SIZE %d\n%s\n\n", len(hosts.Names), strings.Join(hosts.Names, "\n"))
	fmt.Fprintf(row, "LEVEL THREAD SIZE %d\n%s\n", len(labels), strings.Join(labels, "\n"))
	return t.Err()
}

// visible keeps a name of spaces alone from leaving an empty line.
func visible(name string) string {
	if strings.TrimSpace(name) == "" {
		return "?"
	}
	return name
}

func writeConfiguration(w *bufio.Writer, intervals []string) {
	w.WriteString("DEFAULT_OPTIONS\nLEVEL THREAD\nUNITS NANOSEC\n\nDEFAULT_SEMANTIC\nTHREAD_FUNC State As Is\n\n")
	fmt.Fprintf(w, "STATES\n%d Running\n%d Wait\n%d I/O\n%d Group Communication\n\n", running, waiting, inputOutput,
		groupCommunication)
	fmt.Fprintf(w, "STATES_COLOR\n%d {0,114,178}\n%d {213,94,0}\n%d {0,158,115}\n%d {230,159,0}\n", running, waiting,
		inputOutput, groupCommunication)
	eventType := func(number int, name string) {
		fmt.Fprintf(w, "\nEVENT_TYPE\n0 %d %s\nVALUES\n0 End\n", number, name)
	}
	kinds := func(inFlight bool) {
		for k := statfile.Kind(1); !k.IsReturn(); k++ {
			if (k.Form() == statfile.FormStart) == inFlight {
				fmt.Fprintf(w, "%d %s\n", k, wording.Call(k))
			}
		}
	}
	eventType(callEvent, "DVM collective call")
	kinds(false)
	eventType(flightEvent, "DVM operation in flight")
	kinds(true)
	eventType(intervalEvent, "DVM interval of the call")
	for id, name := range intervals {
		fmt.Fprintf(w, "%d %s\n", id+1, name)
	}
}
