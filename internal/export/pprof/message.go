package pprof

import (
	"bufio"
	"encoding/binary"
)

// message is a protocol buffer in the making. The library for profiles would hold every
// frame of every sample at once, so the few fields of profile.proto are written here.
type message []byte

// The fields of a profile.
const (
	sampleTypeField, sampleField, mappingField, locationField, functionField = 1, 2, 3, 4, 5
	stringField, defaultTypeField                                            = 6, 14
)

// field is a number in a message.
type field struct {
	number int
	value  int64
}

func messageOf(fields ...field) (m message) {
	for _, f := range fields {
		m = binary.AppendUvarint(binary.AppendUvarint(m, uint64(f.number)<<3), uint64(f.value))
	}
	return m
}

// with adds a string, another message, or packed numbers.
func (m message) with(number int, content []byte) message {
	const lengthDelimited = 2
	m = binary.AppendUvarint(m, uint64(number)<<3|lengthDelimited)
	return append(binary.AppendUvarint(m, uint64(len(content))), content...)
}

// stream writes a profile one field at a time. Its writer keeps the first error.
type stream struct {
	out     *bufio.Writer
	strings map[string]int64
}

func (s *stream) write(number int, content []byte) {
	s.out.Write(message(s.out.AvailableBuffer()).with(number, content))
}

// index returns a string's place in the profile's table, and adds it if it is new.
func (s *stream) index(text string) int64 {
	index, known := s.strings[text]
	if !known {
		index = int64(len(s.strings))
		s.strings[text] = index
		s.write(stringField, []byte(text))
	}
	return index
}
