package wording

import (
	"github.com/dvmstat/dvmstat/internal/evidence/account"
	"github.com/dvmstat/dvmstat/internal/files/ingest"
	"github.com/dvmstat/dvmstat/statfile/analysis"
)

// lacking says what an input of figures does not record, and what that hides.
func lacking(o account.Origin) (notes []string) {
	if o.Form == "" {
		return nil
	}
	hidden := "the time matrix and the time stamps are not recorded. So the runtime's work for each operation is " +
		"a guess, ACROSS shows only in the source, and there is no timeline. The sts.gz+ has them."
	notes = append(notes, "This is "+ingest.Form(o.Form).Title()+": "+hidden)
	for _, lack := range []struct {
		analysis.Lack
		words string
	}{
		{analysis.LacksRanks,
			"The figures of some or all ranks are not recorded (dvm pa -n or -v). That hides which ranks " +
				"are late, slow hosts, pipelines and idle threads, and how much of the messages is only waiting."},
		{analysis.LacksRankOperations, "Redistribution, and each rank's time in each operation, are not recorded. " +
			"That hides pipelines, and can put waiting with the wrong operation."},
		{analysis.LacksThreads, "Of the threads, only the least and the most are recorded; dvm pa -t 0 lists each."},
		{analysis.LacksDevices, "The GPUs' tables are not recorded (dvm pa -n 0 or -v). " +
			"That hides their number, and their kernels and copies."},
	} {
		if o.Lacks.Has(lack.Lack) {
			notes = append(notes, lack.words)
		}
	}
	return notes
}
