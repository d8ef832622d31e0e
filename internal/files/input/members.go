package input

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"cmp"
	"fmt"
	"io"
	"io/fs"
	"iter"
	"os"
	"path"
	"slices"

	"github.com/dvmstat/dvmstat/internal/base/text"
	"github.com/dvmstat/dvmstat/statfile"
)

// member is a file in an archive, or a link.
type member struct {
	name    string    // cleaned, and without a leading slash
	content io.Reader // nil for a link
	target  string    // of a link, from the top of the archive; it may lead outside
}

// members ranges over those of an archive. An error ends it.
type members = iter.Seq2[member, error]

func memberName(name string) string { return path.Join("/", name)[1:] }

func symbolicLink(name, target string) member {
	if !path.IsAbs(target) {
		target = path.Join(path.Dir(memberName(name)), target)
	}
	return member{name: memberName(name), target: target}
}

// counter counts the bytes that are read.
type counter struct {
	io.Reader
	count int64
}

func (c *counter) Read(p []byte) (int, error) {
	n, err := c.Reader.Read(p)
	c.count += int64(n)
	return n, err
}

func tarMembers(archive io.Reader) members {
	return func(yield func(member, error) bool) {
		in := &counter{Reader: archive}
		for files := tar.NewReader(in); ; {
			header, err := nextHeader(files, in)
			if err != nil {
				if err != io.EOF {
					yield(member{}, err)
				}
				return
			}
			m := member{name: memberName(header.Name), content: files}
			switch header.Typeflag {
			case tar.TypeReg, tar.TypeGNUSparse:
			case tar.TypeLink:
				m = member{name: m.name, target: memberName(header.Linkname)}
			case tar.TypeSymlink:
				m = symbolicLink(header.Name, header.Linkname)
			default:
				continue
			}
			if !yield(m, nil) {
				return
			}
		}
	}
}

// nextHeader returns io.EOF only for a whole archive. Package tar also does where one
// is cut between two members, and so lacks the blank blocks at its end.
func nextHeader(files *tar.Reader, in *counter) (*tar.Header, error) {
	const block, padding = 512, 1 << 20
	if _, err := io.Copy(io.Discard, files); err != nil {
		return nil, err
	}
	end := (in.count + block - 1) / block * block
	header, err := files.Next()
	switch {
	case err == tar.ErrInsecurePath: // no name is used as a path
		return header, nil
	case err != io.EOF:
		return header, err
	case in.count < end+block:
		return nil, io.ErrUnexpectedEOF
	}
	_, err = io.CopyN(io.Discard, in, padding) // the checksum of any packing comes later
	return nil, cmp.Or(err, io.EOF)
}

// zipMembers takes the layers that lay around the archive. Its index is at its end, so
// unless it is a plain file, it must be held in memory.
func (s *search) zipMembers(archive *Stream, layers int) members {
	return func(yield func(member, error) bool) {
		index, err := s.openZip(archive, layers)
		if err != nil && err != zip.ErrInsecurePath {
			yield(member{}, err)
			return
		}
		slices.SortStableFunc(index.File, func(a, b *zip.File) int { return text.CompareNaturally(a.Name, b.Name) })
		for _, file := range index.File {
			m := member{name: memberName(file.Name), content: openMember(file)}
			if file.Mode().Type() == fs.ModeSymlink {
				target, _ := io.ReadAll(io.LimitReader(m.content, peekSize))
				m = symbolicLink(file.Name, string(target))
			} else if !file.Mode().IsRegular() {
				continue
			}
			if !yield(m, nil) {
				return
			}
		}
	}
}

func openMember(file *zip.File) io.Reader {
	const encrypted = 1
	content, err := file.Open()
	switch {
	case file.Flags&encrypted != 0:
		return failing{unsupported("an encrypted zip")}
	case err == zip.ErrAlgorithm:
		method := map[uint16]string{9: "Deflate64", 12: "bzip2", 14: "LZMA", 93: "zstd", 95: "xz"}[file.Method]
		return failing{unsupported("a zip made with " + cmp.Or(method, fmt.Sprint("method ", file.Method)))}
	case err != nil:
		return failing{err}
	}
	return content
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
