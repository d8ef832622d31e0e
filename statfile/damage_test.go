package statfile_test

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"slices"
	"testing"
	"testing/iotest"

	"github.com/dvmstat/dvmstat/internal/dev/corpus"
	"github.com/dvmstat/dvmstat/layout"
	"github.com/dvmstat/dvmstat/statfile"
)

func wantError(t *testing.T, file []byte, cause error, pattern string) {
	t.Helper()
	_, err := statfile.ReadOptions{Name: "run"}.Decode(bytes.NewReader(file))
	if _, typed := errors.AsType[*statfile.Error](err); !typed || !hasInOrder(err.Error(), "run: .*"+pattern) ||
		cause != nil && !errors.Is(err, cause) {
		t.Errorf("error %v\nwant %q, wrapping %v", err, pattern, cause)
	}
}

func TestTruncationAnywhere(t *testing.T) {
	f := corpus.Load(t, "accel-i386")
	f.BufferSize = 120_000
	for _, f.Container = range []statfile.Container{statfile.GzPlus, statfile.Gzip, statfile.Raw} {
		file := corpus.Encode(t, f)
		for n := 2; n < len(file); n++ {
			if n < 150 || n > len(file)-40 || n%(len(file)/150) == 0 || n == f.BufferSize {
				wantError(t, file[:n], io.ErrUnexpectedEOF, "truncated")
			}
		}
	}
}

func TestDamagedRecords(t *testing.T) {
	// Four intervals, each the child of the one before.
	file := corpus.Named(t, "accel-amd64").Bytes(t)
	a, buffers := arch(t, "amd64"), corpus.Buffers(file)
	size, base := len(buffers[1]), decode(t, file).Processes[1].Address
	grid := a.VMSHeader().Size()
	dvmh := grid + 8 + len("5.0 linux-amd64 vm ")
	interval := func(i int) int { return dvmh + a.DVMHHeaderSize() + i*121176/4 }
	pointer := func(i int) uint64 { return base + uint64(interval(i)) }
	// Where two fields disagree, a listing marks the later, or the place where decoding stopped.
	markedElsewhere := map[string]string{
		"the 3 intervals (qfrag) take": "", "interval 3.*runs past": "", "names.*NUL": "", "interval 2.*no link": "",
		"synchronization record 14.*kind (nitem) is 0": "nitem", "interval 3.*level (nlev) is 3": "nlev",
		"the grid is [3] here, but [2]": "grid[0]",
	}

	for _, c := range []struct {
		offset int
		record layout.Record
		field  string
		value  uint64
		cause  error
		want   string
	}{
		{0, a.VMSHeader(), "reverse", 2, nil, "rank 1, VMS header, offset 0: the byte-order mark"},
		{0, a.VMSHeader(), "szl", 16, nil, "unsupported width of long"},
		{0, a.VMSHeader(), "proccount", 3, nil, "offset 18: proccount is 3 here, but 2"},
		{0, a.VMSHeader(), "proccount", 1<<20 + 1, statfile.ErrLimit, "proccount"},
		{0, a.VMSHeader(), "lbuf", 1 << 31, statfile.ErrLimit, "lbuf"},
		{0, a.VMSHeader(), "lbuf", 999_999, nil, "lbuf is 999999 here, but 1000000"},
		{0, a.VMSHeader(), "linter", 0, statfile.ErrCollectionFailed, "raise StatBufLength"},
		{0, a.VMSHeader(), "qfrag", 5, statfile.ErrCollectionFailed, "is damaged.*raise StatBufLength"},
		{0, a.VMSHeader(), "qfrag", 1 << 63, statfile.ErrCollectionFailed, "qfrag"},
		{0, a.VMSHeader(), "qfrag", 3, nil, "the 3 intervals (qfrag) take"},
		{0, a.VMSHeader(), "linter", 121175, nil, "interval 3.*runs past"},
		{0, a.VMSHeader(), "linter", 1 << 63, nil, "more than the buffer"},
		{0, a.VMSHeader(), "linter", 999_600, nil, "do not fit in 1000000"},
		{0, a.VMSHeader(), "lsynchro", 27, nil, "not a multiple"},
		{0, a.VMSHeader(), "lsynchro", 26 << 50, nil, "lsynchro"},
		{0, a.VMSHeader(), "lsynchro", 26 * 15, nil, "synchronization record 14.*kind (nitem) is 0"},
		{0, a.VMSHeader(), "lvers", 18, nil, "names.*NUL"},
		{0, a.VMSHeader(), "lvers", 83, nil, "lvers is 83, but the host name ends"},
		{0, a.VMSHeader(), "pbuffer", 1, nil, "pbuffer is 0x1, but the links"},
		{0, a.VMSHeader(), "maxnlev", 2, nil, "interval 3.*level (nlev) is 3"},
		{grid, a.DVMHBlock(), "mask", 3, nil, "the grid is [3] here, but [2]"},
		{dvmh, a.DVMHHeader(), "threadsAmount", 65537, statfile.ErrLimit, "threadsAmount"},
		{dvmh, a.DVMHHeader(), "sizeIntervalConstPart", 8, nil, "too small"},
		{dvmh, a.DVMHHeader(), "sizeIntervalConstPart", 1 << 40, statfile.ErrLimit, "sizeIntervalConstPart"},
		{interval(2), a.Interval(), "nlev", 1, nil, "interval 2.*its parent makes it 2"},
		{interval(2), a.Interval(), "type", 24, nil, "type is 24"},
		{interval(2), a.Interval(), "ninter", 9, nil, "ninter) is 9"},
		{interval(2), a.Interval(), "up", pointer(1) + 1, nil, `interval 2.*"up" dangles`},
		{interval(2), a.Interval(), "up", pointer(3), nil, "earlier interval"},
		{interval(2), a.Interval(), "up", 0, nil, "earlier interval"},
		{interval(2), a.Interval(), "next", pointer(2), nil, "a cycle"},
		{interval(3), a.Interval(), "down", pointer(0), nil, "a cycle"},
		{interval(1), a.Interval(), "next", pointer(3), nil, "another parent"},
		{interval(1), a.Interval(), "down", 0, nil, "interval 2.*no link"},
		{interval(0), a.Interval(), "next", pointer(1), nil, "the root"},
		{size - 26, a.Sync(), "nitem", 41, nil, "synchronization record 0, offset 999974"},
		{size - 52, a.Sync(), "ninter", 5, nil, "record 1.*out of the range 1 to 4"},
	} {
		damaged := bytes.Clone(buffers[1])
		corpus.Check(t, a.Order.PutUint(corpus.Field(damaged[c.offset:], c.record, c.field), c.value))
		marked, isElsewhere := markedElsewhere[c.want]
		if !isElsewhere {
			marked = c.field
		}
		for _, stored := range [][]byte{
			slices.Concat(buffers[0], damaged),
			corpus.GzPlus(size, corpus.Members(file)[0], corpus.Deflate(damaged, 1)),
		} {
			wantError(t, stored, c.cause, c.want)
			wantMarked(t, stored, marked)
		}
	}
}

func TestADamagedIntervalSizeIsBlamedOnItsField(t *testing.T) {
	for _, name := range []string{"accel-amd64", "accel-ppc32", "threads-amd64"} {
		file := corpus.Named(t, name).Bytes(t)
		f := decode(t, file)
		f.Container, f.BufferSize, f.Processes, f.Grid = statfile.Raw, 0, f.Processes[:1], []int{1}
		raw := corpus.Encode(t, f)
		spans, _, _ := list(statfile.ReadOptions{}, raw)
		for _, s := range spans {
			if s.Name != "threadsAmount" && s.Name != "sizeIntervalConstPart" {
				continue
			}
			for bit := range 8 * s.Size {
				damaged := bytes.Clone(raw)
				damaged[s.Offset+bit/8] ^= 1 << (bit % 8)
				if _, err := statfile.Decode(bytes.NewReader(damaged)); err != nil {
					wantMarked(t, damaged, s.Name)
				}
			}
		}
	}
}

func TestDamagedContainers(t *testing.T) {
	file := corpus.Named(t, "accel-amd64").Bytes(t)
	members, buffers := corpus.Members(file), corpus.Buffers(file)
	withSecond := func(member []byte) []byte { return corpus.GzPlus(1_000_000, members[0], member) }
	flipped := func(data []byte, fromEnd int) []byte {
		data = bytes.Clone(data)
		data[len(data)-fromEnd] ^= 1
		return data
	}
	older := decode(t, file)
	older.Generation = statfile.DVMH21
	var olderFile bytes.Buffer
	corpus.Check(t, statfile.WriteOptions{OnLoss: func(*statfile.LossError) {}}.Encode(&olderFile, older))
	nested := file
	for range 5 {
		nested = corpus.Gzip(nested)
	}

	for _, c := range []struct {
		file  []byte
		cause error
		want  string
	}{
		{nil, statfile.ErrNotStatistics, "it is empty"},
		{[]byte("Processor system=2*2\n"), statfile.ErrNotStatistics, "a text file"},
		{[]byte("// mine\n{\"intervals\": [{}]}"), statfile.ErrNotStatistics, "JSON has no comments"},
		{[]byte("2026 results\n"), statfile.ErrNotStatistics, "a text file"},
		{corpus.Gzip([]byte("report\n")), statfile.ErrNotStatistics, "once gunzipped, it is a text file"},
		{[]byte("\x7fELF\x02\x01\x01\x00"), statfile.ErrNotStatistics, "no container"},
		{nested, statfile.ErrLimit, "gzip within gzip"},
		{[]byte("2147483648\x001\x00"), statfile.ErrLimit, "lbuf"},
		{[]byte("1000\x001048577\x00"), statfile.ErrLimit, "proccount"},
		{[]byte("1000\x0099999999999999999999999\x00"), statfile.ErrLimit, "proccount"},
		{[]byte("1000\x000\x00"), nil, "(proccount) is 0"},
		{[]byte("1000\x001\x00-5\x00"), nil, "rank 0, container, offset 7: the compressed length is not a decimal"},
		{flipped(file, 1), statfile.ErrChecksum, "rank 1, container"},
		{flipped(corpus.Gzip(file), 8), statfile.ErrChecksum, "gzip"},
		{flipped(corpus.Gzip(slices.Concat(buffers...)), 8), statfile.ErrChecksum, "gzip"},
		{withSecond(flipped(corpus.Deflate(buffers[1], 0), 1_000_000)), statfile.ErrChecksum, "rank 1"},
		{withSecond([]byte("not zlib")), nil, "no zlib header"},
		{withSecond(members[1][:100]), io.ErrUnexpectedEOF, "goes on after the member's 100 bytes"},
		{withSecond(slices.Concat(members[1], []byte{0})), nil, "but the compressed length is"},
		{withSecond(corpus.Deflate(buffers[1][:999_999], 1)), io.ErrUnexpectedEOF, "inflates to 999999 bytes"},
		{withSecond(corpus.Deflate(append(buffers[1], 0), 1)), nil, "inflates to more than"},
		{
			withSecond(corpus.Members(corpus.Named(t, "accel-s390x").Bytes(t))[1]), nil,
			"architecture is s390x here, but amd64",
		},
		{withSecond(corpus.Members(olderFile.Bytes())[1]), nil, "generation is dvmh21 here, but dvmh22"},
	} {
		wantError(t, c.file, c.cause, c.want)
	}

	dir := t.TempDir()
	_, err := statfile.ReadFile(dir)
	if !errors.Is(err, statfile.ErrNotStatistics) || !hasInOrder(err.Error(), dir+".*a directory") {
		t.Errorf("a directory: %v", err)
	}
}

func TestClaimsAreNotAllocated(t *testing.T) {
	a, buffer := arch(t, "amd64"), corpus.Buffers(corpus.Named(t, "aborted-amd64").Bytes(t))[0]
	for field, value := range map[string]uint64{
		"lbuf": 1<<31 - 1, "proccount": 1 << 20, "linter": 2e9, "qfrag": 60_000,
	} {
		corpus.Check(t, a.Order.PutUint(corpus.Field(buffer, a.VMSHeader(), field), value))
	}
	if n := allocatedBy(func() { wantError(t, buffer, nil, "interval 1") }); n > 1<<20 {
		t.Errorf("allocated %d bytes", n)
	}
}

func TestErrCorruptMeansDamage(t *testing.T) {
	for _, name := range []string{"accel-i386", "gzip-s390x", "classic-i386"} {
		whole := corpus.Named(t, name).Bytes(t)
		for at := 0; at < len(whole); at += 1 + at/8 {
			flipped := bytes.Clone(whole)
			flipped[at] ^= 0x41
			for _, file := range [][]byte{flipped, whole[:at]} {
				_, err := statfile.Decode(bytes.NewReader(file))
				if err != nil && errors.Is(err, statfile.ErrCorrupt) == errors.Is(err, statfile.ErrNotStatistics) {
					t.Errorf("%s at %d: %v", name, at, err)
				}
			}
		}
	}
	whole := corpus.Named(t, "accel-i386").Bytes(t)
	_, failing := statfile.Decode(io.MultiReader(bytes.NewReader(whole[:900]), iotest.ErrReader(fs.ErrClosed)))
	_, limited := statfile.ReadOptions{MaxMemory: 1}.Decode(bytes.NewReader(whole))
	_, missing := statfile.ReadFile("missing")
	for cause, err := range map[error]error{
		fs.ErrClosed: failing, statfile.ErrMemory: limited, fs.ErrNotExist: missing,
	} {
		if !errors.Is(err, cause) || errors.Is(err, statfile.ErrCorrupt) {
			t.Errorf("want %v and no damage, got %v", cause, err)
		}
	}
}
