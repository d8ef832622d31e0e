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

	"github.com/dvmstat/dvmstat/internal/dvm"
	"github.com/dvmstat/dvmstat/internal/evidence/repeats"
)

// MostCandidates is the limit of a plan.
const MostCandidates = 100_000

// Space is the choices to plan among. What it leaves zero is taken from the runs and the source.
type Space struct {
	Cores, Axes  int
	Threads      []int
	Candidates   []dvm.Choice // in place of all grids; one without GPUs is tried with those of the runs
	From         *dvm.Choice  // the baseline, which is always among the choices; nil for the squarest grid
	UsualThreads int          // that the baseline has, if some choice does

	isUndistributed bool // the program distributes no array, so only threads can share its work
}

// Allows reports whether a choice is among the candidates, if the user has listed any.
func (s Space) Allows(c dvm.Choice) bool {
	return s.Candidates == nil || slices.ContainsFunc(s.Candidates, func(listed dvm.Choice) bool {
		listed.DevicesEach = cmp.Or(listed.DevicesEach, c.DevicesEach)
		return listed.Key() == c.Key()
	})
}

// The ways in which a Space can be too vague.
var (
	ErrNoCores = errors.New("there is no run to take the number of cores from")
	ErrNoAxes  = errors.New("there is no run or source to take the number of axes from")
)

// choices lists a space, each choice once and with all the axes that the program needs.
func (s Space) choices(known []*repeats.Configuration, needed int) (all []dvm.Choice, err error) {
	ranAxes, ranCores, mostDevices := 0, 0, 0
	var ranThreads, devices []int
	for _, c := range known {
		ranAxes = max(ranAxes, len(c.Grid))
		ranCores = max(ranCores, c.Cores())
		mostDevices = max(mostDevices, c.Devices)
		ranThreads, devices = append(ranThreads, max(c.Threads, 1)), append(devices, c.DevicesEach())
	}
	if s.From != nil {
		ranAxes, ranCores = max(ranAxes, len(s.From.Grid)), max(ranCores, s.From.Cores())
		ranThreads = append(ranThreads, s.From.Threads)
	}
	listed := s.Candidates
	if listed == nil {
		s.Cores, s.Axes = cmp.Or(s.Cores, ranCores), cmp.Or(s.Axes, needed, ranAxes)
		if s.isUndistributed && s.Cores > 0 {
			listed = s.oneProcess()
		} else if s.Threads == nil {
			s.Threads = distinct(ranThreads, 1)
		}
	}
	if listed == nil {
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
				all, seen[key] = append(all, c.Padded(max(needed, ranAxes, s.Axes))), true
			}
		}
	}
	if s.From != nil && !slices.ContainsFunc(all, s.isFrom) {
		from := s.From.Padded(max(needed, ranAxes, s.Axes))
		from.DevicesEach = ranDevices[0]
		all = append(all, from)
	}
	if all == nil && err == nil {
		err = errors.New("no configuration fits the cores, the threads and the GPUs allowed")
	}
	return all, err
}

// isFrom reports whether a choice is the user's baseline, with any GPUs.
func (s Space) isFrom(c dvm.Choice) bool {
	return slices.Equal(dvm.CutAxes(c.Grid), dvm.CutAxes(s.From.Grid)) && c.Threads == s.From.Threads
}

func (s Space) oneProcess() (all []dvm.Choice) {
	threads := s.Threads
	if threads == nil {
		threads = countsUpTo(s.Cores)
	}
	for _, count := range threads {
		all = append(all, dvm.Choice{Grid: []int{1}, Threads: count})
	}
	return all
}

func distinct(values []int, usual int) []int {
	if values == nil {
		return []int{usual}
	}
	return slices.Compact(slices.Sorted(slices.Values(values)))
}

func (s Space) everyGrid() (all []dvm.Choice, err error) {
	switch {
	case s.Cores == 0:
		return nil, ErrNoCores
	case s.Axes == 0:
		return nil, ErrNoAxes
	}
	for _, threads := range s.Threads {
		for _, processes := range countsUpTo(min(s.Cores, dvm.MostCores) / threads) {
			if len(all)+gridCount(processes, s.Axes) > MostCandidates {
				return nil, fmt.Errorf("there are over %d configurations to choose from; list those that matter",
					MostCandidates)
			}
			for _, grid := range dvm.Grids(processes, s.Axes) {
				all = append(all, dvm.Choice{Grid: grid, Threads: threads})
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
func ParseCandidates(name string, data []byte) (all []dvm.Choice, err error) {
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

// ParseChoice reads a grid such as "4x2x1", which may be followed by threads.
func ParseChoice(words string) (*dvm.Choice, error) {
	fields := strings.Fields(words)
	if len(fields) == 0 {
		fields = []string{""}
	}
	c, err := parseChoice(fields)
	return &c, err
}

func parseChoice(fields []string) (dvm.Choice, error) {
	malformed := fmt.Errorf("%.40q is not a grid and its threads, such as 4x2x1 2", strings.Join(fields, " "))
	words := append(strings.Split(strings.ToLower(fields[0]), "x"), append(fields, "1")[1])
	if len(fields) > 2 || len(words) > dvm.MostAxes+1 {
		return dvm.Choice{}, malformed
	}
	numbers, cores := make([]int, len(words)), int64(1)
	for i, word := range words {
		number, err := strconv.ParseInt(word, 10, 32)
		if err != nil || number < 0 || number == 0 && i < len(words)-1 {
			return dvm.Choice{}, malformed
		}
		numbers[i], cores = int(number), cores*number
		if cores > dvm.MostCores {
			return dvm.Choice{}, fmt.Errorf("%.40q has over %d cores", strings.Join(fields, " "), dvm.MostCores)
		}
	}
	last := len(numbers) - 1
	return dvm.Choice{Grid: numbers[:last:last], Threads: numbers[last]}, nil
}
