package load

import (
	"os"
	"path/filepath"

	"github.com/dvmstat/dvmstat/internal/dvm"
	"github.com/dvmstat/dvmstat/internal/evidence/account"
)

// parFiles has the usr.par of each folder that has been tried, or nil.
type parFiles map[string]*dvm.ParFile

// weigh gives a run without a record the weights of the usr.par beside it, if those are uneven.
func (files parFiles) weigh(run *account.Account, path string) {
	const largest = 4 << 20
	if run.Record.Version() != "" || !run.FillsGrid() {
		return
	}
	path = filepath.Join(filepath.Dir(path), "usr.par")
	file, isTried := files[path]
	if !isTried {
		if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() && info.Size() <= largest {
			data, _ := os.ReadFile(path)           // what cannot be read has no weights
			file, _ = dvm.ParseParFile(path, data) // statdump balance --par says what is wrong with it
		}
		files[path] = file
	}
	if file == nil {
		return
	}
	if weights, err := file.Weights(run.Grid, run.Language()); err == nil && !weights.AreEven() {
		run.Weights = weights
	}
}
