package records

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"math"

	"github.com/dvmstat/dvmstat/internal/base/text"
	"github.com/dvmstat/dvmstat/internal/dvm"
	"github.com/dvmstat/dvmstat/statfile"
)

// textShare is the divisor for the part of the memory that the text of one process may take.
// The decoder's buffer grows by doubling, and the text is copied out of it.
const textShare = 5

// Read reads and checks JSON in UTF-8. Of the options, it uses the name, the memory, and
// Salvage, which allows ranks to be missing and the text to be cut short. Close the result.
func Read(options statfile.ReadOptions, src io.Reader) (*Run, error) {
	options.MaxMemory = cmp.Or(options.MaxMemory, statfile.DefaultMaxMemory)
	r := &reader{
		Run: newRun(options), splitter: newSplitter(src, options.MaxMemory/textShare), warned: map[string]bool{},
		claims: map[string]claim{},
	}
	if err := r.readAll(); err != nil {
		r.Close()
		return nil, fmt.Errorf("%s: %w", options.Name, err)
	}
	return r.Run, nil
}

type reader struct {
	*Run
	splitter  *splitter
	stated    header
	countLine int // where the first process states proccount
	nextRank  int
	warned    map[string]bool
	claims    map[string]claim
	gap       error // the first; it waits for the end, since the rank may still come
}

func (r *reader) readAll() error {
	for {
		err := r.splitter.next()
		isCut := errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, statfile.ErrCorrupt) // the latter by its packing
		if isCut && r.options.Salvage && r.count > 0 {
			warning := dvm.WarnDamagedEnd + err.Error()
			if errors.Is(err, statfile.ErrCorrupt) {
				warning += "; its packing is damaged, so any figure before that may be wrong too"
			}
			r.warnings = append(r.warnings, warning)
			return r.finish()
		}
		if err == io.EOF {
			return r.finish()
		}
		if err != nil {
			return err
		}
		if err := r.readProcess(); err != nil {
			return err
		}
	}
}

func (r *reader) readProcess() error {
	d := &document{
		text: r.splitter.text, lineAt: r.splitter.lineAt, warn: r.warnOnce, claims: r.claims,
		limit: r.options.MaxMemory,
	}
	d.charge(int64(len(d.text)) * (textShare - 2))
	o := value{scope: &scope{document: d}, text: d.text, row: none, column: none}.object(processKeys)
	if r.count == 0 {
		r.stated, r.countLine = readFirstHeader(o), d.lineAt(o.get("proccount").offset)
	} else {
		r.stated.checkSame(o)
	}
	rank := r.readRank(o.get("rank"))
	p := readProcess(o, r.stated.Generation)
	if d.err != nil {
		return d.err
	}
	d.placeClaims()
	err := r.keep(rank, p)
	if refusal, isRefused := errors.AsType[*statfile.Error](err); isRefused {
		refusal.Rank = rank
		return fmt.Errorf("line %d, intervals: %w", d.lineAt(0), refusal)
	}
	return err
}

func (r *reader) warnOnce(kind string, describe func() string) {
	if !r.warned[kind] {
		r.warned[kind] = true
		r.warnings = append(r.warnings, describe())
	}
}

const salvageHint = "--salvage writes the ranks that are there"

func (r *reader) readRank(v value) int {
	rank := v.between(0, statfile.MaxProcesses-1, r.nextRank)
	switch {
	case rank < r.nextRank:
		v.fail("it is %d, but rank %d came before it; the ranks must rise, as after jq -s 'sort_by(.rank)'",
			rank, r.nextRank-1)
	case rank >= cmp.Or(r.stated.processes, statfile.MaxProcesses):
		v.fail(`rank %d is one too many for a "proccount" of %d`, rank, cmp.Or(r.stated.processes, rank))
	case rank > r.nextRank && !r.options.Salvage && r.gap == nil:
		r.gap = errors.New(v.describe(v.offset, v.path(),
			fmt.Sprintf("it is %d, but rank %d must come first; %s", rank, r.nextRank, salvageHint)))
	}
	r.skipTo(rank)
	r.nextRank++
	return rank
}

func (r *reader) skipTo(rank int) {
	for ; r.nextRank < rank; r.nextRank++ {
		r.missing = append(r.missing, r.nextRank)
	}
}

// finish settles what the processes have left open.
func (r *reader) finish() error {
	if r.count == 0 {
		return errors.New("the JSON has no process")
	}
	if r.gap != nil {
		return r.gap
	}
	if r.nextRank < r.stated.processes && !r.options.Salvage {
		return fmt.Errorf("line %d, proccount: it is %d, but the JSON ends after %s; %s", r.countLine,
			r.stated.processes, text.Count(r.count, "process"), salvageHint)
	}
	r.skipTo(r.stated.processes)
	r.warnings = append(r.warnings, brokenClaims(r.claims, r.nextRank)...)
	r.header = r.stated.Header
	if r.header.Grid == nil || len(r.header.Grid) == 0 && r.nextRank > 1 || len(r.missing) > 0 {
		r.header.Grid = []int{r.nextRank}
	}
	if len(r.missing) > 0 {
		r.warnings = append(r.warnings, "missing: "+text.Ranks(r.missing))
	}
	if gridSize(r.header.Grid) != float64(r.nextRank) {
		r.warnings = append(r.warnings, fmt.Sprintf("the grid %s does not match the %s", text.Grid(r.header.Grid),
			text.Count(r.nextRank, "process")))
	}
	return nil
}

func gridSize(grid []int) float64 {
	size := 1.0
	for _, n := range grid {
		size = math.Min(size*float64(n), math.MaxInt32)
	}
	return size
}
