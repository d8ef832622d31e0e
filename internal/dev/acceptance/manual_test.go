package acceptance

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/dvmstat/dvmstat/internal/dev/clitest"
	"github.com/dvmstat/dvmstat/internal/dev/corpus"
)

func pages(t *testing.T) []string {
	names := []string{"README.md"}
	for _, path := range corpus.Must(filepath.Glob(filepath.Join(corpus.Root(), "docs", "*.md")))(t) {
		names = append(names, "docs/"+filepath.Base(path))
	}
	return names
}

func page(t *testing.T, name string) string {
	return string(corpus.Must(os.ReadFile(filepath.Join(corpus.Root(), name)))(t))
}

type block struct{ language, text string }

func blocks(t *testing.T, name string) (all []block) {
	for _, m := range regexp.MustCompile("(?ms)^```(\\w*)\n(.*?)^```$").FindAllStringSubmatch(page(t, name), -1) {
		all = append(all, block{m[1], m[2]})
	}
	return all
}

// docs/development.md says which blocks run.
func TestTheManual(t *testing.T) {
	dir, bin := freshCopy(t), t.TempDir()
	env := []string{"GOBIN=" + bin, "PATH=" + bin + ":" + os.Getenv("PATH"), "STATREC_DIR=", "STATREC_TASK="}
	for _, name := range pages(t) {
		t.Run(name, func(t *testing.T) {
			for _, b := range blocks(t, name) {
				switch b.language {
				case "sh":
					shell(t, dir, env, b.text)
				case "go":
					program := filepath.Join(t.TempDir(), "main.go")
					corpus.Check(t, os.WriteFile(program, []byte(b.text), 0o666))
					shell(t, dir, env, "go run "+program)
				case "console":
					command, shown, _ := strings.Cut(strings.TrimPrefix(b.text, "$ "), "\n")
					output := shell(t, dir, env, command)
					for part := range strings.SplitSeq(shown, "[...]\n") {
						if !strings.Contains(output, part) {
							t.Errorf("%s prints\n%s\nwhich lacks\n%s", command, output, part)
						}
					}
				}
			}
		})
	}

	for _, recorded := range []string{"job.sts.gz+", "workers.sts.gz+"} {
		clitest.Contains(t, shell(t, dir, env, "statdump --findings "+recorded), "grid 2x2",
			"to load imbalance busiest: rank 3")
		clitest.Contains(t, shell(t, dir, env, "statconv --arch s390x "+recorded+" - | statdump pa - -"),
			"Processor system=2*2", "Load imbalance")
	}

	wantMentioned := func(name, pattern, script string) {
		manual := page(t, name)
		for _, m := range regexp.MustCompile(pattern).FindAllStringSubmatch(shell(t, dir, env, script), -1) {
			if !regexp.MustCompile("[`\\[ ]" + m[1] + "[`\\] ]").MatchString(manual) {
				t.Errorf("%s does not mention %s", name, m[1])
				manual += "`" + m[1] + "`"
			}
		}
	}
	const flag, key = ` (--[a-z-]+) `, `"(\w+)":`
	wantMentioned("docs/commands.md", flag, "statconv --help; for c in summary source balance compare trend "+
		"sweep info records bytes diff pa check html; do statdump $c --help; done")
	wantMentioned("docs/editing.md", flag, "statdump patch --help | grep -v -e 'show th' -e --salvage -e --max-memory")
	wantMentioned("docs/planning.md", flag, "statdump plan --help | grep -v -e 'show th' -e --salvage -e --max-memory")
	wantMentioned("docs/tuning.md", flag, "stattune --help | grep -v -e 'show th' -e --salvage -e --max-memory")
	wantMentioned("docs/recording.md", flag,
		"for c in init emit status fini; do statrec $c --help; done | grep -v 'show th'")
	wantMentioned("docs/json.md", key, `f=testdata/accel-amd64.sts.gz+
		for c in summary info records check "compare $f"; do statdump $c --json $f; done
		statdump records --json testdata/odd-names.sts.gz+ | sed 's/"exact":{[^}]*}/"exact":0/g'
		head -c 1000 testdata/raw-amd64.sts | statdump bytes --json - || true
		statdump diff --json $f testdata/odd-names.sts.gz+ || true
		statdump --json testdata/faults/uneven-loop/before/r1.gz+
		statdump compare --json testdata/faults/uneven-loop/before testdata/faults/uneven-loop/after
		statdump sweep --json --forecast 32,64 testdata/sweeps/serial testdata/aborted-amd64.sts.gz+
		statdump sweep --json testdata/studies/wave
		statdump trend --json testdata/cases/history/v?
		statdump balance --json testdata/balance/ramp/before
		statdump patch --json --all testdata/edits/order/before testdata/edits/traps/diagonal.c
		statdump --json testdata/edits/renewals/before
		stattune --json --cores 32 --axes 3 --dir keys -- bin/replay testdata/studies/slab {grid}
		statdump plan --json testdata/studies/wave/4x4
		statrec init 0 1; statrec status --json --warn 1h --error 1h`)
}

func TestLinksInTheManual(t *testing.T) {
	for _, name := range pages(t) {
		for _, m := range regexp.MustCompile(`\]\(([^):# ]+)[)#]`).FindAllStringSubmatch(page(t, name), -1) {
			if _, err := os.Stat(filepath.Join(corpus.Root(), filepath.Dir(name), m[1])); err != nil {
				t.Errorf("%s: %v", name, err)
			}
		}
	}
}
