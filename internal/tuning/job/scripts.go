package job

import (
	"fmt"
	"path/filepath"
	"strings"

	"al.essio.dev/pkg/shellescape"

	"github.com/dvmstat/dvmstat/internal/base/text"
	"github.com/dvmstat/dvmstat/internal/dvm"
	"github.com/dvmstat/dvmstat/internal/tuning/workspace"
)

var (
	// A batch system reads its options from the comments at the top of a script.
	jobHeader    = text.Pattern(`\A(?:[ \t]*(?:#.*)?\n)*#(?:SBATCH|PBS|BSUB|\$) .*\n(?:[ \t]*(?:#.*)?\n)*`)
	bourneShell  = text.Pattern(`\A#! *(\S*(?:/| |env )(?:ba|da|k|z)?sh\b.*)`)
	anotherShell = text.Pattern(`\A#!|(?m)^#(PBS|\$) -S .*csh`)
)

// ExportInScripts gives some variables to the job scripts of a copy, since a batch system may pass none on. A script
// that starts without the first of them starts itself again, so that they hold for its own shell too.
func ExportInScripts(c *workspace.Copy, variables []dvm.Variable) error {
	const largest = 64 << 10
	if len(variables) == 0 {
		return nil
	}
	exports := ""
	for _, v := range variables {
		exports += " " + v.Name + "=" + shellescape.Quote(v.Value)
	}
	for name, stamp := range workspace.List(c.Root) {
		if !stamp.Mode.IsRegular() || stamp.Size > largest {
			continue
		}
		path := filepath.Join(c.Root, name)
		content := workspace.Text(path)
		header, restart := jobHeader().FindString(content), ""
		if shell := bourneShell().FindStringSubmatch(header); shell != nil {
			restart = `[ ! -f "$0" ] || exec ` + shell[1] + ` "$0" "$@"; `
		} else if header == "" || anotherShell().MatchString(header) || strings.Contains(header, "\r") {
			continue
		}
		line := fmt.Sprintf(`[ -n "${%s-}" ] || { export%s; %s}`+"\n", variables[0].Name, exports, restart)
		if err := workspace.WriteText(path, header+line+content[len(header):], stamp.Mode); err != nil {
			return err
		}
	}
	return nil
}
