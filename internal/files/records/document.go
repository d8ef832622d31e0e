package records

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"iter"
	"slices"
	"strings"

	"github.com/dvmstat/dvmstat/statfile"
)

// document is the text of one process, which encoding/json has found valid. It is taken apart
// here because that package tells no place, ignores a key's case, and lets a key come twice.
// It keeps its first error, so that a record reads as a list of keys with one check.
type document struct {
	text   []byte
	lineAt func(offset int) int
	warn   func(kind string, describe func() string)
	claims map[string]claim
	limit  int64 // of memory
	held   int64
	err    error
	cells  []value // of the last row
}

func (d *document) describe(offset int, path, message string) string {
	if path != "" {
		path = ", " + path
	}
	return fmt.Sprintf("line %d%s: %s", d.lineAt(offset), path, message)
}

func (d *document) failAt(offset int, path, message string) {
	if d.err == nil {
		d.err = errors.New(d.describe(offset, path, message))
	}
}

// charge counts memory against the limit.
func (d *document) charge(bytes int64) {
	d.held += bytes
	if d.held > d.limit && d.err == nil {
		d.err = fmt.Errorf("line %d: %w", d.lineAt(0), statfile.ErrMemory)
	}
}

// value is a part of a document. Its text is nil if it is left out.
type value struct {
	*scope
	text        []byte
	offset      int
	key         string
	row, column int // within the lists below the key, or none
}

const none = statfile.None

// scope is the process or the interval that a value belongs to.
type scope struct {
	*document
	name  string // such as "intervals[2]"; empty for the process
	exact map[string]string
}

func (v value) isGiven() bool { return v.text != nil }
func (v value) isNull() bool  { return string(v.text) == "null" }

func (v value) path() string { return strings.Trim(v.name+"."+Path(v.key, v.row, v.column), ".") }

// fail notes a mistake in v. It formats as fmt.Sprintf does.
func (v value) fail(format string, values ...any) {
	if v.err == nil {
		v.failAt(v.offset, v.path(), fmt.Sprintf(format, values...))
	}
}

// refuse says what v should have been.
func (v value) refuse(wanted string) { v.fail("it is %s, but must be %s", excerpt(v.text), wanted) }

// note warns of v, unless there is a warning about its key already.
func (v value) note(message string) {
	v.warn(v.key, func() string { return v.describe(v.offset, v.path(), message) })
}

func excerpt(text []byte) string {
	const longest = 40
	words := strings.Join(strings.Fields(string(text[:min(len(text), longest)])), " ")
	if len(text) > longest {
		words += "..."
	}
	return words
}

// parts ranges over the items of a list, or over the keys and values of an object in turn.
func (v value) parts(yield func(value) bool) {
	for at := 1; at < len(v.text)-1 && v.err == nil; at++ {
		if length := valueLength(v.text[at:]); length > 0 {
			part := v
			part.text, part.offset = v.text[at:at+length], v.offset+at
			if !yield(part) {
				return
			}
			at += length
		}
	}
}

// valueLength returns that of the valid value that text begins with, or 0 if it begins with a separator.
func valueLength(text []byte) int {
	depth := 0
	for i := 0; i < len(text); i++ {
		switch text[i] {
		case '"':
			for i++; text[i] != '"'; i++ {
				if text[i] == '\\' {
					i++
				}
			}
		case '[', '{':
			depth++
		case ']', '}':
			if depth == 0 {
				return i
			}
			depth--
		case ',', ':', ' ', '\t', '\r', '\n':
			if depth == 0 {
				return i
			}
		}
	}
	return len(text)
}

// items ranges over those of a list. One that is left out has none.
func (v value) items() iter.Seq2[int, value] {
	return func(yield func(int, value) bool) {
		if v.isGiven() && v.text[0] != '[' {
			v.refuse("a list")
		}
		index := 0
		for item := range v.parts {
			if v.row == none {
				item.row = index
			} else {
				item.column = index
			}
			if !yield(index, item) {
				return
			}
			index++
		}
	}
}

// count returns the number of items in a list.
func (v value) count() (n int) {
	for range v.items() {
		n++
	}
	return n
}

// columns returns the items of a list that must have one for each name. They are valid until the next call.
func (v value) columns(names []string) []value {
	v.cells = v.cells[:0]
	for i, item := range v.items() {
		v.cells = append(v.cells, item)
		if i == len(names) {
			break
		}
	}
	if v.isGiven() && len(v.cells) != len(names) {
		v.refuse("[" + strings.Join(names, ", ") + "]")
	}
	for len(v.cells) < len(names) {
		v.cells = append(v.cells, value{scope: v.scope})
	}
	return v.cells
}

// members ranges over the values of an object, each with its key.
func (v value) members(yield func(value) bool) {
	if v.isGiven() && v.text[0] != '{' {
		v.refuse("an object")
	}
	var key []byte
	for part := range v.parts {
		if key == nil {
			key = part.text
			continue
		}
		part.key, part.row, part.column = unquote(key), none, none
		key = nil
		if !yield(part) {
			return
		}
	}
}

// unquote returns what a valid JSON string stands for.
func unquote(text []byte) (s string) {
	if bytes.IndexByte(text, '\\') < 0 {
		return string(text[1 : len(text)-1])
	}
	json.Unmarshal(text, &s)
	return s
}

// object is a process or an interval.
type object struct {
	value
	given []value
}

// exactMemory is what an entry of "exact" takes.
const exactMemory = 128

// object reads one that may have these keys.
func (v value) object(keys []string) object {
	o := object{value: v, given: make([]value, 0, len(keys))}
	o.scope = &scope{document: v.document, name: v.path()}
	o.key, o.row = "", none
	for member := range o.members {
		switch {
		case !slices.Contains(keys, member.key):
			member.key = excerpt([]byte(member.key))
			member.fail("there is no such key here; the keys are %s", strings.Join(keys, ", "))
		case o.get(member.key).isGiven():
			member.fail("the key is given twice")
		}
		o.given = append(o.given, member)
	}
	for entry := range o.get("exact").members {
		if o.exact == nil {
			o.exact = map[string]string{}
		}
		path := entry.key
		entry.key = "exact." + excerpt([]byte(path))
		o.exact[path] = entry.word()
		o.charge(exactMemory)
	}
	return o
}

// get returns the value of a key. One that is left out has the place of its object.
func (o object) get(key string) value {
	for i := range o.given {
		if o.given[i].key == key {
			return o.given[i]
		}
	}
	return value{scope: o.scope, offset: o.offset, key: key, row: none, column: none}
}
