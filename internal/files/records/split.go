package records

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/dvmstat/dvmstat/statfile"
)

// splitter cuts the input into the texts of processes. They follow each other, or stand in a list.
type splitter struct {
	src     io.Reader
	decoder *json.Decoder
	longest int64 // of a process's text
	read    int64
	lines   int // that have ended in what is read
	readErr error
	inList  bool
	text    json.RawMessage // of the last process
}

func newSplitter(src io.Reader, longest int64) *splitter {
	s := &splitter{src: src, longest: longest}
	s.decoder = json.NewDecoder(s)
	return s
}

// Read is for the decoder. It fills p, since the decoder looks at all blanks again after each call.
func (s *splitter) Read(p []byte) (n int, err error) {
	room := s.longest - (s.read - s.decoder.InputOffset())
	if room <= 0 {
		return 0, statfile.ErrMemory
	}
	p = p[:min(int64(len(p)), room)]
	for n < len(p) && s.readErr == nil {
		var got int
		got, s.readErr = s.src.Read(p[n:])
		n += got
	}
	if n == 0 {
		return 0, s.readErr
	}
	s.read += int64(n)
	s.lines += bytes.Count(p[:n], newline)
	return n, nil
}

var newline = []byte("\n")

// next moves to the next process, and returns io.EOF after the last.
func (s *splitter) next() error {
	for !s.decoder.More() || !s.inList && s.nextByte() == '[' {
		_, err := s.decoder.Token()
		if err == io.EOF && !s.inList {
			return io.EOF
		}
		if err != nil {
			return s.explain(err)
		}
		s.inList = !s.inList
	}
	if err := s.decoder.Decode(&s.text); err != nil {
		return s.explain(err)
	}
	return nil
}

func (s *splitter) nextByte() byte {
	var b [1]byte
	s.decoder.Buffered().Read(b[:])
	return b[0]
}

func (s *splitter) unread() []byte {
	var b bytes.Buffer
	io.Copy(&b, s.decoder.Buffered())
	return b.Bytes()
}

// lineAt returns the line of an offset in the last process.
func (s *splitter) lineAt(offset int) int {
	return 1 + s.lines - bytes.Count(s.unread(), newline) - bytes.Count(s.text[offset:], newline)
}

// explain adds the line to an error of the decoder, and to a syntax error also the last key before it.
func (s *splitter) explain(err error) error {
	if err == io.EOF || err == io.ErrUnexpectedEOF {
		return fmt.Errorf("line %d: the JSON is cut short: %w", s.lines+1, io.ErrUnexpectedEOF)
	}
	if _, isSyntax := errors.AsType[*json.SyntaxError](err); !isSyntax {
		return fmt.Errorf("line %d: %w", s.lines+1, err)
	}
	// The decoder's own offset leaves out the brackets and commas of a list.
	text, at := s.unread(), 0
	again, isSyntax := errors.AsType[*json.SyntaxError](json.Unmarshal(text, new(json.RawMessage)))
	if isSyntax && again.Error() == err.Error() {
		at = int(again.Offset) - 1
	}
	place := fmt.Sprint("line ", 1+s.lines-bytes.Count(text[at:], newline))
	if bytes.HasPrefix(text[at:], []byte{0}) { // as a crash of the file system leaves them
		return fmt.Errorf("%s: the JSON is cut short by NUL bytes: %w", place, io.ErrUnexpectedEOF)
	}
	if end := bytes.LastIndex(text[:at], []byte(`":`)); end >= 0 {
		place += ", after the key " + excerpt(text[bytes.LastIndexByte(text[:end], '"')+1:end])
	}
	hint := ""
	if bytes.HasPrefix(text[at:], []byte("NaN")) || bytes.HasPrefix(text[at:], []byte("Infinity")) {
		hint = `; write such a number in quotes: "NaN", "Infinity" or "-Infinity"`
	}
	return fmt.Errorf("%s: this is not JSON: %w, at: %s%s", place, err, excerpt(text[at:]), hint)
}

// Begins reports whether JSON begins with a key of a process.
func Begins(src io.Reader) bool {
	const longestStart = 4096
	decoder := json.NewDecoder(io.LimitReader(src, longestStart))
	for {
		token, err := decoder.Token()
		if key, isKey := token.(string); isKey || err != nil {
			return slices.Contains(processKeys, key)
		}
	}
}
