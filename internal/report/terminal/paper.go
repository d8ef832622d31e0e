package terminal

import (
	"bufio"
	"fmt"
	"slices"
	"strings"

	"github.com/dvmstat/dvmstat/internal/answer/sweep"
	"github.com/dvmstat/dvmstat/internal/report/table"
	"github.com/dvmstat/dvmstat/internal/report/wording"
)

func asTable(p *sweep.Program) (t table.Table, caption string) {
	t, caption = table.Configurations(p), wording.ProgramTitle(p)+". "+wording.SweepNotes(p)[0]
	if t.HasMarks() {
		caption += " " + t.Legend + "."
	}
	return t, caption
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

// Markdown writes a table for each program, under its caption.
func Markdown(w *bufio.Writer, programs []*sweep.Program) {
	var pairs []string
	for _, special := range "\\`*_[]|~#$!" {
		pairs = append(pairs, string(special), `\`+string(special))
	}
	escape := strings.NewReplacer(append(pairs, "<", "&lt;", ">", "&gt;", "&", "&amp;")...)
	for i, p := range programs {
		t, caption := asTable(p)
		fmt.Fprintf(w, "%sRuns of %s\n\n", strings.Repeat("\n", min(i, 1)), escape.Replace(caption))
		for _, row := range slices.Insert(cells(t, escape), 1, alignments(t, ":--", "--:")) {
			fmt.Fprintf(w, "| %s |\n", strings.Join(row, " | "))
		}
	}
}

// LaTeX writes a table for each program. It needs no package.
func LaTeX(w *bufio.Writer, programs []*sweep.Program) {
	escape := strings.NewReplacer(`\`, `\textbackslash{}`, "{", `\{`, "}", `\}`, "$", `\$`, "&", `\&`, "#", `\#`, "%", `\%`, "_", `\_`,
		"^", `\textasciicircum{}`, "~", `\textasciitilde{}`, "<", `\textless{}`, ">", `\textgreater{}`, "|", `\textbar{}`, "µ", `$\mu$`, "–", "--")
	for _, p := range programs {
		t, caption := asTable(p)
		fmt.Fprintf(w, "\\begin{table}\n\\centering\n\\caption{%s}\n\\begin{tabular}{%s}\n\\hline\n", escape.Replace(caption), strings.Join(alignments(t, "l", "r"), ""))
		for i, row := range cells(t, escape) {
			fmt.Fprintf(w, "%s \\\\\n", strings.Join(row, " & "))
			if i == 0 {
				w.WriteString("\\hline\n")
			}
		}
		w.WriteString("\\hline\n\\end{tabular}\n\\end{table}\n")
	}
}
