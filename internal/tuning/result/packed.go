package result

import (
	"archive/tar"
	"bufio"
	"compress/gzip"
	"io"
	"os"
	"strings"
)

// Unpack writes the content of a file of gzip or tar to a path, and reports whether it was one and is whole. Such a
// file holds times, and a change in one last digit changes all of it.
func Unpack(from, to string) bool {
	const largest = 16 << 30
	isZipped := strings.HasSuffix(from, ".gz") || strings.HasSuffix(from, ".tgz")
	isArchive := strings.HasSuffix(strings.TrimSuffix(from, ".gz"), ".tar") || strings.HasSuffix(from, ".tgz")
	if !isZipped && !isArchive {
		return false
	}
	packed, err := os.Open(from)
	if err != nil {
		return false
	}
	defer packed.Close()
	var content io.Reader = bufio.NewReader(packed)
	if isZipped {
		content, err = gzip.NewReader(content)
		if err != nil {
			return false
		}
	}
	plain, err := os.Create(to)
	if err != nil {
		return false
	}
	content = io.LimitReader(content, largest)
	if isArchive {
		err = copyMembers(plain, tar.NewReader(content))
	} else {
		_, err = io.Copy(plain, content)
	}
	if plain.Close() != nil || err != nil {
		os.Remove(to)
		return false
	}
	return true
}

func copyMembers(w io.Writer, archive *tar.Reader) error {
	for {
		if _, err := archive.Next(); err == io.EOF {
			return nil
		} else if err != nil {
			return err
		}
		if _, err := io.Copy(w, archive); err != nil {
			return err
		}
	}
}
