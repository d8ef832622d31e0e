package safefile

import (
	"errors"
	"fmt"
	"io"
	"os"
)

// ErrSpool is in every error of a Spool's Write.
var ErrSpool = errors.New("cannot keep data in the temporary folder ($TMPDIR)")

// inMemory is the most bytes that wait in memory.
const inMemory = 1 << 20

// Spool holds bytes that must be read again, and may be too many for memory. It
// takes writes at its end, and reads anywhere. Once it outgrows a small buffer
// it moves to the temporary folder. The zero value is ready for use; Close frees it.
type Spool struct {
	disk   *os.File
	onDisk int64
	tail   []byte // what follows the bytes on disk
}

// Size returns the number of bytes written.
func (f *Spool) Size() int64 { return f.onDisk + int64(len(f.tail)) }

// Write implements io.Writer.
func (f *Spool) Write(p []byte) (int, error) {
	if len(f.tail)+len(p) > inMemory {
		if err := f.spill(); err != nil {
			return 0, fmt.Errorf("%w: %w", ErrSpool, err)
		}
	}
	f.tail = append(f.tail, p...)
	return len(p), nil
}

func (f *Spool) spill() (err error) {
	if f.disk == nil {
		f.disk, err = os.CreateTemp("", "dvmstat-")
		if err != nil {
			return err
		}
		os.Remove(f.disk.Name()) // where the system allows it, so that even a kill leaves nothing
	}
	n, err := f.disk.Write(f.tail)
	f.onDisk, f.tail = f.onDisk+int64(n), f.tail[:0]
	return err
}

// ReadAt implements io.ReaderAt.
func (f *Spool) ReadAt(p []byte, offset int64) (n int, err error) {
	if offset < f.onDisk {
		n, err = f.disk.ReadAt(p[:min(int64(len(p)), f.onDisk-offset)], offset)
		if err != nil {
			return n, err
		}
	}
	if at := offset + int64(n) - f.onDisk; at >= 0 && at < int64(len(f.tail)) {
		n += copy(p[n:], f.tail[at:])
	}
	if n < len(p) {
		return n, io.EOF
	}
	return n, nil
}

// Reader returns a reader of all that has been written.
func (f *Spool) Reader() *io.SectionReader { return io.NewSectionReader(f, 0, f.Size()) }

// Close drops the content.
func (f *Spool) Close() {
	if f.disk != nil {
		f.disk.Close()
		os.Remove(f.disk.Name())
	}
	*f = Spool{}
}
