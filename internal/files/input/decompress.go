package input

import (
	"compress/bzip2"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"slices"

	"github.com/klauspost/compress/zstd"
	"github.com/mikelolasagasti/xz"

	"github.com/dvmstat/dvmstat/internal/base/parallel"
	"github.com/dvmstat/dvmstat/statfile"
)

// windows bounds the decompressors with large windows that are open at once, for each
// layer, and keeps those of xz for the next file: xz -9 asks for 64 MiB however small that is.
type windows [mostLayers]chan *xz.Reader

func newWindows(memory int64) (w windows) {
	const each = 192 << 20 // leaves half of the memory to the runs
	count := int(min(max(memory/each, 1), int64(parallel.Workers()+2)))
	for layer := range w {
		w[layer] = make(chan *xz.Reader, count)
		for range count {
			w[layer] <- nil
		}
	}
	return w
}

func (s *search) decompress(stream *Stream, p packing, layer int) (err error) {
	const usualWindow, largestWindow = 8 << 20, 1 << 31
	window := min(max(s.MaxMemory/2, usualWindow), largestWindow)
	var spare *xz.Reader
	if turns := s.windows[layer]; turns != nil && (p == withXZ || p == withZstd) {
		spare = <-turns
		stream.onClose(func() { turns <- spare })
	}
	var inner io.Reader
	switch {
	case p == gzipped:
		inner, err = gzip.NewReader(stream.Reader)
	case p == withBzip2:
		inner = bzip2.NewReader(stream.Reader)
	case p == withZstd:
		inner, err = zstd.NewReader(stream.Reader, zstd.WithDecoderConcurrency(1),
			zstd.WithDecoderMaxWindow(uint64(window)))
	case spare != nil:
		inner, err = spare, spare.Reset(stream.Reader)
	default:
		spare, err = xz.NewReader(stream.Reader, uint32(window))
		inner = spare
	}
	stream.Reader = explained{inner}
	return explain(err)
}

// explained tells damage that a library has found from a failure of the disk.
type explained struct{ io.Reader }

func (e explained) Read(p []byte) (int, error) {
	n, err := e.Reader.Read(p)
	return n, explain(err)
}

func explain(err error) error {
	isAny := func(causes ...error) bool {
		return slices.ContainsFunc(causes, func(cause error) bool { return errors.Is(err, cause) })
	}
	switch _, fromDisk := errors.AsType[*fs.PathError](err); {
	case err == nil, err == io.EOF, err == io.ErrUnexpectedEOF, fromDisk:
		return err
	case isAny(statfile.ErrCorrupt, statfile.ErrMemory, errors.ErrUnsupported):
		return err
	case isAny(xz.ErrMemlimit, zstd.ErrWindowSizeExceeded, zstd.ErrDecoderSizeExceeded):
		return fmt.Errorf("%w: its packing has a large window", statfile.ErrMemory)
	case isAny(xz.ErrOptions, xz.ErrUnsupportedCheck):
		return unsupported("its xz filter or check")
	case isAny(zstd.ErrUnknownDictionary):
		return unsupported("zstd with a dictionary")
	}
	return fmt.Errorf("%w: unpacking it failed: %w", statfile.ErrCorrupt, err)
}

// unsupported is a packing that may well be sound.
type unsupported string

func (u unsupported) Error() string { return string(u) + " is unsupported; unpack the file first" }
func (u unsupported) Unwrap() error { return errors.ErrUnsupported }
