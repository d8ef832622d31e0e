package directive_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/dvmstat/dvmstat/internal/dev/clitest"
	"github.com/dvmstat/dvmstat/internal/dvm"
	"github.com/dvmstat/dvmstat/internal/evidence/directive"
)

func parse(language dvm.Language, source string) *directive.Program {
	return directive.Parse(strings.Split(strings.TrimPrefix(source, "\n"), "\n"), language)
}

const fixedForm = `
      parameter (n = 10, m = 2*(n+5))
      real*8 a(0:n,m), b(m,n)
CDVM$ DISTRI BUTE a(BLOCK,*) ! a comment
*DVM$ ALIGN b(j,i) WITH a(i,j)
   !DVM$ REGION
      do 10 k = 1, n
!DVM$ PARALLEL (i,j) ON b(j,i), REDUCTION(g:MAX(x)),
C     between

!DVM$0  ACROSS(b(1:1,1:0))                                              , STAGE(2)
      do 10 i = k, n
      do 10 j = 1, m
   10 b(j,i) =
     &  a(i,j)
      end`

const freeForm = `
integer, parameter :: n = 10, m = 30
real(8), dimension(m,n) :: b
!dvm$ template, distribute(block,*) :: t(n,m)
!dvm$ align (j,i) with t(i,j) :: b
print *, '!dvm$ region'
steps: do k = 1, n
  !dvm$ parallel (i,j) on b(j,i), reduction(g:max(x)), & ! why
  ! between

  !dvm$& across(out: b(1:1,1:0))
  do i = k, n
    do j = 1, m
      if (j > 1) b(j,i) = 0
    enddo; end do
end do steps`

const inC = `
#define N 10
#pragma dvm array distribute[block][]
double a[N][3 * N];
# pragma  dvm array align([j][i] with a[i][j]), shadow[1][1]
static double other[2], b[3*N][N]; /* #pragma dvm region */
for (k = 0; k < N; k++)
  #pragma dvm parallel([i][j] on b[j][i]) reduction(max(x)) \
     \
     \
     across(b[1:1][1:0])
  for (int i = k; i < N; i++)
    for (int j = 0; j < 30; j++)
      if (j) x = "}"; else { b[j][i] += fabs(a[i][j]); }`

func TestOneProgramInEachLanguage(t *testing.T) {
	for language, source := range map[dvm.Language]string{
		dvm.FixedFortran: fixedForm, dvm.FreeFortran: freeForm, dvm.C: inC,
	} {
		p := parse(language, source)
		d := p.Parallel(7)
		axes, known := p.Dependences(d)
		changesB, _ := p.Changes(p.Around(7), "b")
		changesA, mightChangeA := p.Changes(p.Around(7), "a")
		clitest.Equal(t, "7-10 {[-1 0] [30 10] true} [0] true",
			fmt.Sprintf("%d-%d %v %v %v", d.Line, d.EndLine, *p.Mapping(d), axes, known))
		clitest.Equal(t, []bool{true, true, true, false, false, false, false},
			[]bool{d.Has("reduction"), p.Drifts(d), changesB, changesA, mightChangeA, d.InRegion, d.Has("stage")})
		clitest.Equal(t, []int{1, 2, 6, 12},
			[]int{p.Axes(), len(p.Nest(d)), int(p.Around(7).Line), int(p.Nest(d)[1].Line)})
	}
}

func TestRegions(t *testing.T) {
	for language, source := range map[dvm.Language]string{
		dvm.FreeFortran: "!dvm$ region\n\n!dvm$ parallel (i)\n!dvm$ end region\n!dvm$ parallel (i)",
		dvm.C:           "#pragma dvm region\n{\n#pragma dvm parallel(1)\nfor (;;) {} }\n#pragma dvm parallel(1)",
	} {
		p := parse(language, source)
		clitest.Equal(t, []bool{true, false}, []bool{p.Parallel(3).InRegion, p.Parallel(5).InRegion})
	}
}

func TestWhatIsUnknown(t *testing.T) {
	p := parse(dvm.FreeFortran,
		"parameter (n=m, m=n)\nreal a(n), b(9)\n!dvm$ distribute (block) :: a, b\n!dvm$ redistribute b(*)\n!dvm$ )(")
	clitest.Equal(t, &directive.Distribution{Axes: []int{0}, Plain: true}, p.Distribution("a", 9))
	clitest.Equal(t, nil, p.Distribution("b", 9))
}

func TestTheFormFollowsTheSentinels(t *testing.T) {
	clitest.Equal(t, dvm.FreeFortran, parse(dvm.FixedFortran, freeForm).Language)
	clitest.Equal(t, dvm.FixedFortran, parse(dvm.FreeFortran, fixedForm).Language)
}

func TestWhatIsSpeltReadsBack(t *testing.T) {
	long := "parallel (i) on a(i), private(" + strings.Repeat("some_name, ", 12) + "x), stage(4)"
	for _, language := range []dvm.Language{dvm.FixedFortran, dvm.FreeFortran, dvm.C} {
		lines := (&directive.Program{Language: language}).Spell(long)
		p := directive.Parse(lines, language)
		clitest.Equal(t, long, p.Directives[0].Text)
		clitest.Equal(t, language, p.Language)
	}
}
