package html_test

import (
	"bytes"
	"fmt"
	"image/png"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"

	"github.com/dvmstat/dvmstat/internal/dev/clitest"
	"github.com/dvmstat/dvmstat/internal/dev/corpus"
)

func TestAPDFHasEverything(t *testing.T) {
	clitest.Slow(t, "prints a page")
	toText, toImage := clitest.Need(t, "pdftotext"), clitest.Need(t, "pdftoppm")
	p, dir := startBrowser(t).open(t, "cases/uneven-128.sts.gz+"), t.TempDir()
	printed := corpus.Must(chromedp.Call(p.ctx, page.PrintToPDF, page.PrintToPDFParams{}))(t)
	corpus.Check(t, os.WriteFile(filepath.Join(dir, "page.pdf"), printed.Data, 0o666))

	words := clitest.Exec(t, dir, nil, toText, "page.pdf", "-").Want(t, 0).Stdout
	clitest.Contains(t, words, "Collective calls by rank", "Terms", "Made by dvmstat")
	clitest.Lacks(t, words, "Rows 1 to")
	byRows := clitest.Exec(t, dir, nil, toText, "-layout", "page.pdf", "-").Want(t, 0).Stdout
	for rank := range 128 {
		clitest.Contains(t, byRows, fmt.Sprintf(" %d node%d ", rank, rank/4))
	}

	withMap := strconv.Itoa(1 + slices.IndexFunc(strings.Split(words, "\f"), func(sheet string) bool {
		return strings.Contains(sheet, "part the hosts")
	}))
	clitest.Exec(t, dir, nil, toImage, "-png", "-r", "72", "-aaVector", "no", "-f", withMap, "-singlefile", "page.pdf",
		"sheet").Want(t, 0)
	if blues := shadesOfBlue(t, filepath.Join(dir, "sheet.png")); blues < 30 {
		t.Errorf("the heat map has %d shades", blues)
	}
	p.contains("#rank-part", "Rows 1 to 16 of 128")
}

// shadesOfBlue counts those that fill a cell of the heat map or more. The legend's ramp has none so wide.
func shadesOfBlue(t *testing.T, path string) (shades int) {
	const cell = 200 // pixels
	picture := corpus.Must(png.Decode(bytes.NewReader(corpus.Must(os.ReadFile(path))(t))))(t)
	pixels := map[uint32]int{}
	for y := range picture.Bounds().Dy() {
		for x := range picture.Bounds().Dx() {
			red, _, blue, _ := picture.At(x, y).RGBA()
			if blue <= red+0x2000 {
				continue
			}
			pixels[red]++
			if pixels[red] == cell {
				shades++
			}
		}
	}
	return shades
}
