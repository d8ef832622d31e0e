package html

import (
	"encoding/json"
	"fmt"
	"strconv"
	"strings"

	"github.com/dvmstat/dvmstat/internal/base/text"
)

// The bytes that each kind of data may take, over all runs. With the page's own text,
// the last two keep it under 10 MB.
const (
	treeBudget     = 1_300_000
	rankBudget     = 2_200_000
	tableBudget    = 900_000
	timelineBudget = 2_600_000
	hostBudget     = 300_000
	sourceBudget   = 800_000

	runsBudget   = 8_700_000 // all of the above, and the overviews
	topicsBudget = 1_000_000 // a sweep or a comparison
)

// number is written with the digits that a page can show, or as null if it is no number.
type number float64

// MarshalJSON implements json.Marshaler.
func (f number) MarshalJSON() ([]byte, error) {
	if v := float64(f); text.Finite(v) {
		return strconv.AppendFloat(nil, v, 'g', 6, 64), nil
	}
	return []byte("null"), nil
}

// budget is the bytes that are left.
type budget int

// spend returns v as JSON, or nil if that is too long.
func spend[T any](b *budget, v T) json.RawMessage {
	data, err := json.Marshal(v)
	if err != nil || len(data) >= int(*b) {
		return nil
	}
	*b -= budget(len(data) + 1)
	return data
}

// spendIfAny adds v to a list, unless it is too long.
func spendIfAny[T any](b *budget, list []json.RawMessage, v T) []json.RawMessage {
	if data := spend(b, v); data != nil {
		return append(list, data)
	}
	return list
}

// clip shortens an escaped name, which a file can make a megabyte long.
func clip(name string) string { return clipTo(name, 400) }

// clipSentence is clip for words that may hold several names.
func clipSentence(words string) string { return clipTo(words, 1200) }

// clipSentences escapes and clips the first few.
func clipSentences(sentences []string) (kept []string) {
	const most = 16
	for _, s := range sentences[:min(len(sentences), most)] {
		kept = append(kept, clipSentence(text.Escape(s)))
	}
	if len(sentences) > most {
		kept = append(kept, fmt.Sprintf("… and %d more.", len(sentences)-most))
	}
	return kept
}

func clipTo(words string, most int) string {
	if len(words) <= most {
		return words
	}
	return strings.ToValidUTF8(words[:most/2], "") + "…" + strings.ToValidUTF8(words[len(words)-most/2:], "")
}
