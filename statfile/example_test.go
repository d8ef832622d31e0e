package statfile_test

import (
	"bytes"
	"errors"
	"fmt"
	"log"
	"os"
	"strings"

	"github.com/dvmstat/dvmstat/layout"
	"github.com/dvmstat/dvmstat/statfile"
)

func ExampleReadFile() {
	f, err := statfile.ReadFile("../testdata/accel-s390x.sts.gz+")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(f.Arch, f.Generation, f.Grid)
	for _, iv := range f.Processes[0].Intervals {
		fmt.Println(iv.Source, iv.Line, iv.Type, iv.Times.At(statfile.GroupUser, statfile.GroupWaitReduction).Calls)
	}
	// Output:
	// s390x dvmh22 [2]
	// accel.fdv 6 SEQ 0
	// accel.fdv 7 SEQ 0
	// accel.fdv 8 USER 0
	// accel.fdv 11 PAR 2
}

func ExampleReader() {
	file, err := os.Open("../testdata/only-amd64.sts.gz+")
	if err != nil {
		log.Fatal(err)
	}
	defer file.Close()
	r, err := statfile.NewReader(file)
	if err != nil {
		log.Fatal(err)
	}
	for p, err := range r.All() {
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println("rank", p.Rank, "has", len(p.Events), "events; the first is:", p.Events[0].Kind)
	}
	// Output:
	// rank 0 has 1500 events; the first is: return SREDUC
	// rank 1 has 678 events; the first is: return SREDUC
}

func ExampleError() {
	_, err := statfile.Decode(strings.NewReader("1000\x002\x000000000340\x00x"))
	if e, ok := errors.AsType[*statfile.Error](err); ok {
		fmt.Println(e.Rank, e.Record, e.Offset)
		fmt.Println(e.Err)
	}
	// Output:
	// 0 container 18
	// truncated: wanted 340 more bytes, got 1: unexpected EOF
}

// A file built by hand needs an architecture and a root interval.
func ExampleEncode() {
	p := &statfile.Process{Host: "node1", Intervals: []statfile.Interval{
		{Source: "main.c", Line: 1, Type: statfile.TypeSequential, Expr: statfile.NoExpr, Processors: 1, Entries: 1},
		{Source: "main.c", Line: 9, Type: statfile.TypeUser, Expr: 7, Processors: 1, Entries: 3, Parent: 0},
	}}
	p.Intervals[1].Times.Add(statfile.Cell{Row: statfile.GroupUser, Column: statfile.GroupUser, Productive: 2.5})
	p.Link()

	arch, _ := layout.ParseArch("ppc32")
	var out bytes.Buffer
	err := statfile.Encode(&out, &statfile.File{
		Header:    statfile.Header{Arch: arch, Generation: statfile.DVMH22},
		Processes: []*statfile.Process{p},
	})
	if err != nil {
		log.Fatal(err)
	}
	f, err := statfile.Decode(&out)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(f.Container, f.Arch, f.Processes[0].Intervals[1].Times)
	// Output: gz+ ppc32 [{UserGrp UserGrp 0 2.5 0}]
}

func ExampleErrCorrupt() {
	for _, content := range []string{"1000\x002\x000000000340\x00x", "a report"} {
		_, err := statfile.Decode(strings.NewReader(content))
		fmt.Println(errors.Is(err, statfile.ErrCorrupt), errors.Is(err, statfile.ErrNotStatistics))
	}
	// Output:
	// true false
	// false true
}

func ExampleProcess_Validate() {
	p := &statfile.Process{Intervals: []statfile.Interval{{Type: statfile.TypeSequential}}}
	p.Link()
	fmt.Println(p.Validate())
	p.Events = []statfile.Event{{Kind: statfile.Enter(statfile.OpIO, statfile.FormBlocking), Interval: 1}}
	fmt.Println(p.Validate())
	// Output:
	// <nil>
	// rank 0, synchronization record 0: its kind (1) or its interval (1) is out of range
}
