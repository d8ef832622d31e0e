//go:build linux

// Perf times the commands on large runs that it builds from testdata, and prints the
// table of docs/performance.md. With -against it also times those of another commit.
package main

import (
	"flag"
	"fmt"
	"log"
	"os"
	"strings"
	"time"

	"github.com/dvmstat/dvmstat/internal/base/text"
)

func main() {
	log.SetFlags(0)
	against := flag.String("against", "", "also time the commands of this git `commit`")
	only := flag.String("only", "", "time only the rows that hold these `words`")
	launched := flag.Bool("launch", false, "run one command, and print what it used")
	flag.Parse()
	if *launched {
		launch(flag.Args())
		return
	}
	dir, err := os.MkdirTemp("", "dvmstat-perf")
	if err == nil {
		err = report(&workshop{dir: dir}, *against, *only)
		os.RemoveAll(dir)
	}
	if err != nil {
		log.Fatal("perf: ", err)
	}
}

// work is a row of the table. IN stands for its input, and OUT for a file.
type work struct {
	command, input string
	huge           bool // it is run once, and not against another commit
}

var table = []work{
	{command: "statdump pa IN OUT", input: "sparse × 4"},
	{command: "statdump pa IN OUT", input: "sparse × 16"},
	{command: "statdump IN", input: "half × 4"},
	{command: "statdump sweep IN", input: "half × 4"},
	{command: "statdump pa IN OUT", input: "half × 4"},
	{command: "statdump IN", input: "dense × 16"},
	{command: "statdump sweep IN", input: "dense × 16"},
	{command: "statdump pa IN OUT", input: "dense × 16"},
	{command: "statdump info IN", input: "sparse × 1024"}, // it only decodes
	{command: "statdump info IN", input: "dense × 256"},
	{command: "statdump info IN", input: "long × 4"},
	{command: "statdump IN", input: "sparse × 1024"},
	{command: "statdump IN", input: "sparse × 10240"},
	{command: "statdump IN", input: "dense × 256"},
	{command: "statdump IN", input: "dense × 2560", huge: true},
	{command: "statdump IN", input: "long × 4"},
	{command: "statdump IN", input: "long × 32", huge: true},
	{command: "statdump sweep IN", input: "folder × 1000", huge: true},
	{command: "statdump html IN -o OUT", input: "dense × 256"},
	{command: "statdump html IN -o OUT", input: "dense × 2560", huge: true},
	{command: "statdump html IN -o OUT", input: "long × 4"},
	{command: "statconv --arch s390x IN OUT", input: "sparse × 1024"},
	{command: "statconv --arch s390x IN OUT", input: "dense × 256"},
	{command: "statconv --arch s390x IN OUT", input: "long × 4"},
	{command: "statconv --to trace -o OUT IN", input: "long × 4"},
	{command: "statconv --to paraver -o OUT IN", input: "long × 4"},
	{command: "statrec fini --dir IN OUT", input: "slots × 65536"},
}

func report(shop *workshop, against, only string) error {
	builds, err := shop.build(against)
	if err != nil {
		return err
	}
	headings := []string{"command", "input", "time", "CPU", "peak memory", "zlib's CPU over ours"}
	if against != "" {
		headings = append(headings, against+"'s time, CPU and memory over ours")
	}
	fmt.Printf("| %s |\n|---|---|%s\n", strings.Join(headings, " | "), strings.Repeat("--:|", len(headings)-2))
	for _, w := range table {
		if !strings.Contains(w.command+" "+w.input, only) {
			continue
		}
		cells, err := w.row(shop, builds)
		if err != nil {
			return err
		}
		fmt.Printf("| %s |\n", strings.Join(cells, " | "))
	}
	return nil
}

func (w work) row(shop *workshop, builds []string) ([]string, error) {
	if w.huge {
		builds = builds[:1]
	}
	used, err := w.measure(shop, builds)
	if err != nil {
		return nil, err
	}
	ours, lead := used[0], ""
	ratio := func(theirs, ours time.Duration) string { return text.Number(float64(theirs)/float64(ours)) + "×" }
	if strings.HasPrefix(w.command, "statdump") {
		baseline, err := shop.inflating(w.input)
		if err != nil {
			return nil, err
		}
		lead = ratio(baseline, ours.CPU)
	}
	cells := []string{
		"`" + w.command + "`", w.input, text.Seconds(ours.Time.Seconds()), text.Seconds(ours.CPU.Seconds()),
		fmt.Sprint(ours.Memory>>20, " MiB"), lead,
	}
	for _, theirs := range used[1:] {
		cells = append(cells, fmt.Sprintf("%s, %s, %.2f×", ratio(theirs.Time, ours.Time), ratio(theirs.CPU, ours.CPU),
			float64(theirs.Memory)/float64(ours.Memory)))
	}
	return cells, nil
}
