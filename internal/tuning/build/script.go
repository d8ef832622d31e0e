package build

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/dvmstat/dvmstat/internal/base/text"
	"github.com/dvmstat/dvmstat/internal/dvm"
	"github.com/dvmstat/dvmstat/internal/tuning/launch"
	"github.com/dvmstat/dvmstat/internal/tuning/store"
	"github.com/dvmstat/dvmstat/internal/tuning/workspace"
)

// standInsName is the folder of a copy with stand-ins for dvm scripts that would override a variant's settings.
const standInsName = ".stattune-dvm"

// Script returns the shell lines that build a variant in a copy's folder, and writes what else they need.
// The same lines are timed and delivered.
func (b *Builder) Script(c *workspace.Copy, v store.Variant) (string, error) {
	steering := launch.Steering{Set: v.VariablesOver(b.Defaults)}
	var flags, pairs []string
	for _, change := range v {
		flags, steering.Add = append(flags, change.Flags...), append(steering.Add, change.Additions...)
	}
	if flags != nil && !strings.Contains(b.Line, "{flags}") { // DVM's compilers take these for every file
		for _, name := range []string{"optcconv", "optfconv"} {
			steering.Add = append(steering.Add, dvm.Variable{Name: name, Value: strings.Join(flags, " ")})
		}
	}
	for _, variable := range steering.Set {
		pairs = append(pairs, "{"+variable.Name+"}", variable.Value)
	}
	pairs = append(pairs, "{flags}", strings.Join(flags, " "))
	line := c.Relocate(strings.NewReplacer(pairs...).Replace(b.Line))
	line, err := steerNamed(c, steering, line)
	if err != nil {
		return "", err
	}
	var script strings.Builder
	usual := launch.FindScript("dvm")
	for _, variable := range b.usualScript().Environment(steering, c.Relocate) {
		script.WriteString("export " + launch.Assignment(variable) + "\n")
	}
	if steered := usual.Steered(steering); steered != "" {
		if err := writeStandIn(filepath.Join(c.Folder, standInsName, "dvm"), usual.StandIn(steered)); err != nil {
			return "", err
		}
		script.WriteString(`PATH="$PWD/` + standInsName + `:$PATH"` + "\n")
	}
	return script.String() + line, nil
}

func writeStandIn(path, content string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	return workspace.WriteText(path, content, 0o755)
}

var scriptByPath = text.Pattern(`(^|[\s='"(;&@])(/[^\s'";]*/dvm)($|[\s'";])`)

// steerNamed steers the dvm scripts that are not found through PATH: those in the copy, and those that the
// command, a Makefile or a script names by a full path.
func steerNamed(c *workspace.Copy, steering launch.Steering, line string) (string, error) {
	const largest = 256 << 10
	if steering.Set == nil && steering.Add == nil {
		return line, nil
	}
	standIns := map[string]string{}
	redirect := func(content string) string {
		return scriptByPath().ReplaceAllStringFunc(content, func(match string) string {
			m := scriptByPath().FindStringSubmatch(match)
			script := launch.FindScript(m[2])
			steered := script.Steered(steering)
			if steered == "" || c.Holds(m[2]) {
				return match
			}
			path := filepath.Join(c.Folder, standInsName, fmt.Sprint("dvm-", store.Digest(m[2])))
			standIns[path] = script.StandIn(steered)
			return m[1] + path + m[3]
		})
	}
	for name, stamp := range workspace.List(c.Root) {
		path := filepath.Join(c.Root, name)
		if stamp.Size > largest || strings.Contains(name, standInsName) || stamp.Mode.IsDir() {
			continue
		}
		content := workspace.Text(path)
		changed := content
		if strings.Contains(content, "dvm_drv") && !strings.Contains(content, launch.SteeredMark) {
			changed = cmp.Or(launch.FindScript(path).Steered(steering), content)
		} else if stamp.Mode.IsRegular() {
			changed = redirect(content)
		}
		if changed != content {
			if err := workspace.WriteText(path, changed, workspace.StampAt(path).Mode); err != nil {
				return "", err
			}
		}
	}
	line = redirect(line)
	for path, content := range standIns {
		if err := writeStandIn(path, content); err != nil {
			return "", err
		}
	}
	return line, nil
}
