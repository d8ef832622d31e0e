package job

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"al.essio.dev/pkg/shellescape"

	"github.com/dvmstat/dvmstat/internal/base/text"
	"github.com/dvmstat/dvmstat/internal/dvm"
	"github.com/dvmstat/dvmstat/internal/tuning/workspace"
)

const jobOption = `#(?:SBATCH|PBS|BSUB|\\?\$) `

var (
	// A batch system reads its options from the comments at the top of a script. Another script may hold that one
	// as a here-document or a long string, or write it line by line.
	jobHeader = text.Pattern(`(?m)(?:\A|<<.*\n|["']{3}\\?\n?)((?:[ \t]*(?:#.*)?\n)*\t*` + jobOption + `.*\n)`)
	echoed    = text.Pattern(`(?m)^([ \t]*echo )["']` + jobOption + `[^"'\n]*["'](?: *>>?( *[^\s;|&]+))?[ \t]*\n`)

	jobScript    = text.Pattern(`\A(?:[ \t]*(?:#.*)?\n)*#(?:SBATCH|PBS|BSUB|\$) +-`)
	anyOption    = text.Pattern(jobOption)
	anotherShell = text.Pattern(`(?m)^\s*(#!.*(csh|python|perl)|#(PBS|\$) -S .*csh)|\r`)
)

// A script that starts without the variables starts itself again, so that they hold for its own shell too.
const exportScript = `[ -z "${%s-}" ] || return 0
export%s
case $0 in */exports.sh) return 0 ;; esac
[ -f "$0" ] && read -r first <"$0" || return 0
case $first in '#!'*) exec ${first#??} "$0" "$@" ;; esac
exec "${BASH:-sh}" "$0" "$@"
`

// HasJobOptions reports whether a file is a script for a batch system, which says how large its job is.
func HasJobOptions(path string) bool {
	const largest = 64 << 10
	return workspace.StampAt(path).Size < largest && jobScript().MatchString(workspace.Text(path))
}

// ExportInScripts gives some variables to the job scripts of a copy, since a batch system may pass none on.
func (r Recorder) ExportInScripts(c *workspace.Copy, variables []dvm.Variable) error {
	const largest = 64 << 10
	if len(variables) == 0 {
		return nil
	}
	exports, script := "", filepath.Join(string(r), "exports.sh")
	for _, v := range variables {
		exports += " " + v.Name + "=" + shellescape.Quote(v.Value)
	}
	if err := workspace.WriteText(script, fmt.Sprintf(exportScript, variables[0].Name, exports), 0o600); err != nil {
		return err
	}
	for name, stamp := range workspace.List(c.Root) {
		if !stamp.Mode.IsRegular() || stamp.Size > largest {
			continue
		}
		path := filepath.Join(c.Root, name)
		content := workspace.Text(path)
		if changed := afterJobOptions(content, ". "+shellescape.Quote(script)); changed != content {
			if err := workspace.WriteText(path, changed, stamp.Mode); err != nil {
				return err
			}
		}
	}
	return nil
}

// afterJobOptions makes a line the first command of each job script in a text.
func afterJobOptions(content, line string) string {
	for _, at := range slices.Backward(jobHeader().FindAllStringSubmatchIndex(content, -1)) {
		if !anotherShell().MatchString(content[at[2]:at[3]]) {
			content = content[:at[1]] + line + "\n" + content[at[1]:]
		}
	}
	// A batch system ignores the options after a command, so only the last one of all gets the line.
	all := echoed().FindAllStringSubmatchIndex(content, -1)
	if all == nil || strings.Contains(content, "csh") {
		return content
	}
	if at := all[len(all)-1]; !anyOption().MatchString(content[at[1]:]) {
		added := content[at[2]:at[3]] + shellescape.Quote(line)
		if at[4] >= 0 {
			added += " >>" + content[at[4]:at[5]]
		}
		content = content[:at[1]] + added + "\n" + content[at[1]:]
	}
	return content
}
