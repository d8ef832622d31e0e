// Package spool holds bytes that must be read again, and may be too many for memory.
package spool

import (
	"fmt"
	"io"
	"os"
)

// inMemory is the most bytes that wait in memory.
const inMemory = 1 << 20

// File takes writes at its end, and reads anywhere. Once it outgrows a small buffer
// it moves to the temporary folder. The zero value is ready for use; Close frees it.
type File struct {
	disk   *os.File
	onDisk int64
	tail   []byte // what follows the bytes on disk
}

// Size returns the number of bytes written.
func (f *File) Size() int64 { return f.onDisk + int64(len(f.tail)) }

// Write implements io.Writer.
func (f *File) Write(p []byte) (int, error) {
	if len(f.tail)+len(p) > inMemory {
		if err := f.spill(); err != nil {
			return 0, fmt.Errorf("cannot keep data in the temporary folder ($TMPDIR): %w", err)
		}
	}
	f.tail = append(f.tail, p...)
	return len(p), nil
}

func (f *File) spill() (err error) {
	if f.disk == nil {
		if f.disk, err = os.CreateTemp("", "dvmstat-"); err != nil {
			return err
		}
		os.Remove(f.disk.Name()) // where the system allows it, so that even a kill leaves nothing
	}
	n, err := f.disk.Write(f.tail)
	f.onDisk, f.tail = f.onDisk+int64(n), f.tail[:0]
	return err
}

// ReadAt implements io.ReaderAt.
func (f *File) ReadAt(p []byte, offset int64) (n int, err error) {
	if offset < f.onDisk {
		if n, err = f.disk.ReadAt(p[:min(int64(len(p)), f.onDisk-offset)], offset); err != nil {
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
func (f *File) Reader() *io.SectionReader { return io.NewSectionReader(f, 0, f.Size()) }

// Close drops the content.
func (f *File) Close() {
	if f.disk != nil {
		f.disk.Close()
		os.Remove(f.disk.Name())
	}
	*f = File{}
}
