package predict

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/dvmstat/dvmstat/internal/base/text"
	"github.com/dvmstat/dvmstat/internal/dvm"
	"github.com/dvmstat/dvmstat/internal/evidence/account"
	"github.com/dvmstat/dvmstat/internal/evidence/repeats"
)

// Choice is a configuration that can be run.
type Choice struct {
	Grid                 []int
	Threads, DevicesEach int
}

// ChoiceOf returns the one that a setup was.
func ChoiceOf(s account.Setup) Choice {
	grid := s.Grid
	if dvm.Size(grid) != s.Processes || len(grid) == 0 || slices.Min(grid) < 1 {
		grid = []int{s.Processes}
	}
	return Choice{Grid: grid, Threads: max(s.Threads, 1), DevicesEach: s.DevicesEach()}
}

// IsValid reports whether the choice is one that a plan could make.
func (c Choice) IsValid() bool {
	_, err := parseChoice([]string{text.Join(c.Grid, "x"), strconv.Itoa(c.Threads)})
	return err == nil && c.DevicesEach >= 0
}

// Processes returns how many the grid has.
func (c Choice) Processes() int { return dvm.Size(c.Grid) }

// Cores returns processes × threads.
func (c Choice) Cores() int { return c.Processes() * c.Threads }

// Setup returns that of a run of the choice.
func (c Choice) Setup() account.Setup {
	return account.Setup{
		Grid: c.Grid, Processes: c.Processes(), Threads: c.Threads, Devices: c.DevicesEach * c.Processes(),
	}
}

// Key is equal for choices that differ only in spare axes of size 1.
func (c Choice) Key() string { return c.Setup().Key() }

func (c Choice) size(axis int) int {
	if axis < 0 || axis >= len(c.Grid) {
		return 1
	}
	return c.Grid[axis]
}

// padded returns the choice with at least that many axes.
func (c Choice) padded(axes int) Choice {
	c.Grid = slices.Concat(c.Grid, slices.Repeat([]int{1}, max(axes-len(c.Grid), 0)))
	return c
}

// The limits of a plan.
const (
	MostCandidates = 100_000
	MostCores      = 1 << 20
	MostAxes       = 7 // those of a Fortran array
)

// Space is the choices to plan among. What it leaves zero is taken from the runs and the source.
type Space struct {
	Cores, Axes int
	Threads     []int
	Candidates  []Choice // in place of all grids; one without GPUs is tried with those of the runs
}

// The ways in which a Space can be too vague.
var (
	ErrNoCores = errors.New("there is no run to take the number of cores from")
	ErrNoAxes  = errors.New("there is no run or source to take the number of axes from")
)

// choices lists a space, each choice once and with all the axes that the program needs.
func (s Space) choices(known []*repeats.Configuration, needed int) (all []Choice, err error) {
	ranAxes, ranCores, mostDevices := 0, 0, 0
	var ranThreads, devices []int
	for _, c := range known {
		ranAxes = max(ranAxes, len(c.Grid))
		ranCores = max(ranCores, c.Cores())
		mostDevices = max(mostDevices, c.Devices)
		ranThreads, devices = append(ranThreads, max(c.Threads, 1)), append(devices, c.DevicesEach())
	}
	listed := s.Candidates
	if listed == nil {
		s.Cores, s.Axes = cmp.Or(s.Cores, ranCores), cmp.Or(s.Axes, needed, ranAxes)
		if s.Threads == nil {
			s.Threads = distinct(ranThreads, 1)
		}
		listed, err = s.everyGrid()
	}
	seen, ranDevices := map[string]bool{}, distinct(devices, 0)
	for _, c := range listed {
		counts, isStated := ranDevices, c.DevicesEach > 0
		if isStated {
			counts = []int{c.DevicesEach}
		}
		for _, c.DevicesEach = range counts {
			fits := (s.Cores == 0 || c.Cores() <= s.Cores) && (isStated || c.DevicesEach*c.Processes() <= mostDevices)
			if key := c.Key(); fits && !seen[key] && (s.Threads == nil || slices.Contains(s.Threads, c.Threads)) {
				all, seen[key] = append(all, c.padded(max(needed, ranAxes, s.Axes))), true
			}
		}
	}
	if all == nil && err == nil {
		err = errors.New("no configuration fits the cores, the threads and the GPUs allowed")
	}
	return all, err
}

func distinct(values []int, usual int) []int {
	if values == nil {
		return []int{usual}
	}
	return slices.Compact(slices.Sorted(slices.Values(values)))
}

func (s Space) everyGrid() (all []Choice, err error) {
	switch {
	case s.Cores == 0:
		return nil, ErrNoCores
	case s.Axes == 0:
		return nil, ErrNoAxes
	}
	for _, threads := range s.Threads {
		for _, processes := range countsUpTo(min(s.Cores, MostCores) / threads) {
			if len(all)+gridCount(processes, s.Axes) > MostCandidates {
				return nil, fmt.Errorf("there are over %d configurations to choose from; list those that matter",
					MostCandidates)
			}
			for _, grid := range dvm.Grids(processes, s.Axes) {
				all = append(all, Choice{Grid: grid, Threads: threads})
			}
		}
	}
	return all, nil
}

// countsUpTo returns the numbers of processes that people run: the divisors of the most, and the powers of two.
func countsUpTo(most int) (counts []int) {
	for count := 1; count <= most; count++ {
		if most%count == 0 || count&(count-1) == 0 {
			counts = append(counts, count)
		}
	}
	return counts
}

// gridCount returns how many grids dvm.Grids would, by sharing out each prime's power.
func gridCount(processes, axes int) int {
	count := 1
	for prime := 2; processes > 1; prime++ {
		if prime*prime > processes {
			prime = processes
		}
		for power := 1; processes%prime == 0; power++ {
			processes, count = processes/prime, count*(power+axes-1)/power
		}
	}
	return count
}

// ParseCandidates reads lines such as "4x2x1 2": a grid, and threads unless they are 1.
func ParseCandidates(name string, data []byte) (all []Choice, err error) {
	decoded, _, _ := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	for i, line := range strings.Split(string(decoded), "\n") {
		line, _, _ = strings.Cut(line, "#")
		if strings.TrimSpace(line) == "" {
			continue
		}
		c, err := parseChoice(strings.Fields(line))
		if len(all) == MostCandidates {
			err = fmt.Errorf("there are over %d candidates", MostCandidates)
		}
		if err != nil {
			return nil, fmt.Errorf("%s: line %d: %w", name, i+1, err)
		}
		all = append(all, c)
	}
	if all == nil {
		return nil, fmt.Errorf("%s lists no candidate; each line is a grid and its threads, such as 4x2x1 2", name)
	}
	return all, nil
}

func parseChoice(fields []string) (Choice, error) {
	malformed := fmt.Errorf("%.40q is not a grid and its threads, such as 4x2x1 2", strings.Join(fields, " "))
	words := append(strings.Split(strings.ToLower(fields[0]), "x"), append(fields, "1")[1])
	if len(fields) > 2 || len(words) > MostAxes+1 {
		return Choice{}, malformed
	}
	numbers, cores := make([]int, len(words)), int64(1)
	for i, word := range words {
		number, err := strconv.ParseInt(word, 10, 32)
		if err != nil || number < 1 {
			return Choice{}, malformed
		}
		numbers[i], cores = int(number), cores*number
		if cores > MostCores {
			return Choice{}, fmt.Errorf("%.40q has over %d cores", strings.Join(fields, " "), MostCores)
		}
	}
	last := len(numbers) - 1
	return Choice{Grid: numbers[:last:last], Threads: numbers[last]}, nil
}
