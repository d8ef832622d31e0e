package acceptance

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/dvmstat/dvmstat/internal/dev/corpus"
)

// code returns the text of every file that has one of some extensions, by path.
func code(t *testing.T, extensions ...string) map[string]string {
	files := map[string]string{}
	corpus.Check(t, filepath.WalkDir(corpus.Root(), func(path string, _ fs.DirEntry, err error) error {
		if err == nil && slices.Contains(extensions, filepath.Ext(path)) {
			files[path] = string(corpus.Must(os.ReadFile(path))(t))
		}
		return err
	}))
	return files
}

func TestLinesFitAScreen(t *testing.T) {
	const widest, tab = 120, 4
	for path, content := range code(t, ".go", ".js", ".css") {
		for i, line := range strings.Split(content, "\n") {
			if width := utf8.RuneCountInString(line) + (tab-1)*strings.Count(line, "\t"); width > widest {
				t.Errorf("%s:%d has %d columns", path, i+1, width)
			}
		}
	}
}

func TestIfHeadersOnlyDeclare(t *testing.T) {
	positions := token.NewFileSet()
	for path, content := range code(t, ".go") {
		for node := range ast.Preorder(corpus.Must(parser.ParseFile(positions, path, content, 0))(t)) {
			header, isIf := node.(*ast.IfStmt)
			if !isIf || header.Init == nil {
				continue
			}
			if first, assigns := header.Init.(*ast.AssignStmt); !assigns || first.Tok != token.DEFINE {
				t.Errorf("%s: give the action a line of its own", positions.Position(header.Pos()))
			}
		}
	}
}
