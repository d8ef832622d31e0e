package html

import (
	"encoding/json"
	"strconv"

	"github.com/dvmstat/dvmstat/internal/text"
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
