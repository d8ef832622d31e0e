package acceptance

import (
	"slices"
	"strings"
	"testing"

	"github.com/dvmstat/dvmstat/internal/dev/clitest"
	"github.com/dvmstat/dvmstat/internal/dev/corpus"
)

// layers goes from the top down. A package is in the last one that its path starts with.
var layers = []string{"cmd/", "internal/", "statfile/analysis", "statfile/record", "statfile ", "internal/sparsez", "internal/health", "internal/safefile", "internal/text", "layout"}

func layerOf(path string) int {
	for i, prefix := range slices.Backward(layers) {
		if strings.HasPrefix(path+" ", module+"/"+prefix) {
			return i
		}
	}
	return -1
}

func TestImportsPointDown(t *testing.T) {
	if testing.Short() {
		t.Skip("runs go list")
	}
	list := clitest.Exec(t, corpus.Root(), nil, "go", "list", "-f", `{{.ImportPath}} {{join .Imports " "}}`, "./...").Want(t, 0).Stdout
	clitest.Contains(t, list, module+"/statfile/record")
	for line := range strings.Lines(list) {
		words := strings.Fields(line)
		own := layerOf(words[0])
		for _, imported := range words[1:] {
			if other := layerOf(imported); other >= 0 && other < own {
				t.Errorf("%s imports %s, which is above it", words[0], imported)
			} else if first, _, _ := strings.Cut(imported, "/"); other < 0 && strings.Contains(first, ".") && own > layerOf(module+"/internal/") {
				t.Errorf("%s imports %s, but the library needs only the standard one", words[0], imported)
			}
		}
	}
}
