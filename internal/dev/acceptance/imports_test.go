package acceptance

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/dvmstat/dvmstat/internal/dev/clitest"
	"github.com/dvmstat/dvmstat/internal/dev/corpus"
)

// rows reads the table of packages in docs/development.md, and returns the row of each.
func rows(t *testing.T) map[string]int {
	_, table, _ := strings.Cut(page(t, "docs/development.md"), "| place | job |\n|---|---|\n")
	table, _, _ = strings.Cut(table, "\n\n")
	rowOf := map[string]int{}
	for row, line := range strings.Split(table, "\n") {
		places := strings.Split(line, "|")[1]
		for _, m := range regexp.MustCompile("`([^`{]+)(?:{(.+?)})?`").FindAllStringSubmatch(places, -1) {
			for name := range strings.SplitSeq(m[2], ", ") {
				rowOf[module+"/"+m[1]+name] = row
			}
		}
	}
	return rowOf
}

func TestImportsPointDown(t *testing.T) {
	rowOf := rows(t)
	list := clitest.Exec(t, corpus.Root(), nil, "go", "list", "-f", `{{.ImportPath}} {{join .Imports " "}}`,
		"./...").Want(t, 0).Stdout
	library := strings.Fields(clitest.Exec(t, corpus.Root(), nil, "go", "list", "-deps", "./statfile/...",
		"./layout").Want(t, 0).Stdout)
	for line := range strings.Lines(list) {
		words := strings.Fields(line)
		own, listed := rowOf[words[0]]
		switch {
		case strings.HasPrefix(words[0], module+"/internal/dev/"):
			continue
		case !listed:
			t.Errorf("docs/development.md has no row for %s", words[0])
		}
		for _, imported := range words[1:] {
			first, _, _ := strings.Cut(imported, "/")
			ours, inLibrary := strings.HasPrefix(imported, module), slices.Contains(library, words[0])
			switch {
			case ours && rowOf[imported] <= own:
				t.Errorf("%s imports %s, which is not below it", words[0], imported)
			case !ours && strings.Contains(first, ".") && inLibrary:
				t.Errorf("%s imports %s, but the library needs only the standard one", words[0], imported)
			}
		}
	}
	for place := range rowOf {
		clitest.Contains(t, list, place)
	}
}
