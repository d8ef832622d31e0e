package probe

import (
	"fmt"
	"strings"
	"testing"

	"github.com/dvmstat/dvmstat/internal/dev/clitest"
)

func TestOnlyAFilledBoxIsSummedByRows(t *testing.T) {
	const source = "#pragma dvm array distribute[block][block]\nfloat a[9][9];\nint main() {\n" +
		"#pragma dvm parallel([i][j] on a[i][j])\nfor (int i = 1; i < 8; i++) for (int j = 2; j < 7; j%s) { %s }\n}\n"
	plan := planOf("a.c", fmt.Sprintf(source, "++", "a[i][j] = 1; if (i > j) a[i][j] *= 2;"))
	clitest.Contains(t, plan.SerialSources()["a.c"], "if (2 < 7) for (long i = 1; i < 8; i++) "+
		"sttrow(&a[i][2], &a[i][(7 - 1)], sizeof(a[i][2]), ((7 - 1)) - (2) + 1, 7 * i + 13 * 2, 13); sttbyr(1);")
	clitest.Lacks(t, plan.Sources()["a.c"], "sttbyr(1)")
	for _, c := range [][2]string{
		{" += 2", "a[i][j] = 1;"},
		{"++", "if (i > j) a[i][j] = 1;"},
		{"++", "if (i > j) continue; a[i][j] = 1;"},
		{"++", "a[j][i] = 1;"},
		{"++", "a[i][j] = exp(j);"},
		{"++", "a[0][j] = i;"},
		{"++", "a[i][j] = 1; a[i][j-1] = 2;"},
		{"++", "int k = j; a[i][k] = 1;"},
		{"++", "a[i][j] = 1; float *p = &a[i][j]; p[-1] = 2;"},
	} {
		text := planOf("a.c", fmt.Sprintf(source, c[0], c[1])).SerialSources()["a.c"]
		if strings.Contains(text, "sttrow(&") {
			t.Errorf("%s is summed by rows", c)
		}
	}
}
