package journal

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"slices"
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

func slotName(slot int) string { return "slot-" + strconv.Itoa(slot) }

func (t *Task) slotPath(slot int) string { return filepath.Join(t.dir, slotName(slot)) }

// Emit adds an event to a slot. If it succeeds, the event will be in the file.
func (t *Task) Emit(slot int, e Event) error {
	if err := t.checkRecording(); err != nil {
		return err
	}
	err := t.append(slot, e)
	if ended := t.checkRecording(); ended != nil { // it also explains a failure; see ending.go
		return ended
	}
	return err
}

func (t *Task) append(slot int, e Event) error {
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
	if err != nil {
		file.Close()
		return err
	}
	return file.Close()
}

// checkOpen reads backwards, and only as far as the event that opened the interval.
func (t *Task) checkOpen(slot int, eventType int64) error {
	closes := 0
	for line, err := range linesBackwards(t.slotPath(slot)) {
		switch e, lineVersion, whole := parseEvent(line); {
		case err != nil:
			return err
		case lineVersion > version:
			return newerFormat(t.slotPath(slot), lineVersion)
		case !whole || e.Type != eventType:
		case e.Value == 0:
			closes++
		case closes == 0:
			return nil
		default:
			closes--
		}
	}
	return fmt.Errorf("task %d, slot %d has no open interval of type %d to close", t.ID, slot, eventType)
}

// linesBackwards takes an absent file for an empty one.
func linesBackwards(path string) iter.Seq2[string, error] {
	const chunk = 16 << 10 // more than any event
	return func(yield func(string, error) bool) {
		file, err := os.Open(path)
		if errors.Is(err, fs.ErrNotExist) {
			return
		}
		var end int64
		if err == nil {
			defer file.Close()
			end, err = file.Seek(0, io.SeekEnd)
		}
		for buffer := make([]byte, chunk); end > 0 && err == nil; {
			begin := max(end-chunk, 0)
			_, err = file.ReadAt(buffer[:end-begin], begin)
			lines := strings.Split(string(buffer[:end-begin]), "\n")
			end = begin
			if begin > 0 && len(lines) > 1 { // the first is read again with its beginning
				end, lines = begin+int64(len(lines[0])), lines[1:]
			}
			for _, line := range slices.Backward(lines) {
				if err == nil && !yield(line, nil) {
					return
				}
			}
		}
		if err != nil {
			yield("", err)
		}
	}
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
	var words [5]string
	for i := range len(words) - 1 {
		words[i], line, whole = strings.Cut(line, " ")
		if !whole {
			return e, 0, false
		}
	}
	words[4] = line
	lineVersion, _ = strconv.Atoi(words[0])
	var numbers [3]int64
	for i := range numbers {
		var err error
		numbers[i], err = strconv.ParseInt(words[i+1], 10, 64)
		if err != nil {
			return e, lineVersion, false
		}
	}
	name, err := strconv.Unquote(words[4])
	return Event{Time: time.Unix(0, numbers[0]), Type: numbers[1], Value: numbers[2], Name: name}, lineVersion,
		err == nil && lineVersion == version
}
