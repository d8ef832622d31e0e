package main

import (
	"bufio"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/dvmstat/dvmstat/cmd/internal/wiring"
	"github.com/dvmstat/dvmstat/internal/cli"
	"github.com/dvmstat/dvmstat/internal/report/document"
	"github.com/dvmstat/dvmstat/internal/report/terminal"
)

// tableOutput is what --format, --json and --plot gave.
type tableOutput struct {
	format, plot string
	asJSON       *bool
}

func tableFlags(flags *pflag.FlagSet, drawn string) *tableOutput {
	o := &tableOutput{format: "text"}
	cli.Parsed(flags, &o.format, "format", "", "write the table as `NAME`: text, csv, markdown or latex",
		cli.OneOf("text", "csv", "markdown", "latex", "json"))
	flags.StringVar(&o.plot, "plot", "", "also draw "+drawn+" in `FILE.svg`")
	o.asJSON = cli.JSONFlag(flags, "every figure, at full precision")
	return o
}

// check must come before the runs are read.
func (o *tableOutput) check(flags *pflag.FlagSet) error {
	if *o.asJSON && flags.Changed("format") {
		return cli.Usage("use only one of --json and --format")
	}
	if *o.asJSON {
		o.format = "json"
	}
	return checkPlot(o.plot)
}

// checkPlot refuses a place where SVG does not belong.
func checkPlot(path string) error {
	otherFormats := []string{
		".pdf", ".png", ".jpg", ".jpeg", ".gif", ".webp", ".bmp", ".tif", ".tiff", ".eps", ".ps", ".emf", ".tex",
		".pgf", ".svgz",
	}
	switch ending := strings.ToLower(filepath.Ext(path)); {
	case path == "-":
		return cli.Usage("--plot needs a file, since the table goes to standard output")
	case slices.Contains(otherFormats, ending):
		return cli.Usage(
			"--plot draws only SVG, not %s; name a file that ends in .svg, which rsvg-convert or "+
				"Inkscape can convert", ending)
	}
	return wiring.ProtectInputs(path)
}

// renderings are the forms of one answer.
type renderings struct {
	document func() document.Document
	json     func()
	csv      func() error
	plot     func() string
}

func (o *tableOutput) write(env *cli.Env, r renderings) (err error) {
	switch o.format {
	case "json":
		r.json()
	case "csv":
		err = r.csv()
	case "markdown":
		terminal.Markdown(env.Stdout, r.document())
	case "latex":
		terminal.LaTeX(env.Stdout, r.document())
	default:
		wiring.Screen(env).Document(r.document(), true)
	}
	if err != nil || o.plot == "" {
		return err
	}
	return env.Write(o.plot, cli.Text, func(w *bufio.Writer) error {
		_, err := w.WriteString(r.plot())
		return err
	})
}
