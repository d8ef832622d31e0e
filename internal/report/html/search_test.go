//go:build unix

package html_test

import (
	"path/filepath"
	"testing"

	"github.com/dvmstat/dvmstat/internal/dev/clitest"
	"github.com/dvmstat/dvmstat/internal/dev/corpus"
)

func TestSearchesInChromium(t *testing.T) {
	clitest.Slow(t, "makes a search")
	chromium := startBrowser(t)

	const replay = `case $2x$3 in 1x16) exit 7;; esac; cp "$1/$2x$3/r1.gz+" sts.gz+`
	working := corpus.Folder(t, map[string][]byte{"list": []byte("4x4\n1x16\n8x2\n")})
	clitest.Exec(t, working, nil, filepath.Join(chromium.bin, "stattune"), "--candidates", "list", "--runs", "3", "--",
		"sh", "-c", replay, "-", corpus.Testdata("studies/seidel"), "{grid}").Want(t, 0)
	p := chromium.open(t, filepath.Join(working, "stattune-results"))
	p.contains("#runs .verdict", "Best so far: 4x4")
	p.contains("#runs .to-copy", "sh stattune-results/best/run.sh Copy")
	p.contains("#table-0", "the baseline", "exit status 7")
	p.holds(`document.querySelector("#run").selectedOptions[0].text.includes("the winner: 4x4")`)
	p.click("#table-0 tbody tr:not(.wins) a[data-show]")
	p.holds(`document.querySelector("#run").selectedOptions[0].text.includes(": 8x2")`)

	p = chromium.open(t, corpus.Folder(t, map[string][]byte{
		"stattune.json": []byte(`{"version":3,"origin":"a"}`),
		"verification.json": []byte(`{"origin":"a","paragraphs":[{"kind":"sentence","text":"Differs."},` +
			`{"kind":"diff","text":"-a\n+b"}]}`),
	}))
	p.want("#runs .verdict", "Differs.")
	p.want("#runs .to-copy button", "Copy")
	p.want("#timeline h2", "")
	p.click("#theme")
	p.emulatePrint()
}
