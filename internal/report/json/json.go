// Package json writes every JSON document of the commands. Its keys are part
// of their interface: docs/json.md lists them, and none may go or change meaning.
package json

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"unicode"

	"github.com/dvmstat/dvmstat/internal/base/text"
	"github.com/dvmstat/dvmstat/internal/evidence/account"
)

// schema is the version of the documents. Adding a key does not change it.
const schema = 1

// number is a float that is null where JSON has no way to write it.
type number float64

// MarshalJSON implements json.Marshaler.
func (n number) MarshalJSON() ([]byte, error) { return n.append(nil), nil }

func (n number) append(b []byte) []byte {
	if !text.Finite(float64(n)) {
		return append(b, "null"...)
	}
	return text.AppendExact(b, float64(n))
}

// marshal cannot fail on the types of this package. It also escapes the control
// characters that encoding/json leaves, which some terminals obey.
func marshal[T any](v T) []byte {
	b, err := json.Marshal(v)
	if err != nil {
		panic(err)
	}
	if bytes.IndexByte(b, 0x7f) < 0 && bytes.IndexByte(b, 0xc2) < 0 { // their first bytes
		return b
	}
	var safe []byte
	for _, r := range string(b) {
		if unicode.IsControl(r) {
			safe = fmt.Appendf(safe, `\u%04x`, r)
		} else {
			safe = append(safe, string(r)...)
		}
	}
	return safe
}

func writeLine[T any](w *bufio.Writer, v T) {
	w.Write(marshal(v))
	w.WriteByte('\n')
}

// writeOpen writes an object without its closing brace, for writeList to add to.
func writeOpen[T any](w *bufio.Writer, head T) { w.Write(bytes.TrimSuffix(marshal(head), []byte("}"))) }

// writeList adds a key whose items are made and written one at a time, each after lead.
func writeList(w *bufio.Writer, key, lead string, count int, item func(i int) []byte) {
	fmt.Fprintf(w, ",%q:[", key)
	for i := range count {
		if i > 0 {
			w.WriteByte(',')
		}
		w.WriteString(lead)
		w.Write(item(i))
	}
	w.WriteByte(']')
}

// list makes an empty slice [] instead of null.
func list[T any](items []T) []T {
	if items == nil {
		return []T{}
	}
	return items
}

// each converts every item.
func each[S, T any](sources []S, convert func(S) T) []T {
	items := make([]T, len(sources))
	for i, source := range sources {
		items[i] = convert(source)
	}
	return items
}

// unless returns null for the value that means none.
func unless[N int | int64](n, none N) *N {
	if n == none {
		return nil
	}
	return &n
}

type widths struct {
	Short   int `json:"short"`
	Long    int `json:"long"`
	Pointer int `json:"pointer"`
	Double  int `json:"double"`
}

// file has null for what only a statistics file records.
type file struct {
	Path       string  `json:"path"`
	Form       string  `json:"form"`
	Container  *string `json:"container"`
	Generation *string `json:"generation"`
	Arch       *string `json:"arch"`
	ByteOrder  *string `json:"byte_order"`
	Widths     *widths `json:"widths"`
	BufferSize *int    `json:"buffer_size"`
	Processes  int     `json:"processes"`
	Missing    []int   `json:"missing_ranks"`
	Grid       []int   `json:"grid"`
	Version    *string `json:"version"`
	Platform   *string `json:"platform"`
}

func newFile(path string, processes int, o account.Origin) file {
	h, a := o.Header, o.Header.Arch
	f := file{
		Path: path, Form: cmp.Or(o.Form, "binary"), Processes: processes, Missing: list(o.Missing), Grid: list(h.Grid),
	}
	if o.Form == "" || o.Version != "" {
		f.Version, f.Platform = &o.Version, &o.Platform
	}
	if o.Form == "" {
		f.Container, f.Generation, f.BufferSize = new(h.Container.String()), new(h.Generation.String()), &h.BufferSize
		f.Arch, f.ByteOrder = new(a.String()), new(a.Order.String())
		f.Widths = &widths{Short: a.Short, Long: a.Long, Pointer: a.Pointer, Double: a.Double}
	}
	return f
}

func unlessEmpty(s string) *string {
	if s == "" {
		return nil
	}
	return &s
}
