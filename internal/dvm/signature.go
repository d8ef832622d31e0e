// Package dvm has the facts about DVM that the library and the commands share, and
// that the library does not export.
package dvm

import (
	"bytes"
	"strings"

	"github.com/dvmstat/dvmstat/layout"
)

// SignatureLength is how many bytes IsRun and Describe want to see.
const SignatureLength = 512

// IsRun reports whether head begins a gz+ or a raw file beyond doubt, even one that is cut short.
func IsRun(head []byte) bool {
	afterSize := bytes.TrimLeft(head, digits)
	if len(afterSize) < len(head) && bytes.HasPrefix(afterSize, []byte{0}) {
		rest := bytes.TrimLeft(afterSize[1:], digits)
		return len(rest) == 0 || rest[0] == 0 && len(rest) < len(afterSize)-1
	}
	if len(head) < layout.SignatureSize {
		return false
	}
	_, err := layout.ParseSignature(head[:layout.SignatureSize])
	return err == nil
}

// IsDamagedBuffer reports whether head begins a buffer, apart from the byte-order mark.
func IsDamagedBuffer(head []byte) bool {
	widths := string(head[min(2, len(head)):min(layout.SignatureSize, len(head))])
	return IsRun([]byte("\x01\x00"+widths)) || IsRun([]byte("\x00\x01"+widths))
}

// IsDamagedGzPlus reports whether head has the first length and zlib header of a gz+ file, whatever comes before.
func IsDamagedGzPlus(head []byte) bool {
	const longestStart, lengthDigits = 32, 10
	before, _, found := bytes.Cut(head[:min(longestStart, len(head))], []byte("\x00\x78"))
	sizes := bytes.TrimRight(before, digits)
	return found && len(before)-len(sizes) == lengthDigits && bytes.HasSuffix(sizes, []byte{0})
}

const digits = "0123456789"

// Describe says what an input is that begins no statistics file.
func Describe(head []byte) string {
	switch {
	case len(head) == 0:
		return "it is empty, as when the run ended before DVM wrote it"
	case bytes.HasPrefix(head, []byte("version https://git-lfs")):
		return "it is a Git LFS pointer; git lfs pull fetches the file itself"
	case beginsWithComment(head) && bytes.Contains(head, []byte(`":`)):
		return "it looks like JSON after a comment; JSON has no comments, so remove that"
	case bytes.Contains(head, []byte(`"proccount"`)):
		return "it is the JSON of statdump records; first make a statistics file of it: statconv FILE out.gz+"
	case bytes.Contains(head, []byte("Processor system=")):
		return "it is a text file, the report of dvm pa, which has only figures; give the sts.gz+ that it was made from"
	case !bytes.ContainsFunc(head[:min(len(head), 64)], func(r rune) bool { return r < '\t' }):
		return "it is a text file"
	}
	return "its first bytes are those of no container"
}

func beginsWithComment(head []byte) bool {
	start := string(bytes.TrimLeft(head, "\ufeff \t\r\n"))
	return strings.HasPrefix(start, "//") || strings.HasPrefix(start, "/*") || strings.HasPrefix(start, "# ")
}

// LineEnds counts the line ends in compressed bytes, where one in 256 is each of
// CR and LF by chance. A transfer in text mode leaves other proportions.
type LineEnds struct{ feeds, returns, pairs int }

// Count takes some of the bytes.
func (l *LineEnds) Count(data []byte) {
	l.feeds += bytes.Count(data, []byte("\n"))
	l.returns += bytes.Count(data, []byte("\r"))
	l.pairs += bytes.Count(data, []byte("\r\n"))
}

// Translated reports whether every LF has gained a CR, or one kind has vanished.
func (l *LineEnds) Translated() bool {
	const byChance, manyByChance = 3, 16
	return l.feeds >= byChance && l.pairs == l.feeds ||
		l.feeds+l.returns >= manyByChance && min(l.feeds, l.returns) == 0
}
