package check

import (
	"errors"
	"fmt"
	"strings"

	"al.essio.dev/pkg/shellescape"

	"github.com/dvmstat/dvmstat/internal/files/input"
	"github.com/dvmstat/dvmstat/statfile"
)

// PointToBytes adds to an error about a damaged file the command that shows the place.
func PointToBytes(err error) error {
	damage, hasPlace := errors.AsType[*statfile.Error](err)
	if !hasPlace || !errors.Is(damage, statfile.ErrCorrupt) {
		return err
	}
	command := "statdump bytes"
	if damage.Rank != statfile.None {
		command += fmt.Sprint(" --rank ", damage.Rank)
	}
	if !input.OnDisk(damage.Path) { // it came from a pipe or an archive
		return fmt.Errorf("%w; to see the place, give the file to %s", err, command)
	}
	if strings.HasPrefix(damage.Path, "-") {
		command += " --"
	}
	return fmt.Errorf("%w; to see the place, run: %s %s", err, command, shellescape.Quote(damage.Path))
}
