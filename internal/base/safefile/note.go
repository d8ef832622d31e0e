package safefile

import (
	"encoding/gob"
	"io"
	"os"
)

// WriteNote stores a value that only the program itself reads again. Unlike JSON, it keeps names in any encoding.
func WriteNote[T any](path string, value T) error {
	return Write(path, func(w io.Writer) error { return gob.NewEncoder(w).Encode(value) })
}

// ReadNote returns such a value.
func ReadNote[T any](path string) (value T, err error) {
	file, err := os.Open(path)
	if err != nil {
		return value, err
	}
	defer file.Close()
	err = gob.NewDecoder(file).Decode(&value)
	return value, err
}
