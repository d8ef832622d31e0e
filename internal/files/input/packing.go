package input

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"fmt"
	"io"

	"github.com/dvmstat/dvmstat/internal/dvm"
	"github.com/dvmstat/dvmstat/internal/files/ingest"
	"github.com/dvmstat/dvmstat/statfile"
)

const (
	peekSize   = 4096
	mostLayers = 6 // of packing and archives
)

type packing int

const (
	unpacked packing = iota
	gzipped
	withXZ
	withBzip2
	withZstd
	tarArchive
	zipArchive
)

func packingOf(head []byte) packing {
	has := func(offset int, magic string) bool {
		return bytes.HasPrefix(head[min(offset, len(head)):], []byte(magic))
	}
	switch {
	case dvm.IsRun(head):
	case has(0, "\x1f\x8b"):
		return gzipped
	case has(0, "\xfd7zXZ\x00"):
		return withXZ
	case has(0, "BZh") && (has(4, "1AY&SY") || has(4, "\x17rE8P")):
		return withBzip2
	case has(0, "\x28\xb5\x2f\xfd"), has(1, "\x2a\x4d\x18"): // pzstd begins with a frame to skip
		return withZstd
	case has(0, "PK\x03\x04"), has(0, "PK\x05\x06"):
		return zipArchive
	case has(257, "ustar"):
		return tarArchive
	}
	return unpacked
}

// gunzipped returns the first bytes within the layers of gzip that head begins.
func gunzipped(head []byte) []byte {
	for layer := 0; layer < mostLayers && packingOf(head) == gzipped; layer++ {
		inner, err := gzip.NewReader(bytes.NewReader(head))
		if err != nil {
			return nil
		}
		head, _ = io.ReadAll(io.LimitReader(inner, peekSize))
	}
	return head
}

// lookBelowLog looks further into a long text, since a job may have printed a report after its own output.
func lookBelowLog(stream *Stream) {
	const longestLog = 16 << 20
	text, err := io.ReadAll(io.LimitReader(stream.Reader, longestLog))
	if err != nil {
		stream.Reader = failing{err}
	}
	stream.Reader, stream.Form = io.MultiReader(bytes.NewReader(text), stream.Reader), ingest.Recognize(text)
}

// unpack takes the layers off a stream, and yields what it holds. Gzip around a
// statistics file stays: it is a container of statfile's, which can salvage it.
func (s *search) unpack(stream *Stream, layers int) bool {
	buffered := bufio.NewReaderSize(stream.Reader, peekSize)
	stream.Reader = buffered
	head, err := buffered.Peek(peekSize)
	if err != nil && err != io.EOF { // a bufio.Reader tells an error only once
		stream.Reader = io.MultiReader(buffered, failing{err})
	}
	outer, content := packingOf(head), gunzipped(head)
	stream.IsRun, stream.Form, stream.Packed = dvm.IsRun(content), "", layers > 0
	isJSON := ingest.IsJSON(content) // before more is read over it
	if !stream.IsRun && !ingest.IsRecords(content) {
		stream.Form = ingest.Recognize(content)
		if stream.Form == "" && outer == unpacked && len(head) == peekSize && bytes.IndexByte(head, 0) < 0 {
			lookBelowLog(stream)
		}
	}
	stream.IsJSON = isJSON && !stream.HoldsRun()
	isText := stream.Form != "" || stream.IsJSON && !stream.Found
	switch {
	case packingOf(content) == unpacked && (outer == unpacked || !isText):
		if stream.HoldsRun() || !stream.Found || namedLikeRun(stream.Name) {
			return s.yield(stream)
		}
		stream.Close()
		return true
	case layers == mostLayers:
		return s.yield(stream.failed(fmt.Errorf("packing within packing is %w of %d layers", statfile.ErrLimit,
			mostLayers)))
	case outer == tarArchive:
		return s.archive(stream, tarMembers(stream), layers+1)
	case outer == zipArchive:
		return s.archive(stream, s.zipMembers(stream, layers), layers+1)
	}
	if err := s.decompress(stream, outer, layers); err != nil {
		return s.yield(stream.failed(err))
	}
	return s.unpack(stream, layers+1)
}

type failing struct{ err error }

func (f failing) Read([]byte) (int, error) { return 0, f.err }
