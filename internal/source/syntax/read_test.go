package syntax

import (
	"fmt"
	"os"
	"strings"
	"testing"
)

var included = map[string]string{
	"guarded.h":  "#ifndef G\n#define G\nx = 1;\n#endif",
	"once.h":     "#pragma once\nx = 1;",
	"plain.h":    "x = 1;",
	"valued.h":   "#ifndef V\n#define V 1\nx = 1;\n#endif",
	"defined.h":  "#ifdef\n#define D\nx = 1;\n#endif",
	"empty.h":    "",
	"include/in": "x = 1",
}

func readOne(name, source string) *Unit {
	files := map[string]*File{}
	for name, content := range included {
		files[name] = NewFile(name, content)
	}
	return Read([]*File{NewFile(name, source)}, func(name string) *File { return files[name] })[0]
}

// Each table in testdata has paragraphs of a source and, after "=> ", how it reads.
func TestTables(t *testing.T) {
	for _, table := range []struct {
		name, file, frame string
		describe          func(u *Unit) string
	}{
		{"c-statements", "a.c", "int main() {\n%s\n}", describeBodies},
		{"c-preprocessor", "a.c", "int main() {\n%s\n}", describeBodies},
		{"c-names", "a.c", "%s\nint main() { ; }", describeNames},
		{"fortran-statements", "a.f90", "%s\nend", describeBodies},
		{"fortran-fixed", "a.f", "%s\n      end", describeBodies},
		{"fortran-names", "a.f90", "%s\nend", describeNames},
	} {
		content, err := os.ReadFile("testdata/" + table.name + ".txt")
		if err != nil {
			t.Fatal(err)
		}
		for paragraph := range strings.SplitSeq(strings.TrimSuffix(string(content), "\n"), "\n\n") {
			source, want, _ := strings.Cut(paragraph, "\n=> ")
			if got := table.describe(readOne(table.file, fmt.Sprintf(table.frame, source))); got != want {
				t.Errorf("%s:\n%s\n got %s\nwant %s", table.name, source, got, want)
			}
		}
	}
}

func TestConstants(t *testing.T) {
	for expression, want := range map[string]string{
		"7 / 2 + 7 % 4 * -2": "-3", "1 << 4": "16", "!0 + !5": "1", "(2 > 1) + (1 && 0)": "1", "0 ? 3 : 4": "4",
		"1 ? 3 : 4": "3", "0x10L": "16", "1 / 0": "", "1.5": "", "1 + y": "", "4000000000 * 2": "", "1 ^ 2": "",
		"1 << 30": "", "f(1)": "", "~1": "",
	} {
		value, isKnown := readOne("a.c", "int main() { "+expression+"; }").Procedures[0].Body[0].Exprs[0].Constant()
		if got := only(isKnown, fmt.Sprint(value)); got != want {
			t.Errorf("%s is %q, want %q", expression, got, want)
		}
	}
}

func TestADirectiveOnOneLine(t *testing.T) {
	for source, want := range map[string]string{
		"#pragma dvm get_actual(a, \\\n b) // why": "#pragma dvm get_actual(a, b)", "#pragma dvm": "#pragma dvm",
	} {
		if got := readOne("a.c", "int main() {\n"+source+"\n}").Directives[0].String(); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestWhatIsTooLargeIsNotRead(t *testing.T) {
	const many = 2000
	for _, c := range [][3]string{
		{"a.c", "int main() { x = " + strings.Repeat("(", many) + "1" + strings.Repeat(")", many) + "; }",
			"opaque unknown"},
		{"a.c", "int main() { x = " + strings.Repeat("- ", many) + "1; }", "opaque unknown"},
		{"a.c", "int main() { " + strings.Repeat("x = ", many) + "1; }", "opaque unknown"},
		{"a.c", "int main() { int " + strings.Repeat("(*", many) + "x" + strings.Repeat(")", many) + "; }",
			"opaque unknown"},
		{"a.f90", "x = 1" + strings.Repeat("+1", mostNodes) + "\nend", "unknown"},
	} {
		if got := describeBodies(readOne(c[0], c[1])); got != c[2] {
			t.Errorf("%.30s reads as %.30s", c[1], got)
		}
	}
}

func TestFilesThatEndTooSoon(t *testing.T) {
	for source, want := range map[string]string{
		"int main() { if (x)": "opaque if x", "int main() { x = \"a": "opaque unknown",
		"int main() { x \\": "opaque unknown",
	} {
		if got := describeBodies(readOne("a.c", source)); got != want {
			t.Errorf("%s reads as %q, want %q", source, got, want)
		}
	}
}

func TestAMacroEndsAtItsUndef(t *testing.T) {
	body := readOne("a.c", "#define N 1\nint main() { a;\n#undef N\nb; }").Procedures[0].Body
	if body[0].Macro("N") == nil || body[1].Macro("N") != nil {
		t.Errorf("N is %q and then %q", body[0].Macro("N"), body[1].Macro("N"))
	}
}

func TestANestPassesOverWhatDoesNothing(t *testing.T) {
	const source = "outer: do j = 1, 2\ndo i = 1, 2\nexit outer\nenddo\n1 continue\nenddo outer\nend"
	loops := Nest(readOne("a.f90", source).Procedures[0].Body, 9)
	if len(loops) != 2 || loops[1].Body[0].Left() != loops[0] {
		t.Errorf("the nest is %s", describeStmts(loops))
	}
}

func TestAFileUsesItsOwnModuleFirst(t *testing.T) {
	units := Read([]*File{
		NewFile("a.f90", "module m\nreal own\nend module\nuse m\nend"), NewFile("b.f90", "module m\nend module"),
	}, nil)
	if got := describeNames(units[0]); got != "float own" {
		t.Errorf("it has %q", got)
	}
}
