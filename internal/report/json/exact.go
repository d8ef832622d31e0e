package json

import (
	"encoding/json"
	"strconv"

	"github.com/dvmstat/dvmstat/internal/files/records"
)

type raw = json.RawMessage

// stored is a value of a record as JSON, with its entry in "exact" if JSON or its tools would lose some of it.
type stored struct {
	text  raw
	exact string
}

func storedInt[N int | int64](n N) stored { return stored{whole(n), records.ExactInteger(int64(n))} }

func storedUint(n uint64) stored {
	return stored{strconv.AppendUint(nil, n, 10), records.ExactInteger(n)}
}
func storedFloat(v float64) stored  { return stored{number(v).append(nil), records.ExactFloat(v)} }
func storedName(name string) stored { return stored{marshal(name), records.ExactName(name)} }

// exactValues gathers the entries of a process or an interval, as its values are written.
type exactValues map[string]string

func (x exactValues) value(key string, v stored) raw {
	if v.exact != "" {
		x[key] = v.exact
	}
	return v.text
}

// row writes a record as a list, which keeps long lists of them short. Its index is statfile.None if it stands alone.
func (x exactValues) row(key string, index int, values ...stored) raw {
	text := append(make(raw, 0, 64), '[')
	for column, v := range values {
		if column > 0 {
			text = append(text, ',')
		}
		text = append(text, v.text...)
		if v.exact != "" {
			x[records.Path(key, index, column)] = v.exact
		}
	}
	return append(text, ']')
}
