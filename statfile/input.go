package statfile

import (
	"bufio"
	"bytes"
	"cmp"
	"compress/flate"
	"compress/gzip"
	"errors"
	"fmt"
	"io"

	"github.com/dvmstat/dvmstat/internal/base/sparsez"
	"github.com/dvmstat/dvmstat/internal/dvm"
)

const (
	maxGzipLayers = 4
	// maxTrailing bounds the bytes read after the last process: gzip may hide any number.
	maxTrailing = 64 << 20
	gzipMagic   = "\x1f\x8b"
)

// input is a file's content, with every layer of gzip taken off.
type input struct {
	*bufio.Reader
	container Container
	layers    []*gzipLayer // outermost first
	lineEnds  dvm.LineEnds // in the first bytes as stored
}

// openInput tells the container by the first bytes. If it knows none, it still returns the input.
func openInput(r io.Reader) (*input, error) {
	if err := refuseDirectory(r); err != nil {
		return nil, err
	}
	in := &input{}
	r = failureMarker{r}
	for {
		in.Reader = bufio.NewReaderSize(r, len(zeros))
		head, err := in.Peek(len(gzipMagic))
		if len(in.layers) == 0 {
			stored, _ := in.Peek(in.Buffered())
			in.lineEnds.Count(stored)
		}
		if string(head) != gzipMagic {
			if err != nil && err != io.EOF {
				return nil, containerError(None, 0, err)
			}
			return in, in.identify()
		}
		if len(in.layers) == maxGzipLayers {
			return nil, containerError(None, 0,
				notDamage{fmt.Errorf("gzip within gzip is %w of %d layers", ErrLimit, maxGzipLayers)})
		}
		layer := &gzipLayer{src: in.Reader}
		in.layers, r = append(in.layers, layer), layer
	}
}

// failureMarker tells the failures of a source from its end, and from damage that
// the source itself has found.
type failureMarker struct{ src io.Reader }

func (m failureMarker) Read(p []byte) (int, error) {
	n, err := m.src.Read(p)
	if err != nil && err != io.EOF && err != io.ErrUnexpectedEOF && !errors.Is(err, ErrCorrupt) {
		err = notDamage{err}
	}
	return n, err
}

func (in *input) identify() error {
	head, _ := in.Peek(dvm.SignatureLength)
	afterDigits := bytes.TrimLeft(head, "0123456789")
	switch {
	case len(head) == 0:
	case len(afterDigits) < len(head) && (len(afterDigits) == 0 || afterDigits[0] == 0):
		in.container = GzPlus
		return nil
	case dvm.IsDamagedGzPlus(head):
		in.container = GzPlus
		return nil
	case startsLikeBuffer(head) || dvm.IsDamagedBuffer(head):
		in.container = Raw
		if len(in.layers) > 0 {
			in.container = Gzip
		}
		return nil
	}
	what := dvm.Describe(head)
	if len(in.layers) > 0 {
		what = "once gunzipped, " + what
	}
	return fileError(fmt.Errorf("%w: %s", ErrNotStatistics, what))
}

func startsLikeBuffer(head []byte) bool {
	mark := head[:min(2, len(head))]
	return bytes.HasPrefix([]byte{1, 0}, mark) || bytes.HasPrefix([]byte{0, 1}, mark)
}

func containerError(rank int, offset int64, cause error) *Error {
	if cause == io.ErrUnexpectedEOF {
		cause = fmt.Errorf("truncated: %w", cause)
	}
	return &Error{Rank: rank, Record: recordContainer, Offset: offset, Err: cause}
}

// finish reads to the end, where gzip has its checksums, and returns the number
// of bytes that did not belong to the file, up to maxTrailing.
func (in *input) finish() (trailing int, err error) {
	reader := in.Reader
	for layer := len(in.layers); ; layer-- {
		n, err := reader.Discard(maxTrailing)
		trailing = min(trailing+n, maxTrailing)
		switch {
		case err != nil && err != io.EOF:
			return trailing, err
		case layer == 0:
			return trailing, nil
		case err == nil:
			return trailing, fmt.Errorf("the data between the last process and gzip's checksum is %w of %d bytes",
				ErrLimit, maxTrailing)
		}
		reader = in.layers[layer-1].src
	}
}

// gzipFault passes over some bytes and the rest of the input, and returns any damage that gzip finds there.
func (in *input) gzipFault(length int64) error {
	if len(in.layers) == 0 {
		return nil
	}
	_, err := io.CopyN(io.Discard, in, length)
	if err == nil || err == io.EOF {
		_, err = in.finish()
	}
	if errors.Is(err, ErrChecksum) || errors.Is(err, sparsez.ErrCorrupt) {
		return err
	}
	return nil
}

// gzipLayer reads the gzip members at the start of src. Unlike a gzip.Reader, it
// leaves what follows them unread instead of failing on it.
type gzipLayer struct {
	src     *bufio.Reader
	member  gzip.Reader
	reading bool
	err     error
}

func (g *gzipLayer) Read(p []byte) (n int, err error) {
	for n == 0 && g.err == nil {
		if g.reading {
			n, g.err = g.member.Read(p)
			if g.err == io.EOF {
				g.reading, g.err = false, nil
			}
		} else if head, err := g.src.Peek(len(gzipMagic)); string(head) == gzipMagic {
			g.reading, g.err = true, g.member.Reset(g.src)
			g.member.Multistream(false)
		} else {
			g.err = cmp.Or(err, io.EOF)
		}
	}
	switch _, corrupt := errors.AsType[flate.CorruptInputError](g.err); {
	case g.err == gzip.ErrChecksum:
		g.err = fmt.Errorf("gzip: %w", ErrChecksum)
	case corrupt:
		g.err = fmt.Errorf("gzip: %w", sparsez.ErrCorrupt)
	}
	return n, g.err
}
