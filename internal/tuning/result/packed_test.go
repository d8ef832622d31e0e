package result

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"os"
	"testing"

	"github.com/dvmstat/dvmstat/internal/dev/clitest"
	"github.com/dvmstat/dvmstat/internal/dev/corpus"
)

func TestPackedFilesAreComparedByTheirContent(t *testing.T) {
	var archive bytes.Buffer
	w := tar.NewWriter(&archive)
	folder := corpus.Folder(t, map[string][]byte{"a": []byte("1.5\n"), "b": []byte("2.5\n")})
	corpus.Check(t, w.AddFS(os.DirFS(folder)))
	corpus.Check(t, w.Close())
	var bundle bytes.Buffer
	z := zip.NewWriter(&bundle)
	corpus.Check(t, z.AddFS(os.DirFS(folder)))
	corpus.Check(t, z.Close())
	zipped := corpus.Gzip([]byte("1.5\n2.5\n"))
	members := map[string]string{"a": "1.5\n", "b": "2.5\n"}
	for name, c := range map[string]struct {
		content []byte
		want    map[string]string
	}{
		"u.gz":     {zipped, map[string]string{"": "1.5\n2.5\n"}},
		"u.tar":    {archive.Bytes(), members},
		"u.zip":    {bundle.Bytes(), members},
		"u.tar.gz": {corpus.Gzip(archive.Bytes()), members},
		"cut.gz":   {zipped[:len(zipped)-4], nil},
		"u.dat":    {zipped, nil},
	} {
		got := Unpack(corpus.Stored(t, name, c.content), t.TempDir())
		for member, path := range got {
			got[member] = string(corpus.Must(os.ReadFile(path))(t))
		}
		clitest.Equal(t, c.want, got)
	}
}
