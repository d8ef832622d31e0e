package wiring

import (
	"bufio"
	"bytes"
	"crypto/sha256"
	"fmt"
	"io"
	"os"

	"github.com/dvmstat/dvmstat/internal/cli"
	"github.com/dvmstat/dvmstat/internal/files/convert"
	"github.com/dvmstat/dvmstat/internal/report/terminal"
	"github.com/dvmstat/dvmstat/statfile"
)

// Screen returns standard output, for laying out text.
func Screen(env *cli.Env) terminal.Screen {
	d := env.Display()
	return terminal.Screen{Out: env.Stdout, Width: d.Width, Color: d.Color, ASCII: d.ASCII}
}

// Encoder writes a statistics file.
type Encoder func(io.Writer, statfile.WriteOptions) error

// WriteConversion writes a statistics file, unless it would lose what is at path.
func WriteConversion(env *cli.Env, path string, o Origin, plan *convert.Plan, encode Encoder) error {
	mayBeOrigin, err := o.permit(env, path, plan)
	if err != nil {
		return err
	}
	if mayBeOrigin {
		encode = o.sparing(path, encode)
	}
	return writeStatistics(env, path, plan, func() bool { return !o.HoldsLess() }, encode)
}

// sparing fails in the end if the output holds less than its origin. It lets pass
// the very bytes that are at path already, so that a command can be repeated.
func (o Origin) sparing(path string, encode Encoder) Encoder {
	return func(w io.Writer, options statfile.WriteOptions) error {
		written := sha256.New()
		if err := encode(io.MultiWriter(w, written), options); err != nil {
			return err
		}
		if o.HoldsLess() && !bytes.Equal(written.Sum(nil), checksum(path)) {
			return wouldLose(path)
		}
		return nil
	}
}

// checksum returns nil if the file cannot be read.
func checksum(path string) []byte {
	file, err := os.Open(path)
	if err != nil {
		return nil
	}
	defer file.Close()
	sum := sha256.New()
	if _, err := io.Copy(sum, file); err != nil {
		return nil
	}
	return sum.Sum(nil)
}

// WriteNewRun writes a statistics file that is made from no file. Call ConfirmNewRun first.
func WriteNewRun(env *cli.Env, path string, plan *convert.Plan, encode Encoder) error {
	if err := Protect(Statistics, path); err != nil {
		return err
	}
	return writeStatistics(env, path, plan, func() bool { return false }, encode)
}

// writeStatistics warns if dvm pa will not read the file.
func writeStatistics(env *cli.Env, path string, plan *convert.Plan, holdsAll func() bool, encode Encoder) error {
	options := statfile.WriteOptions{Progress: func(done, total int) {
		env.Progress(fmt.Sprint("writing ", 100*done/total, "%"))
	}}
	err := env.Rewrite(path, cli.Binary, holdsAll, func(w *bufio.Writer) error { return encode(w, options) })
	if err != nil {
		return err
	}
	if path == "-" {
		path = "standard output"
	}
	env.Warn(path, plan.ReaderWarnings()...)
	return nil
}
