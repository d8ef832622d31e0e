package terminal

import (
	"bufio"
	"fmt"
	"slices"
	"strings"

	"github.com/dvmstat/dvmstat/internal/report/document"
	"github.com/dvmstat/dvmstat/internal/report/table"
)

// captioned is a table for a paper.
type captioned struct {
	table.Table
	caption string
}

// tablesOf returns a document's tables. Each caption has its section's title and
// warnings, and the notes and forecasts that follow the section's tables.
func tablesOf(d document.Document) (all []captioned) {
	for _, section := range d {
		var remarks []string
		legends := map[string]bool{}
		first := len(all)
		for _, b := range section.Blocks {
			switch {
			case b.Kind == document.Table:
				all, legends[b.Table.Legend] = append(all, captioned{Table: b.Table, caption: section.Title + "."}),
					true
			case b.Kind == document.Warning:
				remarks = append(remarks, "Warning: "+b.Text+".")
			case b.Kind == document.Heading && b.InCaption:
				remarks = append(remarks, b.Text+".")
			case b.Kind == document.Note && !legends[b.Text], b.InCaption:
				remarks = append(remarks, b.Text)
			}
		}
		for i := first; i < len(all); i++ {
			t := &all[i]
			if t.Title != "" {
				t.caption += " " + t.Title + "."
			}
			t.caption = strings.Join(append([]string{t.caption}, remarks...), " ")
			if t.HasMarks() {
				t.caption += " " + t.Legend + "."
			}
		}
	}
	return all
}

// cells returns the headings and the rows of a table, escaped.
func cells(t table.Table, escape *strings.Replacer) (rows [][]string) {
	var headings []string
	for _, c := range t.Columns {
		headings = append(headings, c.Name)
	}
	rows = append(rows, headings)
	for _, row := range t.Rows {
		rows = append(rows, t.Texts(row))
	}
	for _, row := range rows {
		for i := range row {
			row[i] = escape.Replace(row[i])
		}
	}
	return rows
}

func alignments(t table.Table, left, right string) (all []string) {
	for _, c := range t.Columns {
		all = append(all, map[bool]string{true: left, false: right}[c.Left()])
	}
	return all
}

// Markdown writes each table of a document under its caption.
func Markdown(w *bufio.Writer, d document.Document) {
	var pairs []string
	for _, special := range "\\`*_[]|~#$!" {
		pairs = append(pairs, string(special), `\`+string(special))
	}
	escape := strings.NewReplacer(append(pairs, "<", "&lt;", ">", "&gt;", "&", "&amp;")...)
	for i, own := range tablesOf(d) {
		t, caption := own.Table, own.caption
		fmt.Fprintf(w, "%sRuns of %s\n\n", strings.Repeat("\n", min(i, 1)), escape.Replace(caption))
		for _, row := range slices.Insert(cells(t, escape), 1, alignments(t, ":--", "--:")) {
			fmt.Fprintf(w, "| %s |\n", strings.Join(row, " | "))
		}
	}
}

// LaTeX writes each table of a document. It needs no package.
func LaTeX(w *bufio.Writer, d document.Document) {
	escape := strings.NewReplacer(`\`, `\textbackslash{}`, "{", `\{`, "}", `\}`, "$", `\$`, "&", `\&`, "#", `\#`, "%",
		`\%`, "_", `\_`,
		"^", `\textasciicircum{}`, "~", `\textasciitilde{}`, "<", `\textless{}`, ">", `\textgreater{}`, "|",
		`\textbar{}`, "µ", `$\mu$`, "–", "--")
	for _, own := range tablesOf(d) {
		t, caption := own.Table, own.caption
		fmt.Fprintf(w, "\\begin{table}\n\\centering\n\\caption{%s}\n\\begin{tabular}{%s}\n\\hline\n",
			escape.Replace(caption), strings.Join(alignments(t, "l", "r"), ""))
		for i, row := range cells(t, escape) {
			fmt.Fprintf(w, "%s \\\\\n", strings.Join(row, " & "))
			if i == 0 {
				w.WriteString("\\hline\n")
			}
		}
		w.WriteString("\\hline\n\\end{tabular}\n\\end{table}\n")
	}
}
