package build

import (
	"testing"

	"github.com/dvmstat/dvmstat/internal/dev/clitest"
	"github.com/dvmstat/dvmstat/internal/dvm"
)

func TestACallOfMakeMayGoOnInTheNextLine(t *testing.T) {
	recipe := func(size string) string { return "all:\n\t$(MAKE) -C src \\\n\t\tBS=" + size + "\n\techo BS=4\n" }
	clitest.Equal(t, recipe("8"), steeredCalls(recipe("4"), []dvm.Variable{{Name: "BS", Value: "8"}}))
	clitest.Equal(t, "\tPCC='cc -O2' dvm c a.cdv",
		steeredCalls("\tPCC=\"cc -O2 -pg\" dvm c a.cdv", []dvm.Variable{{Name: "PCC", Value: "cc -O2"}}))
}
