package result

import (
	"testing"

	"github.com/dvmstat/dvmstat/internal/dev/clitest"
)

func TestAFileIsPairedByTheNumbersThatStay(t *testing.T) {
	own := []Part{{Name: "u_120001_2.txt"}}
	clitest.Equal(t, 1, counterpart(own[0], own, []Part{{Name: "u_120107_10.txt"}, {Name: "u_120107_2.txt"}}))
}
