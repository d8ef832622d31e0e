//go:build unix

package main

import (
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/dvmstat/dvmstat/internal/dev/clitest"
	"github.com/dvmstat/dvmstat/internal/dev/corpus"
	"github.com/dvmstat/dvmstat/internal/dev/random"
)

var planted = flag.Int("planted", 4, "how many random programs to verify with DVM")

// mistakes are what to take out of a directive, and what to put in its place.
var mistakes = []struct{ name, pattern, replacement string }{
	{"renewal", `,? +shadow_renew\(([^()\n]|\([^()\n]*\))*\)`, ""},
	{"narrow", `(shadow_renew\(\w)(\(corner\))?([,)])`, "${1}ZEROS$3"},
	{"corner", `\(corner\)`, ""},
	{"across", `across\((\w)(\[1:1\]\[1:1\]|\(1:1,1:1\))\)(,? +stage\(1\))?`, "shadow_renew($1)"},
	{"reduction", `,? +reduction\(\w+\(\w+\)\)`, ""},
}

// plant returns a program's text with a mistake, and the mistake's name and line. It prefers one that makes a loop
// read an old edge, since the programs have many needless renewals.
func plant(p *random.Program, r *rand.Rand) (source, name string, line int) {
	zeros := map[bool]string{true: "[0:0][0:1]", false: "(0:0,0:1)"}[p.Name == "random.c"]
	for _, i := range r.Perm(len(mistakes)) {
		m, pattern := mistakes[i], regexp.MustCompile(mistakes[i].pattern)
		all := pattern.FindAllStringSubmatchIndex(p.Source, -1)
		r.Shuffle(len(all), func(a, b int) { all[a], all[b] = all[b], all[a] })
		for _, at := range all {
			before := p.Source[strings.LastIndex(p.Source[:at[0]], "\n")+1 : at[0]]
			if !strings.Contains(strings.ToLower(before), "parallel") { // a continuation line could be left empty
				continue
			}
			replacement := pattern.ExpandString(nil, strings.Replace(m.replacement, "ZEROS", zeros, 1), p.Source, at)
			source = p.Source[:at[0]] + string(replacement) + p.Source[at[1]:]
			line = 1 + strings.Count(p.Source[:at[0]], "\n")
			if p.Name == "random.f" && len(strings.Split(source, "\n")[line-1]) > 72 {
				continue
			}
			if m.name == "reduction" || m.name == "across" || p.Run(source).ReadStale[int64(line)] {
				return source, m.name, line
			}
		}
	}
	return p.Source, "none", 0
}

func printedBy(t *testing.T, p *random.Program, source, flags string) string {
	folder := corpus.Folder(t, map[string][]byte{p.Name: []byte(source)})
	clitest.CompileWithDVM(t, folder, p.Name, strings.Fields(flags)...)
	return clitest.RunWithDVM(t, folder, "2 2")
}

// Whether a mistake matters is told by what the program prints, with no probes.
func TestPlantedMistakesAreFoundWithDVM(t *testing.T) {
	clitest.NeedDVM(t)
	counts := map[string]int{}
	for seed, made := uint64(0), 0; made < *planted; seed++ {
		p := random.New(seed)
		if p.HasDiagonal || slices.Contains(slices.Collect(maps.Values(p.Run(p.Source).ReadStale)), true) {
			continue
		}
		made++
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			source, mistake, line, flags := p.Source, "none", 0, ""
			for _, name := range p.Macros {
				flags += " -D" + name
			}
			if made%3 != 1 {
				source, mistake, line = plant(p, rand.New(rand.NewPCG(seed, 2)))
			}
			matters := line > 0 && printedBy(t, p, source, flags) != printedBy(t, p, p.Source, flags)
			t.Chdir(corpus.Folder(t, map[string][]byte{p.Name: []byte(source)}))
			got := verifyHere(t, flags, p.Name)
			counts[fmt.Sprintf("%s, matters %t: %s, at its line %t, corrected %t", mistake, matters, got.Verdict,
				line > 0 && got.First.Line == line, got.Correction != nil)]++
			counts["loops"] += got.Loops
			counts["loops with probes"] += got.Probed
			if line == 0 && got.Verdict != "same" || matters && got.Verdict != "differs" {
				t.Errorf("%s at line %d: %+v\n%s", mistake, line, got, source)
			} else if matters && (got.First.Line != line || got.Correction == nil) {
				t.Logf("%s at line %d: %+v", mistake, line, got)
			}
		})
	}
	for _, key := range slices.Sorted(maps.Keys(counts)) {
		t.Log(counts[key], key)
	}
}
