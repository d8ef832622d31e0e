package paraver_test

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// checker holds a trace to Paraver's rules. Paraver itself drops a bad record and goes on.
type checker struct {
	states  map[int64]bool
	values  map[[2]int64]bool // by event type and value
	threads []int64           // by task
	nodes   int
	end     int64

	now      int64
	stateEnd map[[2]int64]int64 // by task and thread
	isOpen   map[[3]int64]bool  // by task, thread and event type
	opened   map[int64]int      // by event type
}

func check(prv, pcf, row string) (*checker, error) {
	c := &checker{
		states: map[int64]bool{}, values: map[[2]int64]bool{}, stateEnd: map[[2]int64]int64{},
		isOpen: map[[3]int64]bool{}, opened: map[int64]int{},
	}
	if strings.Contains(prv+pcf+row, "\r") || !strings.HasSuffix(prv, "\n") {
		return nil, fmt.Errorf("wrong line ends")
	}
	if err := c.configuration(pcf); err != nil {
		return nil, err
	}
	lines := linesOf(prv)
	if err := c.header(lines[0]); err != nil {
		return nil, err
	}
	for _, line := range lines[1:] {
		if problem := c.record(line); problem != "" {
			return nil, fmt.Errorf("%s: %s", line, problem)
		}
	}
	for region, open := range c.isOpen {
		if open {
			return nil, fmt.Errorf("region %v is never closed", region)
		}
	}
	return c, c.rows(row)
}

func linesOf(s string) []string { return strings.Split(strings.TrimSuffix(s, "\n"), "\n") }

var digits = regexp.MustCompile(`\d+`)

func numbers(s string) (list []int64) {
	for _, word := range digits.FindAllString(s, -1) {
		n, _ := strconv.ParseInt(word, 10, 64)
		list = append(list, n)
	}
	return list
}

var sections = regexp.MustCompile(`^(DEFAULT_OPTIONS\nLEVEL THREAD\nUNITS ` +
	`NANOSEC|DEFAULT_SEMANTIC\nTHREAD_FUNC State As Is|` +
	`STATES(\n\d+ .*\S.*)+|STATES_COLOR(\n\d+ \{\d+,\d+,\d+\})+|EVENT_TYPE\n0 \d{1,9} ` +
	`.*\S.*\nVALUES(\n\d{1,9} .*\S.*)+)\n?$`)

func (c *checker) configuration(pcf string) error {
	for section := range strings.SplitSeq(pcf, "\n\n") {
		if !sections.MatchString(section) {
			return fmt.Errorf("bad section %q", section)
		}
		switch lines := linesOf(section); lines[0] {
		case "STATES":
			for _, line := range lines[1:] {
				c.states[numbers(line)[0]] = true
			}
		case "EVENT_TYPE":
			eventType := numbers(lines[1])[1]
			if eventType >= 40000000 && eventType <= 69999999 {
				return fmt.Errorf("type %d is Extrae's", eventType)
			}
			for _, line := range lines[3:] {
				c.values[[2]int64{eventType, numbers(line)[0]}] = true
			}
		}
	}
	return nil
}

func (c *checker) header(line string) error {
	m := regexp.MustCompile(
		`^#Paraver \(\d\d/\d\d/\d{4} at ` +
			`\d\d:\d\d\):(\d+)_ns:(\d+\([\d,]+\)):1:(\d+\([\d:,]+\)),0$`).FindStringSubmatch(line)
	if m == nil {
		return fmt.Errorf("bad header %q", line)
	}
	nodes, tasks := numbers(m[2]), numbers(m[3])
	c.end, c.nodes = numbers(m[1])[0], len(nodes)-1
	for task := range slices.Chunk(tasks[1:], 2) {
		if len(task) != 2 || task[0] < 1 || task[1] < 1 || task[1] > nodes[0] {
			return fmt.Errorf("bad task in %q", line)
		}
		c.threads = append(c.threads, task[0])
	}
	if nodes[0] != int64(c.nodes) || tasks[0] != int64(len(c.threads)) {
		return fmt.Errorf("wrong counts in %q", line)
	}
	return nil
}

var recordForm = regexp.MustCompile(`^(1:0:1(:\d+){5}|2:0:1(:\d+){3}(:\d+:\d+)+)$`)

func (c *checker) record(line string) (problem string) {
	if !recordForm.MatchString(line) {
		return "malformed"
	}
	n := numbers(line)
	task, thread, at, rest := n[3], n[4], n[5], n[6:]
	switch {
	case task < 1 || task > int64(len(c.threads)) || thread < 1 || thread > c.threads[task-1]:
		return "no such thread"
	case at < c.now || at > c.end:
		return "not sorted, or past the end"
	}
	c.now = at
	if key := [2]int64{task, thread}; n[0] == 1 {
		if at != c.stateEnd[key] || rest[0] <= at || rest[0] > c.end || !c.states[rest[1]] {
			return "the state does not follow the last, or has no label"
		}
		c.stateEnd[key] = rest[0]
		return ""
	}
	for event := range slices.Chunk(rest, 2) {
		region, opens := [3]int64{task, thread, event[0]}, event[1] != 0
		if c.isOpen[region] == opens || !c.values[[2]int64(event)] {
			return "the event does not alternate, or has no label"
		}
		c.isOpen[region] = opens
		if opens {
			c.opened[event[0]]++
		}
	}
	return ""
}

func (c *checker) rows(row string) error {
	var threads int64
	for _, n := range c.threads {
		threads += n
	}
	blocks := strings.Split(row, "\n\n")
	if len(blocks) != 2 || threads > 65535 {
		return fmt.Errorf("%d blocks of rows, %d threads", len(blocks), threads)
	}
	for i, want := range []string{fmt.Sprint("LEVEL NODE SIZE ", c.nodes), fmt.Sprint("LEVEL THREAD SIZE ", threads)} {
		if lines := linesOf(blocks[i]); lines[0] != want || int64(len(lines)-1) != numbers(want)[0] {
			return fmt.Errorf("want %s and that many labels, got %q", want, blocks[i])
		}
	}
	return nil
}
