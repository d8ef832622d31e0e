package acceptance

import (
	"crypto/sha256"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/dvmstat/dvmstat/internal/dev/clitest"
	"github.com/dvmstat/dvmstat/internal/dev/corpus"
)

// s390x is big-endian and 386 has a 32-bit int. On s390x, arm64 and ppc64le the
// compiler also fuses multiplications with additions, which changes last digits.
func TestEveryHostWritesTheSameBytes(t *testing.T) {
	clitest.Slow(t, "builds for other architectures")
	native := clitest.Build(t)
	lines := []string{
		"statdump compare --json heat-ppc32.sts.gz+ heat-amd64.sts.gz+",
		"statdump html -o - heat-ppc32.sts.gz+ heat-amd64.sts.gz+ split-amd64.sts.gz+",
	}
	for _, file := range []string{
		"heat-amd64.sts.gz+", "odd-names.sts.gz+", "classic-ppc32.sts.gz", "collectives-amd64.sts.gz+",
	} {
		for _, line := range []string{
			"statdump IN", "statdump --json IN", "statdump records --json IN", "statdump check --json IN",
			"statdump pa IN - -m i -t 0", "statdump html -o - IN",
			"statconv --arch i386 IN -", "statconv --arch s390x --container gzip IN -",
			"statconv --allow-loss --arch big,short=4,long=4,pointer=8,double=4 --buffer-size fit --container raw IN -",
			"statconv --to csv -o - IN", "statconv --to trace -o - IN", "statconv --to pprof -o - IN",
			"statconv --to paraver -o OUT IN",
		} {
			lines = append(lines, strings.Replace(line, "IN", file, 1))
		}
	}
	digest := func(t *testing.T, line, bin string, emulator ...string) [sha256.Size]byte {
		out := filepath.Join(t.TempDir(), "out")
		words := strings.Fields(strings.Replace(line, "OUT", out, 1))
		words = append(append(emulator, filepath.Join(bin, words[0])), words[1:]...)
		output := clitest.Exec(t, filepath.Join(corpus.Root(), "testdata"), nil, words[0],
			words[1:]...).Want(t, 0).Stdout
		trace, _ := os.ReadFile(out + ".prv")
		return sha256.Sum256(append(trace, output...))
	}

	// An amd64 kernel runs 386 programs itself, and Go's threads crash under qemu-i386 7.2.
	hosts := map[string]string{"s390x": "qemu-s390x", "386": "env"}
	if os.Getenv("DVMSTAT_EVERY_HOST") != "" {
		hosts["arm64"], hosts["ppc64le"] = "qemu-aarch64", "qemu-ppc64le"
	}
	for processor, emulator := range hosts {
		t.Run(processor, func(t *testing.T) {
			t.Parallel()
			clitest.Need(t, emulator)
			foreign := clitest.Build(t, "GOOS=linux", "GOARCH="+processor)
			if processor == "386" && exec.Command(filepath.Join(foreign, "statdump"), "--version").Run() != nil {
				t.Skip("needs a Linux kernel that runs 386 programs")
			}
			for _, line := range lines {
				if digest(t, line, native) != digest(t, line, foreign, emulator) {
					t.Errorf("%s gives other bytes", line)
				}
			}
		})
	}
}
