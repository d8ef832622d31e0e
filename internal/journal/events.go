package journal

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"
)

// MaxName is the most bytes in an event's name.
const MaxName = 1024

// Event opens an interval or, if its Value is 0, closes the innermost one of its Type.
type Event struct {
	Time        time.Time
	Type, Value int64
	Name        string
}

func (t *Task) slotPath(slot int) string { return filepath.Join(t.dir, "slot-"+strconv.Itoa(slot)) }

// Emit adds an event to a slot.
func (t *Task) Emit(slot int, e Event) error {
	if e.Value == 0 {
		if err := t.checkOpen(slot, e.Type); err != nil {
			return err
		}
	}
	file, err := os.OpenFile(t.slotPath(slot), os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o666)
	if err != nil {
		return err
	}
	// The first line end sets this event off from one that a kill cut short, and
	// the closing quote shows that it is whole.
	_, err = fmt.Fprintf(file, "\n%d %d %d %d %q\n", version, e.Time.UnixNano(), e.Type, e.Value, e.Name)
	return cmp.Or(err, file.Close())
}

func (t *Task) checkOpen(slot int, eventType int64) error {
	events, _, err := t.read(slot)
	open := 0
	for _, e := range events {
		if e.Type == eventType && e.Value != 0 {
			open++
		} else if e.Type == eventType {
			open = max(open-1, 0)
		}
	}
	if err == nil && open == 0 {
		err = fmt.Errorf("task %d, slot %d has no open interval of type %d to close", t.ID, slot, eventType)
	}
	return err
}

// read returns a slot's events, and the numbers of the lines that are not whole.
func (t *Task) read(slot int) (events []Event, torn []int, err error) {
	content, err := os.ReadFile(t.slotPath(slot))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, nil, err
	}
	for i, line := range strings.Split(string(content), "\n") {
		switch e, lineVersion, whole := parseEvent(line); {
		case lineVersion > version:
			return nil, nil, newerFormat(fmt.Sprintf("%s, line %d,", t.slotPath(slot), i+1), lineVersion)
		case whole:
			events = append(events, e)
		case line != "":
			torn = append(torn, i+1)
		}
	}
	return events, torn, nil
}

func parseEvent(line string) (e Event, lineVersion int, whole bool) {
	words := strings.SplitN(line, " ", 5)
	if len(words) < 5 {
		return e, 0, false
	}
	lineVersion, _ = strconv.Atoi(words[0])
	var numbers [3]int64
	for i := range numbers {
		var err error
		if numbers[i], err = strconv.ParseInt(words[i+1], 10, 64); err != nil {
			return e, lineVersion, false
		}
	}
	name, err := strconv.Unquote(words[4])
	return Event{time.Unix(0, numbers[0]), numbers[1], numbers[2], name}, lineVersion, err == nil && lineVersion == version
}
