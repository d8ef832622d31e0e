package input

import (
	"bufio"
	"errors"
	"fmt"
	"io"

	"github.com/dvmstat/dvmstat/internal/dvm"
)

// archive yields what the members of an archive hold, and then what its links lead to.
func (s *search) archive(archive *Stream, all members, layers int) bool {
	defer archive.Close()
	if s.stopsAtArchive {
		s.metArchive = true
		return false
	}
	if aliases := s.aliases; aliases != nil {
		s.aliases = nil
		return s.yieldAliases(archive, all, aliases, layers)
	}
	index := linkIndex{wanted: map[string]bool{}, targets: map[string]string{}}
	for m, err := range all {
		switch {
		case err != nil:
			return s.broken(archive, explain(err))
		case m.content == nil:
			index.addLink(m)
		case isHidden(m.name):
			index.wanted[m.name] = true
		default:
			held, more := s.entry(archive, m.name, m.content, layers)
			if !more {
				return false
			}
			index.wanted[m.name] = held
		}
		archive.Found = true
	}
	archive.Close()
	return s.followLinks(archive, &index)
}

// entry yields what a member holds, and waits until that is read. It reports whether
// that was of any use.
func (s *search) entry(archive *Stream, name string, content io.Reader, layers int) (held, more bool) {
	stream := &Stream{Name: archive.Name + "/" + name, Found: true, Disk: archive.Disk, Reader: explained{content}}
	if s.Wants != nil && s.Wants(name) {
		buffered := bufio.NewReaderSize(stream.Reader, peekSize)
		stream.Reader = buffered
		if head, _ := buffered.Peek(peekSize); packingOf(head) == unpacked && !dvm.IsRun(head) {
			s.OnWanted(stream.Name, buffered)
			return true, true
		}
	}
	if unreadable, is := content.(failing); is && errors.Is(unreadable.err, errors.ErrUnsupported) {
		return false, dvm.LanguageOf(name) != dvm.NoLanguage || s.yield(stream.failed(unreadable.err))
	}
	closed, inner := make(chan struct{}), *s
	stream.onClose(func() { close(closed) })
	inner.yield = func(found *Stream) bool {
		held = true
		return s.yield(found)
	}
	more = inner.unpack(stream, layers)
	<-closed
	return held, more
}

// broken reports an archive that cannot be read to its end.
func (s *search) broken(archive *Stream, cause error) bool {
	if cause == io.ErrUnexpectedEOF {
		cause = fmt.Errorf("the archive is truncated, so runs may be missing: %w", cause)
	}
	return s.yield((&Stream{Name: archive.Name, Found: archive.Found, Disk: archive.Disk}).failed(cause))
}
