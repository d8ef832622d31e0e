package build

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"al.essio.dev/pkg/shellescape"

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
	line := b.Line
	for _, variable := range steering.Set {
		line = withValue(line, variable)
		pairs = append(pairs, b.filling(variable.Name, variable.Value)...)
	}
	pairs = append(pairs, b.filling("flags", strings.Join(flags, " "))...)
	line = c.Relocate(launch.Filler(steering.Set, pairs...).Replace(line))
	line, err := steerNamed(c, steering, line)
	if err != nil {
		return "", err
	}
	var script strings.Builder
	script.WriteString(inherited(c))
	usual := launch.FindScript("dvm")
	for _, variable := range b.usualScript().Environment(steering, c.Relocate) {
		script.WriteString("export " + launch.Assignment(variable) + "\n")
	}
	standIn := ""
	if steered := usual.Steered(steering); steered != "" {
		standIn = usual.StandIn(steered)
	}
	standIn = steeringLate(c, line, steering, standIn)
	if standIn != "" && strings.ContainsRune(c.Folder, filepath.ListSeparator) {
		return "", Failure("PATH cannot hold " + c.Folder + "; give --dir a place with no colon in its path")
	}
	if standIn != "" {
		if err := writeStandIn(filepath.Join(c.Folder, standInsName, "dvm"), standIn); err != nil {
			return "", err
		}
		script.WriteString(`PATH="$PWD/` + standInsName + `:$PATH"` + "\n")
	}
	return script.String() + line, nil
}

// filling returns the pairs that put a value in place of {NAME}. It stays one word in an assignment, as in
// make FLAGS={flags}.
func (b *Builder) filling(name, value string) (pairs []string) {
	place := "{" + name + "}"
	before, _, _ := strings.Cut(b.Line, "="+place)
	if strings.Count(before, `"`)%2 == 0 && strings.Count(before, "'")%2 == 0 {
		pairs = append(pairs, "="+place, "="+shellescape.Quote(value))
	}
	return append(pairs, place, value)
}

// SteerRuns sees that the scripts of a copy leave a run some variables, and so does the usual dvm script.
func SteerRuns(c *workspace.Copy, variables []dvm.Variable) error {
	steering := launch.Steering{Set: variables}
	if _, err := steerNamed(c, steering, ""); err != nil {
		return err
	}
	if usual := launch.FindScript("dvm"); usual.Obstacle(variables) != "" {
		return writeStandIn(StandInForRuns(c), usual.StandIn(usual.Steered(steering)))
	}
	return nil
}

// StandInForRuns returns where SteerRuns puts its dvm, if one is needed.
func StandInForRuns(c *workspace.Copy) string {
	return filepath.Join(c.Folder, standInsName, "run", "dvm")
}

// steeringLate returns a stand-in for dvm that also steers those variables which the build sets itself,
// and so overrides. The given one may be empty.
func steeringLate(c *workspace.Copy, line string, steering launch.Steering, standIn string) string {
	const largest = 256 << 10
	usual, err := exec.LookPath("dvm")
	if err != nil || steering.Set == nil && steering.Add == nil {
		return standIn
	}
	texts := []string{line}
	for name, stamp := range workspace.List(c.Root) {
		if stamp.Mode.IsRegular() && stamp.Size <= largest && !strings.Contains(name, standInsName) {
			texts = append(texts, workspace.Text(filepath.Join(c.Root, name)))
		}
	}
	lines := ""
	isOverridden := func(v dvm.Variable) bool {
		return slices.ContainsFunc(texts, regexp.MustCompile(`\b`+v.Name+`\s*:?=`).MatchString)
	}
	for _, v := range steering.Set {
		if isOverridden(v) {
			lines += fmt.Sprintf(`case "$%[1]s" in %[2]s*) ;; *) export %[1]s=%[2]s ;; esac`+"\n", v.Name,
				shellescape.Quote(c.Relocate(v.Value)))
		}
	}
	for _, v := range steering.Add {
		if isOverridden(v) {
			lines += fmt.Sprintf(`case "$%[1]s" in "" | *%[2]s*) ;; *) export %[1]s="$%[1]s "%[2]s ;; esac`+"\n",
				v.Name, shellescape.Quote(v.Value))
		}
	}
	if lines == "" {
		return standIn
	}
	standIn = cmp.Or(standIn, "#!/bin/sh\nexec "+shellescape.Quote(c.Relocate(usual))+` "$@"`+"\n")
	return strings.Replace(standIn, "\n", "\n"+lines, 1)
}

func writeStandIn(path, content string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	return workspace.WriteText(path, content, 0o755)
}

var scriptByPath = text.Pattern(`(^|[\s='"(;&@])((?:~|\$[({]?\w+[)}]?|/[^\s'";]*)(?:/[^\s'";]*)?/dvm)($|[\s'";])`)

// steerNamed steers the scripts of the copy, and the dvm scripts that the
// command, a Makefile or a script names by a full path.
func steerNamed(c *workspace.Copy, steering launch.Steering, line string) (string, error) {
	const largest = 256 << 10
	if steering.Set == nil && steering.Add == nil {
		return line, nil
	}
	listing := workspace.List(c.Root)
	standIns, makefiles := map[string]string{}, makefilesIn(c, listing)
	redirect := func(content string) string {
		return scriptByPath().ReplaceAllStringFunc(content, func(match string) string {
			m := scriptByPath().FindStringSubmatch(match)
			m[2] = launch.Expanded(m[2], content)
			script := launch.FindScript(m[2])
			steered := script.Steered(steering)
			if steered == "" || !filepath.IsAbs(m[2]) || c.Holds(m[2]) {
				return match
			}
			path := filepath.Join(c.Folder, standInsName, fmt.Sprint("dvm-", store.Digest(m[2])))
			standIns[path] = script.StandIn(steered)
			return m[1] + path + m[3]
		})
	}
	for name, stamp := range listing {
		path := filepath.Join(c.Root, name)
		if stamp.Size > largest || strings.Contains(name, standInsName) || stamp.Mode.IsDir() {
			continue
		}
		content := workspace.Text(path)
		changed := content
		isSteered := strings.Contains(content, steering.Mark()) ||
			strings.Contains(content, launch.Steering{Set: steering.Set}.Mark())
		switch {
		case makefiles[filepath.Base(name)] && stamp.Mode.IsRegular() && !isSteered:
			changed = redirect(steeredCalls(steeredMakefile(content, steering.Set, c.Relocate), steering.Set))
		case strings.Contains(content, "dvm_drv") && !isSteered:
			changed = cmp.Or(launch.FindScript(path).Steered(steering), content)
		case stamp.Mode.IsRegular() && !isSteered: // steeringLate makes the additions
			script := launch.ReadScript(path)
			if c.IsSourced(path) {
				script = launch.ReadSettings(path)
			}
			changed = redirect(cmp.Or(script.Steered(launch.Steering{Set: steering.Set}), content))
			if script != nil {
				changed = steeredCalls(changed, steering.Set)
			}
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
