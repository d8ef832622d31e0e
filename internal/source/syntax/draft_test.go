package syntax_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/dvmstat/dvmstat/internal/dev/clitest"
	"github.com/dvmstat/dvmstat/internal/dev/corpus"
	"github.com/dvmstat/dvmstat/internal/source/syntax"
)

// Each of these programs lacks a corner, a reduction and a private variable, in a directive of several lines.
const (
	lackingInC = `#include <stdio.h>
#pragma dvm array distribute[block][block]
double u[8][8];
int main(void) {
  double first_sum_with_a_long_name = 0, second_sum_with_a_long_name = 0, t;
  #pragma dvm parallel([i][j] on u[i][j])
  for (int i = 0; i < 8; i++) for (int j = 0; j < 8; j++) u[i][j] = 1;
  #pragma dvm parallel([i][j] on u[i][j]) shadow_renew(u[1:0][0:0]), /* why */ \
      reduction(sum(first_sum_with_a_long_name)) cuda_block(8)
  for (int i = 1; i < 8; i++) for (int j = 1; j < 8; j++) {
    t = u[i - 1][j - 1]; first_sum_with_a_long_name += t; second_sum_with_a_long_name += t;
  }
  printf("%.0f\n", first_sum_with_a_long_name + second_sum_with_a_long_name);
  return 0;
}`
	lackingInFortran = `      real*8 u(8,8), t
      real*8 first_sum_with_a_long_name, second_sum_with_a_long_name
!DVM$ DISTRIBUTE u(BLOCK,BLOCK)
      u = 1
      first_sum_with_a_long_name = 0
      second_sum_with_a_long_name = 0
DIRECTIVE
      do j = 2, 8
      do i = 2, 8
      t = u(i-1,j-1)
      first_sum_with_a_long_name = first_sum_with_a_long_name + t
      second_sum_with_a_long_name = second_sum_with_a_long_name + t
      end do
      end do
      t = first_sum_with_a_long_name + second_sum_with_a_long_name
      print '(i2)', nint(t)
      end`
)

var lacking = map[string][2]string{
	"a.c": {lackingInC, `  #pragma dvm parallel([i][j] on u[i][j]) reduction(sum(first_sum_with_a_long_name), ` +
		"sum(second_sum_with_a_long_name)) \\\n      shadow_renew(u[1:0][1:0](corner)) private(t)\n"},
	"a.f": {
		strings.Replace(lackingInFortran, "DIRECTIVE",
			"CDVM$ PARALLEL (j,i) ON u(i,j), SHADOW_RENEW(U(1:0,0:0)), ! why\n"+
				"CDVM$* REDUCTION(SUM(first_sum_with_\nCDVM$*a_long_name)), CUDA_BLOCK(8)", 1),
		"CDVM$ PARALLEL (j,i) ON u(i,j), REDUCTION(SUM(\n" +
			"CDVM$& first_sum_with_a_long_name),SUM(second_sum_with_a_long_name)),\n" +
			"CDVM$& SHADOW_RENEW(u(1:0,1:0)(CORNER)), PRIVATE(t)\n",
	},
	"a.f90": {
		strings.Replace(lackingInFortran, "DIRECTIVE",
			"  !dvm$ parallel (j,i) on u(i,j), shadow_renew(u(1:0,0:0)), & ! why\n"+
				"  !dvm$& reduction(sum(first_sum_with_a_long_name)), cuda_block(8)", 1),
		"  !dvm$ parallel (j,i) on u(i,j), " +
			"reduction(sum(first_sum_with_a_long_name),sum(second_sum_with_a_long_name)), " +
			"shadow_renew(u(1:0, &\n!dvm$& 1:0)(corner)), private(t)\n",
	},
}

func lastDirective(name, source string) *syntax.Directive {
	files := []*syntax.File{syntax.NewFile(name, source)}
	all := syntax.Read(files, func(string) *syntax.File { return nil })[0].Directives
	return all[len(all)-1]
}

func corrected(d *syntax.Directive) string {
	return d.Draft().Remove("cuda_block").
		Add("reduction", syntax.Item{Name: "second_sum_with_a_long_name", Operation: "sum"}).
		Add("shadow_renew", syntax.Item{Name: "u", Subscripts: []string{"1:0", "1:0"}, HasCorner: true}).
		Add("private", syntax.Item{Name: "t"}).Lines()
}

func TestADirectiveIsPrintedAgainWithOtherClauses(t *testing.T) {
	for name, c := range lacking {
		clitest.Equal(t, c[1], corrected(lastDirective(name, c[0])))
		inCRLF := strings.NewReplacer("\n", "\r\n")
		clitest.Equal(t, inCRLF.Replace(c[1]), corrected(lastDirective(name, inCRLF.Replace(c[0]))))
	}
}

func TestAPrintedDirectiveRunsWithDVM(t *testing.T) {
	clitest.NeedDVM(t)
	for name, c := range lacking {
		d := lastDirective(name, c[0])
		lines := d.Lines()
		text := c[0][:lines.From] + corrected(d) + c[0][lines.To:] + "\n"
		folder := corpus.Folder(t, map[string][]byte{name: []byte(text)})
		clitest.CompileWithDVM(t, folder, name)
		clitest.Equal(t, "98", strings.TrimSpace(clitest.RunWithDVM(t, folder, "2 2")))
	}
}

func TestWhatADraftKeeps(t *testing.T) {
	for _, directive := range []string{
		"!dvm$ realign (i) with a(i) :: b, c", "!DVM$ REGION IN(a), OUT(b)", "!dvm$ shadow_start g",
		"!dvm$ parallel (i) on a(2*i + 1), reduction(g:max(x)), across(out: a(1:0))",
	} {
		clitest.Equal(t, directive, lastDirective("a.f90", directive+"\nend").Draft().String())
	}
	d := lastDirective("a.f90", "!dvm$ parallel (i) on a(i), reduction(g:max(x), sum(y)), private(p, q)\nend")
	draft := d.Draft().Add("reduction", syntax.Item{Name: "X", Operation: "min"}).Remove("private", "p")
	clitest.Equal(t, "!dvm$ parallel (i) on a(i), reduction(g:sum(y),min(X)), private(q)", draft.String())
	whole := syntax.Item{Name: "a", Subscripts: []string{"", "1"}}
	clitest.Equal(t, "!DVM$ REMOTE_ACCESS(a(:,1))", fmt.Sprint(syntax.NewDraft(d.Stmt, nil, "remote_access", whole)))
}
