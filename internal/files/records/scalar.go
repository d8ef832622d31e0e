package records

import (
	"encoding/hex"
	"fmt"
	"math"
	"strconv"
	"strings"
	"unicode/utf8"
)

// These methods return their fallback for a value that is left out or wrong.

func (v value) exactEntry() (entry string, found bool) {
	if v.exact == nil {
		return "", false
	}
	entry, found = v.exact[Path(v.key, v.row, v.column)]
	return entry, found
}

// noteUnusedEntry is for a value that is left out, as when an edit has deleted it.
func (v value) noteUnusedEntry() {
	if _, found := v.exactEntry(); found {
		v.note(`it is left out, so its entry in "exact" is not used; to use that, give the value too, with null ` +
			`for a number that is not finite, and \ufffd for each byte of a name that is not UTF-8`)
	}
}

// digits returns a whole number without the rounding, the point or the exponent that a tool has given it.
func (v value) digits() string {
	number := string(v.text)
	if exact, found := v.exactEntry(); found && isRounded(number, exact) {
		return exact
	}
	if strings.ContainsAny(number, ".eE") {
		if f, err := strconv.ParseFloat(number, 64); err == nil && f == math.Trunc(f) {
			return strconv.FormatFloat(f, 'f', 0, 64)
		}
	}
	return number
}

func (v value) signedIn(least, most, fallback int64) int64 {
	if !v.isGiven() {
		return fallback
	}
	n, err := strconv.ParseInt(v.digits(), 10, 64)
	if err != nil || n < least || n > most {
		v.refuse(fmt.Sprintf("a whole number from %d to %d", least, most))
		return fallback
	}
	return n
}

func (v value) signed(fallback int64) int64 {
	return v.signedIn(math.MinInt64, math.MaxInt64, fallback)
}

func (v value) between(least, most, fallback int) int {
	return int(v.signedIn(int64(least), int64(most), int64(fallback)))
}

func (v value) unsigned(fallback uint64) uint64 {
	if !v.isGiven() {
		return fallback
	}
	n, err := strconv.ParseUint(v.digits(), 10, 64)
	if err != nil {
		v.refuse(fmt.Sprint("a whole number from 0 to ", uint64(math.MaxUint64)))
		return fallback
	}
	return n
}

func (v value) flag() bool {
	if word := string(v.text); word == "true" || word == "false" {
		return word == "true"
	}
	return v.between(0, 1, 0) == 1
}

func (v value) float(fallback float64) float64 {
	if !v.isGiven() {
		v.noteUnusedEntry()
		return fallback
	}
	if f, err := strconv.ParseFloat(string(v.text), 64); err == nil {
		return f
	}
	word := ""
	if v.isNull() {
		word, _ = v.exactEntry()
	} else if v.text[0] == '"' {
		word = unquote(v.text)
	}
	f, ok := parseNotFinite(word)
	if !ok {
		v.refuse(`a number that fits a double, or one of "NaN", "Infinity" and "-Infinity"`)
		return fallback
	}
	return f
}

// word returns a string.
func (v value) word() string {
	switch {
	case !v.isGiven():
	case v.text[0] != '"':
		v.refuse("a string")
	case !utf8.Valid(v.text):
		v.fail(`it is not UTF-8; save the JSON as UTF-8, or write \ufffd for each such byte and give the whole name ` +
			`in hexadecimal, as in "source": "\ufffd.c", "exact": {"source": "f02e63"}`)
	default:
		return unquote(v.text)
	}
	return ""
}

// storedName returns the bytes of a name, which may be no more than longest.
func (v value) storedName(longest int, fallback string) string {
	name := v.word()
	entry, hasBytes := v.exactEntry()
	switch lacksBytes := strings.ContainsRune(name, utf8.RuneError); {
	case hasBytes && lacksBytes:
		stored, err := hex.DecodeString(entry)
		if err != nil || string([]rune(string(stored))) != name {
			v.fail(`it has U+FFFD in place of some bytes, and its entry in "exact" is not the same name in ` +
				"hexadecimal; change both, or write the name without U+FFFD")
		}
		name = string(stored)
	case !v.isGiven():
		v.noteUnusedEntry()
		return fallback
	case lacksBytes:
		v.note(`it has U+FFFD, and no entry in "exact" has the bytes that this stands for, so it is stored as it is`)
	}
	if len(name) > longest || strings.ContainsRune(name, 0) {
		v.refuse(fmt.Sprintf("a name of at most %d bytes, without a NUL", longest))
	}
	return name
}
