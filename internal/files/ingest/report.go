package ingest

import (
	"io"
	"math"
	"strings"

	"github.com/dvmstat/dvmstat/internal/base/text"
	"github.com/dvmstat/dvmstat/statfile"
	"github.com/dvmstat/dvmstat/statfile/analysis"
)

// The first two lines of a report begin so.
const gridLabel, versionLabel = "Processor system=", "Statistics has been accumulated on DVM-system version"

// report reads the text of dvm pa. docs/inputs.md lists its parts.
type report struct {
	*document
	*lines
	version, platform string
	lost              int // processors, in a salvage
}

func (b *document) readReport(r io.Reader) error {
	const lastDigit = 0.0001
	b.rounding = lastDigit / 2
	p := &report{document: b, lines: newLines(r)}
	p.heading()
	for p.isRule() {
		p.next()
		if !strings.HasPrefix(p.text, "INTERVAL") {
			break
		}
		p.interval()
	}
	if len(b.sheets) == 0 {
		p.unexpected("an interval")
	}
	p.calibration()
	return p.err
}

func (p *report) heading() {
	for p.text != "" && !strings.HasPrefix(p.text, gridLabel) {
		p.next()
	}
	if p.text == "" {
		p.unexpected(gridLabel)
	}
	if sizes := strings.TrimSpace(strings.TrimPrefix(p.text, gridLabel)); sizes != "" {
		for size := range strings.SplitSeq(sizes, "*") {
			p.grid = append(p.grid, int(p.whole(strings.TrimSpace(size), 0, statfile.MaxProcesses)))
		}
	}
	p.next()
	names, found := strings.CutPrefix(p.text, versionLabel)
	if !found {
		p.unexpected("the version of DVM")
	}
	version, platform, _ := strings.Cut(names, ", platform")
	p.version, p.platform = strings.TrimSpace(version), strings.TrimSpace(platform)
	p.next()
	p.take("Analyzer is executing")
	for ; strings.HasPrefix(p.text, "!!"); p.next() {
		if _, values := p.row(); strings.Contains(p.text, "Salvaged") && len(values) > 0 {
			p.lost = int(p.whole(values[0], 1, statfile.MaxProcesses))
			p.warnings = append(p.warnings,
				"it is the report of a damaged file, without "+text.Count(p.lost, "process"))
		} else {
			p.partial = true
			p.warnings = append(p.warnings,
				"the statistics buffer filled up and later synchronization records were dropped, "+
					"so synchronization, variation and overlap are lower bounds")
		}
	}
}

var titlePattern = text.Pattern(`^INTERVAL\s*\(\s*NLINE=(-?\d+)(?:\s+SOURCE=(.*))?\s\)\s*` +
	`LEVEL=(\d+)\s+(\w*)\s*EXE_COUNT=(-?\d+)(?:\s+EXPR=(-?\d+))?$`)

func (p *report) interval() {
	s := &sheet{place: p.place(), columns: map[int]*column{}, extremes: map[int]struct{}{}}
	p.sheets = append(p.sheets, s)
	p.stop(p.memory.hold(sheetMemory + int64(len(p.raw))))
	p.title(&s.interval)
	t := &tables{report: p, sheet: s}
	t.read()
	p.threads(s)
	p.devices(s)
	if !p.isRule() {
		p.unexpected("the dashes before the next interval")
	}
}

func (p *report) title(iv *analysis.Interval) {
	m := titlePattern().FindStringSubmatch(strings.TrimSpace(p.raw))
	if m == nil {
		p.unexpected("INTERVAL ( NLINE=... ) LEVEL=... EXE_COUNT=...")
		return
	}
	iv.Line, iv.Source = p.whole(m[1], math.MinInt64, math.MaxInt64), m[2]
	iv.Level, iv.Count = int(p.whole(m[3], 0, math.MaxUint16)), p.whole(m[5], math.MinInt64, math.MaxInt64)
	iv.Type, iv.Expr = statfile.TypeSequential, statfile.NoExpr
	if m[6] != "" {
		iv.Expr = p.whole(m[6], math.MinInt64, math.MaxInt64)
	}
	if m[4] != "" {
		iv.Type = statfile.TypeUser
		for iv.Type > 0 && iv.Type.String() != m[4] {
			iv.Type--
		}
	}
	if iv.Type == 0 {
		p.fail("%.30q is no type of interval", m[4])
	}
	p.next()
}

// calibration reads the last part, which alone lists every processor.
func (p *report) calibration() {
	if !p.take("Name (number)") {
		p.unexpected("an interval, or the list of processors")
	}
	expected := 0
	for ; p.text != "" && !(strings.HasPrefix(p.text, "min - ") && strings.Contains(p.text, "; max")); p.next() {
		open := strings.LastIndexByte(p.text, '(')
		number, seconds, whole := strings.Cut(p.text[open+1:], ") ")
		if open < 0 || !whole {
			p.unexpected("a host, its number and its time")
			return
		}
		process := &statfile.Process{
			Host: p.text[:open], Version: p.version, Platform: p.platform, SmallBuffer: p.partial,
		}
		process.Rank, process.Calibration = p.rank(number), p.figure(seconds)
		if process.Rank < expected || len(p.missing)+process.Rank-expected > p.lost {
			p.fail("processor %d should stand here; the report is cut or edited", expected+1)
			return
		}
		for ; expected < process.Rank; expected++ {
			p.missing = append(p.missing, expected)
		}
		expected++
		p.processes = append(p.processes, process)
		p.stop(p.memory.hold(detailMemory + int64(len(p.text))))
	}
	if !strings.Contains(p.text, "; mid - ") {
		p.unexpected(`its last line, "min - ...; max - ...; mid - ..."`)
	}
	for ; len(p.missing) < p.lost; expected++ {
		p.missing = append(p.missing, expected)
	}
	for ; p.text != ""; p.next() {
		if strings.HasPrefix(p.text, gridLabel) {
			p.fail("a second report begins here; keep each in a file of its own")
		}
	}
}
