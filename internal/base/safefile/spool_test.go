package safefile

import (
	"bytes"
	"io"
	"os"
	"testing"
)

func TestWhatIsWrittenReadsBackAndLeavesNoFile(t *testing.T) {
	dir := t.TempDir()
	t.Setenv("TMPDIR", dir)
	var f Spool
	var want []byte
	for i := range 25 {
		part := bytes.Repeat([]byte{byte(i)}, inMemory/10+i)
		want = append(want, part...)
		if _, err := f.Write(part); err != nil {
			t.Fatal(err)
		}
	}
	if got, err := io.ReadAll(f.Reader()); err != nil || !bytes.Equal(got, want) || len(f.tail) > inMemory {
		t.Errorf("read %d of %d bytes, %d of them from memory: %v", len(got), len(want), len(f.tail), err)
	}
	f.Close()
	if left, _ := os.ReadDir(dir); len(left) > 0 {
		t.Errorf("it left %v", left)
	}
}
