package pa

import (
	"fmt"
	"strconv"

	"github.com/dvmstat/dvmstat/statfile"
)

func (r *report) threads() {
	heading := "--- Threads characteristics --- \n\n"
	for _, m := range r.columns {
		if m.Times.ThreadsUser > 0 || m.Times.ThreadsSystem > 0 {
			fmt.Fprintf(r, "%sProcessor# %d:\n", heading, m.Process.Rank+1)
			r.threadTable(m.Process.AllThreads(m.Record()))
			heading = ""
		}
	}
}

func (r *report) threadTable(threads []statfile.ThreadTime) {
	user := spreadOf(len(threads), func(i int) float64 { return threads[i].User })
	system := spreadOf(len(threads), func(i int) float64 { return threads[i].System })
	width, digits := widthFor(max(user.max, system.max)), len(strconv.Itoa(len(threads)))

	fmt.Fprintf(r, "%11s %*s %*s %*s %*s %*s\n", "", width, "Tmin", digits, "N", width, "Tmax", digits, "N",
		width, "Tmid")
	row := func(name string, s spread) {
		fmt.Fprintf(r, "%-11s %*.4f %0*d %*.4f %0*d %*.4f\n",
			name, width, s.min, digits, s.firstMin+1, width, s.max, digits, s.firstMax+1, width, s.mean)
	}
	row("User time", user)
	row("System time", system)
	for _, t := range threads {
		if r.Threads.Has(0) || r.Threads.Has(t.Thread+1) {
			fmt.Fprintf(r, "    Thread[%04d]\n        User time   %*.4f\n        System time %*.4f\n", t.Thread+1,
				width, t.User, width, t.System)
		}
	}
	r.text("\n")
}
