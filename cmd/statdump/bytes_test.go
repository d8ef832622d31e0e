package main

import (
	"bytes"
	"encoding/hex"
	"math"
	"strings"
	"testing"

	"github.com/dvmstat/dvmstat/internal/dev/clitest"
	"github.com/dvmstat/dvmstat/internal/dev/corpus"
	"github.com/dvmstat/dvmstat/statfile"
)

func TestBytesAsJSONMakeTheBuffers(t *testing.T) {
	f := corpus.Load(t, "odd-names")
	f.Container, f.Processes[0].Calibration = statfile.Raw, math.NaN()
	raw := corpus.Encode(t, f)
	var rebuilt []byte
	output := statdump.Pipe(raw, "bytes", "--json", "-").Want(t, 0).Stdout
	for line := range strings.Lines(output) {
		span := clitest.JSON[struct {
			Rank, Offset, Size int
			Hex                string
		}](t, line)
		clitest.Equal(t, len(rebuilt), span.Rank*f.BufferSize+span.Offset)
		rebuilt = append(rebuilt, make([]byte, span.Size)...)
		corpus.Must(hex.Decode(rebuilt[len(rebuilt)-span.Size:], []byte(span.Hex)))(t)
	}
	if !bytes.Equal(raw, rebuilt) {
		t.Error("the lines make another file")
	}
	clitest.Contains(t, output, `"name":"proccount","value":2,"hex":"0200000000000000"}`,
		`"name":"proctime","value":null`, `"name":"version","value":"5.0"`,
		`"name":"gap","value":null,"meaning":"zeros"}`)
}

func TestBytesChoosesRanksAndIntervals(t *testing.T) {
	file := corpus.Path(t, "odd-names")
	clitest.Contains(t, statdump.OK(t, "bytes", file), "kind gz+", "zlib stream",
		"26 03 00 00 00 00 00 00 00 mpstype 3 (MPI)", "pbuffer 0x10000", `source two\nlines\x1b[31m`,
		"rank 1, synchronization record 0")
	chosen := statdump.OK(t, "bytes", "--rank", "1", "--interval", "1,3", file)
	clitest.Contains(t, chosen, "rank 1, interval 1", "rank 1, interval 3")
	clitest.Lacks(t, chosen, "rank 0", "interval 2", "header", "gap")
	statdump.Run("bytes", "--rank", "2", file).Want(t, 1, "no rank 2")
	statdump.Run("bytes", "--interval", "4", file).Want(t, 1, "no interval 4")
}

func TestErrorsPointToTheMarkedField(t *testing.T) {
	f := corpus.Tree(3, 2, corpus.Chain)
	f.Container = statfile.Raw
	raw := corpus.Encode(t, f)
	corpus.Field(raw[len(raw)/3:], f.Arch.VMSHeader(), "lsynchro")[0] = 1
	t.Chdir(corpus.Folder(t, map[string][]byte{"my run": raw}))

	for _, command := range []string{"summary", "info", "records"} {
		statdump.Run(command, "my run").Want(t, 1, "run: statdump bytes --rank 1 'my run'")
	}
	statdump.Run(".").Want(t, 1, "skipped", "run: statdump bytes --rank 1 'my run'")
	archive := corpus.Tar(t, corpus.Entry{Name: "a", Content: raw})
	statdump.Pipe(archive, "-").Want(t, 1, "give the file to statdump bytes")
	statdump.Pipe(raw, "-").Want(t, 1, "give the file to statdump bytes --rank 1")
	shown := statdump.Run("bytes", "--rank", "1", "my run").Want(t, 1, "rank 1, VMS header, offset 66")
	clitest.Contains(t, shown.Stdout, "lsynchro 1 ^^^^^^^^^^^^^^^^^^^^^^^ error: lsynchro is 1")
	clitest.Lacks(t, shown.Stdout+shown.Stderr, "pbuffer", "statdump bytes")
	clitest.Contains(t, statdump.Run("bytes", "--json", "--interval", "0", "my run").Want(t, 1).Stdout,
		`"name":"lsynchro","value":1,"hex":"0100000000000000","error":"lsynchro is 1`)
	clitest.Contains(t, statdump.OK(t, "bytes", "--salvage", "my run"), "error: lsynchro", "rank 2, interval 1")
}

func TestDamageOfTheContainerIsMarked(t *testing.T) {
	f := corpus.Tree(2, 2, corpus.Chain)
	gzPlus := corpus.Encode(t, f)
	f.Container = statfile.Raw
	raw := corpus.Encode(t, f)
	packed := corpus.Gzip(raw)
	flipped := func(file []byte, at int) []byte {
		file = bytes.Clone(file)
		file[(at+len(file))%len(file)] ^= 64
		return file
	}
	const checksumAndLength = 8
	wrongData := corpus.Gzip(flipped(raw, 0))
	copy(wrongData[len(wrongData)-checksumAndLength:], packed[len(packed)-checksumAndLength:])
	for _, c := range []struct {
		file         []byte
		field, cause string
	}{
		{flipped(raw, 0), "41 00 reverse", "the byte-order mark"},
		{flipped(gzPlus, 0), "lbuf", "not a decimal number"},
		{flipped(gzPlus, 1), "lbuf", "not a decimal number"},
		{flipped(packed, 0), "first bytes", "not a DVM statistics file"},
		{flipped(packed, 2), "container", "gzip: invalid header"},
		{flipped(packed, -6), "container", "gzip: wrong checksum"},
		{wrongData, "reverse", "the compressed data is damaged (gzip: wrong checksum)"},
		{gzPlus[:len(gzPlus)-2], "rank 1, container", "truncated"},
	} {
		shown := statdump.Pipe(c.file, "bytes", "-").Want(t, 1, c.cause)
		clitest.Contains(t, shown.Stdout, c.field, "^^ error", c.cause)
		clitest.Contains(t, statdump.Pipe(c.file, "bytes", "--json", "-").Want(t, 1).Stdout, `"error":`, c.cause)
	}
	statdump.Pipe(flipped(gzPlus, 1), "-").Want(t, 1, "statdump bytes")
}
