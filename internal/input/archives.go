package input

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"fmt"
	"io"
	"os"
	"path"
	"slices"

	"github.com/dvmstat/dvmstat/internal/base/text"
	"github.com/dvmstat/dvmstat/statfile"
)

// entry yields what a member of an archive holds, and waits until that is read.
func (s *search) entry(archive *Stream, name string, content io.Reader, layers int) bool {
	if isHidden(name) {
		return true
	}
	stream := &Stream{Name: archive.Name + path.Join("/", name), Found: true, Reader: explained{content}}
	closed := make(chan struct{})
	stream.onClose(func() { close(closed) })
	more := s.unpack(stream, layers)
	<-closed
	return more
}

// broken reports an archive that cannot be read to its end.
func (s *search) broken(archive *Stream, cause error) bool {
	if cause == io.ErrUnexpectedEOF {
		cause = fmt.Errorf("the archive is truncated: %w", cause)
	}
	return s.yield((&Stream{Name: archive.Name, Found: archive.Found}).failed(cause))
}

func (s *search) tar(archive *Stream, layers int) bool {
	defer archive.Close()
	for members := tar.NewReader(archive); ; archive.Found = true {
		header, err := members.Next()
		if err == io.EOF { // the checksum of any packing comes later
			const padding = 1 << 20
			_, err = io.CopyN(io.Discard, archive, padding)
			if err == nil || err == io.EOF {
				return true
			}
		}
		if err != nil && err != tar.ErrInsecurePath { // no name is used as a path
			return s.broken(archive, explain(err))
		}
		isFile := header.Typeflag == tar.TypeReg || header.Typeflag == tar.TypeGNUSparse
		if isFile && !s.entry(archive, header.Name, members, layers) {
			return false
		}
	}
}

// zip takes the layers that lay around the archive. Its index is at its end, so
// unless it is a plain file, it must be held in memory.
func (s *search) zip(archive *Stream, layers int) bool {
	defer archive.Close()
	members, err := s.openZip(archive, layers)
	if err != nil && err != zip.ErrInsecurePath {
		return s.broken(archive, explain(err))
	}
	slices.SortStableFunc(members.File, func(a, b *zip.File) int { return text.CompareNaturally(a.Name, b.Name) })
	for _, member := range members.File {
		var content io.Reader
		content, err = member.Open()
		if err != nil {
			content = failing{err}
		}
		if member.Mode().IsRegular() && !s.entry(archive, member.Name, content, layers+1) {
			return false
		}
	}
	return true
}

func (s *search) openZip(archive *Stream, layers int) (*zip.Reader, error) {
	if archive.File != nil && layers == 0 {
		file, err := os.Open(archive.Name)
		if err != nil {
			return nil, err
		}
		archive.onClose(func() { file.Close() })
		return zip.NewReader(file, archive.File.Size())
	}
	room := s.MaxMemory / mostLayers
	content, err := io.ReadAll(io.LimitReader(archive, room+1))
	if int64(len(content)) > room {
		err = fmt.Errorf("%w: a zip archive is held in memory unless it is a plain file", statfile.ErrMemory)
	}
	if err != nil {
		return nil, err
	}
	return zip.NewReader(bytes.NewReader(content), int64(len(content)))
}
