package result

import (
	"archive/tar"
	"archive/zip"
	"bufio"
	"cmp"
	"compress/bzip2"
	"compress/gzip"
	"io"
	"os"
	"path"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/klauspost/compress/zstd"
	"github.com/mikelolasagasti/xz"
)

// Unpack writes the content of a compressed file, or the members of an archive, into a folder. It returns where each
// is by its name, which is "" unless it is a member. It returns nil for another file, or one that is not whole. Such a
// file holds times, and a change in one last digit changes all of it.
func Unpack(from, folder string) map[string]string {
	packed, err := os.Open(from)
	if err != nil {
		return nil
	}
	defer packed.Close()
	ending, files := filepath.Ext(from), unpacked{folder, map[string]string{}}
	if ending == ".zip" || ending == ".npz" {
		return files.ofZip(from)
	}
	content, err := decompressed(bufio.NewReader(packed), ending)
	if err != nil || content == nil {
		return nil
	}
	defer content.Close()
	limited := io.LimitReader(content, largestUnpacked)
	if strings.HasPrefix(ending, ".t") || strings.HasSuffix(from, ".tar"+ending) {
		err = files.addMembers(tar.NewReader(limited))
	} else {
		err = files.add("", limited)
	}
	if err != nil {
		return nil
	}
	return files.paths
}

// decompressed returns nil for an ending that is not that of a packed file.
func decompressed(packed io.Reader, ending string) (io.ReadCloser, error) {
	switch ending {
	case ".tar":
		return io.NopCloser(packed), nil
	case ".gz", ".tgz":
		return gzip.NewReader(packed)
	case ".bz2", ".tbz2":
		return io.NopCloser(bzip2.NewReader(packed)), nil
	case ".xz", ".txz":
		content, err := xz.NewReader(packed, 0)
		return io.NopCloser(content), err
	case ".zst":
		content, err := zstd.NewReader(packed)
		if err != nil {
			return nil, err
		}
		return content.IOReadCloser(), nil
	}
	return nil, nil
}

type unpacked struct {
	folder string
	paths  map[string]string
}

const largestUnpacked = 16 << 30

func (u unpacked) ofZip(from string) map[string]string {
	archive, err := zip.OpenReader(from)
	if err != nil {
		return nil
	}
	defer archive.Close()
	for _, member := range archive.File {
		content, err := member.Open()
		if err == nil && member.Mode().IsRegular() {
			err = u.add(path.Clean("/" + member.Name)[1:], io.LimitReader(content, largestUnpacked))
		}
		if err != nil {
			return nil
		}
		content.Close()
	}
	return u.paths
}

func (u unpacked) addMembers(archive *tar.Reader) error {
	for {
		member, err := archive.Next()
		if err == io.EOF {
			return nil
		}
		if err == nil && member.Typeflag == tar.TypeReg {
			err = u.add(path.Clean("/" + member.Name)[1:], archive)
		}
		if err != nil {
			return err
		}
	}
}

// add keeps only the last part of a name, which so leads nowhere else.
func (u unpacked) add(name string, content io.Reader) error {
	place := filepath.Join(u.folder, strconv.Itoa(len(u.paths)), cmp.Or(strings.Trim(path.Base(name), "."), "content"))
	if err := os.MkdirAll(filepath.Dir(place), 0o700); err != nil {
		return err
	}
	file, err := os.Create(place)
	if err != nil {
		return err
	}
	defer file.Close()
	if _, err := io.Copy(file, content); err != nil {
		return err
	}
	for u.paths[name] != "" { // an archive may have a name twice
		name += "+"
	}
	u.paths[name] = place
	return file.Close()
}
