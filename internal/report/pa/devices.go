package pa

import (
	"fmt"
	"math"
	"strings"
	"unicode/utf8"

	"github.com/dvmstat/dvmstat/internal/report/wording"
	"github.com/dvmstat/dvmstat/layout"
	"github.com/dvmstat/dvmstat/statfile"
	"github.com/dvmstat/dvmstat/statfile/analysis"
)

// boxWidth is the number of columns inside a device's box.
const boxWidth = 128

func bar(n int) string { return strings.Repeat("─", max(n, 0)) }

func (r *report) devices(iv *analysis.Interval) {
	heading := "--- The GPU characteristics --- \n"
	for _, m := range iv.Members {
		mask := m.Record().DeviceMask & (1<<layout.Devices - 1)
		if mask == 0 {
			continue
		}
		fmt.Fprintf(r, "%s ┌───────────────┐\n │ Proc: #%-6d │\n └─────┬─────────┘\n       │\n", heading,
			m.Process.Rank+1)
		heading = ""
		for number := range layout.Devices {
			if mask>>number&1 != 0 {
				r.device(m.Process.Device(number), m.Measures(), mask>>number == 1)
			}
		}
		r.text("\n")
	}
}

func (r *report) device(d statfile.Device, measures []statfile.Measure, last bool) {
	title := fmt.Sprint("GPU #", d.Number+1)
	switch {
	case d.ID >= 0 || d.ID < math.MinInt32:
		title += fmt.Sprintf("[%08X]", uint64(d.ID))
	case d.ID != -1:
		title += fmt.Sprintf("[%08X]", uint32(d.ID))
	}
	title += " (" + wording.Device(d) + ")"
	tab := utf8.RuneCountInString(title) + 2
	fmt.Fprintf(r, "   ┌───┴%s┐\n   │ %s │\n   ├%s┴%s┐\n", bar(tab-4), title, bar(tab), bar(boxWidth-tab-1))

	const row = "   │ %-34s%8s %13s %13s %13s %13s %13s %13s │\n"
	divider := "   ├" + bar(boxWidth) + "┤\n"
	fmt.Fprintf(r, row, "", "#", "Min", "Max", "Sum", "Average", "Productive", "Lost")
	r.text(divider)
	var productive, lost float64
	for _, m := range measures {
		if m.Device != d.Number {
			continue
		}
		ownProductive, ownLost := m.Seconds()
		productive += ownProductive
		lost += ownLost
		if m.Count > 0 {
			fmt.Fprintf(r, row, m.Metric, fmt.Sprint(m.Count), amount(m, m.Min), amount(m, m.Max), amount(m, m.Sum),
				amount(m, m.Mean),
				deviceTime(ownProductive), deviceTime(ownLost))
		}
	}
	r.text(divider)
	fmt.Fprintf(r, "   │%-*s│\n", boxWidth, fmt.Sprintf(" Productive time: %10.4fs", productive))
	fmt.Fprintf(r, "   │%-*s│\n", boxWidth, fmt.Sprintf(" Lost time      : %10.4fs", lost))
	joint := "┬"
	if last {
		joint = "─"
	}
	fmt.Fprintf(r, "   └───%s%s┘\n", joint, bar(boxWidth-4))
}

func amount(m statfile.Measure, v float64) string {
	switch {
	case m.Metric.Unit() != "bytes":
		return fmt.Sprintf("%.4f", v)
	case v < 1<<10:
		return fmt.Sprintf("%.0fB", v)
	case v < 1<<20:
		return fmt.Sprintf("%.3fK", v/(1<<10))
	case v < 1<<30:
		return fmt.Sprintf("%.3fM", v/(1<<20))
	}
	return fmt.Sprintf("%.3fG", v/(1<<30))
}

func deviceTime(seconds float64) string {
	if !above(seconds) {
		return "-"
	}
	return fmt.Sprintf("%.4fs", seconds)
}
