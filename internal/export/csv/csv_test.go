package csv_test

import (
	"bytes"
	stdcsv "encoding/csv"
	"strconv"
	"testing"

	"github.com/dvmstat/dvmstat/internal/dev/corpus"
	"github.com/dvmstat/dvmstat/internal/export/csv"
	"github.com/dvmstat/dvmstat/statfile/analysis"
)

func export(t *testing.T, name string, run *analysis.Run) (rows []map[string]string) {
	var b bytes.Buffer
	run.Name = name
	corpus.Check(t, csv.New(&b, "rank").Add(run))
	records := corpus.Must(stdcsv.NewReader(&b).ReadAll())(t)
	for _, record := range records[1:] {
		row := map[string]string{}
		for i, column := range records[0] {
			row[column] = record[i]
		}
		rows = append(rows, row)
	}
	return rows
}

func TestARowForEachIntervalAndRank(t *testing.T) {
	run := corpus.Analyze(t, corpus.Load(t, "split-amd64"))
	rows := export(t, "run", run)
	for _, iv := range run.Intervals {
		for _, m := range iv.Members {
			row := rows[0]
			execution := corpus.Must(strconv.ParseFloat(row["execution"], 64))(t)
			if row["interval"] != strconv.Itoa(iv.ID) || row["rank"] != strconv.Itoa(m.Process.Rank) ||
				execution != m.Times.Execution {
				t.Errorf("interval %d, rank %d, %v s: got %v", iv.ID, m.Process.Rank, m.Times.Execution, row)
			}
			rows = rows[1:]
		}
	}
	if len(rows) > 0 {
		t.Errorf("%d rows too many", len(rows))
	}
}

func TestFormulasStayTextAndNumbersNumbers(t *testing.T) {
	f := corpus.Tree(1, 2, corpus.Chain)
	p := f.Processes[0]
	p.Host, p.Intervals[0].Source, p.Intervals[1].Source, p.Intervals[1].Expr = " @SUM(1)", `=cmd|"x",`, "\t-2", -7
	p.Intervals[1].Times[0].Productive = -1.5
	row := export(t, "+1", corpus.Analyze(t, f))[1]
	for column, want := range map[string]string{
		"file": "'+1", "host": "' @SUM(1)", "source": `\t-2`, "path": `'=cmd|"x",:0 > \t-2:1 USER -7`, "expr": "-7",
		"user_cpu": "-1.5",
	} {
		if row[column] != want {
			t.Errorf("%s is %q, want %q", column, row[column], want)
		}
	}
}
