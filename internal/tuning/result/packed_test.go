package result

import (
	"archive/tar"
	"bytes"
	"os"
	"path/filepath"
	"testing"

	"github.com/dvmstat/dvmstat/internal/dev/clitest"
	"github.com/dvmstat/dvmstat/internal/dev/corpus"
)

func TestPackedFilesAreComparedByTheirContent(t *testing.T) {
	var archive bytes.Buffer
	w := tar.NewWriter(&archive)
	corpus.Check(t, w.AddFS(os.DirFS(corpus.Folder(t, map[string][]byte{"a": []byte("1.5\n"), "b": []byte("2.5\n")}))))
	corpus.Check(t, w.Close())
	zipped := corpus.Gzip([]byte("1.5\n2.5\n"))
	for name, c := range map[string]struct {
		content []byte
		want    string
	}{
		"u.gz":     {zipped, "1.5\n2.5\n"},
		"u.tar":    {archive.Bytes(), "1.5\n2.5\n"},
		"u.tar.gz": {corpus.Gzip(archive.Bytes()), "1.5\n2.5\n"},
		"cut.gz":   {zipped[:len(zipped)-4], ""},
		"u.dat":    {zipped, ""},
	} {
		folder := corpus.Folder(t, map[string][]byte{name: c.content})
		plain := filepath.Join(folder, "plain")
		clitest.Equal(t, c.want != "", Unpack(filepath.Join(folder, name), plain))
		got, _ := os.ReadFile(plain) // there is none unless it was unpacked
		clitest.Equal(t, c.want, string(got))
	}
}
