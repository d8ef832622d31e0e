package build

import (
	"testing"

	"github.com/dvmstat/dvmstat/internal/dev/clitest"
	"github.com/dvmstat/dvmstat/internal/dvm"
)

func TestACallOfMakeMayGoOnInTheNextLine(t *testing.T) {
	recipe := func(size string) string { return "all:\n\t$(MAKE) -C src \\\n\t\tBS=" + size + "\n\techo BS=4\n" }
	clitest.Equal(t, recipe("8"), steeredCalls(recipe("4"), []dvm.Variable{{Name: "BS", Value: "8"}}))
}
