package edit_test

import (
	"testing"

	"github.com/dvmstat/dvmstat/internal/dev/clitest"
)

// using returns a program that has some lines before its declarations, and a file of modules.
func using(uses, body, after, modules string) map[string]string {
	return map[string]string{"a.f90": uses + "\n" + inFortran("", body, after)["a.f90"], "m.f90": modules}
}

func TestTheNamesThatModulesGive(t *testing.T) {
	const count = "n = 0\n!dvm$ remote_access(u(:,:))\ndo k=1,9\nif (u(k,1) > 0) n = n + 1\nenddo\ncall show"
	module := func(declarations string) string {
		return "module m\n" + declarations + "\nend module\nsubroutine show\nuse m\nprint *, k\nend"
	}
	const other = "\nmodule w\ninteger k\nend module"
	for _, c := range [][3]string{
		{"used_later", "use m", module("public k\nprivate\ninteger k")},
		{"used_later", "use m", module("integer, public :: k\nprivate")},
		{"reduction", "use m", module("private k\nprivate\ninteger k")},
		{"used_later", "use m\nuse w, j => k", module("integer k") + other},
		{"unlisted", "use m\nuse w, j => k\nuse w", module("integer k") + other},
		{"unlisted", "use m\nuse w\nuse w, only: j => k", module("integer k") + other},
	} {
		clitest.Equal(t, c[0], verdictOf(using(c[1], count, "", c[2])))
	}
}

func TestAnInterfaceHidesAProcedureOfTheHost(t *testing.T) {
	const external = "subroutine f\nreal u(9,9)\ncommon /c/ u\n!dvm$ distribute u(block,block)\nu(1,1) = 0\nend"
	for declarations, want := range map[string]string{
		"": "renewal", "interface\nsubroutine f\nend subroutine f\nend interface\n": "",
	} {
		body := "READ\ncall g\nREAD\ncontains\nsubroutine f\nend subroutine\nsubroutine g\n" + declarations +
			"call f\nend subroutine"
		clitest.Equal(t, want, verdictOf(inFortran("common /c/ u", body, external)))
	}
}
