// Replay stands in for dvm run. It writes sts.gz+ from a study of simulated runs:
//
//	replay STUDY AXIS...
//
// As DVM does, it fails on a grid with too few axes. It also fails on one that the study lacks.
package main

import (
	"log"
	"os"
	"path/filepath"
	"strings"
)

func main() {
	log.SetFlags(0)
	if len(os.Args) < 3 {
		log.Fatal("usage: replay STUDY AXIS...")
	}
	study, grid := os.Args[1], os.Args[2:]
	if longer, _ := filepath.Glob(filepath.Join(study, strings.Repeat("*x", len(grid))+"*")); longer != nil {
		log.Fatal("*** RTS err 036.020: the grid has too few axes")
	}
	runs, _ := filepath.Glob(filepath.Join(study, strings.Join(grid, "x"), "*.gz+"))
	if runs == nil {
		log.Fatalf("%s has no run on the grid %s", study, strings.Join(grid, "x"))
	}
	data, err := os.ReadFile(runs[turn(grid)%len(runs)])
	if err == nil {
		err = os.WriteFile("sts.gz+", data, 0o666)
	}
	if err != nil {
		log.Fatal(err)
	}
}

// turn counts the runs on a grid in a file of the working folder, so that a repeat gets another of the study's.
func turn(grid []string) int {
	const name = "replay.log"
	line := "[" + strings.Join(grid, "x") + "]\n"
	earlier, _ := os.ReadFile(name) // there is none at first
	if err := os.WriteFile(name, append(earlier, line...), 0o666); err != nil {
		log.Fatal(err)
	}
	return strings.Count(string(earlier), line)
}
