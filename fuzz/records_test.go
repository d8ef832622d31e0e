package fuzz

import (
	"bufio"
	"bytes"
	"regexp"
	"testing"

	"github.com/dvmstat/dvmstat/internal/dev/corpus"
	"github.com/dvmstat/dvmstat/internal/files/records"
	"github.com/dvmstat/dvmstat/internal/report/json"
	"github.com/dvmstat/dvmstat/statfile"
)

func recordsOf(f *statfile.File) []byte {
	var b bytes.Buffer
	w := bufio.NewWriter(&b)
	for _, p := range f.Processes {
		json.Records(w, f.Header, len(f.Processes), p)
	}
	w.Flush()
	return b.Bytes()
}

func readRecords(text []byte, memory int64) (*statfile.File, error) {
	run, err := records.Read(statfile.ReadOptions{Name: "in", MaxMemory: memory}, bytes.NewReader(text))
	if err != nil {
		return nil, err
	}
	defer run.Close()
	return run.File()
}

// wantSameFromJSON checks that a file's records read back, and then print the same.
func wantSameFromJSON(t *testing.T, f *statfile.File) {
	text := recordsOf(f)
	again := corpus.Must(readRecords(text, 0))(t)
	for i, p := range f.Processes {
		again.Processes[i].Address = p.Address // a base that would wrap around is moved
	}
	if printed(f) != printed(again) || !bytes.Equal(text, recordsOf(again)) {
		t.Fatalf("printed:\n%s\nafter the round trip:\n%s", text, recordsOf(again))
	}
}

// FuzzRecords checks that any text gives an error with its line, or processes that survive the round trip.
func FuzzRecords(f *testing.F) {
	for _, file := range seedFiles(f, statfile.GzPlus) {
		run := decode(f, file, false)
		for _, p := range run.Processes {
			p.Events = p.Events[:3]
		}
		f.Add(recordsOf(run))
	}
	f.Add([]byte(`[{"intervals": [{"nenter": "NaN"}, {"up": 0, "source": "\ufffd", "exact": {"source": "ff"}}]},
		{"rank": 1, "events": [[7, 1, 1e19, null]], "intervals": [{}], "exact": {"events[0][3]": "Infinity"}}]`))
	placed := regexp.MustCompile(`^in: (line \d+|the JSON has no process|.*more memory)`)
	f.Fuzz(func(t *testing.T, text []byte) {
		file, err := readRecords(text, options.MaxMemory)
		if err != nil && !placed.MatchString(err.Error()) {
			t.Fatalf("the error has no line: %v", err)
		}
		if err == nil {
			file.BufferSize = max(file.BufferSize, 1) // 0 is never printed
			wantSameFromJSON(t, file)
		}
	})
}

// FuzzPrintedRecords checks that whatever decodes comes back from its JSON.
func FuzzPrintedRecords(f *testing.F) {
	fuzzDecoded(f, func(t *testing.T, file *statfile.File) {
		if len(file.Missing) == 0 {
			wantSameFromJSON(t, file)
		}
	})
}
