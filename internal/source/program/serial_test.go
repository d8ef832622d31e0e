package program_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/dvmstat/dvmstat/internal/dev/clitest"
	"github.com/dvmstat/dvmstat/internal/source/program"
	"github.com/dvmstat/dvmstat/internal/source/syntax"
)

// serialCodeOf lists the line, the task and the array of each statement that is found in a whole program.
func serialCodeOf(p *program.Program) string {
	var statements []*syntax.Stmt
	isCalled := map[*syntax.Procedure]bool{nil: true}
	var visit func(s *syntax.Stmt) bool
	visit = func(s *syntax.Stmt) bool {
		statements = append(statements, s)
		for _, callee := range p.Callees(s) {
			if !isCalled[callee] {
				isCalled[callee] = true
				syntax.Walk(callee.Body, visit)
			}
		}
		return !s.IsDirective("parallel")
	}
	syntax.Walk(p.Main.Body, visit)
	var found []string
	for _, code := range p.SerialCode(statements) {
		task := [...]string{"computes", "accesses", "prints", "scans"}[code.Task]
		found = append(found, strings.TrimSpace(fmt.Sprint(code.Line(), " ", task, " ", code.Array)))
	}
	return strings.Join(found, "; ")
}

func TestSerialCodeInC(t *testing.T) {
	const head = `
#pragma dvm array distribute[block]
double a[900], x;
void put(int i) { a[i] = i; } void again(int i) { if (i) again(i - 1); a[i] = 0; }
void edge() { for (int i = 0; i < 200; i++) a[i] = 0; } void step() { for (int i = 0; i < 90000; i++) a[i % 9] = 0; }
int main() { double b[900]; int i;
`
	const each, parallel = "for (i = 0; i < 900; i++) ", "\n#pragma dvm parallel([i] on a[i])\n"
	const steps = "for (int t = 0; t < 50; t++) { edge();" + parallel + each + "a[i] = 1; }"
	for body, want := range map[string]string{
		each + "a[i] = 0;":                                      "6 accesses a",
		each + "put(i);":                                        "6 accesses a",
		each + "again(i);":                                      "6 accesses a",
		each + "step();":                                        "4 accesses a",
		each + "edge();":                                        "6 accesses a",
		each + "b[i] = 0;\n" + each + "a[i] = 0;":               "7 accesses a; 6 computes",
		each + "a[i] = 0;\n" + steps:                            "4 accesses a; 6 accesses a",
		"for (i = 0; i < 9; i++) a[i] = 0;":                     "",
		parallel + each + "a[i] = 0;":                           "",
		each + `printf("%f", b[i]);`:                            "6 prints b",
		each + `{ x = a[i]; printf("%f", x); }`:                 "6 prints a",
		each + `printf("%d", i);`:                               "6 computes",
		each + `if (b[i] < 0) printf("%f is wrong", b[i]);`:     "6 computes",
		each + `{ fscanf(stdin, "%lf", &x); a[i] = x; }`:        "6 scans a",
		"while (getchar() != 10);\n" + each + "b[i] = b[i]*2; ": "7 computes; 6 computes",
	} {
		if got := serialCodeOf(read("a.c", head+body+"\n}\n")); got != want {
			t.Errorf("%s: %q, want %q", body, got, want)
		}
	}
}

func TestSerialCodeInFortran(t *testing.T) {
	const head = "real a(900,900), b(900), c(3)\n!dvm$ distribute a(block,block)\n"
	for body, want := range map[string]string{
		"do i = 1, 900\na(i,1) = 0\nenddo":         "3 accesses a",
		"do i = 1, 900\nb(i) = a(i,1)\nenddo":      "3 computes",
		"b = 0":                                    "3 computes",
		"print *, a":                               "3 prints a",
		"print '(5f8.2)', a":                       "3 prints a",
		"write (3, '(5f8.2)') a(:,1)":              "3 prints a",
		"write (unit=3, fmt=*) (b(i), i = 1, 900)": "3 prints b",
		"do i = 1, 900\nwrite (3, *) b(i)\nenddo":  "3 prints b",
		"read (3, *) a":                            "3 scans a",
		"write (3) a":                              "",
		"write (3, rec=1) a":                       "",
		"print *, c, sum(b), (b(i), i = 1, 3)":     "",
	} {
		if got := serialCodeOf(read("a.f90", head+body+"\nend\n")); got != want {
			t.Errorf("%s: %q, want %q", body, got, want)
		}
	}
}

func TestASequentialProgram(t *testing.T) {
	for body, want := range map[string]bool{
		"": true, "#pragma dvm interval 1\n{}": true, "elsewhere();": false, "MPI_Barrier(0);": false,
		"#pragma dvm region\n{}": false, "#ifdef DVM\n#pragma dvm region\n{}\n#endif": false,
	} {
		got := read("a.c", "int main() {\n"+body+"\n}\n").IsSequential()
		clitest.Equal(t, fmt.Sprint(body, want), fmt.Sprint(body, got))
	}
}
